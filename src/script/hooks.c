// The C functions that stand in descriptors for the hooks of scripts.
#include "script/call.h"

#include <reprise/message.h>

#include "script/frame.h"

const char *const rp_hook_names[RP_HOOK_COUNT] = {"awake",
                                                  "start",
                                                  "on_enable",
                                                  "on_disable",
                                                  "on_destroy",
                                                  "fixed_update",
                                                  "update",
                                                  "late_update",
                                                  "on_changed",
                                                  "on_message",
                                                  "suspend",
                                                  "resume",
                                                  "deinit",
                                                  "migrate",
                                                  "run",
                                                  "row",
                                                  "load_data",
                                                  "setup",
                                                  "finished",
                                                  "report",
                                                  "bot",
                                                  "on_collision",
                                                  "on_animation_event",
                                                  "on_environment_preview",
                                                  "mid_update",
                                                  "holds",
                                                  "first_tick",
                                                  "measure",
                                                  "frame"};

static rp_status run_on_actor(rp_world *world, rp_hook_name hook, void *self, rp_actor actor,
                              const void *argument) {
    const rp_component *type = rp_running_type(world);
    return rp_vm_run(world, &(rp_vm_call){.hook = hook,
                                          .declaration = rp_declaration_of(type),
                                          .type = type,
                                          .self = self,
                                          .actor = actor,
                                          .argument = argument});
}

static rp_status awake(void *self, rp_world *world, rp_actor actor, const rp_scene_view *scene) {
    return run_on_actor(world, RP_HOOK_AWAKE, self, actor, scene);
}

