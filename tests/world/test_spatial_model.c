// Every kind of spatial query against brute force, while the world changes in every way.
#include "world/support.h"

#include <math.h>

enum { MOST_ACTORS = 700, MOST_ROWS = 400, MOST_HITS = MOST_ACTORS + 2 * MOST_ROWS };

RP_SWARM(ants, RP_FIELD(rp_vec2, at));
RP_DEFINE_SWARM(ants, .capacity = MOST_ROWS, .position = "at", .radius = 0.5f, .layer = 2);
RP_SWARM(bees, RP_FIELD(float, size), RP_FIELD(rp_vec3, at));
RP_DEFINE_SWARM(bees, .capacity = MOST_ROWS, .position = "at", .radius_field = "size");

RP_MARKER(restless);
RP_DEFINE_COMPONENT(restless);
RP_DEFINE_ACTOR(Ball, .components = RP_LIST(rp_spatial));
RP_DEFINE_ACTOR(Rover, .components = RP_LIST(rp_spatial, restless));

typedef enum kind { SPHERE, BOX, SEGMENT, NEAREST, KIND_COUNT } kind;

typedef struct question {
    kind kind;
    rp_vec3 a, b;
    float reach;
    rp_spatial_filter filter;
    size_t capacity;
} question;

typedef struct answer {
    size_t count;
    rp_hit hits[MOST_HITS];
} answer;

typedef enum spread { CUBE, PLANE, LINE, GRID, ONE_PLACE, SCALES, OUTLIERS, SPREAD_COUNT } spread;

static uint64_t dice;
static spread layout;
static rp_actor actors[MOST_ACTORS];
static size_t hits_seen[KIND_COUNT];

static uint32_t roll(uint32_t sides) {
    dice = dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((dice >> 32) * sides >> 32);
}

static float between(float low, float high) {
    return low + (high - low) * (float)roll(1 << 24) / (1 << 24);
}

static float odd_number(void) {
    static const float odd[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e19f, 1e9f, 1e-42f, -1};
    return odd[roll(sizeof odd / sizeof *odd)];
}

static float any_coordinate(int axis) {
    switch (layout) {
    case PLANE:
        return axis == 1 ? 3 : between(-40, 40);
    case LINE:
        return axis ? 0 : between(-300, 300);
    case GRID:
        return axis == 2 ? 0 : (float)roll(12);
    case ONE_PLACE:
        return roll(200) ? 0 : 1;
    case SCALES:
        return ldexpf(between(-1, 1), (int)roll(250) - 125);
    case OUTLIERS:
        return roll(30) ? between(-15, 15) : odd_number();
    default:
        return between(-15, 15);
    }
}

static rp_vec3 any_point(void) {
    float x = any_coordinate(0), y = any_coordinate(1), z = any_coordinate(2);
    return (rp_vec3){x, y, z};
}

static float any_radius(void) {
    if (layout == OUTLIERS && !roll(30))
        return odd_number();
    return layout == GRID ? (float)roll(3) : roll(50) ? between(0, 2) : between(0, 60);
}

static rp_actor any_actor(void) {
    return actors[roll(MOST_ACTORS)];
}

