// The definitions of types.h.
#include "scripts.h"

static void note_change(Sample *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                        const char *path) {
    note("%s", path);
}

static void open_socket(Socket *self, rp_world *world, rp_actor actor UNUSED) {
    if (!self->handle)
        self->handle = rp_allocate(rp_world_allocator(world), 1);
}

static void close_socket(Socket *self, const rp_allocator *allocator) {
    rp_release(allocator, self->handle, 1);
    self->handle = NULL;
}

RP_DEFINE_COMPONENT(Sample, .name = "sample", .defaults = {.hand = {.count = 1}},
                    .on_changed = note_change);
RP_DEFINE_COMPONENT(Health, .name = "health", .defaults = {.hp = 10, .regen = 0.5f});
RP_DEFINE_COMPONENT(Socket, .name = "socket", .resume = open_socket, .deinit = close_socket);
RP_DEFINE_COMPONENT(Frozen, .name = "frozen");
RP_DEFINE_RESOURCE(Purse, .name = "purse");
RP_DEFINE_MESSAGE(Ping, .name = "ping");
RP_DEFINE_ACTOR(Knight, .name = "knight", .components = RP_LIST(Health),
                .defaults = {RP_DEFAULT(Health, hp, 30)});

#define EVENT(hook)                                                                                \
    static void twin_##hook(Twin *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED) {    \
        note(#hook);                                                                               \
    }
#define TICK(hook)                                                                                 \
    static void twin_##hook(Twin *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,      \
                            const rp_tick *tick) {                                                 \
        note(#hook ":%.4f", tick->dt);                                                             \
    }
EVENT(start)
EVENT(on_enable)
EVENT(on_disable)
EVENT(on_destroy)
EVENT(resume)
TICK(fixed_update)
TICK(update)
TICK(late_update)

static rp_status twin_awake(Twin *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                            const rp_scene_view *scene UNUSED) {
    note("awake");
    return RP_OK;
}

static void twin_changed(Twin *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                         const char *path) {
    note("on_changed:%s", path);
}

static void twin_told(Twin *self UNUSED, rp_world *world UNUSED, rp_actor actor UNUSED,
                      const rp_message *message) {
    note("on_message:%s:%d", message->type->name, ((const Ping *)message->value)->value);
}

static void twin_suspend(Twin *self UNUSED) {
    note("suspend");
}

static void twin_deinit(Twin *self UNUSED, const rp_allocator *allocator UNUSED) {
    note("deinit");
}

RP_DEFINE_COMPONENT(Twin, .name = "twin", .can_disable = true, .subscribes = RP_LIST(Ping),
                    .awake = twin_awake, .start = twin_start, .on_enable = twin_on_enable,
                    .on_disable = twin_on_disable, .on_destroy = twin_on_destroy,
                    .fixed_update = twin_fixed_update, .update = twin_update,
                    .late_update = twin_late_update, .on_changed = twin_changed,
                    .on_message = twin_told, .suspend = twin_suspend, .resume = twin_resume,
                    .deinit = twin_deinit);

RP_STRUCT(Words, RP_FIELD(rp_string, text));
RP_STRUCT(Division, RP_FIELD(int32_t, dividend), RP_FIELD(int32_t, divisor));
RP_STRUCT(Shares, RP_FIELD(int32_t, each), RP_FIELD(int32_t, left));

static rp_status note_words(void *self UNUSED, rp_world *world, const void *arguments,
                            void *results UNUSED) {
    note("%s", rp_string_text(world, ((const Words *)arguments)->text));
    return RP_OK;
}

static rp_status share(void *self UNUSED, rp_world *world, const void *arguments, void *results) {
    const Division *asked = arguments;
    if (asked->divisor < 1)
        return asked->divisor ? RP_OUT_OF_BOUNDS
                              : rp_world_fail(world, RP_USER_ERROR, "nobody to share with");
    *(Shares *)results =
        (Shares){asked->dividend / asked->divisor, asked->dividend % asked->divisor};
    return RP_OK;
}

static rp_status starve(void *self UNUSED, rp_world *world UNUSED, const void *arguments UNUSED,
                        void *results UNUSED) {
    return RP_OUT_OF_MEMORY;
}

static rp_status touch(void *self UNUSED, rp_world *world, const void *arguments UNUSED,
                       void *results UNUSED) {
    rp_actor first = rp_find_next(world, RP_NULL_ACTOR);
    rp_notify_collision(world, first, &(rp_collision){.other = first});
    return rp_notify_animation_event(world, first, &(rp_animation_event){.name = "", .clip = ""});
}

static const rp_verb verbs[] = {{"note", RP_TYPE(Words), .call = note_words},
                                {"share", RP_TYPE(Division), RP_TYPE(Shares), .call = share},
                                {"starve", .call = starve},
                                {"touch", .call = touch},
                                {0}};

RP_DEFINE_SUBSYSTEM(Test, .name = "test", .verbs = verbs);
RP_DEFINE_SUBSYSTEM(Lazy, .name = "lazy", .lazy = true, .verbs = verbs);
