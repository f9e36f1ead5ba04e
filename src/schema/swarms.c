// Checking a game's swarms, and describing each field as a column.
#include "schema/swarms.h"

#include <reprise/actor.h>

#include "base/message.h"
#include "schema/builder.h"

#include <float.h>
#include <string.h>

static const char *flaw_of(const rp_component_info *info) {
    const rp_swarm_rules *rules = info->descriptor->swarm;
    if (!rules || !rules->capacity)
        return "has no `capacity`";
    if (rules->capacity > RP_MAX_SWARM_ROWS)
        return "has a capacity above RP_MAX_SWARM_ROWS";
    if (rules->update && rules->integrate)
        return "has both `update` and `integrate`; it can have only one";
    if (rules->uses && rules->uses->access && !rules->update && !rules->integrate)
        return "has `uses`, but neither `update` nor `integrate`";
    if (info->shape.holds & RP_HOLDS_NATIVE)
        return "has a native field, but rows have no hooks to build one";
    if (!(rules->radius >= 0 && rules->radius <= FLT_MAX))
        return "has a radius that is negative or not finite";
    if (rules->radius > 0 && rules->radius_field)
        return "has both `radius` and `radius_field`; it can have only one";
    if (!rules->position && (rules->radius > 0 || rules->radius_field))
        return "has a radius, but no `position`";
    return rules->layer < RP_LAYER_COUNT ? NULL : "has a layer above 63";
}

// A key comes from names alone, so the order of the fields does not reach the hash.
static rp_status describe_fields(rp_builder *builder, const rp_component_info *info) {
    rp_game *game = builder->game;
    rp_swarm_info *swarm = info->swarm;
    swarm->field_count = info->shape.child_count;
    if (!(swarm->fields = rp_builder_allocate(builder, swarm->field_count * sizeof *swarm->fields)))
        return RP_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < swarm->field_count; i++) {
        rp_swarm_field *field = &swarm->fields[i];
        field->shape = info->shape.children[i];
        field->offset = field->shape.offset;
        field->shape.offset = field->shape.packed_offset = 0;
        const char *name = field->shape.field->name;
        uint64_t names[] = {info->name_hash, rp_text_hash(name, strlen(name))};
        if (field->shape.uses & RP_IN_HASH)
            field->key = rp_text_hash((const char *)names, sizeof names) | 1;
        if (!rp_layout_build(&game->allocator, &game->arena, &field->shape, &field->layout))
            return rp_builder_out_of_memory(builder);
    }
    return RP_OK;
}

// Finds the field that `option` names, which is a vector or else a float.
static rp_status find_field(rp_builder *builder, const rp_component_info *info, const char *option,
                            const char *name, bool vector, uint32_t *found) {
    rp_nearest nearest = {.wanted = name};
    *found = RP_NO_ID;
    if (!name)
        return RP_OK;
    for (uint32_t i = 0; i < info->shape.child_count; i++) {
        const rp_shape *field = &info->shape.children[i];
        rp_nearest_offer(&nearest, field->field->name);
        if (strcmp(field->field->name, name) != 0)
            continue;
        *found = i;
        if (vector ? field->type != RP_TYPE(rp_vec2) && field->type != RP_TYPE(rp_vec3)
                   : field->type->kind != RP_KIND_FLOAT)
            return rp_builder_refuse_type(builder, info, "has \"%s\" as its `%s`, which must be %s",
                                          name, option,
                                          vector ? "an rp_vec2 or an rp_vec3" : "a float");
        return RP_OK;
    }
    return rp_builder_refuse_type(builder, info, "has no field \"%s\" to be its `%s`%s", name,
                                  option, rp_nearest_hint(&nearest));
}

// A row is on no actor, so the terms filter nothing: they are only rights, as a tick system's are.
static rp_status describe_job(rp_builder *builder, const rp_component_info *info) {
    rp_swarm_info *swarm = info->swarm;
    rp_system_info *job = &swarm->job;
    rp_error error;
    *job = (rp_system_info){.terms = swarm->rules->uses, .name_hash = info->name_hash};
    if (rp_describe_job(builder->game, job, &error))
        return rp_builder_refuse_type(builder, info, "%s", error.message);
    job->divisible = swarm->rules->update != NULL;
    for (uint32_t i = 0; i < job->filter.count; i++) {
        uint32_t access = job->filter.accesses[i];
        bool own = job->filter.ids[i] == info->id;
        if (access == RP_ACCESS_WITH || access == RP_ACCESS_WITHOUT ||
            access == RP_ACCESS_INCLUDE_INACTIVE)
            return rp_builder_refuse_type(builder, info,
                                          "`uses` a filter, but rows are not actors");
        if (own && access == RP_ACCESS_WRITE_SWARM)
            return rp_builder_refuse_type(
                builder, info, "`uses` itself as written; it needs no term to write its own rows");
        swarm->reads_itself |= own;
        job->divisible &= !rp_access_writes(access) && access != RP_ACCESS_WRITE_SWARM;
    }
    job->always |= info->descriptor->always;
    return RP_OK;
}

rp_status rp_builder_describe_swarm(rp_builder *builder, rp_component_info *info) {
    const rp_swarm_rules *rules = info->descriptor->swarm;
    const char *flaw = flaw_of(info);
    if (flaw)
        return rp_builder_refuse_type(builder, info, "%s", flaw);
    rp_swarm_info *swarm = info->swarm = rp_builder_allocate(builder, sizeof *swarm);
    if (!swarm)
        return RP_OUT_OF_MEMORY;
    swarm->rules = rules;
    builder->game->updates_swarms |= rules->update || rules->integrate;
    while (builder->game->swarms.ids[swarm->order] != info->id)
        swarm->order++;
    info->side_column_count = info->shape.child_count + 1;
    rp_status status = describe_fields(builder, info);
    if (!status)
        status =
            find_field(builder, info, "position", rules->position, true, &swarm->position_field);
    if (!status)
        status = find_field(builder, info, "radius_field", rules->radius_field, false,
                            &swarm->radius_field);
    return status ? status : describe_job(builder, info);
}
