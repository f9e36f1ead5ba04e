// Commands, input, messages and cues made of hand-written descriptors, and those that a game
// refuses to load.
#include "support.h"

#define TYPES(...) ((const rp_component *const[]){__VA_ARGS__, NULL})
#define STRUCT_OF(list, bytes)                                                                     \
    {                                                                                              \
        .kind = RP_KIND_STRUCT, .name = #list, .size = (bytes), .fields = (list),                  \
        .field_count = sizeof(list) / sizeof *(list)                                               \
    }

typedef struct aim {
    rp_actor target;
    int64_t force;
} aim;

static const rp_field aim_fields[] = {
    {.name = "target", .type = RP_TYPE(rp_actor)},
    {.name = "force", .type = RP_TYPE(int64_t), .offset = offsetof(aim, force)}};
static const rp_type aim_type = STRUCT_OF(aim_fields, sizeof(aim));
static const rp_type pointer_type = {.kind = RP_KIND_NATIVE, .name = "p", .size = sizeof(void *)};
static const rp_field native_fields[] = {{.name = "pointer", .type = &pointer_type}};
static const rp_type native_type = STRUCT_OF(native_fields, sizeof(void *));

static const rp_component stick = {.name = "stick", .type = &aim_type, .storage = RP_STORAGE_INPUT};
static const rp_component hit = {.name = "hit", .type = &aim_type, .storage = RP_STORAGE_MESSAGE};
static const rp_component thud = {.name = "thud", .type = &aim_type, .storage = RP_STORAGE_CUE};

static void take_hit(void *self UNUSED, rp_world *world, rp_actor actor UNUSED,
                     const rp_message *message) {
    assert_ptr_equal(message->type, &hit);
    assert_ok(rp_cue_emit(world, 0, &thud, message->value, sizeof(aim)));
}

static const rp_component body = {
    .name = "body", .type = &aim_type, .on_message = take_hit, .subscribes = TYPES(&hit)};

static rp_status run_punch(const void *arguments, rp_world *world, uint32_t player) {
    aim blow = *(const aim *)arguments;
    blow.force += ((const aim *)rp_input_read(world, player, &stick))->force;
    return rp_message_post(world, (rp_delivery){.to = blow.target, .after_ticks = 1}, &hit, &blow,
                           sizeof blow);
}

static const rp_requirement needs_body[] = {{"target", &body, "no_body"}, {0}};
static const rp_command_rules punch_rules = {.run = run_punch, .required = needs_body};
static const rp_component punch = {
    .name = "punch", .type = &aim_type, .storage = RP_STORAGE_COMMAND, .command = &punch_rules};

static void note_force(void *context UNUSED, rp_world *world UNUSED, const rp_cue *cue) {
    note("%s:%d@%d", cue->type->name, (int)((const aim *)cue->value)->force, (int)cue->tick);
}

static void descriptors_do_all_that_the_macros_do(void **state) {
    rp_world *world =
        world_from(state, (rp_game_options){.components = TYPES(&stick, &thud, &punch)},
                   (rp_world_options){0});
    rp_actor actor = rp_spawn_empty(world);
    assert_ok(rp_component_add(world, actor, &body));
    rp_world_listen(world, &(rp_cue_listener){.receive = note_force});
    assert_ok(rp_input_give(world, 1, &stick, &(aim){.force = 20}, sizeof(aim)));
    assert_ok(rp_command_issue(world, 1, &punch, &(aim){actor, 3}, sizeof(aim)));
    assert_ok(rp_issue_json(world, 1, "punch", "{\"force\": 4}"));

    step_times(world, 1);
    assert_string_equal(rp_world_result(world, 1)->reason, "no_body");
    step_times(world, 1);

    assert_notes("thud:23@2");
}

// The message of the refusal, or "accepted".
static const char *verdict(const rp_component *const *types, const rp_rules *rules) {
    static rp_error error;
    rp_game *game = rp_game_create(&(rp_game_options){.components = types, .rules = rules}, &error);
    rp_game_destroy(game);
    return game ? "accepted" : error.message;
}

#define VERDICT(...) verdict(TYPES(&(const rp_component)__VA_ARGS__), NULL)

static const char *verdict_on_requiring(const char *path, const rp_component *component) {
    rp_requirement required[] = {{path, component, NULL}, {0}};
    rp_component command = punch;
    command.command = &(rp_command_rules){.run = run_punch, .required = required};
    return verdict(TYPES(&command), NULL);
}

static void a_command_needs_a_run_and_sound_requirements(void **state UNUSED) {
    assert_mentions(VERDICT({.name = "idle", .type = &aim_type, .storage = RP_STORAGE_COMMAND}),
                    "\"idle\"", "has no `run`");
    assert_mentions(verdict_on_requiring("targt", &body), "\"punch\"", "did you mean \"target\"");
    assert_mentions(verdict_on_requiring("force", &body), "\"force\"", "needs an actor");
    assert_mentions(verdict_on_requiring("target", &hit), "\"target\"", "and a component");
    assert_mentions(verdict_on_requiring("target", NULL), "\"target\"", "and a component");
}

static void a_game_has_one_input_type_and_a_limit_on_players(void **state UNUSED) {
    rp_component pad = stick;
    pad.name = "pad";
    assert_mentions(verdict(TYPES(&stick, &pad), NULL), "\"pad\"", "\"stick\"", "second input");
    assert_mentions(verdict(NULL, &(rp_rules){.players = RP_MAX_PLAYERS + 1}), "64 players");
}

static void a_subscription_needs_a_message_and_a_hook(void **state UNUSED) {
    assert_mentions(VERDICT({.name = "deaf", .type = &aim_type, .subscribes = TYPES(&hit)}),
                    "\"deaf\"", "no `on_message`");
    assert_mentions(
        VERDICT(
            {.name = "odd", .type = &aim_type, .on_message = take_hit, .subscribes = TYPES(&thud)}),
        "\"thud\"", "not a message");
}

static void these_types_have_no_hooks_or_pointers_and_are_on_no_actor(void **state UNUSED) {
    const rp_component *types[] = {&stick, &hit, &thud, &punch};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        rp_component hooked = *types[i], native = *types[i];
        hooked.on_message = take_hit;
        native.type = &native_type;
        assert_mentions(verdict(TYPES(&hooked), NULL), "no hooks");
        assert_mentions(verdict(TYPES(&native), NULL), "native");
        assert_mentions(VERDICT({.name = "needy", .type = &aim_type, .required = TYPES(types[i])}),
                        "\"needy\" requires", types[i]->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(descriptors_do_all_that_the_macros_do),
        BARE_TEST(a_command_needs_a_run_and_sound_requirements),
        BARE_TEST(a_game_has_one_input_type_and_a_limit_on_players),
        BARE_TEST(a_subscription_needs_a_message_and_a_hook),
        BARE_TEST(these_types_have_no_hooks_or_pointers_and_are_on_no_actor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
