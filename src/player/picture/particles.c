// A particle's place is a function of its birth and its age, so the rate of frames does not bend
// its path. Its random numbers depend only on how many were born before it.
#include "player/picture/particles.h"

#include "player/picture/batches.h"
#include "player/picture/images.h"
#include "player/picture/shapes.h"

#include <reprise/random.h>

#include <stdlib.h>

enum { MOST_WAITING = 4096, MOST_PERIODS = 64 };

typedef struct program {
    rp_particle_program values;
    rp_decoded *texture;
} program;

// Where some particles come from.
typedef struct source {
    rp_decoded *file;
    rp_vec3 position;
    rp_quat rotation;
    rp_color tint;
    uint64_t cue; // Zero for an emitter's own.
} source;

typedef struct particle {
    rp_decoded *file;
    uint64_t cue;
    rp_vec3 origin, velocity;
    rp_color tint;
    float age, lifetime;
} particle;

// A cue's, until its program has loaded.
typedef struct burst {
    source from;
    uint32_t count;
} burst;

// How long each emitter has been emitting, and the part of a particle that it is owed.
typedef struct clocks {
    rp_map numbers;
    rp_buffer list;
} clocks;

typedef struct emitter_clock {
    uint64_t program;
    double time, owed;
} emitter_clock;

struct rp_particles {
    rp_buffer live, waiting;
    clocks before, now;
    uint64_t births;
};

static void *decode(rp_pass *pass, rp_decoded *file, const rp_asset_view *view, rp_error *error) {
    char texture[1024];
    program *own = rp_composer_allocate(pass->composer, sizeof *own);
    if (!own || rp_particle_program_parse(file->path, view->bytes, view->size_bytes, &own->values,
                                          texture, sizeof texture, error)) {
        free(own);
        return NULL;
    }
    own->texture = *texture ? rp_decoded_find(pass->composer, &rp_image_decoder, texture) : NULL;
    return own;
}

static const rp_decoder decoder = {5, decode, free, true};

// Null while it loads.
static const program *program_in(rp_pass *pass, rp_decoded *file) {
    static const program placeholder = {.values = {.rate = 20,
                                                   .velocity_spread = {1, 1, 1},
                                                   .sizes = {1, {0.3f}},
                                                   .colors = {1, {{1, 0, 1, 1}}}}};
    rp_decoded_update(pass, file);
    return file->broken ? &placeholder : file->content;
}

rp_particles *rp_particles_create(rp_composer *composer) {
    return rp_composer_allocate(composer, sizeof(rp_particles));
}

void rp_particles_clear(rp_particles *self) {
    rp_buffer_release(&rp_heap, &self->live);
    rp_buffer_release(&rp_heap, &self->waiting);
    rp_buffer_release(&rp_heap, &self->before.list);
    rp_buffer_release(&rp_heap, &self->now.list);
    rp_map_release(&rp_heap, &self->before.numbers);
    rp_map_release(&rp_heap, &self->now.numbers);
    *self = (rp_particles){0};
}

void rp_particles_destroy(rp_particles *self) {
    if (self)
        rp_particles_clear(self);
    free(self);
}

static float spread(const rp_particles *self, uint32_t stream, float reach) {
    static const rp_tick still = {0};
    return (2 * rp_random_float(&still, self->births, stream) - 1) * reach;
}

// A point of the ellipsoid that has these radii, so that a burst is round.
static rp_vec3 scatter(const rp_particles *self, uint32_t stream, rp_vec3 radii) {
    float z = spread(self, stream, 1), angle = spread(self, stream + 1, RP_PI);
    float length = cbrtf(fabsf(spread(self, stream + 2, 1))), out = sqrtf(1 - z * z) * length;
    return rp_vec3_times((rp_vec3){out * cosf(angle), out * sinf(angle), z * length}, radii);
}

