// The rules of a run, and the account that it prints.
#include "pickups.h"

#include <inttypes.h>
#include <stdio.h>

void print_results(const rp_world *world) {
    const rp_command_result *result;
    for (size_t i = 0; (result = rp_world_result(world, i)); i++)
        printf("tick %3" PRIu64 ": %s: %s\n", rp_world_tick(world)->number, result->command->name,
               result->status == RP_OK ? "done" : result->reason);
}

static void print_cue(void *context, rp_world *world, const rp_cue *cue) {
    const Chime *chime = rp_cue_as(cue, Chime);
    if (chime)
        printf("tick %3" PRIu64 ": a chime at (%.1f, %.1f), +%d\n", cue->tick,
               (double)chime->position.x, (double)chime->position.z, (int)chime->points);
}

static rp_status listen_for_cues(rp_world *world) {
    return rp_world_listen(world, &(rp_cue_listener){.receive = print_cue});
}

static bool all_is_collected(rp_world *world) {
    return rp_query_count(world, (rp_term[]){{RP_COMPONENT_OF(Pickup), RP_ACCESS_WITH}, {0}}) == 0;
}

static void print_score(rp_world *world) {
    print_results(world);
    printf("The score is %d.\n", (int)rp_read_resource(world, Score)->points);
}

RP_DEFINE_GAME(.update = RP_LIST(fall), .bot = play, .setup = listen_for_cues,
               .finished = all_is_collected, .report = print_score, .frame = present);
