// A game with a field of every type, for the editor's tests. No page may see the word "secret",
// or the number 424242.
#include <reprise/reprise.h>

RP_ENUM(Mood, RP_CASE(MOOD_CALM, "calm"), RP_CASE(MOOD_WARY, "wary"), RP_CASE(MOOD_WILD, "wild"));
RP_STRUCT(Item, RP_FIELD(rp_string, name, .text = "stone"), RP_FIELD(uint8_t, weight, .unit = "kg"),
          RP_FIELD(int32_t, secret_worth, .hidden = true));

RP_COMPONENT(Sampler, RP_FIELD(bool, lit),
             RP_FIELD(float, speed, .range = {0, 10}, .unit = "m/s", .tooltip = "On flat ground"),
             RP_FIELD(int32_t, hp, .label = "Hit points"), RP_FIELD(int64_t, debt),
             RP_FIELD(uint64_t, serial), RP_FIELD(rp_fixed, gold),
             RP_FIELD(double, mass, .range = {0, 9999}), RP_FIELD(rp_vec2, reach, .unit = "m"),
             RP_FIELD(rp_color, tint), RP_FIELD(Mood, mood), RP_FIELD(rp_string, motto),
             RP_FIELD(rp_string, story, .widget = "multiline"), RP_FIELD(rp_actor, friend),
             RP_FIELD(rp_asset, map), RP_FIELD(Item, hand), RP_ARRAY(uint8_t, dice, 2),
             RP_BOUNDED(Item, bag, 2), RP_OPTIONAL(float, limit),
             RP_FIELD(int32_t, edition, .read_only = true));
RP_COMPONENT(Counter, RP_FIELD(int32_t, count), RP_FIELD(int32_t, stride),
             RP_FIELD(int32_t, secret_hidden, .hidden = true),
             RP_FIELD(int32_t, secret_scratch, .transient = true),
             RP_STATE(RP_FIELD(int32_t, secret_kept)));
RP_COMPONENT(Glow, RP_FIELD(float, power));
RP_EMBEDDED(Spine, RP_FIELD(uint8_t, bones));
RP_MARKER(Seen);
RP_RESOURCE(Round, RP_FIELD(int32_t, goal), RP_STATE(RP_FIELD(int32_t, secret_plan)));
RP_SWARM(Spark, RP_FIELD(int32_t, heat), RP_FIELD(rp_vec2, place),
         RP_FIELD(int32_t, secret_fuel, .hidden = true));

static void count_up(Counter *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    self->count += self->stride;
    self->secret_hidden = self->secret_scratch = self->state.secret_kept = 424242;
    if (tick->number != 5)
        return;
    rp_add(world, actor, Glow);
    for (int32_t heat = 1000; heat < 1120; heat++)
        rp_spawn_row(world, Spark, NULL, (Spark){.heat = heat, .secret_fuel = 424242});
}

static void announce(Glow *self, rp_world *world, rp_actor actor) {
    rp_world_log(world, RP_LOG_INFO, "previewing %s at %g", rp_id(world, actor),
                 (double)self->power);
}

RP_DEFINE_COMPONENT(Sampler, .name = "sampler",
                    .defaults = {.speed = 2, .hp = 100, .tint = {1, 0.5f, 0, 1}, .edition = 3});
RP_DEFINE_COMPONENT(Counter, .name = "counter", .defaults = {.stride = 1}, .update = count_up);
RP_DEFINE_COMPONENT(Glow, .name = "glow", .can_disable = true, .on_environment_preview = announce,
                    .defaults = {.power = 1});
RP_DEFINE_COMPONENT(Spine, .name = "spine");
RP_DEFINE_COMPONENT(Seen, .name = "seen", .runtime_only = true);
RP_DEFINE_RESOURCE(Round, .name = "round");
RP_DEFINE_SWARM(Spark, .name = "spark", .capacity = 200);
