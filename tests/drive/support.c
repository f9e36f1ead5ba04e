// Definitions for support.h. Each tick, knights lose their `drain` and walk by player 0's input.
#include "support.h"

#include <jansson.h>

RP_ENUM(Side, RP_CASE(SIDE_RED, "red"), RP_CASE(SIDE_BLUE, "blue"));
RP_COMPONENT(Knight, RP_FIELD(int32_t, hp, .range = {0, 100}, .unit = "hp"),
             RP_FIELD(int32_t, drain), RP_FIELD(uint64_t, gold), RP_FIELD(Side, side),
             RP_FIELD(rp_actor, rival), RP_FIELD(rp_string, motto),
             RP_FIELD(rp_vec2, aim, .range = {-1, 1}), RP_BOUNDED(int32_t, scars, 3),
             RP_OPTIONAL(int32_t, rank), RP_FIELD(float, glow, .unhashed = true),
             RP_STATE(RP_FIELD(int32_t, walked), RP_FIELD(int32_t, edits)));
RP_COMPONENT(Lamp, RP_FIELD(bool, lit), RP_NATIVE(void *, handle));
RP_MARKER(Sworn);
RP_RESOURCE(Realm, RP_FIELD(int64_t, debt), RP_FIELD(rp_string, title), RP_OPTIONAL(int32_t, tax),
            RP_FIELD(uint32_t, last_tick), RP_FIELD(uint32_t, doomsday));
RP_INPUT(Reins, RP_FIELD(int32_t, pace));
RP_COMMAND(Strike, RP_FIELD(rp_actor, target), RP_FIELD(int32_t, force, .range = {1, 200}));
RP_CUE(Clang, RP_FIELD(rp_actor, on));
RP_EVENT(Hurt, RP_FIELD(int32_t, loss));

static void ride(Knight *self, rp_world *world, UNUSED rp_actor actor, const rp_tick *tick) {
    self->hp -= self->drain;
    self->state.walked += rp_input(world, 0, Reins)->pace;
    if (tick->number == rp_read_resource(world, Realm)->doomsday)
        rp_fault(world, "doom");
}

static void count_edit(Knight *self, rp_world *world, UNUSED rp_actor actor,
                       UNUSED const char *path) {
    self->state.edits++;
    if (self->drain == 13)
        rp_fault(world, "unlucky");
}

static rp_status strike(const Strike *order, rp_world *world, UNUSED uint32_t player) {
    Knight *knight = rp_get(world, order->target, Knight);
    if (!knight)
        return rp_reject(world, "no_knight");
    knight->hp -= order->force;
    rp_note(world, order->target, Hurt, (Hurt){order->force});
    rp_emit(world, UINT64_MAX, Clang, (Clang){order->target});
    return knight->hp > 0 ? RP_OK : rp_despawn(world, order->target);
}

RP_INVARIANT(knights_live) {
    RP_FOR_EACH (world, actor, RP_READ(Knight, knight))
        if (knight->hp <= 0)
            return rp_refute(witness, actor, "it has %d hp", knight->hp);
    return true;
}

static bool is_over(rp_world *world) {
    uint32_t last_tick = rp_read_resource(world, Realm)->last_tick;
    return last_tick && rp_world_tick(world)->number >= last_tick;
}

static void gallop(rp_world *world, uint32_t player) {
    rp_give_input(world, player, Reins, (Reins){7});
}

RP_DEFINE_COMPONENT(Knight, .name = "knight", .defaults = {.hp = 10}, .update = ride,
                    .on_changed = count_edit);
RP_DEFINE_COMPONENT(Lamp, .name = "lamp", .can_disable = true);
RP_DEFINE_COMPONENT(Sworn, .name = "sworn");
RP_DEFINE_RESOURCE(Realm, .name = "realm");
RP_DEFINE_INPUT(Reins, .name = "reins", .defaults = {.pace = 1});
RP_DEFINE_COMMAND(Strike, .name = "strike", .defaults = {.force = 3}, .run = strike);
RP_DEFINE_CUE(Clang, .name = "clang");
RP_DEFINE_EVENT(Hurt, .name = "hurt");
RP_DEFINE_ACTOR(Rider, .name = "rider", .components = RP_LIST(Knight));
RP_DEFINE_GAME(.finished = is_over, .bot = gallop);

static const char scene[] =
    "{'actors': ["
    "{'id': 'arthur', 'type': 'rider', 'tags': ['king'], 'components': {'sworn': {}}},"
    "{'id': 'mordred', 'type': 'rider', 'components': {'knight': {'rival': 'arthur'}}},"
    "{'id': 'merlin', 'type': 'rider', 'active': false},"
    "{'id': 'torch', 'name': 'Torch', 'parent': 'arthur', 'layer': 2,"
    " 'components': {'lamp': {'enabled': false}}}]}";

meter heap;
rp_world *driven;
rp_drive *drive;

// It lasts until the next call.
static const char *with_quotes(const char *text) {
    static char copy[4096];
    assert_true(strlen(text) < sizeof copy);
    memcpy(copy, text, strlen(text) + 1);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

int set_up(UNUSED void **state) {
    heap = (meter){0};
    rp_game *game = rp_game_create(&(rp_game_options){.module = RP_THIS_MODULE}, NULL);
    driven = rp_world_create(game, &(rp_world_options){.allocator = meter_allocator(&heap)}, NULL);
    rp_game_destroy(game);
    if (rp_scene_load_text(driven, with_quotes(scene), strlen(scene), NULL) != RP_OK)
        fail_msg("%s", rp_world_error(driven));
    drive = rp_drive_create(driven);
    return 0;
}

int tear_down(UNUSED void **state) {
    rp_drive_destroy(drive);
    rp_world_destroy(driven);
    return heap.live_bytes != 0;
}

const char *ask_bytes(const char *request, size_t size_bytes) {
    const char *answer = rp_drive_answer(drive, request, size_bytes);
    json_t *parsed = json_loads(answer, JSON_REJECT_DUPLICATES, NULL);
    bool sound = json_is_boolean(json_object_get(parsed, "ok")) && !strchr(answer, '\n');
    json_decref(parsed);
    if (!sound)
        fail_msg("this is no answer: %s", answer);
    return answer;
}

const char *ask(const char *request) {
    return ask_bytes(with_quotes(request), strlen(request));
}

bool has(const char *answer, const char *part) {
    if (strstr(answer, with_quotes(part)))
        return true;
    print_error("%s\nlacks %s\n", answer, with_quotes(part));
    return false;
}

bool is_refused(const char *request, const char *code, const char *message) {
    uint64_t hash = rp_world_hash(driven);
    const char *answer = ask(request);
    json_t *parsed = json_loads(answer, 0, NULL), *error = json_object_get(parsed, "error");
    bool refused = has(answer, "'ok': false, 'error': {") &&
                   has(json_string_value(json_object_get(error, "code")), code) &&
                   has(json_string_value(json_object_get(error, "message")), message);
    json_decref(parsed);
    return refused && rp_world_hash(driven) == hash;
}
