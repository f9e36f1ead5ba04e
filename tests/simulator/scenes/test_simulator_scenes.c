// Random operations on definitions and scenes, on a real world and on a naive model of it. Each
// seed runs on three thread counts, which must give the same hashes.
#include "model.h"
#include "simulator/archived.h"
#include "simulator/report.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum { OPERATIONS = 150, ORDERS = 3 };

static void obey(Part *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    (void)actor, (void)tick;
    if (self->state.hook_order)
        rp_instantiate(world, definition_names[self->state.hook_order - 1], &self->state.made);
    self->state.hook_order = 0;
}

RP_SYSTEM(obey_in_jobs, RP_WRITE(Part, part)) {
    if (part->state.job_order) {
        rp_actor made = rp_queue_instantiate(job, definition_names[part->state.job_order - 1]);
        rp_queue_set_field(job, actor, Part, state.made, made);
    }
    part->state.job_order = 0;
}

RP_DEFINE_COMPONENT(Part, .update = obey);
RP_DEFINE_RESOURCE(Stage);
RP_DEFINE_ACTOR(Piece, .components = RP_LIST(Part));
RP_DEFINE_GAME(.update = RP_LIST(obey_in_jobs));

typedef struct run {
    rp_world *world;
    ledger book;
    uint64_t dice;
    model naive, remembered;
    rp_snapshot *snapshot;
    uint64_t snapshot_hash;
} run;

static int pick(run *self, int bound) {
    return (int)roll(&self->dice, (uint32_t)bound);
}

static int pick_actor(run *self) {
    int count = self->naive.count, start = count ? pick(self, count) : 0;
    for (int i = 0; i < count; i++)
        if (self->naive.actors[(start + i) % count].alive)
            return (start + i) % count;
    return NOBODY;
}

static void must(run *self, rp_status status) {
    REQUIRE(status == RP_OK, "%s", rp_world_error(self->world));
}

static rp_world *make_document(run *self, model_definition *definition) {
    rp_world *document = rp_document_create(self->world);
    REQUIRE(document, "%s", rp_world_error(self->world));
    rp_actor actors[MOST_PARTS] = {{0}};
    int count = definition->count = 1 + pick(self, MOST_PARTS);
    must(self, rp_spawn_many(document, Piece, (size_t)count, actors));
    for (int i = 0; i < count; i++) {
        model_part *part = &definition->parts[i];
        part->parent = i ? pick(self, i) : NOBODY;
        part->partner = pick(self, count);
        part->value = pick(self, 1000);
        rp_string word = rp_string_intern(document, word_for(part->value).text);
        rp_put(document, actors[i], Part, (Part){part->value, word, actors[part->partner], {0}});
        if (i)
            must(self, rp_set_parent(document, actors[i], actors[part->parent]));
        if (pick(self, 2))
            must(self, rp_document_set_id(document, actors[i], word_for(i).text));
    }
    rp_get_resource(document, Stage)->opened = actors[0];
    return document;
}

static void define(run *self) {
    int name = pick(self, NAME_COUNT);
    model_definition definition = {0};
    bool removes = self->naive.definitions[name].count && pick(self, 5) == 0;
    rp_world *document = removes ? NULL : make_document(self, &definition);
    uint64_t hash = rp_world_hash(self->world);
    ledger_arm(&self->book, 1 + roll(&self->dice, 20), true);
    rp_status status = rp_define(self->world, definition_names[name], document);
    if (ledger_disarm(&self->book) && status == RP_OUT_OF_MEMORY) {
        REQUIRE(rp_world_hash(self->world) == hash, "a refused definition changed the hash");
        status = rp_define(self->world, definition_names[name], document);
    }
    must(self, status);
    rp_world_destroy(document);
    self->naive.definitions[name] = definition;
}

static void instantiate(run *self) {
    int name = pick(self, NAME_COUNT);
    rp_actor root;
    rp_status status = rp_instantiate(self->world, definition_names[name], &root);
    REQUIRE((status == RP_OK) == (self->naive.definitions[name].count > 0), "it gave %s",
            rp_status_text(status));
    model_copy(&self->naive, self->world, name, 0, root);
}

static void open_scene(run *self) {
    int name = pick(self, NAME_COUNT), scene = pick(self, SCENE_COUNT);
    rp_status status = rp_scene_open(self->world, definition_names[name],
                                     scene == name + 1 ? NULL : scene_names[scene]);
    REQUIRE((status == RP_OK) == (self->naive.definitions[name].count > 0), "it gave %s",
            rp_status_text(status));
    model_copy(&self->naive, self->world, name, scene,
               rp_read_resource(self->world, Stage)->opened);
}

