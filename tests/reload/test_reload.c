// A host with its own loop, and a real project that is edited beneath it.
#define _XOPEN_SOURCE 700
#include <reprise/reprise.h>

#include "project/files.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

static const char game_text[] =
    "#include <reprise/reprise.h>\n"
    "#define SAY(text) rp_world_log(world, RP_LOG_WARNING, text)\n"
    "#define HOOK(name) static void name(Lamp *self, rp_world *world, rp_actor actor)\n"
    "RP_COMPONENT(Lamp, RP_FIELD(rp_string, label, .text = LABEL), RP_NATIVE(char *, glow),\n"
    "             RP_FIELD(int32_t, saved, .unhashed = true),\n"
    "             RP_STATE(RP_FIELD(int32_t, total)));\n"
    "HOOK(start) { SAY(\"start\"); }\n"
    "HOOK(on_enable) { SAY(\"on_enable\"); }\n"
    "HOOK(on_disable) { SAY(\"on_disable\"); }\n"
    "HOOK(on_destroy) { SAY(\"on_destroy\"); }\n"
    "HOOK(resume) {\n"
    "    if (self->glow) return;\n"
    "    SAY(\"resume\");\n"
    "    self->glow = rp_allocate(rp_world_allocator(world), 99);\n"
    "}\n"
    "static rp_status awake(Lamp *self, rp_world *world, rp_actor actor, const rp_scene_view *v) "
    "{\n"
    "    SAY(\"awake\");\n"
    "    return RP_OK;\n"
    "}\n"
    "static void deinit(Lamp *self, const rp_allocator *from) { rp_release(from, self->glow, 99); "
    "}\n"
    "static void suspend(Lamp *self) { self->saved++; }\n"
    "static void update(Lamp *self, rp_world *world, rp_actor actor, const rp_tick *tick) {\n"
    "    self->state.total += STEP;\n"
    "}\n"
    "RP_DEFINE_COMPONENT(Lamp, .name = \"lamp\", .awake = awake, .start = start,\n"
    "    .on_enable = on_enable, .on_disable = on_disable, .on_destroy = on_destroy,\n"
    "    .suspend = suspend, .resume = resume, .deinit = deinit, .update = update);\n"
    "typedef struct Keeper { int unused; } Keeper;\n"
    "RP_SUBSYSTEM(Keeper);\n"
    "static void end_service(void *service) {}\n"
    "static rp_status init(Keeper *self, rp_world *world) {\n"
    "    SAY(\"init\");\n"
    "    return INIT ? INIT : rp_provide(world, Keeper, self, end_service);\n"
    "}\n"
    "static void begin(Keeper *self, rp_world *world) { SAY(\"begin\"); }\n"
    "static void release(Keeper *self, rp_world *world) { SAY(\"release\"); }\n"
    "RP_DEFINE_SUBSYSTEM(Keeper, .name = \"keeper\", .init = init, .start = begin,\n"
    "                    .release = release);\n"
    "RP_RESOURCE(Score, RP_FIELD(int32_t, points));\n"
    "RP_DEFINE_RESOURCE(Score, .name = \"score\");\n"
    "RP_SWARM(Spark, RP_FIELD(float, height));\n"
    "RP_DEFINE_SWARM(Spark, .name = \"spark\", .capacity = 10);\n"
    "static rp_status setup(rp_world *world) {\n"
    "    rp_get_resource(world, Score)->points = 7;\n"
    "    return rp_swarm_spawn(world, RP_COMPONENT_OF(Spark), &(Spark){3}, sizeof(Spark), 1, 0);\n"
    "}\n"
    "RP_DEFINE_GAME(.setup = setup);\n";

static char folder[] = "/tmp/reprise-reload-XXXXXX";
static rp_reloader *reloader;
static rp_world *world;
static rp_actor lamp;
static char said[1024];
static atomic_size_t live_bytes;

static void *allocate(void *context, size_t size_bytes, size_t alignment) {
    (void)context, (void)alignment;
    live_bytes += size_bytes;
    return aligned_alloc(64, size_bytes / 64 * 64 + 64);
}

static void release(void *context, void *memory, size_t size_bytes) {
    (void)context;
    live_bytes -= size_bytes;
    free(memory);
}

