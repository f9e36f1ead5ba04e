// Telling the simulation who comes and goes. The news is an ordinary command in an ordinary turn,
// so rollback, late joiners and replays need to know nothing of it.
#include "net/session.h"

#include "archive/values.h"

#define ARRIVAL "player_joined"
#define DEPARTURE "player_left"

static const rp_component_info *find_command(const rp_session *session, const char *name) {
    const rp_game *game = session->world->game;
    const rp_component *type = rp_game_find_component(game, name);
    return type && type->storage == RP_STORAGE_COMMAND ? rp_game_component_info(game, type) : NULL;
}

static bool write_command(rp_session *session, const rp_component_info *command,
                          rp_buffer *commands) {
    rp_writer out = {rp_session_memory(session), commands, false};
    rp_write_number(&out, command->id);
    rp_packer packer;
    rp_packer_begin(&packer, session->world, commands);
    rp_pack(&packer, &command->shape, command->defaults);
    return rp_session_expect_memory(session, rp_packer_end(&packer) && !out.failed);
}

bool rp_arrives_in(const rp_session *session, uint32_t player, uint64_t tick) {
    return tick == session->seats[player].first && find_command(session, ARRIVAL);
}

bool rp_note_arrival(rp_session *session, rp_buffer *commands) {
    uint32_t player = session->info.player;
    return !rp_arrives_in(session, player, session->seats[player].next) ||
           write_command(session, find_command(session, ARRIVAL), commands);
}

// One who took no turn never arrived. So the place that the host has kept is still free.
void rp_note_departure(rp_session *session, uint32_t player) {
    const rp_seat *seat = &session->seats[player];
    const rp_component_info *command = find_command(session, DEPARTURE);
    session->scratch.size = 0;
    if (command && seat->next > seat->first && !session->halted &&
        write_command(session, command, &session->scratch))
        rp_send_turn(session, player, &(rp_buffer){0}, &session->scratch);
}
