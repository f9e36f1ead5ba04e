// A step depends on the world's state alone: not on the process, the thread or what came before.
#define _POSIX_C_SOURCE 200809L
#include "stage.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BODIES = 200, SAVED_TICK = 100, LAST_TICK = 300 };

static const char *program;

// Spawns a ball from inside the tick that it names.
RP_COMPONENT(Launcher, RP_FIELD(uint64_t, tick), RP_FIELD(rp_actor, ball));

static void launch(Launcher *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)actor;
    if (tick->number == self->tick)
        self->ball = place(world, BALL, 0, 0, 0);
}

RP_DEFINE_COMPONENT(Launcher, .fixed_update = launch);

static void add_body(rp_world *world, uint32_t n) {
    rp_physics body = body_of(RP_MOTION_DYNAMIC, (rp_collider)(n % 3));
    uint32_t row = n / 10 % 10, level = n / 100 % 2;
    body.bounce = n % 7 ? 0 : 0.6f;
    body.mass = 1 + (float)(n % 4);
    rp_actor actor =
        place(world, body, (float)(n % 10) * 1.6f, 1.2f + (float)level * 2.4f, (float)row * 1.6f);
    rp_set_rotation_euler(world, actor, (rp_vec3){(float)(n % 5) * 7, (float)n, 0});
}

static void build(rp_world *world, uint32_t variant) {
    rp_physics zone = body_of(RP_MOTION_KINEMATIC, RP_COLLIDER_SPHERE);
    zone.trigger = true;
    zone.radius = 2;
    zone.velocity.x = 3;
    place(world, mesh_floor(world), 7, 0, 7);
    for (int i = 0; i < 3; i++)
        place(world, zone, 0, 1, 5 * (float)i);
    for (uint32_t n = 0; n < BODIES; n++)
        add_body(world, n + variant);
}

static void meddle(rp_world *world, uint32_t tick) {
    rp_actor actor = RP_NULL_ACTOR;
    for (uint32_t i = 0; i < 5 + tick * 37 % 190; i++)
        actor = rp_find_next(world, actor);
    if (tick % 5 == 0) {
        rp_despawn(world, actor);
        add_body(world, tick);
    } else if (tick % 5 == 1) {
        rp_remove(world, actor, rp_physics);
        rp_add(world, actor, rp_physics);
    } else {
        rp_physics_apply_force(world, actor, (rp_vec3){100, 300, 0});
    }
}

typedef struct outcome {
    uint64_t hash, digest, begins, ends;
} outcome;

static outcome play(stage *on, uint64_t last_tick) {
    rp_world *world = on->world;
    *on = (stage){.world = world};
    while (rp_world_tick(world)->number < last_tick) {
        run(world, 1);
        meddle(world, (uint32_t)rp_world_tick(world)->number);
    }
    return (outcome){rp_world_hash(world), on->digest, on->begins, on->ends};
}

// This is the fresh process. It puts the outcome in place of the save.
static int resume_save(const char *path) {
    stage *on = stage_create();
    assert_ok(on->world, rp_world_load(on->world, path, NULL));
    outcome result = play(on, LAST_TICK);
    stage_destroy(on);
    FILE *file = fopen(path, "wb");
    return !file || fwrite(&result, sizeof result, 1, file) != 1 || fclose(file);
}

static void a_save_goes_on_in_a_fresh_process_as_the_run_did(void **state) {
    rp_world *world = *state;
    char path[] = "/tmp/reprise-physics-XXXXXX";
    close(mkstemp(path));
    build(world, 0);
    play(rp_world_user_data(world), SAVED_TICK);
    assert_ok(world, rp_world_save(world, path));
    pid_t child = fork();
    if (!child) {
        execl(program, program, path, (char *)NULL);
        _exit(127);
    }
    outcome whole = play(rp_world_user_data(world), LAST_TICK), resumed = {0};
    int status = -1;
    waitpid(child, &status, 0);
    FILE *file = fopen(path, "rb");
    size_t count = fread(&resumed, sizeof resumed, 1, file);
    fclose(file);
    remove(path);
    assert_true(status == 0 && count == 1);
    assert_true(whole.begins > 500 && whole.ends > 500);
    assert_memory_equal(&resumed, &whole, sizeof whole);
}

typedef struct errand {
    uint32_t variant;
    outcome result;
} errand;

static void *play_alone(void *argument) {
    errand *job = argument;
    stage *on = stage_create();
    build(on->world, job->variant);
    job->result = play(on, 80);
    stage_destroy(on);
    return NULL;
}

static void two_worlds_on_two_threads_match_their_solo_runs(void **state) {
    (void)state;
    errand solo[2] = {{.variant = 0}, {.variant = 1}}, together[2] = {solo[0], solo[1]};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play_alone, &together[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        play_alone(&solo[i]);
        assert_memory_equal(&together[i].result, &solo[i].result, sizeof(outcome));
    }
    assert_int_not_equal(solo[0].result.hash, solo[1].result.hash);
}

