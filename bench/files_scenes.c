// Loading a scene from text in memory, against jansson's parse of the same text.
// Freeing jansson's tree is on the clock for the load, which does it, and off it for the parse.
#include "files.h"
#include "reprise_side.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ENTRY_BYTES = 320 };

RP_DEFINE_ACTOR(Settler, .components = RP_LIST(Position, Velocity, Health));

// Only one case is alive at a time.
static struct {
    char *text;
    size_t size_bytes;
    json_t *tree;
} kept;

// Every actor has an id and seven values, and seven of eight have a parent.
static void write_entry(uint32_t number) {
    rp_vec3 at = bench_position(number), velocity = bench_velocity(number);
    char parent[32] = "";
    if (!bench_is_root(number))
        (void)snprintf(parent, sizeof parent, "\"parent\": \"a%u\", ", number - 1);
    kept.size_bytes += (size_t)snprintf(
        kept.text + kept.size_bytes, MOST_ENTRY_BYTES,
        "%s{\"id\": \"a%u\", \"type\": \"Settler\", %s\"components\": {"
        "\"Position\": {\"x\": %.2f, \"y\": %.2f, \"z\": %.2f}, "
        "\"Velocity\": {\"x\": %g, \"y\": %g, \"z\": %g}, \"Health\": {\"points\": %u}}}",
        number ? ",\n" : "{\"actors\": [\n", number, parent, at.x + 0.25, at.y + 0.5, at.z + 0.75,
        velocity.x, velocity.y, velocity.z, number % BENCH_HEALTH);
}

static bench_state *create(const bench_plan *plan) {
    kept.text = bench_allocate(plan->count + 1, MOST_ENTRY_BYTES);
    kept.size_bytes = 0;
    for (uint32_t number = 0; number < plan->count; number++)
        write_entry(number);
    kept.size_bytes += (size_t)snprintf(kept.text + kept.size_bytes, MOST_ENTRY_BYTES, "]}\n");
    return reprise_create(plan, (const rp_actor_type *[]){RP_ACTOR_TYPE_OF(Settler), NULL}, NULL);
}

static void start_afresh(bench_state *state) {
    json_decref(kept.tree);
    kept.tree = NULL;
    rp_world_destroy(state->world);
    reprise_create_world(state);
}

static void load(bench_state *state) {
    reprise_check(state->world, rp_scene_load_text(state->world, kept.text, kept.size_bytes, NULL));
}

static void parse_alone(bench_state *state) {
    (void)state;
    json_error_t error;
    kept.tree = json_loadb(kept.text, kept.size_bytes, 0, &error);
    if (!kept.tree)
        bench_fail("jansson: %s", error.text);
}

static uint64_t sum_world(bench_state *state) {
    uint64_t sum = 0;
    RP_FOR_EACH (state->world, actor, RP_READ(Position, position), RP_READ(Health, health)) {
        sum += bench_fold_number((uint64_t)(position->x * 4), (uint64_t)health->points);
    }
    return sum;
}

static uint64_t number_in(const json_t *actor, const char *component, const char *field, int by) {
    const json_t *fields = json_object_get(json_object_get(actor, "components"), component);
    return (uint64_t)(json_number_value(json_object_get(fields, field)) * by);
}

static uint64_t sum_tree(bench_state *state) {
    uint64_t sum = 0;
    for (uint32_t number = 0; number < state->plan->count; number++) {
        const json_t *actor = json_array_get(json_object_get(kept.tree, "actors"), number);
        sum += bench_fold_number(number_in(actor, "Position", "x", 4),
                                 number_in(actor, "Health", "points", 1));
    }
    return sum;
}

static void destroy(bench_state *state) {
    json_decref(kept.tree);
    kept.tree = NULL;
    free(kept.text);
    reprise_destroy(state);
}

const bench_case bench_scenes[] = {{"scene_load", .create = create, .prepare = start_afresh,
                                    .run = load, .checksum = sum_world, .destroy = destroy},
                                   {0}};

const bench_case bench_scenes_floors[] = {{"scene_load", .create = create, .prepare = start_afresh,
                                           .run = parse_alone, .checksum = sum_tree,
                                           .destroy = destroy},
                                          {0}};
