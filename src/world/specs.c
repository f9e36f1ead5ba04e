// Asking a game's predicates, and the words for their answers.
#include <reprise/spec.h>

#include "world/calls.h"

#include <inttypes.h>
#include <stdio.h>

void rp_witness_add(rp_witness *witness, rp_actor actor) {
    if (!witness || rp_actor_is_null(actor) || witness->actor_count >= RP_MAX_WITNESS_ACTORS)
        return;
    for (uint32_t i = 0; i < witness->actor_count; i++)
        if (rp_actor_equal(witness->actors[i], actor))
            return;
    witness->actors[witness->actor_count++] = actor;
}

bool rp_refute(rp_witness *witness, rp_actor actor, const char *format, ...) {
    if (!witness)
        return false;
    rp_witness_add(witness, actor);
    // One byte more shows whether the cut falls inside a character.
    char text[sizeof witness->text + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    if (length == sizeof witness->text)
        while (--length && ((unsigned char)text[length] & 0xc0) == 0x80)
            continue;
    memcpy(witness->text, text, length);
    witness->text[length] = '\0';
    return false;
}

const rp_spec *rp_game_spec(const rp_game *game, size_t index) {
    return index < game->spec_count ? game->specs[index] : NULL;
}

rp_status rp_spec_evaluate(rp_world *world, const rp_spec *spec, bool *holds, rp_witness *witness) {
    rp_witness unwanted;
    witness = witness ? witness : &unwanted;
    witness->spec = spec;
    witness->value = witness->actor_count = 0;
    witness->text[0] = '\0';
    *holds = false;
    rp_status status = rp_check_idle(world, "ask a spec");
    if (status)
        return status;
    if (!spec || !spec->holds)
        return rp_world_fail(world, RP_INVALID_ARGUMENT, "there is no spec to ask");
    rp_world *outer = rp_calling_world;
    rp_seal seal = rp_seal_for_reading(world);
    rp_calling_world = world;
    world->asked = spec;
    world->faulted = false;
    *holds = spec->holds(world, witness);
    bool faulted = world->faulted;
    world->faulted = false;
    world->asked = NULL;
    rp_calling_world = outer;
    rp_unseal_world(world, seal);
    return faulted ? rp_world_fail(world, RP_FAULT, "%s", world->spec_fault) : RP_OK;
}

static rp_status report(rp_world *world, const rp_witness *witness) {
    char actors[RP_MAX_WITNESS_ACTORS * (sizeof(rp_actor_label) + 2) + 4] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < witness->actor_count && i < RP_MAX_WITNESS_ACTORS; i++)
        length +=
            (size_t)snprintf(actors + length, sizeof actors - length, "%s%s", i ? ", " : " by ",
                             rp_describe_actor(world, witness->actors[i]).text);
    return rp_world_fail(world, RP_BROKEN_INVARIANT,
                         "tick %" PRIu64 ": invariant \"%s\" is broken%s%s%s",
                         world->state.tick.number, witness->spec->name, actors,
                         *witness->text ? ": " : "", witness->text);
}

rp_status rp_world_check_invariants(rp_world *world, rp_witness *witness) {
    const rp_game *game = world->game;
    rp_witness unwanted;
    witness = witness ? witness : &unwanted;
    for (uint32_t i = 0; i < game->spec_count; i++) {
        bool holds = true;
        rp_status status = game->specs[i]->kind == RP_SPEC_INVARIANT
                               ? rp_spec_evaluate(world, game->specs[i], &holds, witness)
                               : RP_OK;
        if (status || !holds)
            return status ? status : report(world, witness);
    }
    return RP_OK;
}
