// The list of a world's attendants, and the calls to them.
#include "world/attendant.h"

#include "world/calls.h"
#include "world/commands.h"

// A callback may remove its own attendant, and free it.
#define RP_EACH_ATTENDANT(each, world)                                                             \
    for (rp_attendant * each, *following = (world)->attendants;                                    \
         ((each) = following) && (following = (each)->next, true);)

static rp_attendant **link_to(rp_world *world, const rp_attendant *attendant) {
    rp_attendant **link = &world->attendants;
    while (*link && *link != attendant)
        link = &(*link)->next;
    return link;
}

void rp_add_attendant(rp_world *world, rp_attendant *attendant) {
    rp_attendant **link = link_to(world, attendant);
    if (!*link) {
        attendant->next = NULL;
        *link = attendant;
    }
}

void rp_remove_attendant(rp_world *world, rp_attendant *attendant) {
    rp_attendant **link = link_to(world, attendant);
    if (*link)
        *link = attendant->next;
    if (!world->attendants && world->ruling != RP_ASKING)
        world->ruling = RP_UNASKED;
}

// The list is walked afresh after each answer, because answering may add or remove any attendant.
static bool ask_all(rp_world *world) {
    bool held = false;
    for (rp_attendant *each = world->attendants; each;) {
        rp_attendant *following = each->next;
        if (each->before_step)
            held |= each->before_step(each->context, world);
        each = *link_to(world, each) ? each->next : *link_to(world, following);
    }
    return held;
}

bool rp_will_hold(rp_world *world) {
    bool idle = world->guarded || (!world->deferring && !world->loading);
    if (world->attendants && idle && world->ruling == RP_UNASKED) {
        world->ruling = RP_ASKING;
        bool held = ask_all(world);
        world->ruling = !world->attendants ? RP_UNASKED : held ? RP_HOLD : RP_GO;
    }
    return idle && world->ruling == RP_HOLD;
}

static void drop_input(rp_buffer *intake) {
    size_t kept = 0;
    for (size_t at = 0, size_bytes; at < intake->size; at += size_bytes) {
        const rp_command *command = rp_command_at(intake, at);
        size_bytes = rp_command_bytes(command);
        if (command->operation == RP_GIVE_INPUT)
            continue;
        memmove(intake->bytes + kept, command, size_bytes);
        kept += size_bytes;
    }
    intake->size = kept;
}

bool rp_hold_step(rp_world *world) {
    bool held = rp_will_hold(world);
    if (world->ruling != RP_ASKING)
        world->ruling = RP_UNASKED;
    if (held) {
        drop_input(&world->intake);
        world->results.size = 0;
    }
    return held;
}

void rp_tell_before_tick(rp_world *world, int64_t duration) {
    RP_EACH_ATTENDANT (each, world)
        if (each->before_tick)
            each->before_tick(each->context, world, duration);
}

void rp_tell_after_step(rp_world *world) {
    RP_EACH_ATTENDANT (each, world)
        if (each->after_step)
            each->after_step(each->context, world);
}

void rp_tell_restored(rp_world *world) {
    RP_EACH_ATTENDANT (each, world)
        if (each->restored)
            each->restored(each->context, world);
}

void rp_tell_log(rp_world *world, rp_log_level level, const char *line) {
    RP_EACH_ATTENDANT (each, world)
        if (each->log)
            each->log(each->context, world, level, line);
}

void rp_dismiss_attendants(rp_world *world) {
    for (rp_attendant *first; (first = world->attendants);) {
        world->attendants = first->next;
        if (first->end)
            first->end(first->context, world);
    }
}
