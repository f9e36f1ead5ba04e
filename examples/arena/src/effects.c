// Makes the effects, and fades those that are actors away.
#include "effects.h"

#include "camera.h"

#include <stdio.h>

// The actor's light, decal and text die away, and then it is despawned.
RP_COMPONENT(Fade, RP_FIELD(uint32_t, ticks, .range = {1, 100000}),
             RP_FIELD(float, rise, .unit = "m/s"));

static rp_asset asset_named(rp_world *world, const char *folder, const char *name,
                            const char *extension) {
    char path[96];
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    return (rp_asset){rp_string_intern(world, path)};
}

void play_sound(rp_world *world, const char *name, float volume) {
    rp_asset clip = asset_named(world, "assets/sounds", name, "wav");
    float pitch = 0.96f + 0.08f * rp_random_float(rp_world_tick(world), clip.path.hash, 0);
    rp_emit(world, clip.path.hash, rp_audio_shot,
            (rp_audio_shot){.clip = clip, .volume = volume, .pitch = pitch});
}

void throw_sparks(rp_world *world, const char *name, rp_vec3 at, rp_color tint, uint32_t count) {
    rp_asset program = asset_named(world, "assets/particles", name, "json");
    rp_emit(world, program.path.hash, rp_particle_burst,
            (rp_particle_burst){program, count, at, {0, 0, 0, 1}, tint});
}

rp_actor place(rp_world *world, const char *name, rp_vec3 at) {
    const char *path = rp_string_text(world, asset_named(world, "prefabs", name, "json").path);
    rp_actor actor;
    if (rp_instantiate(world, path, &actor) == RP_OK)
        rp_set_position(world, actor, at);
    else
        rp_fault(world, "cannot place %s", path);
    return actor;
}

void queue_impact(rp_job *job, uint64_t key, rp_vec3 at, rp_color tint) {
    rp_asset program = {rp_job_string_intern(job, "assets/particles/impact.json")};
    rp_queue_emit(job, key, rp_particle_burst,
                  (rp_particle_burst){program, 6, at, {0, 0, 0, 1}, tint});
}

static rp_actor spawn_fading(rp_world *world, rp_vec3 at, Fade fade) {
    rp_actor actor = rp_spawn_empty(world);
    rp_set_position(world, actor, at);
    rp_put(world, actor, Fade, fade);
    return actor;
}

void explode(rp_world *world, rp_vec3 at, rp_color color, float size) {
    throw_sparks(world, "debris", at, color, (uint32_t)(36 * size));
    throw_sparks(world, "fireball", at, color, (uint32_t)(7 * size));
    play_sound(world, size > 2 ? "blast" : "pop", 0.6f);
    shake_cameras(world, 0.05f * size);

    rp_actor flash = spawn_fading(world, (rp_vec3){at.x, 1.2f, at.z}, (Fade){.ticks = 18});
    rp_put(world, flash, rp_light,
           (rp_light){.color = color, .intensity = 6 * size, .radius = 4 + size});

    rp_actor mark = place(world, "scorch", (rp_vec3){at.x, 0, at.z});
    float yaw = 360 * rp_random_float(rp_world_tick(world), rp_actor_key(mark), 0);
    rp_set_rotation_euler(world, mark, (rp_vec3){0, yaw, 0});
    rp_set_scale(world, mark, (rp_vec3){rp_sqrt(size), 1, rp_sqrt(size)});
}

void float_text(rp_world *world, rp_vec3 at, rp_color color, const char *text) {
    rp_render label = rp_defaults(rp_render);
    label.shape = RP_RENDER_TEXT;
    label.text = rp_string_intern(world, text);
    label.size = (rp_vec3){0.6f, 0.6f, 0.6f};
    label.color = color;
    label.unlit = label.billboard = true;
    label.casts_shadows = false;
    Fade fade = {.ticks = 45, .rise = 2};
    rp_put(world, spawn_fading(world, (rp_vec3){at.x, 1.8f, at.z}, fade), rp_render, label);
}

static void fade(Fade *self, rp_world *world, rp_actor actor, const rp_tick *tick) {
    enum { LAST_TICKS = 30 };
    float kept = self->ticks > LAST_TICKS ? 1 : 1 - 1 / (float)self->ticks;
    rp_light *light = rp_get(world, actor, rp_light);
    rp_decal *decal = rp_get(world, actor, rp_decal);
    rp_render *label = rp_get(world, actor, rp_render);
    if (light)
        light->intensity *= kept;
    if (decal)
        decal->color.a *= kept;
    if (label)
        label->color.a *= kept;
    rp_vec3 lift = {0, self->rise * tick->dt, 0};
    rp_set_position(world, actor, rp_vec3_add(rp_position(world, actor), lift));
    if (--self->ticks == 0)
        rp_despawn(world, actor);
}

RP_DEFINE_COMPONENT(Fade, .name = "fade", .defaults = {.ticks = 60}, .update = fade);
