// The fixture of the tests of worlds. All its state is reset before each test.
#include "support.h"

enum { MAX_REACTIONS = 8, MAX_SYSTEMS = 16, HEAP_ALIGNMENT = 64 };

typedef struct arrangement {
    const char *event;
    reaction *react; // Null for a failure.
    bool repeats;
    int passes;
    bool happened;
} arrangement;

heap_usage heap;
static char log_text[1 << 14];
static char notes[1 << 14];
static const char *watched;
static arrangement arrangements[MAX_REACTIONS];
static size_t arrangement_count;

static void append(char *text, size_t capacity, const char *separator, const char *more) {
    size_t length = strlen(text);
    (void)snprintf(text + length, capacity - length, "%s%s", length ? separator : "", more);
}

// Fresh memory is filled with a changing pattern, so that a result which depends on it shows.
static void *heap_allocate(void *context UNUSED, size_t size_bytes, size_t alignment UNUSED) {
    heap.calls++;
    size_t rounded_bytes = (size_bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    void *memory = heap.exhausted ? NULL : aligned_alloc(HEAP_ALIGNMENT, rounded_bytes);
    if (memory) {
        memset(memory, (int)(heap.calls % 255 + 1), size_bytes);
        heap.allocated_bytes += size_bytes;
        heap.live_bytes += size_bytes;
    }
    return memory;
}

static void heap_release(void *context UNUSED, void *memory, size_t size_bytes) {
    heap.calls++;
    heap.live_bytes -= size_bytes;
    free(memory);
}

static void write_log(void *context UNUSED, rp_log_level level UNUSED, const char *message) {
    append(log_text, sizeof log_text, "\n", message);
}

const char *logged(void) {
    return log_text;
}

int set_up_bare(void **state) {
    heap = (heap_usage){0};
    log_text[0] = '\0';
    arrangement_count = 0;
    watch("");
    *state = NULL;
    return 0;
}

int set_up_world(void **state) {
    set_up_bare(state);
    world_with(state, (rp_world_options){0});
    return 0;
}

int tear_down(void **state) {
    size_t count = arrangement_count;
    arrangement_count = 0;
    heap.exhausted = false;
    rp_world_destroy(*state);
    for (size_t i = 0; i < count; i++) {
        if (!arrangements[i].happened) {
            fail_msg("%s never happened", arrangements[i].event);
        }
    }
    assert_int_equal(heap.live_bytes, 0);
    return 0;
}

rp_world *world_of(void **state, rp_game *game, rp_world_options options) {
    options.allocator = (rp_allocator){.allocate = heap_allocate, .release = heap_release};
    options.logger = (rp_logger){.write = write_log};
    rp_error error = {0};
    rp_world *world = rp_world_create(game, &options, &error);
    if (!world) {
        fail_msg("%s", error.message);
    }
    if (state) {
        *state = world;
    }
    return world;
}

rp_world *world_from(void **state, rp_game_options declarations, rp_world_options options) {
    rp_error error = {0};
    rp_game *game = rp_game_create(&declarations, &error);
    if (!game) {
        fail_msg("%s", error.message);
    }
    rp_world *world = world_of(state, game, options);
    rp_game_destroy(game);
    return world;
}

rp_world *world_with(void **state, rp_world_options options) {
    return world_from(state, (rp_game_options){.module = RP_THIS_MODULE}, options);
}

rp_world *world_running(void **state, const rp_system *const *systems) {
    // The caller's list is gone by the time that the fixture destroys the game.
    static const rp_system *kept[MAX_SYSTEMS + 1];
    static const rp_rules rules = {.update = kept};
    size_t count = 0;
    for (; count < MAX_SYSTEMS && systems[count]; count++) {
        kept[count] = systems[count];
    }
    kept[count] = NULL;
    return world_from(state, (rp_game_options){.module = RP_THIS_MODULE, .rules = &rules},
                      (rp_world_options){0});
}

rp_world *fresh_world(const rp_world *world) {
    return world_of(NULL, rp_world_game(world), (rp_world_options){0});
}

rp_actor named(rp_world *world, rp_actor actor, const char *name) {
    assert_ok(rp_set_name(world, actor, name));
    return actor;
}

rp_actor child_of(rp_world *world, rp_actor parent, rp_actor child) {
    assert_ok(rp_set_parent(world, child, parent));
    return child;
}

void step_times(rp_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(rp_world_step(world));
    }
}

uint64_t actor_count(const rp_world *world) {
    return rp_world_get_stats(world).actors;
}

void note(const char *format, ...) {
    char word[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    append(notes, sizeof notes, " ", word);
}

const char *take_notes(void) {
    static char taken[sizeof notes];
    memcpy(taken, notes, sizeof notes);
    notes[0] = '\0';
    return taken;
}

void watch(const char *hooks) {
    watched = hooks;
    notes[0] = '\0';
}

static bool is_watched(const char *hook) {
    size_t length = strlen(hook);
    for (const char *at = strstr(watched, hook); at; at = strstr(at + 1, hook)) {
        if ((at == watched || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

rp_status trace(rp_world *world, rp_actor actor, const char *component, const char *hook) {
    const char *name = world ? rp_name(world, actor) : "";
    char event[128];
    (void)snprintf(event, sizeof event, "%s%s%s.%s", name, *name ? ":" : "", component, hook);
    const char *nameless = event + (*name ? strlen(name) + 1 : 0);
    if (is_watched(hook)) {
        note("%s", event);
    }
    rp_status status = RP_OK;
    for (size_t i = 0; i < arrangement_count; i++) {
        arrangement *arranged = &arrangements[i];
        bool matches = !strcmp(arranged->event, event) || !strcmp(arranged->event, nameless);
        if (!matches || (arranged->happened && !arranged->repeats) || arranged->passes-- > 0) {
            continue;
        }
        arranged->happened = true;
        if (arranged->react) {
            arranged->react(world, actor);
        } else {
            status = AWAKE_ERROR;
        }
    }
    return status;
}

static void arrange(arrangement arranged) {
    assert_true(arrangement_count < MAX_REACTIONS);
    arrangements[arrangement_count++] = arranged;
}

void once(const char *event, reaction *react) {
    arrange((arrangement){.event = event, .react = react});
}

void always(const char *event, reaction *react) {
    arrange((arrangement){.event = event, .react = react, .repeats = true});
}

void fail_at(const char *event, int passes) {
    arrange((arrangement){.event = event, .passes = passes});
}

uint64_t bits_of(rp_actor actor) {
    return (uint64_t)actor.stamp << 32 | actor.index;
}

bool mentions(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        if (!strstr(text, *parts)) {
            print_error("\"%s\" is missing from: %s\n", *parts, text);
            return false;
        }
    }
    return true;
}

bool is_near(rp_vec3 actual, rp_vec3 expected) {
    bool near = rp_vec3_distance(actual, expected) < 1e-3f;
    if (!near) {
        print_error("got (%g, %g, %g)\n", actual.x, actual.y, actual.z);
    }
    return near;
}
