// The table of workloads and the list of sides.
// A new workload is a row here and a case of the same name on each side that can do it.
#include "rows.h"

#include "files.h"
#include "lua_hook.h"
#include "physics.h"
#include "picture.h"

// Rows that fill a ring are timed only once it has been all the way round.
enum { FULL_RING = BENCH_RING_DEPTH + 1 };

// clang-format off
#define BOTH_SIZES(small_passes, large_passes) {{10000, small_passes}, {1000000, large_passes}}

const bench_row bench_rows[] = {
    // workload             sizes and passes     warm-up    unit               target                         quick
    {"spawn",               BOTH_SIZES(20, 1),   1,         PER_ACTOR,         {FASTER, 2, AGAINST_PEERS},    2},
    {"spawn_bulk",          BOTH_SIZES(20, 1),   1,         PER_ACTOR,         {FASTER, 1.5, AGAINST_PEERS},  2},
    {"despawn",             BOTH_SIZES(20, 1),   0,         PER_ACTOR,         {FASTER, 3, AGAINST_PEERS},    2},
    {"iterate",             BOTH_SIZES(400, 16), 2,         PER_ACTOR,         {WITHIN, 1.15, AGAINST_FLOOR}, 3},
    {"iterate_holes",       BOTH_SIZES(400, 16), 2,         PER_SURVIVOR,      {WITHIN, 1.7, AGAINST_FLOOR},  2},
    {"iterate_types",       BOTH_SIZES(400, 16), 2,         PER_ACTOR,         {WITHIN, 1.2, AGAINST_FLOOR},  2},
    {"iterate_scattered",   BOTH_SIZES(400, 16), 2,         PER_MATCH,         {WITHIN, 1.4, AGAINST_ENTT},   2},
    {"get_random",          BOTH_SIZES(100, 2),  1,         PER_ACTOR,         {WITHIN, 1, AGAINST_ENTT},     2},
    {"add_remove",          BOTH_SIZES(20, 1),   1,         PER_ADD_OR_REMOVE, {FASTER, 3, AGAINST_PEERS},    2},
    {"add_remove_deferred", BOTH_SIZES(20, 1),   1,         PER_ADD_OR_REMOVE, {FASTER, 1.3, AGAINST_PEERS},  1},
    {"hooks",               BOTH_SIZES(400, 16), 2,         PER_ACTOR,         {FASTER, 2, AGAINST_FLOOR},    3},
    {"hierarchy",           {{100000, 10}},      2,         PER_ACTOR,         {FASTER, 1.2, AGAINST_PEERS},  2},
    {"snapshot",            BOTH_SIZES(100, 8),  FULL_RING, PER_ACTOR,         {FASTER, 1.5, AGAINST_FLOOR},  2},
    {"restore",             BOTH_SIZES(40, 3),   1,         PER_ACTOR,         {FASTER, 1.5, AGAINST_FLOOR},  2},
    {"hash",                BOTH_SIZES(100, 8),  2,         PER_ACTOR,         {WITHIN, 1.2, AGAINST_FLOOR},  2},
    {"snapshot_quiet",      BOTH_SIZES(100, 8),  FULL_RING, PER_ACTOR,         {FASTER, 10, AGAINST_FLOOR},   2},
    {"snapshot_scattered",  BOTH_SIZES(100, 8),  FULL_RING, PER_ACTOR,         {WITHIN, 1, AGAINST_FLOOR},    2},
    {"memory",              {{1000000, 1}},      0,         BYTES_PER_ACTOR,   {UNDER, 48, 0},                1},
    {"frame",               {{100000, 1}},       0,         PER_TICK,          {FASTER, 2, AGAINST_PEERS},    1},
    {"rollback",            {{10000, 10}},       2,         PER_PASS,          {FASTER, 5, AGAINST_ENTT},     2},
    {"tiny_world",          {{6, 50}},           2,         PER_PASS,          {FASTER, 3, AGAINST_FLECS},    3},
    {"swarm",     {{100000, 100}, {1000000, 16}}, 2,        PER_ACTOR,         {WITHIN, 1.1, AGAINST_FLOOR},  2},
    {"threads",             {{20000, 10}},       3,         PER_ACTOR,         {FASTER, 1.7, AGAINST_FLOOR},  2},
    {"threads_hook",        {{20000, 10}},       3,         PER_ACTOR,         {FASTER, 1.7, AGAINST_FLOOR},  2},
    {"command",             {{1000000, 20}},     2,         PER_CALL,          {WITHIN, 1.2, AGAINST_FLOOR},  2},
    {"radius_query",        {{100000, 10}},      2,         PER_CALL,          {WITHIN, 1.5, AGAINST_FLOOR},  2},
    {"note",                {{10000, 400}},      2,         PER_ACTOR,         {WITHIN, 1.2, AGAINST_FLOOR},  2},
    {"instantiate", {{1000, 50}, {100000, 3}},   1,         PER_ACTOR,         {WITHIN, 2, AGAINST_FLOOR},    1},
    {"save",      {{100000, 3}, {1000000, 2}},   0,         PER_ACTOR,         {UNDER, 1000, 0},              1},
    {"load",      {{100000, 3}, {1000000, 2}},   0,         PER_ACTOR,         {UNDER, 1000, 0},              1},
    {"record",              {{8700, 1}},         0,         PER_PASS,          {WITHIN, 1.1, AGAINST_FLOOR},  1},
    {"scene_load",          {{100000, 1}},       0,         PER_ACTOR,         {WITHIN, 2, AGAINST_FLOOR},    1},
    {"lua_hook",            BOTH_SIZES(20, 1),   2,         PER_ACTOR,         {WITHIN, 1.5, AGAINST_FLOOR},  1},
    {"physics",             {{1000, 10}},        5,         PER_PASS,          {WITHIN, 1.3, AGAINST_FLOOR},  1},
    {"compose_swarm",       {{100000, 20}},      2,         PER_PASS,          {WITHIN, 2, AGAINST_FLOOR},    1},
    {"compose_actors", {{10000, 20}, {100000, 4}}, 2,       PER_PASS,          {WITHIN, 4, AGAINST_FLOOR},    1},
    {0}};