static void hear(void *context, rp_log_level level, const char *message) {
    (void)context, (void)level;
    size_t length = strlen(said);
    snprintf(said + length, sizeof said - length, "%s ", message);
}

static void write_game(int step, const char *label, const char *init) {
    FILE *file = fopen("src/game.c", "w");
    assert_non_null(file);
    fprintf(file, "#define STEP %d\n#define LABEL \"%s\"\n#define INIT %s\n%s", step, label, init,
            game_text);
    fclose(file);
}

static rp_game *rebuild(void) {
    rp_reload_event event;
    rp_reloader_rebuild(reloader);
    while (!rp_reloader_poll(reloader, &event))
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    assert_string_equal(event.text, "");
    assert_int_equal(event.kind, RP_RELOAD_BUILT);
    return rp_reloader_game(reloader);
}

static void reload(void) {
    assert_int_equal(rp_world_reload(&world, rebuild(), NULL), RP_OK);
}

// Polls, so that what can be unloaded is, and checks that the disk and the address space agree.
static size_t loaded_generations(void) {
    assert_false(rp_reloader_poll(reloader, &(rp_reload_event){0}));
    rp_arena arena = {0};
    rp_words files = {0};
    rp_files_list(&arena, ".", ".reprise/generations", &files, NULL);
    size_t count = files.count, mapped = 0;
    rp_give_back(&arena);
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    for (char line[1024]; fgets(line, sizeof line, maps);)
        mapped += strstr(line, "/generations/") && strstr(line, " r-xp ");
    fclose(maps);
    assert_int_equal(mapped, count);
    return count;
}

static int32_t lamp_field(const char *path) {
    int32_t value = -1;
    assert_int_equal(
        rp_get_field_by_name(world, lamp, "lamp", path, RP_TYPE(int32_t), &value, sizeof value),
        RP_OK);
    return value;
}

static int32_t total(void) {
    return lamp_field("state.total");
}

static int begin_world(void **state) {
    static const char scene[] = "{\"actors\": [{\"id\": \"a\", \"components\": {\"lamp\": {}}}]}";
    (void)state;
    world = rp_world_create(
        rp_reloader_game(reloader),
        &(rp_world_options){.allocator = {allocate, release, NULL}, .logger = {hear, NULL}}, NULL);
    if (!world || rp_scene_load_text(world, scene, sizeof scene - 1, NULL) ||
        rp_world_setup(world) || rp_world_step(world))
        return 1;
    lamp = rp_find(world, "a");
    said[0] = '\0';
    return 0;
}

static int end_world(void **state) {
    (void)state;
    rp_world_destroy(world);
    return live_bytes != 0;
}

static void nothing_is_born_and_nothing_dies(void **state) {
    (void)state;
    reload();
    assert_int_equal(rp_world_step(world), RP_OK);
    assert_string_equal(said, "init resume release ");
}

static void suspend_runs_before_a_reload_and_what_it_writes_is_carried_over(void **state) {
    (void)state;
    assert_int_equal(lamp_field("saved"), 0);
    reload();
    assert_int_equal(lamp_field("saved"), 1);
}

static void a_hundred_reloads_change_no_hash_and_grow_no_memory(void **state) {
    (void)state;
    uint64_t hash = rp_world_hash(world);
    uint32_t generation = rp_reloader_generation(reloader);
    reload();
    assert_int_equal(rp_world_hash(world), hash);
    size_t bytes = live_bytes;
    int descriptor = dup(0);
    close(descriptor);
    for (int i = 1; i < 100; i++) {
        reload();
        assert_int_equal(rp_world_hash(world), hash);
    }
    assert_int_equal(live_bytes, bytes);
    assert_int_equal(rp_reloader_generation(reloader), generation + 100);
    assert_int_equal(loaded_generations(), 1);
    int later = dup(0);
    close(later);
    assert_in_range(later, 0, descriptor);
}

static void an_earlier_snapshot_is_refused_and_keeps_its_module(void **state) {
    (void)state;
    rp_snapshot *snapshot = rp_world_snapshot(world);
    reload();
    assert_int_equal(rp_world_restore(world, snapshot), RP_INVALID_ARGUMENT);
    assert_int_equal(loaded_generations(), 2);
    rp_snapshot_release(snapshot);
    assert_int_equal(loaded_generations(), 1);
}

