// Companies, which spawn soldiers, and banners. There are few of them and they need the whole
// world, so they use hooks.
#include "army.h"

#include "chronicle.h"

#define SPACING_METRES 0.8f

static void note(rp_world *world, rp_actor actor, Team team, const char *deed) {
    chronicle_note(rp_get_resource(world, Chronicle), rp_world_tick(world), team,
                   rp_string_intern(world, rp_name(world, actor)), rp_string_intern(world, deed));
}

// All of a scene's actors exist before any `awake`, so the parent can be read here.
static rp_status company_awake(Company *self, rp_world *world, rp_actor actor,
                               const rp_scene_view *scene) {
    const Side *side = rp_read(world, rp_parent(world, actor), Side);
    const char *unit = rp_string_text(world, self->unit);
    if (!side)
        return rp_world_fail(world, RP_USER_ERROR, "a company needs an army as its parent");
    if (!rp_game_find_actor_type(rp_world_game(world), unit))
        return rp_world_fail(world, RP_UNKNOWN_ACTOR_TYPE, "there is no unit called \"%s\"", unit);
    self->state.team = side->team;
    return RP_OK;
}

// The spawn is queued, but its handle is good at once, and what is put on it is in place when the
// soldier appears.
static rp_status deploy_soldier(Company *self, rp_world *world, rp_affine frame) {
    rp_actor soldier;
    rp_status status = rp_spawn_by_name(world, rp_string_text(world, self->unit), &soldier);
    if (status != RP_OK)
        return status;
    int32_t rank = self->state.deployed / self->rank_size;
    int32_t file = self->state.deployed % self->rank_size - self->rank_size / 2;
    float jitter = rp_random_float(rp_world_tick(world), rp_actor_key(soldier), STREAM_PLACE);
    rp_vec3 place = {(float)file * SPACING_METRES, 0, (jitter - (float)rank) * SPACING_METRES};
    self->state.deployed++;
    status = rp_set_position(world, soldier, rp_affine_point(frame, place));
    if (status == RP_OK)
        status = rp_set_layer(world, soldier, layer_of(self->state.team));
    return status != RP_OK ? status : rp_put(world, soldier, Side, (Side){self->state.team});
}

static void company_update(Company *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    if (tick->number < self->arrival_tick)
        return;
    if (self->state.deployed == 0 && self->arrival_tick > 0)
        note(world, actor, self->state.team, "join the battle");

    rp_affine frame = rp_global_matrix(world, actor);
    for (int32_t i = 0; i < self->rank_size && self->state.deployed < self->soldiers; i++) {
        if (deploy_soldier(self, world, frame) != RP_OK) {
            rp_fault(world, "cannot deploy a soldier: %s", rp_world_error(world));
            return;
        }
    }
    if (self->state.deployed == self->soldiers)
        rp_despawn(world, actor);
}

// Despawning the general takes the banner along, first, while he can still be read.
static void banner_on_destroy(Banner *self, rp_world *world, rp_actor actor) {
    rp_actor general = rp_parent(world, actor);
    const Side *side = rp_read(world, general, Side);
    if (!side)
        return;
    rp_get_resource(world, Chronicle)->state.tallies[side->team].shaken = true;
    note(world, general, side->team, "falls with the banner, and the weak start to flee");
}

RP_DEFINE_COMPONENT(Company, .name = "company", .defaults = {.soldiers = 100, .rank_size = 50},
                    .awake = company_awake, .update = company_update);
RP_DEFINE_COMPONENT(Banner, .name = "banner", .on_destroy = banner_on_destroy);

RP_DEFINE_ACTOR(Army, .name = "army", .components = RP_LIST(Side));
RP_DEFINE_ACTOR(Camp, .name = "camp", .components = RP_LIST(Company));
