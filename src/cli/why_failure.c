// Taking note of a failure, and writing it as JSON.
#include "cli/why.h"

#include "cli/diff_json.h"

#include <reprise/actor.h>
#include <reprise/world.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A report reads `tick 7: gun.update on "hero": ...`, with no actor if the code has none.
void rp_why_take_fault(rp_why_failure *failure, uint64_t tick, const char *report) {
    static const char opening[] = "tick ", marker[] = " on \"";
    *failure = (rp_why_failure){.kind = RP_WHY_FAULT, .tick = tick};
    snprintf(failure->message, sizeof failure->message, "%s", report);
    char *code = NULL;
    if (strncmp(report, opening, strlen(opening)) == 0)
        failure->tick = strtoull(report + strlen(opening), &code, 10);
    const char *id = code && *code ? strstr(code, marker) : NULL;
    if (!id || (size_t)(id - code) > strcspn(code + 1, ":"))
        return;
    id += strlen(marker);
    snprintf(failure->actors[failure->actor_count++], sizeof *failure->actors, "%.*s",
             (int)strcspn(id, "\""), id);
}

rp_status rp_why_check(rp_world *world, rp_why_failure *failure) {
    rp_witness witness;
    rp_status status = rp_world_check_invariants(world, &witness);
    if (status == RP_OK)
        return status;
    uint64_t tick = rp_world_tick(world)->number;
    if (status != RP_BROKEN_INVARIANT) {
        rp_why_take_fault(failure, tick, rp_world_error(world));
        return status;
    }
    *failure = (rp_why_failure){.kind = RP_WHY_INVARIANT, .tick = tick};
    snprintf(failure->message, sizeof failure->message, "%s", rp_world_error(world));
    snprintf(failure->name, sizeof failure->name, "%s", witness.spec->name);
    snprintf(failure->witness, sizeof failure->witness, "%s", witness.text);
    for (uint32_t i = 0; i < witness.actor_count && i < RP_MAX_WITNESS_ACTORS; i++) {
        rp_actor actor = witness.actors[i];
        snprintf(failure->actors[failure->actor_count++], sizeof *failure->actors, "%s",
                 rp_alive(world, actor) ? rp_id(world, actor) : rp_actor_format(actor).text);
    }
    return status;
}

void rp_why_put_failure(rp_json_writer *json, const rp_why_failure *failure) {
    static const char *const kinds[] = {"", "invariant", "fault", "crash", "hang"};
    if (!failure->kind)
        return;
    rp_json_add_open(json, "failure", '{');
    rp_line_put_text(json, "kind", kinds[failure->kind]);
    rp_line_put_number(json, "tick", failure->tick);
    rp_line_put_text(json, "name", failure->name);
    rp_json_add_open(json, "actors", '[');
    for (uint32_t i = 0; i < failure->actor_count; i++)
        rp_json_put_string(json, failure->actors[i]);
    rp_json_close(json, ']');
    rp_line_put_text(json, "witness", failure->witness);
    rp_line_put_text(json, "message", failure->message);
    rp_json_close(json, '}');
}
