// Definitions for moves.h.
#include "moves.h"

#include "content/save_file.h"

enum { MAX_STEPS = 48, LAST_STEPS = 6 };

static void say_save(rig *stage, puppet *speaker, rp_reader *in) {
    const char *lengths = rp_read_bytes(in, 3);
    size_t start_bytes = lengths ? (uint8_t)*lengths : 0;
    size_t archive_bytes = lengths ? (size_t)rp_get_bits(lengths + 1, 2) : 0;
    const char *start = rp_read_bytes(in, start_bytes + archive_bytes);
    if (!start)
        return;
    rp_buffer save = {0};
    rp_writer out = {NULL, &stage->draft, false};
    stage->draft.size = 0;
    rp_save_wrap(NULL, start + start_bytes, archive_bytes, &save);
    rp_write_bytes(&out, start, start_bytes);
    rp_write_bytes(&out, save.bytes, save.size);
    rig_say(stage, speaker);
    rp_buffer_release(NULL, &save);
}

void make_moves(rig *stage, uint32_t index, const uint8_t *bytes, size_t size_bytes) {
    puppet *speaker = &stage->puppets[index];
    rp_error flaw = {RP_OK, ""};
    rp_reader in = {(const char *)bytes, (const char *)bytes + size_bytes, &flaw};
    for (uint32_t steps_left = MAX_STEPS; rp_reader_has_more(&in);) {
        uint8_t move = (uint8_t)*rp_read_bytes(&in, 1);
        const char *rest;
        if (move < MOVE_RUN && (rest = rp_read_bytes(&in, move))) {
            rp_link_post(&speaker->link, rest, move);
        } else if (move == MOVE_RUN && (rest = rp_read_bytes(&in, 1))) {
            uint32_t steps = (uint8_t)*rest < steps_left ? (uint8_t)*rest : steps_left;
            rig_run(stage, steps);
            steps_left -= steps;
        } else if (index && (move == MOVE_RIGHT_HASH || move == MOVE_WRONG_HASH)) {
            rig_send_hash(stage, index, move == MOVE_WRONG_HASH);
        } else if (move == MOVE_POUR && (rest = rp_read_bytes(&in, 4))) {
            puppet_pour(speaker, rest, 4);
        } else if (move == MOVE_SAVE) {
            say_save(stage, speaker, &in);
        }
    }
    rig_run(stage, LAST_STEPS);
}
