// Writes the first inputs of the targets host, guest and packet, as seeds.c does for the others.
#include "moves.h"

#include "archive/archive.h"

static rig stage;
static rp_buffer seed, archive;
static rp_writer out = {NULL, &seed, false};

#define PUT(...) rp_write_bytes(&out, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))
#define SAY(kind, player, ...)                                                                     \
    PUT(1 + sizeof((uint8_t[]){__VA_ARGS__}), (kind)*RP_SEATS + (player), __VA_ARGS__)

static void finish(const char *path) {
    write_seed(path, seed.bytes, seed.size);
    seed.size = 0;
}

static void put_draft(bool with_save) {
    if (with_save)
        PUT(MOVE_SAVE, (uint8_t)stage.draft.size, (uint8_t)archive.size,
            (uint8_t)(archive.size >> 8));
    else
        PUT((uint8_t)stage.draft.size);
    rp_write_bytes(&out, stage.draft.bytes, stage.draft.size);
    rp_write_bytes(&out, archive.bytes, with_save ? archive.size : 0);
}

// Input and a command, a change of that input, and the same again.
static void put_turns(const rp_world *world) {
    rp_writer turn = rig_draft(&stage, RP_SAY_TURN, 0);
    rp_write_bytes(&turn, (char[]){11, 1, 0, 0, 0, 0, 0, 0, 0, 5, 0}, 11);
    write_hail(&turn, world, "ahoy", "ahoy");
    put_draft(false);
    SAY(RP_SAY_TURN, 0, 11, 0, 1, 6);
    PUT(1, RP_SAY_TURN * RP_SEATS, MOVE_RUN, 12);
}

static void put_play(const rp_world *world) {
    SAY(RP_SAY_SEAT, 0, HARBOUR_TICK + 1, 0);
    SAY(RP_SAY_SEAT, 1, HARBOUR_TICK + 2, 1);
    SAY(RP_SAY_OPEN, 0, 6);
    put_turns(world);
    PUT(1, RP_SAY_ACCEPTED * RP_SEATS);
    SAY(RP_SAY_CHECKED, 0, 1);
    SAY(RP_SAY_VACATE, 0, 2, 'n', 'o', 0);
    PUT(MOVE_RUN, 4);
}

static void write_host_seeds(const member *host) {
    PUT(0);
    rp_writer hello = rig_draft(&stage, RP_SAY_HELLO, 0);
    // The host's clock and its guests are the same in every run, and so is this nonce.
    rp_write_word(&hello, stage.puppets[2].nonce);
    rp_write_bytes(&hello, (char[]){RP_PROTOCOL_VERSION, 0}, 2);
    rp_write_identity(&hello, &host->session->identity);
    put_draft(false);
    PUT(MOVE_RUN, 4, MOVE_RIGHT_HASH);
    finish("host/hello");
    PUT(3, MOVE_RIGHT_HASH);
    put_turns(host->world);
    finish("host/turns");
    PUT(1, MOVE_WRONG_HASH, MOVE_RUN, 3);
    rig_draft(&stage, RP_SAY_DESYNC, 0);
    put_draft(true);
    finish("host/desync");
}

static void write_guest_seeds(const rp_world *world) {
    PUT(1);
    put_play(world);
    SAY(RP_SAY_DISMISSAL, 0, RP_FULL, 2, 'n', 'o', 0);
    finish("guest/play");
    PUT(0);
    rp_writer welcome = rig_draft(&stage, RP_SAY_WELCOME, 0);
    rp_write_bytes(&welcome, (char[]){2, 0, 100, 20, 0}, 5);
    put_draft(true);
    put_play(world);
    finish("guest/welcome");
    PUT(1);
    rp_writer desync = rig_draft(&stage, RP_SAY_DESYNC, 0);
    rp_write_number(&desync, HARBOUR_TICK);
    put_draft(true);
    finish("guest/desync");
}

static void write_packet_seed(void) {
    for (uint64_t i = 0; i < 6; i++) {
        char bytes[RP_MAX_PACKET_BYTES];
        rp_packet packet = {.echoes = true,
                            .received = 2 * i,
                            .range_count = i % 2,
                            .ranges = {{2 * i + 1, 30}},
                            .offset = (i ^ 1) * 3,
                            .data = "\2ab",
                            .data_bytes = 3};
        size_t length = rp_packet_write(&packet, bytes) - 4;
        PUT((uint8_t)length);
        rp_write_bytes(&out, bytes + 4, length);
    }
    finish("packet/shuffled");
}

int main(void) {
    member *host = rig_add_member(&stage, 0, (rp_session_options){.max_players = 3}, 0);
    insist(!rp_archive_write(rp_session_confirmed(host->session), &archive), "a world is saved");
    rig_add_member(&stage, 1, (rp_session_options){0}, 0);
    rig_run(&stage, 2);
    rig_introduce(&stage, 2, false);
    write_host_seeds(host);
    write_guest_seeds(host->world);
    write_packet_seed();
    rp_buffer_release(NULL, &seed);
    rp_buffer_release(rp_world_allocator(host->world), &archive);
    insist(rig_release(&stage), "nothing leaks");
    return 0;
}