// The first is `age` old, and each of the others is `interval` older than the one before.
static void emit(rp_pass *pass, const source *from, const rp_particle_program *values, double count,
                 double age, double interval) {
    rp_particles *self = pass->composer->particles;
    float lifetime = values->lifetime > 0 ? values->lifetime : 1;
    size_t room = RP_MAX_PARTICLES - RP_ITEM_COUNT(self->live, particle);
    for (size_t i = 0; i < room && (double)i < count; i++, age += interval) {
        particle *born = age < lifetime + values->lifetime_spread
                             ? RP_PUSH(pass->composer, self->live, particle)
                             : NULL;
        if (!born)
            return;
        rp_vec3 offset = scatter(self, 0, values->position_spread);
        rp_vec3 velocity = rp_vec3_add(values->velocity, scatter(self, 3, values->velocity_spread));
        *born = (particle){from->file,
                           from->cue,
                           rp_vec3_add(from->position, rp_quat_rotate(from->rotation, offset)),
                           rp_quat_rotate(from->rotation, velocity),
                           rp_linear(pass->composer, from->tint),
                           (float)age,
                           lifetime + spread(self, 6, values->lifetime_spread)};
        self->births++;
    }
}

static void emit_waiting(rp_pass *pass) {
    rp_particles *self = pass->composer->particles;
    burst *bursts = RP_ITEMS(self->waiting, burst);
    size_t kept = 0;
    for (size_t i = 0; i < RP_ITEM_COUNT(self->waiting, burst); i++) {
        const program *own = program_in(pass, bursts[i].from.file);
        if (own)
            emit(pass, &bursts[i].from, &own->values, bursts[i].count, 0, 0);
        else
            bursts[kept++] = bursts[i];
    }
    self->waiting.size = kept * sizeof(burst);
}

static void cancel(rp_particles *self, uint64_t cue) {
    for (size_t i = 0; i < RP_ITEM_COUNT(self->waiting, burst); i++)
        if (RP_ITEMS(self->waiting, burst)[i].from.cue == cue)
            RP_ITEMS(self->waiting, burst)[i].count = 0;
    for (size_t i = 0; i < RP_ITEM_COUNT(self->live, particle); i++)
        if (RP_ITEMS(self->live, particle)[i].cue == cue)
            RP_ITEMS(self->live, particle)[i].lifetime = 0;
}

void rp_composer_cue(rp_composer *composer, rp_world *world, const rp_cue *cue) {
    rp_particles *self = composer->particles;
    if (cue->type != RP_COMPONENT_OF(rp_particle_burst))
        return;
    const uint64_t parts[] = {cue->tick, cue->key, cue->occurrence};
    uint64_t identity = rp_text_hash((const char *)parts, sizeof parts);
    const rp_particle_burst *order = cue->value;
    if (cue->cancelled || !order) {
        cancel(self, identity);
        return;
    }
    if (!order->program.path.hash || RP_ITEM_COUNT(self->waiting, burst) == MOST_WAITING)
        return;
    rp_decoded *file =
        rp_decoded_find(composer, &decoder, rp_string_text(world, order->program.path));
    burst *added = file ? RP_PUSH(composer, self->waiting, burst) : NULL;
    if (added)
        *added =
            (burst){{file, order->position, order->rotation, order->tint, identity}, order->count};
}

// Gives the bursts that fall from `start` up to, but not at, `end`.
static void emit_timed(rp_pass *pass, const source *from, const rp_particle_program *values,
                       double start, double end) {
    double period = values->period;
    for (uint32_t i = 0; i < values->bursts.count; i++) {
        rp_timed_burst timed = values->bursts.items[i];
        double first = timed.time >= start ? 0
                       : period > 0        ? ceil((start - timed.time) / period)
                                           : 1;
        double past = timed.time >= end ? 0 : period > 0 ? ceil((end - timed.time) / period) : 1;
        for (int back = 1; back <= MOST_PERIODS && past - back >= first; back++)
            emit(pass, from, values, timed.count,
                 fmax(0, end - timed.time - (past - back) * period), 0);
    }
}

static emitter_clock *carry_clock(rp_composer *composer, rp_actor actor, uint64_t program_hash) {
    rp_particles *self = composer->particles;
    uint64_t key = rp_actor_key(actor) + 1;
    const rp_map_entry *old = rp_map_find(&self->before.numbers, key);
    emitter_clock *own = RP_PUSH(composer, self->now.list, emitter_clock);
    rp_map_entry *entry = own ? rp_map_insert(&rp_heap, &self->now.numbers, key) : NULL;
    if (!entry)
        return NULL;
    entry->number = RP_ITEM_COUNT(self->now.list, emitter_clock) - 1;
    if (old)
        *own = RP_ITEMS(self->before.list, emitter_clock)[old->number];
    if (!old || own->program != program_hash)
        *own = (emitter_clock){.program = program_hash};
    return own;
}

