// The game that the tests of messages and timers share. Including this file defines it.
#ifndef TESTS_WORLD_MAILROOM_H
#define TESTS_WORLD_MAILROOM_H

#include "reclaim.h"

RP_MESSAGE(Word, RP_FIELD(rp_string, text), RP_FIELD(rp_actor, about));
RP_MESSAGE(Bell);
RP_MESSAGE(Count, RP_FIELD(int64_t, number));
RP_COMPONENT(Ear, RP_FIELD(int32_t, unused));
RP_COMPONENT(Radio, RP_FIELD(int32_t, unused));
RP_COMPONENT(Tally, RP_FIELD(int64_t, count), RP_FIELD(uint64_t, digest));

static rp_message last_message;
static rp_actor last_about;

// Notes "text@tick", after "name:" if the actor has a name.
static void hear(rp_world *world, rp_actor actor, const char *device, const rp_message *message) {
    const Word *word = rp_message_as(message, Word);
    const char *name = rp_name(world, actor);
    last_message = *message;
    last_about = word ? word->about : RP_NULL_ACTOR;
    note("%s%s%s%s@%d", name, *name ? ":" : "", device,
         word ? rp_string_text(world, word->text) : message->type->name,
         (int)rp_world_tick(world)->number);
}

static void ear_message(Ear *self UNUSED, rp_world *world, rp_actor actor,
                        const rp_message *message) {
    hear(world, actor, "", message);
    trace(world, actor, "ear", "on_message");
}

static void ear_start(Ear *self UNUSED, rp_world *world, rp_actor actor) {
    trace(world, actor, "ear", "start");
}

static void ear_update(Ear *self UNUSED, rp_world *world, rp_actor actor,
                       const rp_tick *tick UNUSED) {
    trace(world, actor, "ear", "update");
}

static void radio_message(Radio *self UNUSED, rp_world *world, rp_actor actor,
                          const rp_message *message) {
    hear(world, actor, "radio.", message);
}

static inline uint64_t digest_of(uint64_t digest, int64_t number, uint64_t tick) {
    return (digest * 1000003 + (uint64_t)number) * 31 + tick;
}

static void tally_message(Tally *self, rp_world *world, rp_actor actor UNUSED,
                          const rp_message *message) {
    self->count++;
    self->digest = digest_of(self->digest, rp_message_as(message, Count)->number,
                             rp_world_tick(world)->number);
}

RP_DEFINE_MESSAGE(Word, .name = "word");
RP_DEFINE_MESSAGE(Bell, .name = "bell");
RP_DEFINE_MESSAGE(Count);
RP_DEFINE_COMPONENT(Ear, .on_message = ear_message, .start = ear_start, .update = ear_update);
RP_DEFINE_COMPONENT(Radio, .on_message = radio_message, .subscribes = RP_LIST(Word));
RP_DEFINE_COMPONENT(Tally, .on_message = tally_message);
RP_DEFINE_ACTOR(Listener, .components = RP_LIST(Ear));
RP_DEFINE_ACTOR(Operator, .components = RP_LIST(Radio, Ear));
RP_DEFINE_ACTOR(Clerk, .components = RP_LIST(Tally));

static inline void say(rp_world *world, rp_delivery delivery, const char *text) {
    assert_ok(rp_post(world, delivery, Word, (Word){.text = rp_string_intern(world, text)}));
}

#define TO(...) ((rp_delivery){.to = __VA_ARGS__})

#endif