static void a_stopped_world_runs_again_and_stays_current(void **state) {
    (void)state;
    rp_set_current_world(world);
    rp_fault(world, "on purpose");
    assert_int_equal(rp_world_step(world), RP_FAULT);
    reload();
    assert_int_equal(rp_world_step(world), RP_OK);
    assert_ptr_equal(rp_current_world(), world);
}

static void a_reload_is_refused_inside_a_batch(void **state) {
    (void)state;
    assert_int_equal(rp_world_reload(&world, NULL, NULL), RP_INVALID_ARGUMENT);
    rp_batch_begin(world);
    assert_int_equal(rp_world_reload(&world, rp_world_game(world), NULL), RP_NOT_ALLOWED);
    rp_batch_end(world);
}

static void a_recording_ends_whole(void **state) {
    (void)state;
    assert_int_equal(rp_record_begin(world, "run.replay", NULL), RP_OK);
    rp_world_step(world);
    reload();
    assert_false(rp_recording(world));
    rp_replay *replay = rp_replay_open(rp_world_game(world), "run.replay", NULL, NULL);
    assert_non_null(replay);
    assert_false(rp_replay_get_info(replay)->cut_short);
    rp_replay_close(replay);
}

static void handles_and_default_texts_outlast_the_old_code(void **state) {
    (void)state;
    write_game(100, "second", "RP_OK");
    reload();
    assert_int_equal(loaded_generations(), 1);
    rp_world_step(world);
    assert_int_equal(total(), 101);
    rp_string label;
    rp_get_field_by_name(world, lamp, "lamp", "label", RP_TYPE(rp_string), &label, sizeof label);
    assert_string_equal(rp_string_text(world, label), "first");
}

static void a_failed_init_leaves_the_old_code_running(void **state) {
    (void)state;
    rp_world *before = world;
    int32_t earlier = total();
    write_game(5, "third", "RP_USER_ERROR");
    assert_int_equal(rp_world_reload(&world, rebuild(), NULL), RP_FAULT);
    assert_ptr_equal(world, before);
    assert_non_null(strstr(rp_world_error(world), "keeper.init failed"));
    assert_int_equal(loaded_generations(), 2);
    assert_int_equal(rp_world_step(world), RP_OK);
    assert_int_equal(total(), 2 * earlier);
}

static void a_wrong_project_or_sdk_is_refused(void **state) {
    (void)state;
    rp_error error;
    assert_null(rp_reloader_create("nowhere", NULL, NULL));
    assert_null(rp_reloader_create(".", &(rp_reloader_options){.sdk = "src"}, &error));
    assert_non_null(strstr(error.message, "the SDK \"src\""));
}

static int open_project(void **state) {
    (void)state;
    if (!mkdtemp(folder) || chdir(folder) || mkdir("src", 0777))
        return 1;
    write_game(1, "first", "RP_OK");
    rp_error error;
    reloader = rp_reloader_create(
        ".", &(rp_reloader_options){.manual = true, .logger = {hear, NULL}}, &error);
    if (!reloader)
        print_error("%s\n%s\n", said, error.message);
    return !reloader;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int close_project(void **state) {
    (void)state;
    rp_reloader_destroy(reloader);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, begin_world, end_world)

int main(void) {
    // Those that edit the game come last.
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_project_or_sdk_is_refused),
        IN_A_WORLD(nothing_is_born_and_nothing_dies),
        IN_A_WORLD(suspend_runs_before_a_reload_and_what_it_writes_is_carried_over),
        IN_A_WORLD(a_hundred_reloads_change_no_hash_and_grow_no_memory),
        IN_A_WORLD(an_earlier_snapshot_is_refused_and_keeps_its_module),
        IN_A_WORLD(a_stopped_world_runs_again_and_stays_current),
        IN_A_WORLD(a_reload_is_refused_inside_a_batch),
        IN_A_WORLD(a_recording_ends_whole),
        IN_A_WORLD(handles_and_default_texts_outlast_the_old_code),
        IN_A_WORLD(a_failed_init_leaves_the_old_code_running),
    };
    return cmocka_run_group_tests(tests, open_project, close_project);
}