static void run_emitter(rp_pass *pass, rp_actor actor, const rp_particle *emitter, float seconds) {
    source from = {(rp_decoded *)rp_decoded_of(pass, &decoder, emitter->program),
                   .tint = emitter->tint};
    // One that is not emitting still loads its program, to be ready for a cue.
    const program *own = from.file->decoder ? program_in(pass, from.file) : NULL;
    emitter_clock *timer = own && emitter->emitting
                               ? carry_clock(pass->composer, actor, emitter->program.path.hash)
                               : NULL;
    if (!timer)
        return;
    rp_affine_to_trs(rp_pass_matrix(pass, actor), &from.position, &from.rotation, NULL);
    double rate = own->values.rate * rp_within(emitter->rate_scale, 0, 1000);
    double due = floor(timer->owed += rate * seconds);
    timer->owed -= due;
    emit_timed(pass, &from, &own->values, timer->time, timer->time + seconds);
    if (due > 0)
        emit(pass, &from, &own->values, due, timer->owed / rate, 1 / rate);
    timer->time += seconds;
}

void rp_particles_advance(rp_pass *pass, float seconds) {
    rp_particles *self = pass->composer->particles;
    emit_waiting(pass);
    particle *live = RP_ITEMS(self->live, particle);
    size_t kept = 0;
    for (size_t i = 0; i < RP_ITEM_COUNT(self->live, particle); i++)
        if ((live[i].age += seconds) < live[i].lifetime)
            live[kept++] = live[i];
    self->live.size = kept * sizeof(particle);
    clocks spare = self->before;
    self->before = self->now;
    self->now = spare;
    self->now.list.size = 0;
    rp_map_clear(&self->now.numbers);
    RP_FOR_EACH_SHOWN(pass, actor, rp_particle, emitter) {
        if (emitter->program.path.hash)
            run_emitter(pass, actor, emitter, seconds);
    }
}

// The number that far through `count` of them, which are `stride` floats apart.
static float along(const void *numbers, size_t stride, uint32_t count, float share,
                   float otherwise) {
    if (!count)
        return otherwise;
    float place = share * (float)(count - 1);
    uint32_t index = (uint32_t)place;
    const float *from = (const float *)numbers + index * stride;
    return index + 1 < count ? *from + (from[stride] - *from) * (place - (float)index) : *from;
}

static rp_instance instance_of(const rp_pass *pass, const particle *own,
                               const rp_particle_program *values) {
    float share = own->age / own->lifetime, channels[4];
    float size = along(values->sizes.items, 1, values->sizes.count, share, 0.1f);
    for (size_t i = 0; i < 4; i++)
        channels[i] = along((const char *)values->colors.items + i * sizeof(float), 4,
                            values->colors.count, share, 1);
    rp_color color = {channels[0], channels[1], channels[2], channels[3]};
    rp_affine matrix = rp_affine_sized(pass->viewpoint.matrix, (rp_vec3){size, size, size});
    rp_vec3 velocity = rp_vec3_add(own->velocity, rp_vec3_scale(values->gravity, own->age / 2));
    matrix.origin = rp_vec3_add(own->origin, rp_vec3_scale(velocity, own->age));
    return (rp_instance){matrix, rp_color_times(rp_linear(pass->composer, color), own->tint),
                         .uv = RP_WHOLE_IMAGE};
}

void rp_particles_draw(rp_pass *pass) {
    rp_particles *self = pass->composer->particles;
    emit_waiting(pass);
    rp_look look = rp_look_of(rp_primitive(pass->composer, RP_RENDER_SPRITE));
    look.unlit = look.two_sided = true;
    look.order = pass->top_order;
    for (size_t i = 0; i < RP_ITEM_COUNT(self->live, particle); i++) {
        const particle *each = &RP_ITEMS(self->live, particle)[i];
        const program *own = each->age < each->lifetime ? program_in(pass, each->file) : NULL;
        if (!own)
            continue;
        if (own->texture)
            rp_decoded_update(pass, own->texture);
        look.image = own->texture ? rp_image_in(pass, own->texture) : &pass->composer->disc;
        // Light adds up in any order, so those need no batch for each change of depth.
        look.blend = own->values.additive ? RP_BLEND_ADD : RP_BLEND_ALPHA;
        look.rank = own->values.additive ? RP_RANK_LAST : RP_RANK_BY_DEPTH;
        rp_instance instance = instance_of(pass, each, &own->values);
        if (look.image)
            rp_draw(pass, &look, &instance);
    }
}