// Several actors instantiate in one tick, from hooks and from jobs. Hidden ones do not.
static void step(run *self) {
    int makers[ORDERS], names[ORDERS], count = 0;
    for (int i = 0; i < ORDERS; i++) {
        int maker = pick_actor(self), name = pick(self, NAME_COUNT);
        if (maker == NOBODY || !self->naive.definitions[name].count)
            continue;
        Part *part = rp_get(self->world, self->naive.actors[maker].handle, Part);
        if (part->state.hook_order || part->state.job_order)
            continue;
        *(pick(self, 2) ? &part->state.hook_order : &part->state.job_order) = name + 1;
        makers[count] = maker;
        names[count++] = name;
    }
    must(self, rp_world_step(self->world));
    for (int i = 0; i < count; i++) {
        const model_actor *maker = &self->naive.actors[makers[i]];
        Part *part = rp_get(self->world, maker->handle, Part);
        part->state.hook_order = part->state.job_order = 0;
        if (!self->naive.hidden[maker->scene])
            model_copy(&self->naive, self->world, names[i], maker->scene, part->state.made);
    }
}

static void close_scene(run *self) {
    int scene = pick(self, SCENE_COUNT);
    must(self, rp_scene_close(self->world, scene_names[scene]));
    model_close(&self->naive, scene);
}

static void present(run *self) {
    int scene = pick(self, SCENE_COUNT);
    self->naive.hidden[scene] = pick(self, 2);
    must(self, rp_set_scene_presented(self->world, scene_names[scene], !self->naive.hidden[scene]));
}

static void move(run *self) {
    int actor = pick_actor(self), scene = pick(self, SCENE_COUNT);
    if (actor == NOBODY)
        return;
    must(self, rp_set_scene(self->world, self->naive.actors[actor].handle, scene_names[scene]));
    model_move(&self->naive, actor, scene);
}

static void adopt(run *self) {
    int child = pick_actor(self), parent = pick_actor(self);
    if (child == NOBODY || model_is_under(&self->naive, parent, child))
        return;
    model_actor *actors = self->naive.actors;
    must(self, rp_set_parent(self->world, actors[child].handle, actors[parent].handle));
    actors[child].part.parent = parent;
}

static void despawn(run *self) {
    int actor = pick_actor(self);
    if (actor == NOBODY)
        return;
    must(self, rp_despawn(self->world, self->naive.actors[actor].handle));
    model_despawn(&self->naive, actor);
}

static void remember(run *self) {
    rp_snapshot_release(self->snapshot);
    self->snapshot = rp_world_snapshot(self->world);
    self->snapshot_hash = rp_world_hash(self->world);
    self->remembered = self->naive;
}

static void restore(run *self) {
    must(self, rp_world_restore(self->world, self->snapshot));
    REQUIRE(rp_world_hash(self->world) == self->snapshot_hash, "a restore gives another hash");
    self->naive = self->remembered;
}

static void archive(run *self) {
    pass_through_archive(self->world, self->world, &self->book, &self->dice);
}

static void go_on_in_a_fork(run *self) {
    rp_world *forked = rp_world_fork(self->world);
    REQUIRE(forked && rp_world_hash(forked) == rp_world_hash(self->world), "the fork differs");
    rp_world_destroy(self->world);
    self->world = forked;
}

#define OPERATION(function)                                                                        \
    { #function, function }

// One that is listed twice is twice as likely.
static const struct {
    const char *name;
    void (*make)(run *self);
} operations[] = {
    OPERATION(define),      OPERATION(define),
    OPERATION(instantiate), OPERATION(open_scene),
    OPERATION(open_scene),  OPERATION(step),
    OPERATION(step),        OPERATION(present),
    OPERATION(move),        OPERATION(close_scene),
    OPERATION(adopt),       OPERATION(despawn),
    OPERATION(remember),    OPERATION(restore),
    OPERATION(archive),     OPERATION(go_on_in_a_fork),
};

// Returns a digest of the hashes after every operation.
static uint64_t simulate_on(uint64_t seed, uint32_t threads) {
    static run self;
    self = (run){.dice = seed};
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    rp_world_options options = {.seed = seed,
                                .threads = threads,
                                .always_split = true,
                                .allocator = ledger_allocator(&self.book)};
    self.world = rp_world_create(game, &options, NULL);
    rp_game_destroy(game);
    remember(&self);
    uint64_t digest = 0;
    for (int i = 0; i < OPERATIONS && self.naive.count + ORDERS * MOST_PARTS <= MOST_ACTORS; i++) {
        int chosen = pick(&self, sizeof operations / sizeof *operations);
        report_context("seed %" PRIu64 " on %u threads, operation %d (%s)", seed, (unsigned)threads,
                       i, operations[chosen].name);
        operations[chosen].make(&self);
        model_compare(&self.naive, self.world);
        digest = digest * 31 + rp_world_hash(self.world);
    }
    rp_snapshot_release(self.snapshot);
    rp_world_destroy(self.world);
    REQUIRE(self.book.outstanding == 0, "the world leaked");
    return digest;
}

static void simulate(uint64_t seed) {
    uint64_t digest = simulate_on(seed, 1);
    REQUIRE(simulate_on(seed, 2) == digest && simulate_on(seed, 8) == digest,
            "the hashes depend on the number of threads");
}

static void scenes_agree_with_their_model(void **state) {
    (void)state;
    run_seeds(30, simulate);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenes_agree_with_their_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
