// The world that an inspector shows. What has changed in it is learnt from the store's marks, so
// that no field is read while nothing writes to it.
#include "editor/state.h"

#include "world/calls.h"

static void forget_marks(rp_inspector *self) {
    self->revision++;
    self->tree_revision++;
    RP_EACH_CLIENT (client, self)
        client->selection.stale = true;
}

static bool hold_step(void *context, rp_world *world) {
    (void)world;
    rp_inspector_pump(context, 0);
    return !rp_inspector_take_tick(context);
}

static void note_tick(void *context, rp_world *world, int64_t duration) {
    (void)world, (void)duration;
    rp_inspector *self = context;
    if (self->seeking)
        return;
    rp_tweaks_note_tick(self);
    self->revision++;
    if (self->has_waiting_tweaks)
        RP_EACH_CLIENT (client, self)
            client->selection.stale = true;
    self->has_waiting_tweaks = false;
}

static void note_restore(void *context, rp_world *world) {
    (void)world;
    rp_inspector *self = context;
    rp_tweaks_note_restore(self);
    forget_marks(self);
}

static void note_line(void *context, rp_world *world, rp_log_level level, const char *line) {
    (void)world;
    rp_inspector_log(context, level, line);
}

static void note_end(void *context, rp_world *world) {
    (void)world;
    rp_inspector *self = context;
    if (self->attendant.before_step)
        rp_inspector_destroy(self);
    else
        rp_inspector_set_world(self, NULL, self->mode);
}

static void let_go(rp_inspector *self) {
    rp_timings_arrange(self, false);
    rp_remove_attendant(self->drive.world, &self->attendant);
    self->drive.world = NULL;
    rp_history_arrange(self);
}

void rp_inspector_set_world(rp_inspector *self, rp_world *world, rp_inspector_mode mode) {
    RP_EACH_EXTENSION (each, self, switch_world)
        (*each)->switch_world((*each)->context, world);
    // With no world between two games, the second may have come to lie at the first one's address.
    self->generation += world && (!self->drive.world || world->game != self->drive.world->game);
    if (self->drive.world)
        let_go(self);
    if (mode != self->mode) {
        self->paused = false;
        self->owed_ticks = 0;
        rp_tweaks_drop_all(self);
    }
    self->drive.world = world;
    self->mode = mode;
    forget_marks(self);
    if (!world)
        return;
    self->attendant = (rp_attendant){.context = self,
                                     .before_tick = note_tick,
                                     .restored = note_restore,
                                     .log = note_line,
                                     .end = note_end};
    rp_add_attendant(world, &self->attendant);
    rp_timings_arrange(self, true);
    if (rp_history_arrange(self) != RP_OK)
        rp_inspector_log(self, RP_LOG_WARNING, rp_world_error(world));
}

rp_world *rp_inspector_world(const rp_inspector *self) {
    return self->drive.world;
}

rp_inspector_mode rp_inspector_get_mode(const rp_inspector *self) {
    return self->mode;
}

void rp_inspector_refresh(rp_inspector *self) {
    forget_marks(self);
}

uint64_t rp_inspector_revision(const rp_inspector *self) {
    return self->revision;
}

static bool renew(uint64_t *kept, uint64_t version) {
    bool differs = *kept != version;
    *kept = version;
    return differs;
}

// The first to ask about a tile takes its marks, so what is written for one client is so for all.
// A change of the tree counts too, since a value may hold the handle of an actor that has died.
void rp_inspector_catch_up(rp_inspector *self) {
    rp_world *world = self->drive.world;
    if (!world || !renew(&self->columns_version, rp_columns_version(world)))
        return;
    self->revision++;
    bool written = renew(&self->tree_version, rp_tree_version(world));
    self->tree_revision += written;
    RP_EACH_CLIENT (client, self) {
        rp_selection *selection = &client->selection;
        const rp_component *type = rp_selection_type(client);
        if (type)
            selection->stale |= renew(&selection->version, rp_type_version(world, type));
        else if (!rp_actor_is_null(selection->actor))
            written |= rp_actor_was_written(world, selection->actor);
    }
    RP_EACH_CLIENT (client, self)
        client->selection.stale |= written;
}

static rp_inspector *attached_to(const rp_world *world) {
    for (const rp_attendant *each = world->attendants; each; each = each->next)
        if (each->before_step == hold_step)
            return each->context;
    return NULL;
}

const char *rp_inspector_attach(rp_world *world, const rp_inspector_options *options) {
    if (rp_check_idle(world, "attach an inspector"))
        return NULL;
    if (attached_to(world))
        return attached_to(world)->address;
    char error[256];
    rp_inspector *self = rp_inspector_create(options, error, sizeof error);
    if (!self) {
        rp_world_fail(world, RP_IO_ERROR, "%s", error);
        return NULL;
    }
    rp_inspector_set_world(self, world, RP_INSPECTOR_PLAY);
    self->attendant.before_step = hold_step;
    return self->address;
}

bool rp_inspector_serve(rp_world *world) {
    rp_inspector *self = attached_to(world);
    if (!self || rp_check_idle(world, "serve an inspector"))
        return false;
    rp_inspector_pump(self, 0);
    return self->paused && !self->owed_ticks;
}