#define EVENT_HOOK(name, NAME)                                                                     \
    static void name(void *self, rp_world *world, rp_actor actor) {                                \
        run_on_actor(world, RP_HOOK_##NAME, self, actor, NULL);                                    \
    }
#define TICK_HOOK(name, NAME)                                                                      \
    static void name(void *self, rp_world *world, rp_actor actor, const rp_tick *tick) {           \
        rp_vm_tick(world, RP_HOOK_##NAME, self, actor, tick);                                      \
    }

EVENT_HOOK(start, START)
EVENT_HOOK(on_enable, ON_ENABLE)
EVENT_HOOK(on_disable, ON_DISABLE)
EVENT_HOOK(on_destroy, ON_DESTROY)
EVENT_HOOK(resume, RESUME)
EVENT_HOOK(on_environment_preview, ON_ENVIRONMENT_PREVIEW)
TICK_HOOK(fixed_update, FIXED_UPDATE)
TICK_HOOK(update, UPDATE)
TICK_HOOK(late_update, LATE_UPDATE)

static void on_changed(void *self, rp_world *world, rp_actor actor, const char *path) {
    run_on_actor(world, RP_HOOK_ON_CHANGED, self, actor, path);
}

static void on_message(void *self, rp_world *world, rp_actor actor, const rp_message *message) {
    run_on_actor(world, RP_HOOK_ON_MESSAGE, self, actor, message);
}

static void on_collision(void *self, rp_world *world, rp_actor actor,
                         const rp_collision *collision) {
    run_on_actor(world, RP_HOOK_ON_COLLISION, self, actor, collision);
}

static void on_animation_event(void *self, rp_world *world, rp_actor actor,
                               const rp_animation_event *event) {
    run_on_actor(world, RP_HOOK_ON_ANIMATION_EVENT, self, actor, event);
}

static void suspend(void *self) {
    rp_world *world = rp_current_world();
    run_on_actor(world, RP_HOOK_SUSPEND, self, rp_running_actor(world), NULL);
}

static void deinit(void *self, const rp_allocator *allocator) {
    (void)allocator;
    rp_world *world = rp_current_world();
    run_on_actor(world, RP_HOOK_DEINIT, self, rp_running_actor(world), NULL);
}

static rp_status migrate(void *self, const rp_old_value *old) {
    return rp_vm_run(rp_old_world(old),
                     &(rp_vm_call){.hook = RP_HOOK_MIGRATE,
                                   .declaration = rp_declaration_of(rp_old_type(old)),
                                   .self = self,
                                   .argument = old});
}

static const rp_field script_fields[] = {{.name = "source", .type = RP_TYPE(rp_asset)}};

const rp_type rp__type_rp_script = {.kind = RP_KIND_STRUCT,
                                    .name = "rp_script",
                                    .size = sizeof(rp_script),
                                    .fields = script_fields,
                                    .field_count = 1};

rp_component rp__declared_rp_script = {.name = "script",
                                       .type = &rp__type_rp_script,
                                       .defaults = &(const rp_script){{{.hash = 0}}},
                                       .file = "reprise/script.h",
                                       .awake = awake,
                                       .start = start,
                                       .on_enable = on_enable,
                                       .on_disable = on_disable,
                                       .on_destroy = on_destroy,
                                       .fixed_update = fixed_update,
                                       .update = update,
                                       .late_update = late_update,
                                       .on_changed = on_changed,
                                       .suspend = suspend,
                                       .resume = resume,
                                       .deinit = deinit,
                                       .on_message = on_message,
                                       .on_collision = on_collision,
                                       .on_animation_event = on_animation_event,
                                       .on_environment_preview = on_environment_preview};

static rp_status run_for_type(rp_world *world, rp_hook_name hook, const void *argument,
                              uint32_t player) {
    return rp_vm_run(world, &(rp_vm_call){.hook = hook,
                                          .declaration = rp_declaration_of(rp_running_type(world)),
                                          .argument = argument,
                                          .player = player});
}

static rp_status run_command(const void *arguments, rp_world *world, uint32_t player) {
    return run_for_type(world, RP_HOOK_RUN, arguments, player);
}

static void start_subsystem(void *self, rp_world *world) {
    (void)self;
    run_for_type(world, RP_HOOK_START, NULL, 0);
}

static void step_subsystem(void *self, rp_world *world, const rp_tick *tick) {
    (void)self;
    run_for_type(world, RP_HOOK_FIXED_UPDATE, tick, 0);
}

static void update_subsystem(void *self, rp_world *world, const rp_tick *tick) {
    (void)self;
    run_for_type(world, RP_HOOK_UPDATE, tick, 0);
}

static void mid_update_subsystem(void *self, rp_world *world, const rp_tick *tick) {
    (void)self;
    run_for_type(world, RP_HOOK_MID_UPDATE, tick, 0);
}

static void tell_subsystem(void *self, rp_world *world, const rp_message *message) {
    (void)self;
    run_for_type(world, RP_HOOK_ON_MESSAGE, message, 0);
}

// An endless loop must cost one budget, and not one for each row.
static void run_row(rp_job *job, rp_actor actor, void *const *values) {
    if (rp_job_has_faulted(job))
        return;
    rp_vm_run(rp_current_world(),
              &(rp_vm_call){.hook = values ? RP_HOOK_ROW : RP_HOOK_RUN,
                            .declaration = (const rp_declaration *)rp_running_system(job),
                            .actor = actor,
                            .job = job,
                            .values = values});
}

static void run_system(rp_job *job) {
    run_row(job, RP_NULL_ACTOR, NULL);
}

static bool ask_spec(rp_world *world, rp_witness *witness) {
    const rp_declaration *declaration = (const rp_declaration *)witness->spec;
    rp_hook_name hook = witness->spec->kind == RP_SPEC_INVARIANT ? RP_HOOK_HOLDS
                        : witness->spec->kind == RP_SPEC_METRIC  ? RP_HOOK_MEASURE
                                                                 : RP_HOOK_FIRST_TICK;
    return rp_vm_run(world, &(rp_vm_call){.hook = hook,
                                          .declaration = declaration,
                                          .argument = witness}) == RP_OK;
}

#define GIVEN(NAME, function) (hooks & RP_HOOK_BIT(NAME) ? (function) : NULL)

static void give_component_hooks(rp_component *type, uint32_t hooks) {
    type->awake = GIVEN(AWAKE, awake);
    type->start = GIVEN(START, start);
    type->on_enable = GIVEN(ON_ENABLE, on_enable);
    type->on_disable = GIVEN(ON_DISABLE, on_disable);
    type->on_destroy = GIVEN(ON_DESTROY, on_destroy);
    type->fixed_update = GIVEN(FIXED_UPDATE, fixed_update);
    type->update = GIVEN(UPDATE, update);
    type->late_update = GIVEN(LATE_UPDATE, late_update);
    type->on_changed = GIVEN(ON_CHANGED, on_changed);
    type->on_message = GIVEN(ON_MESSAGE, on_message);
    type->on_collision = GIVEN(ON_COLLISION, on_collision);
    type->on_animation_event = GIVEN(ON_ANIMATION_EVENT, on_animation_event);
    type->on_environment_preview = GIVEN(ON_ENVIRONMENT_PREVIEW, on_environment_preview);
    type->suspend = GIVEN(SUSPEND, suspend);
    type->resume = GIVEN(RESUME, resume);
    type->deinit = GIVEN(DEINIT, deinit);
}

void rp_give_hooks(rp_declaration *declaration) {
    uint32_t hooks = declaration->hooks;
    if (declaration->kind < RP_DECLARED_ACTOR_TYPE)
        declaration->type.migrate = GIVEN(MIGRATE, migrate);
    if (declaration->kind == RP_DECLARED_COMPONENT) {
        give_component_hooks(&declaration->type, hooks);
    } else if (declaration->kind == RP_DECLARED_COMMAND) {
        declaration->command.run = GIVEN(RUN, run_command);
    } else if (declaration->kind == RP_DECLARED_SUBSYSTEM) {
        declaration->subsystem.start = GIVEN(START, start_subsystem);
        declaration->subsystem.fixed_update = GIVEN(FIXED_UPDATE, step_subsystem);
        declaration->subsystem.update = GIVEN(UPDATE, update_subsystem);
        declaration->subsystem.mid_update = GIVEN(MID_UPDATE, mid_update_subsystem);
        declaration->subsystem.on_message = GIVEN(ON_MESSAGE, tell_subsystem);
    } else if (declaration->kind == RP_DECLARED_SYSTEM) {
        declaration->system.row = GIVEN(ROW, run_row);
        declaration->system.run = GIVEN(RUN, run_system);
    } else if (declaration->kind == RP_DECLARED_INVARIANT ||
               declaration->kind == RP_DECLARED_METRIC) {
        declaration->spec.holds = ask_spec;
    }
}

// Where C and Lua both have a rule, C's runs first.
static const rp_rules *native_rules(rp_world *world) {
    return &rp_script_game_of(rp_world_game(world))->native_rules;
}

static rp_status run_rule(rp_world *world, rp_hook_name hook, uint32_t player) {
    const rp_script_game *game = rp_script_game_of(rp_world_game(world));
    return rp_vm_run(
        world,
        &(rp_vm_call){.hook = hook, .declaration = game->game_declaration, .player = player});
}

static rp_status load_data(rp_world *world) {
    rp_status status = native_rules(world)->load_data ? native_rules(world)->load_data(world) : 0;
    return status ? status : run_rule(world, RP_HOOK_LOAD_DATA, 0);
}

static rp_status setup(rp_world *world) {
    rp_status status = native_rules(world)->setup ? native_rules(world)->setup(world) : RP_OK;
    return status ? status : run_rule(world, RP_HOOK_SETUP, 0);
}

static bool finished(rp_world *world) {
    return (native_rules(world)->finished && native_rules(world)->finished(world)) ||
           run_rule(world, RP_HOOK_FINISHED, 0) != RP_OK;
}

static void report(rp_world *world) {
    if (native_rules(world)->report)
        native_rules(world)->report(world);
    run_rule(world, RP_HOOK_REPORT, 0);
}

static void bot(rp_world *world, uint32_t player) {
    if (native_rules(world)->bot)
        native_rules(world)->bot(world, player);
    run_rule(world, RP_HOOK_BOT, player);
}

static void run_frame(rp_frame *frame, rp_world *world) {
    if (native_rules(world)->frame)
        native_rules(world)->frame(frame, world);
    rp_vm_run_frame(frame, world);
}

void rp_give_rules(rp_rules *rules, uint32_t hooks) {
    rules->load_data = hooks & RP_HOOK_BIT(LOAD_DATA) ? load_data : rules->load_data;
    rules->setup = hooks & RP_HOOK_BIT(SETUP) ? setup : rules->setup;
    rules->finished = hooks & RP_HOOK_BIT(FINISHED) ? finished : rules->finished;
    rules->report = hooks & RP_HOOK_BIT(REPORT) ? report : rules->report;
    rules->bot = hooks & RP_HOOK_BIT(BOT) ? bot : rules->bot;
    rules->frame = hooks & RP_HOOK_BIT(FRAME) ? run_frame : rules->frame;
}