static void copy_by_save(rp_world *from, rp_world *to) {
    void *bytes;
    size_t size;
    assert_ok(from, rp_world_save_bytes(from, &bytes, &size));
    assert_ok(to, rp_world_load_bytes(to, bytes, size, NULL));
    rp_release(rp_world_allocator(from), bytes, size);
}

static void the_first_body_of_a_world_moves_from_the_next_tick_also_after_a_load(void **state) {
    rp_world *world = *state;
    const rp_component *system = rp_game_find_component(rp_world_game(world), "physics_system");
    rp_actor launcher = rp_spawn_empty(world);
    rp_put(world, launcher, Launcher, (Launcher){.tick = 2});
    stage *copies[3];
    for (int i = 0; i < 3; i++) {
        assert_int_equal(rp_subsystem_find(world, system) != NULL, i == 2);
        copy_by_save(world, (copies[i] = stage_create())->world);
        run(world, 1);
    }
    rp_actor ball = rp_read(world, launcher, Launcher)->ball;
    assert_near(physics_of(world, ball)->velocity.y, -G * DT, 1e-6);
    for (int i = 0; i < 3; i++) {
        run(copies[i]->world, 3 - i);
        assert_int_equal(rp_world_hash(copies[i]->world), rp_world_hash(world));
        stage_destroy(copies[i]);
    }
}

static void a_part_brings_physics_to_a_world_that_had_none(void **state) {
    rp_world *world = *state;
    stage *other = stage_create();
    rp_actor ball = place(world, BALL, 0, 0, 0);
    const rp_component *system = rp_game_find_component(rp_world_game(world), "physics_system");
    void *bytes;
    size_t size;
    run(world, 1);
    assert_ok(world,
              rp_part_save_bytes(world, &(rp_part){.root = rp_spawn_empty(world)}, &bytes, &size));
    assert_ok(other->world, rp_part_load_bytes(other->world, bytes, size, NULL, NULL));
    rp_release(rp_world_allocator(world), bytes, size);
    assert_null(rp_subsystem_find(other->world, system));
    assert_ok(world, rp_part_save_bytes(world, &(rp_part){.root = ball}, &bytes, &size));
    assert_ok(other->world, rp_part_load_bytes(other->world, bytes, size, NULL, &ball));
    rp_release(rp_world_allocator(world), bytes, size);
    run(other->world, 2);
    assert_near(physics_of(other->world, ball)->velocity.y, -G * DT * 3, 1e-6);
    stage_destroy(other);
}

static rp_actor copy_by_part(rp_world *from, rp_actor root, rp_world *to) {
    void *bytes;
    size_t size;
    assert_ok(from, rp_part_save_bytes(from, &(rp_part){.root = root}, &bytes, &size));
    assert_ok(to, rp_part_load_bytes(to, bytes, size, NULL, &root));
    rp_release(rp_world_allocator(from), bytes, size);
    return root;
}

// The actors even get the handles that they had.
static void a_part_that_was_asleep_begins_its_touches_again(void **state) {
    rp_world *world = *state;
    stage *other = stage_create();
    rp_actor ground = place(world, GROUND, 0, 0, 0), box = place(world, BOX, 0, 0.5f, 0);
    run(world, 60);
    assert_true(physics_of(world, box)->state.asleep);
    ground = copy_by_part(world, ground, other->world);
    box = copy_by_part(world, box, other->world);
    run(other->world, 60);
    assert_int_equal(other->begins, 2);
    assert_true(physics_of(other->world, box)->state.asleep);
    rp_despawn(other->world, ground);
    run(other->world, 60);
    assert_true(rp_position(other->world, box).y < -4);
    stage_destroy(other);
}

static void a_part_that_touched_nothing_meets_a_sleeping_body(void **state) {
    rp_world *world = *state;
    stage *other = stage_create();
    rp_physics zone = body_of(RP_MOTION_STATIC, RP_COLLIDER_BOX);
    zone.trigger = true;
    rp_actor trap = place(world, zone, 0, 1, 0);
    run(world, 2);
    place(other->world, GROUND, 0, 0, 0);
    place(other->world, BOX, 0, 0.5f, 0);
    run(other->world, 60);
    copy_by_part(world, trap, other->world);
    run(other->world, 2);
    assert_int_equal(other->begins, 4);
    stage_destroy(other);
}

int main(int count, char **arguments) {
    program = arguments[0];
    if (count == 2)
        return resume_save(arguments[1]);
    const struct CMUnitTest tests[] = {
        STAGED(a_save_goes_on_in_a_fresh_process_as_the_run_did),
        STAGED(two_worlds_on_two_threads_match_their_solo_runs),
        STAGED(the_first_body_of_a_world_moves_from_the_next_tick_also_after_a_load),
        STAGED(a_part_brings_physics_to_a_world_that_had_none),
        STAGED(a_part_that_was_asleep_begins_its_touches_again),
        STAGED(a_part_that_touched_nothing_meets_a_sleeping_body)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