static question any_question(void) {
    question q = {.kind = (kind)roll(KIND_COUNT)};
    q.a = any_point();
    q.b = any_point();
    q.reach = q.kind == NEAREST && roll(2) ? RP_ANY_DISTANCE : any_radius() * (float)roll(4);
    q.capacity = roll(2) ? MOST_HITS : 1 + roll(40);
    if (q.kind == BOX && roll(20)) {
        rp_vec3 a = q.a, b = q.b;
        q.a = (rp_vec3){fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
        q.b = (rp_vec3){fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
    }
    if (roll(2))
        return q;
    q.filter.layers = roll(2) ? roll(16) : 0;
    q.filter.tag = roll(5) ? NULL : "red";
    q.filter.ignore = any_actor();
    q.filter.actors = roll(2);
    q.filter.swarm = roll(2) ? NULL : roll(2) ? RP_COMPONENT_OF(ants) : RP_COMPONENT_OF(bees);
    return q;
}

// ---- Brute force

static bool is_finite(rp_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static float outside(float x, float low, float high) {
    return x < low ? low - x : x > high ? x - high : 0;
}

static double squared_miss(const double *offset, const double *direction, double along) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (offset[i] - direction[i] * along) * (offset[i] - direction[i] * along);
    return sum;
}

static bool sweeps(const question *q, rp_hit *hit) {
    rp_vec3 at = hit->position;
    double offset[3] = {(double)at.x - q->a.x, (double)at.y - q->a.y, (double)at.z - q->a.z};
    double way[3] = {(double)q->b.x - q->a.x, (double)q->b.y - q->a.y, (double)q->b.z - q->a.z};
    double length = sqrt(squared_miss(way, way, 0)), along = 0;
    double reach = (double)q->reach + hit->radius, squared = reach * reach;
    for (int i = 0; i < 3; i++) {
        way[i] = length > 0 ? way[i] / length : 0;
        along += offset[i] * way[i];
    }
    if (squared_miss(offset, way, 0) <= squared)
        return true;
    double entry = along - sqrt(fmax(squared - squared_miss(offset, way, along), 0));
    hit->distance = entry > 0 ? (float)fmin(entry, length) : 0;
    return squared_miss(offset, way, fmin(fmax(along, 0), length)) <= squared;
}

static bool touches(const question *q, rp_hit *hit) {
    rp_vec3 at = hit->position, a = q->a, b = q->b;
    if (q->kind == BOX) {
        hit->distance = rp_vec3_length(
            (rp_vec3){outside(at.x, a.x, b.x), outside(at.y, a.y, b.y), outside(at.z, a.z, b.z)});
        return a.x <= b.x && a.y <= b.y && a.z <= b.z && hit->distance <= hit->radius;
    }
    if (!is_finite(a) || !(q->reach >= 0))
        return false;
    if (q->kind == SEGMENT)
        return is_finite(b) && sweeps(q, hit);
    hit->distance = rp_vec3_distance(a, at);
    return hit->distance <= q->reach + (q->kind == SPHERE ? hit->radius : 0);
}

static void consider(rp_world *world, const question *q, rp_hit hit, uint32_t layer, answer *out) {
    const rp_spatial_filter *filter = &q->filter;
    bool named = hit.swarm ? hit.swarm == filter->swarm : filter->actors;
    hit.radius = hit.radius > 0 ? hit.radius : 0;
    if ((!named && (filter->actors || filter->swarm)) || !rp_layer_presented(world, layer) ||
        (filter->layers && !(filter->layers >> layer & 1)) ||
        (filter->tag && !rp_has_tag(world, hit.actor, filter->tag)) ||
        (!hit.swarm && rp_actor_equal(hit.actor, filter->ignore)))
        return;
    if (is_finite(hit.position) && touches(q, &hit))
        out->hits[out->count++] = hit;
}

static int compare_hits(const void *left, const void *right) {
    const rp_hit *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    int order = strcmp(a->swarm ? a->swarm->name : "", b->swarm ? b->swarm->name : "");
    return order ? order : (int)(a->actor.index + a->row) - (int)(b->actor.index + b->row);
}

static void brute_force(rp_world *world, const question *q, answer *out) {
    out->count = 0;
    RP_FOR_EACH (world, actor, RP_READ(rp_spatial, sphere))
        consider(world, q,
                 (rp_hit){.actor = actor,
                          .position = rp_global_position(world, actor),
                          .radius = sphere->radius},
                 rp_layer(world, actor), out);
    ants_const_columns ant = rp_read_columns(world, ants);
    RP_FOR_EACH_ROW (world, ants, i)
        consider(world, q,
                 (rp_hit){{0}, RP_COMPONENT_OF(ants), i, {ant.at[i].x, ant.at[i].y, 0}, 0.5f, 0}, 2,
                 out);
    bees_const_columns bee = rp_read_columns(world, bees);
    RP_FOR_EACH_ROW (world, bees, i)
        consider(world, q, (rp_hit){{0}, RP_COMPONENT_OF(bees), i, bee.at[i], bee.size[i], 0}, 0,
                 out);
    qsort(out->hits, out->count, sizeof(rp_hit), compare_hits);
    out->count = out->count < q->capacity ? out->count : q->capacity;
}

#define ASK(prefix, source, q, hits)                                                               \
    ((q)->kind == SPHERE                                                                           \
         ? prefix##find_in_sphere(source, (q)->a, (q)->reach, &(q)->filter, hits, (q)->capacity)   \
     : (q)->kind == BOX                                                                            \
         ? prefix##find_in_box(source, (q)->a, (q)->b, &(q)->filter, hits, (q)->capacity)          \
     : (q)->kind == SEGMENT                                                                        \
         ? prefix##find_on_segment(source, (q)->a, (q)->b, (q)->reach, &(q)->filter, hits,         \
                                   (q)->capacity)                                                  \
         : prefix##find_nearest(source, (q)->a, (q)->reach, &(q)->filter, hits, (q)->capacity))

static bool same_bits(const void *a, const void *b, size_t size) {
    return !memcmp(a, b, size);
}

static bool agrees(const answer *got, const answer *expected) {
    bool same = got->count == expected->count;
    for (size_t i = 0; same && i < got->count; i++) {
        const rp_hit *a = &got->hits[i], *b = &expected->hits[i];
        same = rp_actor_equal(a->actor, b->actor) && a->swarm == b->swarm && a->row == b->row &&
               same_bits(&a->position, &b->position, sizeof a->position) &&
               same_bits(&a->radius, &b->radius, sizeof a->radius) &&
               same_bits(&a->distance, &b->distance, sizeof a->distance);
    }
    return same;
}

static void check(rp_world *world, uint64_t seed) {
    static answer got, expected;
    question q = any_question();
    got.count = ASK(rp_, world, &q, got.hits);
    brute_force(world, &q, &expected);
    if (!agrees(&got, &expected))
        fail_msg("seed %u: a query of kind %d found %zu, and brute force %zu", (unsigned)seed,
                 (int)q.kind, got.count, expected.count);
    hits_seen[q.kind] += got.count;
}

// ---- The game

enum { JOB_QUESTIONS = 8 };
static question job_questions[JOB_QUESTIONS];
static answer job_answers[JOB_QUESTIONS];
static _Atomic size_t job_checks, job_mistakes;

// It moves what it asks about, and must not see that.
RP_SYSTEM(roam, RP_WRITE(rp_transform, transform), RP_WRITE(rp_spatial, sphere), RP_WITH(restless),
          RP_READ_SPATIAL) {
    answer got;
    const question *q = &job_questions[actor.index % JOB_QUESTIONS];
    transform->position.x += 1;
    sphere->radius += 0.25f;
    got.count = ASK(rp_job_, job, q, got.hits);
    job_mistakes += !agrees(&got, &job_answers[actor.index % JOB_QUESTIONS]);
    job_checks++;
}

RP_TICK_SYSTEM(blow, RP_WRITE_SWARM(ants)) {
    ants_columns ant = rp_job_get_columns(job, ants);
    RP_FOR_EACH_ROW (job, ants, i)
        ant.at[i].y += 1;
}

RP_DEFINE_GAME(.update = RP_LIST(roam, blow));

static void step(rp_world *world) {
    // A boundary, so that retired rows are gone before the answers are worked out.
    assert_ok(rp_batch_begin(world));
    assert_ok(rp_batch_end(world));
    for (int i = 0; i < JOB_QUESTIONS; i++) {
        job_questions[i] = any_question();
        brute_force(world, &job_questions[i], &job_answers[i]);
    }
    step_times(world, 1);
    assert_int_equal(job_mistakes, 0);
}

static void respawn(rp_world *world, rp_actor *actor) {
    rp_despawn(world, *actor);
    *actor = !roll(20) ? rp_spawn_empty(world)
             : roll(4) ? rp_spawn(world, Ball)
                       : rp_spawn(world, Rover);
    if (!roll(20))
        return;
    rp_set_position(world, *actor, any_point());
    rp_set_field(world, *actor, rp_spatial, radius, any_radius());
}

static void change_an_actor(rp_world *world) {
    rp_actor *slot = &actors[roll(MOST_ACTORS)], actor = *slot;
    rp_spatial *sphere;
    switch (roll(14)) {
    case 0:
        respawn(world, slot);
        break;
    case 1:
        rp_set_parent(world, actor, roll(4) ? actors[roll(30)] : RP_NULL_ACTOR);
        break;
    case 2:
        rp_set_position(world, actors[roll(30)], any_point());
        break;
    case 3:
        rp_set_rotation_euler(world, actors[roll(30)], (rp_vec3){0, 0, between(0, 360)});
        break;
    case 4:
        rp_set_active(world, actor, roll(3));
        break;
    case 5:
        rp_set_layer(world, actor, roll(4));
        break;
    case 6:
        rp_put(world, actor, rp_spatial, (rp_spatial){any_radius()});
        break;
    case 7:
        rp_remove(world, actor, rp_spatial);
        break;
    case 8:
        rp_set_field(world, actor, rp_spatial, radius, any_radius());
        break;
    case 9:
        (roll(4) ? rp_add_tag : rp_remove_tag)(world, actor, "red");
        break;
    case 10:
        if ((sphere = rp_get(world, actor, rp_spatial)))
            sphere->radius = any_radius();
        break;
    case 11:
        rp_set_position(world, actor, rp_vec3_scale(rp_position(world, actor), 0.99f));
        break;
    default:
        rp_set_position(world, actor, any_point());
    }
}

static void change_a_row(rp_world *world, uint32_t how) {
    uint32_t row = roll(MOST_ROWS);
    rp_vec3 at = any_point();
    switch (how) {
    case 0:
        rp_spawn_row(world, ants, NULL, (ants){{at.x, at.y}});
        break;
    case 1:
        rp_spawn_row(world, bees, NULL, (bees){any_radius(), at});
        break;
    case 2:
        rp_retire_row(world, ants, row);
        break;
    case 3:
        rp_retire_row(world, bees, row);
        break;
    case 4:
        rp_set_row(world, bees, row, (bees){any_radius(), at});
        break;
    default:
        if (rp_row_alive(world, ants, row))
            rp_get_columns(world, ants).at[row].x = at.x;
    }
}

// Everything moves a little while a few come and go, so most keep their leaves in the tree.
static void drift(rp_world *world) {
    for (rp_actor *actor = actors; actor < actors + MOST_ACTORS; actor++) {
        rp_vec3 at = rp_position(world, *actor);
        if (rp_alive(world, *actor) && !roll(40))
            respawn(world, actor);
        else
            rp_set_position(world, *actor, (rp_vec3){at.x + between(0, 1), at.y, at.z});
    }
}

static void change(rp_world *world, rp_snapshot **saved) {
    uint32_t how = roll(100);
    if (how < 3) {
        step(world);
    } else if (how < 5) {
        rp_snapshot_release(*saved);
        *saved = rp_world_snapshot(world);
    } else if (how < 7) {
        assert_ok(rp_world_restore(world, *saved));
    } else if (how < 9) {
        rp_world_hash(world);
    } else if (how < 11) {
        uint32_t layer = roll(4);
        rp_set_layer_presented(world, layer, roll(4));
    } else if (how < 12 && !roll(4)) {
        rp_clear_rows(world, bees);
    } else if (how >= 90) {
        drift(world);
    } else {
        for (uint32_t count = roll(8) ? 1 : roll(150); count--;)
            if (how < 35)
                change_a_row(world, roll(6));
            else
                change_an_actor(world);
    }
}

// Actors that a restore brings back are not in `actors`, and must not outgrow an answer.
static void cull(rp_world *world) {
    while (actor_count(world) > MOST_ACTORS)
        rp_despawn(world, rp_find_next(world, RP_NULL_ACTOR));
}

static void play(uint64_t seed, uint32_t threads, bool starved) {
    rp_world *world =
        world_with(NULL, (rp_world_options){.threads = threads, .always_split = true});
    dice = seed;
    layout = (spread)(seed % SPREAD_COUNT);
    memset(actors, 0, sizeof actors);
    rp_snapshot *saved = rp_world_snapshot(world);
    for (uint32_t i = 0, count = roll(3) ? MOST_ACTORS : roll(40); i < count; i++) {
        respawn(world, &actors[i]);
        change_a_row(world, i % 2);
    }
    if (roll(4)) {
        rp_snapshot_release(saved);
        saved = rp_world_snapshot(world);
    }
    for (int round = 0; round < 150; round++) {
        change(world, &saved);
        cull(world);
        heap.exhausted = starved && (round < 20 || roll(2));
        check(world, seed);
        heap.exhausted = false;
    }
    rp_snapshot_release(saved);
    rp_world_destroy(world);
}

static void queries_agree_with_brute_force(void **state UNUSED) {
    const char *wanted = getenv("REPRISE_SPATIAL_SEEDS");
    for (uint64_t seed = 0; seed < (wanted ? strtoull(wanted, NULL, 10) : 28); seed++)
        play(seed, 1, false);
    for (int i = 0; i < KIND_COUNT; i++)
        assert_true(hits_seen[i] > 10000);
}

static void jobs_agree_with_it_on_any_number_of_threads(void **state UNUSED) {
    job_checks = 0;
    for (uint64_t seed = 1000; seed < 1000 + SPREAD_COUNT; seed++)
        play(seed, seed % 2 ? 2 : 8, false);
    assert_true(job_checks > 1000);
}

static void a_world_with_no_memory_for_the_index_finds_the_same(void **state UNUSED) {
    for (uint64_t seed = 2000; seed < 2000 + SPREAD_COUNT; seed++)
        play(seed, 1, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(queries_agree_with_brute_force),
        BARE_TEST(jobs_agree_with_it_on_any_number_of_threads),
        BARE_TEST(a_world_with_no_memory_for_the_index_finds_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
