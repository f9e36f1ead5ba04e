// Deeds as calls on a real world, and on a job.
#include "deed.h"

uint64_t refused_deeds;

static rp_delivery delivery_of(const deed *what) {
    return (rp_delivery){what->target, what->publish, what->after_ticks, what->always, what->key};
}

static rp_status introduce(rp_world *world, const deed *what) {
    Mind *mind = rp_get(world, what->target, Mind);
    if (mind)
        mind->contact = what->other;
    // A block that cannot be journalled is not handed out.
    return mind ? RP_OK : rp_alive(world, what->target) ? RP_OUT_OF_MEMORY : RP_NOT_IN_WORLD;
}

static rp_status score(rp_world *world, const deed *what) {
    Score *total = rp_get_resource(world, Score);
    if (total)
        total->digest = mix(total->digest, what->number);
    return total ? RP_OK : RP_OUT_OF_MEMORY;
}

static uint64_t digest_of_hits(const rp_hit *hits, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest = digest_of_hit(digest, hits[i].actor, hits[i].row, hits[i].position);
    return digest;
}

uint64_t look_from_job(rp_job *job, rp_vec3 center) {
    rp_hit hits[MOST_HITS];
    return digest_of_hits(hits,
                          rp_job_find_in_sphere(job, center, SIGHT_RADIUS, NULL, hits, MOST_HITS));
}

static uint64_t look(rp_world *world, rp_vec3 center) {
    rp_hit hits[MOST_HITS];
    return digest_of_hits(hits,
                          rp_find_in_sphere(world, center, SIGHT_RADIUS, NULL, hits, MOST_HITS));
}

static rp_status spawn_row(rp_world *world, const deed *what, outcome *result) {
    uint32_t index;
    rp_status status = rp_spawn_row(world, Mote, &index, mote_of(what->number));
    result->seen = status == RP_OK ? index : 0;
    return status;
}

static rp_status call_world(rp_world *world, const deed *what, outcome *result) {
    rp_delivery delivery = delivery_of(what);
    switch (what->kind) {
    case DEED_SPAWN:
        return rp_try_spawn(world, Unit, &result->spawned);
    case DEED_DESPAWN:
        return rp_despawn(world, what->target);
    case DEED_INTRODUCE:
        return introduce(world, what);
    case DEED_POST:
        return what->whisper ? rp_post(world, delivery, Whisper, (Whisper){what->number})
                             : rp_post(world, delivery, Note, (Note){what->number, what->other});
    case DEED_CANCEL:
        return what->whisper ? rp_cancel(world, delivery, Whisper)
                             : rp_cancel(world, delivery, Note);
    case DEED_PAUSE:
        return rp_set_paused(world, what->number);
    case DEED_EMIT:
        rp_note(world, what->target, Echo, (Echo){what->number});
        return rp_emit(world, what->key, Flash, (Flash){what->number});
    case DEED_POSSESS:
        return rp_possess(world, what->target, what->other);
    case DEED_SPAWN_ROW:
        return spawn_row(world, what, result);
    case DEED_RETIRE_ROW:
        return rp_retire_row(world, Mote, what->number % ROW_COUNT);
    case DEED_CLEAR_ROWS:
        return rp_clear_rows(world, Mote);
    case DEED_SET_ROW:
        return rp_set_row(world, Mote, what->number % ROW_COUNT, mote_of(what->number));
    case DEED_LOOK:
        result->seen = look(world, mote_of(what->number).position);
        return RP_OK;
    case DEED_SCORE:
        return score(world, what);
    case DEED_SUMMON:
        return rp_subsystem(world, Umpire) ? RP_OK : RP_OUT_OF_MEMORY;
    default:
        return RP_INVALID_ARGUMENT;
    }
}

outcome deed_on_world(void *world, const deed *what) {
    outcome result = {0};
    result.status = call_world(world, what, &result);
    refused_deeds += result.status == RP_OUT_OF_MEMORY;
    return result;
}

outcome deed_on_job(void *context, const deed *what) {
    rp_job *job = context;
    rp_delivery delivery = delivery_of(what);
    switch (what->kind) {
    case DEED_SPAWN:
        return (outcome){.spawned = rp_queue_spawn(job, Unit)};
    case DEED_DESPAWN:
        rp_queue_despawn(job, what->target);
        break;
    case DEED_INTRODUCE:
        rp_queue_set_field(job, what->target, Mind, contact, what->other);
        break;
    case DEED_POST:
        if (what->whisper)
            rp_queue_post(job, delivery, Whisper, (Whisper){what->number});
        else
            rp_queue_post(job, delivery, Note, (Note){what->number, what->other});
        break;
    case DEED_CANCEL:
        if (what->whisper)
            rp_queue_cancel(job, delivery, Whisper);
        else
            rp_queue_cancel(job, delivery, Note);
        break;
    case DEED_PAUSE:
        rp_queue_set_paused(job, what->number);
        break;
    case DEED_EMIT:
        rp_queue_note(job, what->target, Echo, (Echo){what->number});
        rp_queue_emit(job, what->key, Flash, (Flash){what->number});
        break;
    case DEED_POSSESS:
        rp_queue_possess(job, what->target, what->other);
        break;
    case DEED_SPAWN_ROW:
        rp_queue_spawn_row(job, Mote, mote_of(what->number));
        break;
    case DEED_RETIRE_ROW:
        rp_queue_retire_row(job, Mote, what->number % ROW_COUNT);
        break;
    case DEED_CLEAR_ROWS:
        rp_queue_clear_rows(job, Mote);
        break;
    default:
        break;
    }
    return (outcome){0};
}
