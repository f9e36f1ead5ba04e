// Seeded runs of random changes over a bad line. After each update that it applies, the mirror must
// look as the source did when that update was written. REPRISE_SEEDS sets how many runs there are.
#include "game.h"

#include "archive/archive.h"
#include "net/replica/replica.h"

#include <stdlib.h>

enum { ROUNDS = 100, KNOWN = 48 };

typedef struct run {
    line ends;
    uint64_t dice;
    rp_actor known[KNOWN]; // Some are dead.
    rp_snapshot *snapshot;
    rp_buffer views[ROUNDS + 1]; // By update.
    size_t applied;
} run;

static uint32_t roll(run *self, size_t sides) {
    self->dice = self->dice * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((self->dice >> 33) % sides);
}

static rp_actor someone(run *self) {
    rp_actor actor;
    rp_actor_parse(self->ends.source, rp_actor_format(self->known[roll(self, KNOWN)]).text, &actor);
    return actor;
}

static const char *word(run *self) {
    return (const char *[]){"main", "red", "green", "blue"}[roll(self, 4)];
}

static void change_actors(run *self, rp_world *world, rp_actor actor, rp_actor other) {
    const char *type = (const char *[]){"mule", "ship", "tree"}[roll(self, 3)];
    const char *component = (const char *[]){"pack", "lamp", "nest", "strap"}[roll(self, 4)];
    uint32_t choice = roll(self, 10);
    if (choice < 3)
        for (uint32_t count = roll(self, 40) ? 1 : 70; count--;)
            rp_spawn_by_name(world, type, &self->known[roll(self, KNOWN)]);
    else if (choice == 3)
        rp_despawn(world, actor);
    else if (choice == 4)
        rp_add_by_name(world, actor, component);
    else if (choice == 5)
        rp_remove_by_name(world, actor, component);
    else if (choice == 6)
        rp_possess(world, actor, other);
    else
        rp_set_parent(world, actor, choice == 7 ? RP_NULL_ACTOR : other);
}

static void change_labels(run *self, rp_world *world, rp_actor actor) {
    const char *text = word(self);
    bool on = roll(self, 3);
    uint32_t layer = roll(self, 3), choice = roll(self, 9);
    if (choice == 0)
        rp_set_name(world, actor, on ? text : "");
    else if (choice == 1)
        (on ? rp_add_tag : rp_remove_tag)(world, actor, text);
    else if (choice == 2)
        rp_set_active(world, actor, on);
    else if (choice == 3)
        rp_set_layer(world, actor, layer);
    else if (choice == 4)
        rp_set_layer_presented(world, layer, on);
    else if (choice == 5)
        rp_set_scene(world, actor, text);
    else if (choice == 6)
        rp_set_scene_presented(world, text, on);
    else if (choice == 7)
        rp_set_enabled(world, actor, Lamp, on);
    else
        rp_set_paused(world, !on);
}

static void change_values(run *self, rp_world *world, rp_actor actor, rp_actor other) {
    rp_string text = rp_string_intern(world, word(self));
    uint32_t small = roll(self, 3), choice = roll(self, 9), row = roll(self, 80);
    Spark spark = {{(float)small, 0}, small, text};
    if (choice == 0)
        rp_set_position(world, actor, (rp_vec3){(float)small, 0, 0});
    else if (choice == 1)
        rp_set_field(world, actor, Lamp, hue, small);
    else if (choice == 2)
        rp_set_field(world, actor, Pack, coins, small + 4);
    else if (choice == 3)
        rp_put(
            world, actor, Pack,
            (Pack){.owner = other, .items = {small, {{.label = text}}}, .buyer = {small, actor}});
    else if (choice == 4)
        *rp_get_resource(world, Weather) = (Weather){.sky = text, .eye = other};
    else if (choice == 5)
        for (uint32_t count = small * 10; count--;)
            rp_spawn_row(world, Spark, NULL, spark);
    else if (choice == 6)
        rp_set_row(world, Spark, row, spark);
    else if (choice == 7 || small)
        rp_retire_row(world, Spark, row);
    else
        rp_clear_rows(world, Spark);
}

