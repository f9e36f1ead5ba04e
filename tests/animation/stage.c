#include "stage.h"

static void hear(Dials *self UNUSED, rp_world *world, rp_actor actor,
                 const rp_animation_event *event) {
    note("%s", event->name);
    trace(world, actor, "dials", event->name);
}

RP_DEFINE_COMPONENT(Dials, .name = "dials", .on_animation_event = hear);
RP_DEFINE_ACTOR(Puppet, .name = "puppet", .components = RP_LIST(Dials, rp_animation));

void add_clip(rp_world *world, const char *path, const char *json) {
    put(path, json);
    if (rp_animation_load_clip(world, path))
        fail_msg("%s", rp_world_error(world));
}

void add_graph(rp_world *world, const char *path, const char *json) {
    put(path, json);
    if (rp_animation_load_graph(world, path))
        fail_msg("%s", rp_world_error(world));
}

void add_ramp(rp_world *world, const char *path, int from, int to, const char *events) {
    char json[1024];
    snprintf(json, sizeof json,
             "{\"tracks\": [{\"field\": \"dials.level\", \"keys\": [{\"time\": 0, \"value\": %d}, "
             "{\"time\": 1, \"value\": %d}]}], \"events\": [%s]}",
             from, to, events);
    add_clip(world, path, json);
}

rp_actor puppet(rp_world *world, const char *clip) {
    rp_actor actor = rp_spawn(world, Puppet);
    if (clip)
        assert_ok(rp_set_field(world, actor, rp_animation, clip, clip));
    return actor;
}

rp_actor graph_puppet(rp_world *world, const char *graph) {
    rp_actor actor = puppet(world, NULL);
    assert_ok(rp_set_field(world, actor, rp_animation, graph, graph));
    return actor;
}

void pass(rp_world *world, double seconds) {
    if (rp_world_step_by(world, (int64_t)(seconds * RP_TIME_PER_SECOND + 0.5)))
        fail_msg("%s", rp_world_error(world));
}

float level(rp_world *world, rp_actor actor) {
    return rp_read(world, actor, Dials)->level;
}

rp_animation_progress progress(rp_world *world, rp_actor actor) {
    rp_animation_progress result;
    assert_ok(rp_animation_get_progress(world, actor, &result));
    return result;
}
