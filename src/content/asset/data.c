// Finding and reading data assets, which writes nothing and so needs no lock.
#include "content/asset/data.h"

#include "content/asset/library.h"
#include "world/job/job.h"
#include "world/names.h"
#include "world/text.h"

_Static_assert(offsetof(rp_text, bytes) % 8 == 0, "a value is read where it is interned");

static uint64_t mix(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

uint64_t rp_data_layout(const rp_type *type) {
    uint64_t hash = mix(mix(mix(1, type->kind), type->size), type->capacity);
    for (size_t i = 0; i < type->field_count; i++) {
        const rp_field *field = &type->fields[i];
        hash = mix(mix(mix(hash, rp_asset_key(field->name)), field->offset),
                   rp_data_layout(field->type));
    }
    for (size_t i = 0; i < type->case_count; i++)
        hash = mix(mix(hash, rp_asset_key(type->cases[i].name)), (uint32_t)type->cases[i].value);
    if (type->element)
        hash = mix(mix(hash, type->element_offset), rp_data_layout(type->element));
    return hash | 1;
}

rp_data rp_data_locate(const rp_world *world, const char *path, rp_data_header *head) {
    rp_asset_path parsed;
    size_t size = 0;
    *head = (rp_data_header){0};
    if (!path || rp_asset_path_parse(&parsed, path))
        return (rp_data){0};
    rp_string blob = rp_named_get(world, RP_DATA_ASSETS, parsed.text);
    const char *bytes = rp_string_bytes(world, blob.hash, &size);
    if (size < sizeof *head)
        return (rp_data){0};
    memcpy(head, bytes, sizeof *head);
    return (rp_data){bytes + sizeof *head, size - sizeof *head, blob.hash};
}

rp_data rp_data_find(const rp_world *world, const char *path) {
    rp_data_header head;
    return rp_data_locate(world, path, &head);
}

rp_data rp_job_data_find(rp_job *job, const char *path) {
    return rp_data_find(job->task_->world, path);
}

#define MISMATCH "the data \"%s\" was not loaded as %s is now declared; load it again"

static const void *read_value(rp_world *world, rp_job *job, const rp_type *type, const char *path) {
    rp_data_header head;
    rp_data data = rp_data_locate(world, path, &head);
    if (!data.bytes || !type)
        return NULL;
    if (head.layout == rp_data_layout(type) && data.size_bytes == type->size)
        return data.bytes;
    if (job)
        rp_job_fault(job, RP_NULL_ACTOR, MISMATCH, path, type->name);
    else if (world->origin || world->in_jobs)
        rp_fault(world, MISMATCH, path, type->name);
    else
        rp_world_fail(world, RP_WRONG_TYPE, MISMATCH, path, type->name);
    return NULL;
}

const void *rp_data_value_read(rp_world *world, const rp_type *type, const char *path) {
    return read_value(world, NULL, type, path);
}

const void *rp_job_data_value_read(rp_job *job, const rp_type *type, const char *path) {
    return read_value(job->task_->world, job, type, path);
}