static void change_history(run *self, rp_world *world) {
    uint32_t choice = roll(self, 24);
    if (choice == 0) {
        rp_snapshot_release(self->snapshot);
        self->snapshot = rp_world_snapshot(world);
    } else if (choice == 1) {
        assert_ok(rp_world_restore(world, self->snapshot));
    } else if (choice == 2) {
        // This gives the source another tag.
        rp_world *other = rp_world_create(rp_world_game(world), NULL, NULL);
        rp_buffer archive = {0};
        assert_ok(rp_archive_write(world, &archive));
        assert_ok(rp_archive_read(other, archive.bytes, archive.size, NULL));
        rp_snapshot *foreign = rp_world_snapshot(other);
        assert_ok(rp_world_restore(world, foreign));
        rp_snapshot_release(foreign);
        rp_world_destroy(other);
        rp_buffer_release(NULL, &archive);
    } else {
        assert_ok(rp_world_step(world));
    }
}

static void change_source(run *self) {
    rp_world *world = self->ends.source;
    for (uint32_t count = roll(self, 12); count--;) {
        rp_actor actor = someone(self), other = someone(self);
        uint32_t choice = roll(self, 9);
        if (choice < 4)
            change_actors(self, world, actor, other);
        else if (choice < 6)
            change_labels(self, world, actor);
        else if (choice < 8)
            change_values(self, world, actor, other);
        else
            change_history(self, world);
    }
}

// Takes any packet. Some are lost, and some stay on the line to arrive again.
static bool arrives(run *self, rp_buffer *queue, packet *taken) {
    *taken = take(queue, roll(self, count_of(queue)));
    if (!roll(self, 8))
        post(queue, taken->bytes, taken->size);
    return roll(self, 5);
}

static void play_round(run *self) {
    line *ends = &self->ends;
    packet next;
    change_source(self);
    size_t sent = count_of(&ends->down);
    assert_ok(rp_replicator_send(ends->replicator));
    if (count_of(&ends->down) > sent) {
        const packet *first = (const packet *)(void *)ends->down.bytes + sent;
        rp_buffer *view = &self->views[(size_t)first->bytes[RP_PACKET_HEAD_BYTES + 8]];
        *view = view->size ? *view : view_of(ends->source);
    }
    while (count_of(&ends->down) > roll(self, 6)) {
        uint64_t before = rp_mirror_update_number(ends->mirror);
        if (arrives(self, &ends->down, &next) &&
            rp_mirror_receive(ends->mirror, next.bytes, next.size))
            fail_msg("%s", rp_world_error(ends->world));
        if (rp_mirror_update_number(ends->mirror) != before) {
            assert_view(ends->world, &self->views[rp_mirror_update_number(ends->mirror)]);
            self->applied++;
        }
    }
    rp_mirror_acknowledge(ends->mirror);
    while (count_of(&ends->up) > roll(self, 6))
        if (arrives(self, &ends->up, &next))
            assert_ok(rp_replicator_receive(ends->replicator, next.bytes, next.size));
}

static uint64_t seed;

static void the_mirror_always_shows_the_source_as_it_was_at_the_update(void **state) {
    const char *asked = getenv("REPRISE_SEEDS");
    (void)state;
    for (seed = 1; seed <= (asked ? strtoull(asked, NULL, 10) : 20); seed++) {
        run self = {.dice = seed};
        line_open(&self.ends, create_source(NULL), seed % 2 ? 0 : 3);
        self.snapshot = rp_world_snapshot(self.ends.source);
        for (int round = 0; round < ROUNDS; round++)
            play_round(&self);
        assert_true(self.applied > 5);
        // A load checks all that a world must be.
        rp_buffer archive = {0};
        assert_ok(rp_archive_write(self.ends.world, &archive));
        assert_ok(rp_archive_read(self.ends.source, archive.bytes, archive.size, NULL));
        rp_buffer_release(rp_world_allocator(self.ends.world), &archive);
        for (int i = 0; i <= ROUNDS; i++)
            rp_buffer_release(NULL, &self.views[i]);
        rp_snapshot_release(self.snapshot);
        line_close(&self.ends);
        rp_world_destroy(self.ends.source);
    }
}

int run_random_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mirror_always_shows_the_source_as_it_was_at_the_update)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (failures)
        print_error("the seed was %u\n", (unsigned)seed);
    return failures;
}