// clang-format on

const bench_suite bench_suites[] = {
    {SIDE_REPRISE, bench_reprise_actors},
    {SIDE_REPRISE, bench_reprise_frames},
    {SIDE_REPRISE, bench_reprise_gameplay},
    {SIDE_REPRISE, bench_reprise_prefabs},
    {SIDE_REPRISE, bench_reprise_events},
    {SIDE_FLOOR, bench_floor},
    {SIDE_FLOOR, bench_floor_swarm},
    {SIDE_FLOOR, bench_reprise_floors},
    {SIDE_FLOOR, bench_reprise_prefabs_floors},
    {SIDE_FLOOR, bench_reprise_events_floors},
#ifdef BENCH_WITH_FILES
    {SIDE_REPRISE, bench_saves},
    {SIDE_REPRISE, bench_record},
    {SIDE_REPRISE, bench_scenes},
    {SIDE_REPRISE, bench_lua_hook},
    {SIDE_FLOOR, bench_lua_hook_floor},
    {SIDE_REPRISE, bench_physics},
    {SIDE_FLOOR, bench_physics_floor},
    {SIDE_FLOOR, bench_saves_floors},
    {SIDE_FLOOR, bench_scenes_floors},
    {SIDE_FLOOR, bench_record_floors},
#endif
#ifdef BENCH_WITH_PLAYER
    {SIDE_REPRISE, bench_picture},
    {SIDE_FLOOR, bench_picture_floor},
#endif
#ifdef BENCH_WITH_FLECS
    {SIDE_FLECS, bench_flecs_actors},
    {SIDE_FLECS, bench_flecs_frames},
#endif
#ifdef BENCH_WITH_ENTT
    {SIDE_ENTT, bench_entt_actors},
    {SIDE_ENTT, bench_entt_frames},
#endif
    {SIDE_COUNT, NULL},
};

const char *const bench_side_names[SIDE_COUNT] = {"reprise", "floor", "flecs", "entt"};
