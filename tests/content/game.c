// Definitions for game.h.
#define _POSIX_C_SOURCE 200809L

#include "game.h"

#include <unistd.h>

void (*on_probe)(rp_world *world, rp_actor actor, const rp_scene_view *view);

static rp_status probe_awake(Probe *self, rp_world *world, rp_actor actor,
                             const rp_scene_view *view) {
    if (on_probe)
        on_probe(world, actor, view);
    return self->fails ? RP_USER_ERROR + 7 : RP_OK;
}

RP_DEFINE_COMPONENT(Spin, .name = "spin", .was = "twirl, whirl", .defaults = {.speed = 45});
RP_DEFINE_COMPONENT(Numbers, .name = "numbers");
RP_DEFINE_COMPONENT(Kit, .name = "kit", .defaults = {.offset = {1, 2, 3}, .held = {.amount = 5}});
RP_DEFINE_COMPONENT(Follow, .name = "follow");
RP_DEFINE_COMPONENT(Glow, .name = "glow", .can_disable = true, .required = RP_LIST(Spin));
RP_DEFINE_COMPONENT(Probe, .name = "probe", .awake = probe_awake);
RP_DEFINE_COMPONENT(Mass, .name = "mass");
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Round, .name = "round", .was = "bout", .defaults = {.lives = 3});
RP_DEFINE_ACTOR(Lamp, .name = "lamp", .was = "lantern", .components = RP_LIST(Spin, Glow),
                .defaults = {RP_DEFAULT(Spin, speed, 10),
                             RP_DEFAULT(rp_transform, scale, {2, 2, 2})});
RP_DEFINE_ACTOR(Rock, .name = "rock", .components = RP_LIST(Mass));

rp_world *create_world(const rp_world_options *options) {
    rp_error error;
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, &error);
    rp_world *world = game ? rp_world_create(game, options, &error) : NULL;
    rp_game_destroy(game);
    if (!world)
        fail_msg("%s", error.message);
    return world;
}

int set_up_world(void **state) {
    on_probe = NULL;
    *state = create_world(NULL);
    return 0;
}

int tear_down_world(void **state) {
    rp_world_destroy(*state);
    return 0;
}

static char *requoted(const char *text) {
    char *copy = strdup(text);
    for (char *at = copy; *at; at++)
        if (*at == '\'')
            *at = '"';
    return copy;
}

rp_status try_load(rp_world *world, const char *scene) {
    char *text = requoted(scene);
    rp_status status = rp_scene_load_text(world, text, strlen(text), NULL);
    free(text);
    return status;
}

void load(rp_world *world, const char *scene) {
    if (try_load(world, scene) != RP_OK)
        fail_msg("%s", rp_world_error(world));
}

void assert_contains(const char *text, const char *part) {
    char *wanted = requoted(part), *searched = requoted(text);
    bool found = strstr(searched, wanted) != NULL;
    free(wanted);
    free(searched);
    if (!found)
        fail_msg("expected\n%s\nin\n%s", part, text);
}

void assert_refused(rp_world *world, const char *scene, const char *part) {
    uint64_t hash = rp_world_hash(world);
    if (try_load(world, scene) != RP_BAD_INPUT)
        fail_msg("not refused as bad input: %s", scene);
    assert_contains(rp_world_error(world), part);
    assert_int_equal(rp_world_hash(world), hash);
}

static char *written(rp_world *world, rp_status (*write_text)(rp_world *, char **, size_t *)) {
    char *text;
    size_t size;
    assert_int_equal(write_text(world, &text, &size), RP_OK);
    assert_int_equal(strlen(text), size);
    char *copy = strdup(text);
    rp_release(rp_world_allocator(world), text, size + 1);
    return copy;
}

char *saved(rp_world *world) {
    return written(world, rp_scene_save_text);
}

char *dumped(rp_world *world) {
    return written(world, rp_world_dump_text);
}

rp_world *reloaded(rp_world *world) {
    char *first = saved(world);
    rp_world *again = create_world(NULL);
    if (rp_scene_load_text(again, first, strlen(first), NULL) != RP_OK)
        fail_msg("%s\n%s", rp_world_error(again), first);
    char *second = saved(again);
    assert_string_equal(first, second);
    free(first);
    free(second);
    return again;
}

static char folder[64];

int enter_temporary_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/reprise-content-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

int leave_temporary_folder(void **state) {
    (void)state;
    char command[128];
    snprintf(command, sizeof command, "rm -r %s", folder);
    return chdir("/") != 0 || system(command) != 0;
}
