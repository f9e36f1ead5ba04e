// The built-in predicates. Each gives the first counter-example, by type and then by slot.
#include "world/predicates.h"

#include <reprise/spec.h>

#include "schema/parts.h"
#include "world/calls.h"
#include "world/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct search {
    rp_world *world;
    rp_witness *witness;
    const rp_component_info *info;
    const char *root;     // The whole value that is being searched.
    const char *leaf;     // What was found.
    const double *range;  // What it should lie in, or null for a handle.
    size_t from, to;      // The bytes that count.
    const double *bounds; // In place of the fields' own ranges.
} search;

static bool is_number(const rp_shape *shape) {
    return shape->type->kind >= RP_KIND_SIGNED && shape->type->kind <= RP_KIND_FIXED;
}

static bool is_wrong(search *self, const rp_shape *leaf, const char *value, const double *range) {
    size_t offset = (size_t)(value - self->root);
    if (offset < self->from || offset >= self->to)
        return false;
    if (!self->range)
        return leaf->type->kind == RP_KIND_ACTOR &&
               !rp_actor_is_null(*(const rp_actor *)(const void *)value) &&
               !rp_alive(self->world, *(const rp_actor *)(const void *)value);
    if (!range || !is_number(leaf) || rp_leaf_is_within(leaf, value, range))
        return false;
    self->range = range;
    return true;
}

// The axes of a vector have its range.
static const rp_shape *find_wrong(search *self, const rp_shape *shape, const char *value,
                                  const double *range) {
    const double *own = shape->field ? shape->field->meta.range : NULL;
    range = self->bounds ? self->bounds : own && (own[0] != 0 || own[1] != 0) ? own : range;
    if (!self->range && !(shape->holds & RP_HOLDS_ACTOR))
        return NULL;
    self->leaf = value;
    if (!shape->child_count)
        return shape->size && is_wrong(self, shape, value, range) ? shape : NULL;
    const rp_shape *found = NULL;
    uint32_t count = shape->type->element ? rp_shape_count(shape, value) : shape->child_count;
    for (uint32_t i = 0; i < count && !found; i++) {
        const rp_shape *child = shape->children + (shape->type->element ? 0 : i);
        size_t offset = child->offset + (shape->type->element ? (size_t)i * child->size : 0);
        found = find_wrong(self, child, value + offset, range);
    }
    return found;
}

// Not printf's, whose decimal point is the locale's.
typedef struct number_text {
    char text[40];
} number_text;

static bool reads_back(const char *text, double number, rp_kind kind) {
    double read = strtod(text, NULL);
    return kind == RP_KIND_FLOAT   ? (float)read == (float)number
           : kind == RP_KIND_FIXED ? rp_fixed_to_double(rp_fixed_from_double(read)) == number
                                   : read == number;
}

// With enough digits to tell it from its neighbours of that kind.
static number_text spell(double number, rp_kind kind) {
    number_text spelt;
    int digits = kind == RP_KIND_DOUBLE ? 15 : 6;
    do
        snprintf(spelt.text, sizeof spelt.text, "%.*g", digits, number);
    while (digits++ < 17 && !reads_back(spelt.text, number, kind));
    size_t kept = 0;
    for (size_t i = 0; spelt.text[i]; i++) {
        if (strchr("0123456789+-einfa", spelt.text[i]))
            spelt.text[kept++] = spelt.text[i];
        else if (!kept || spelt.text[kept - 1] != '.')
            spelt.text[kept++] = '.';
    }
    spelt.text[kept] = '\0';
    return number == number ? spelt : (number_text){"NaN"};
}

static number_text spell_leaf(const rp_shape *leaf, const char *value) {
    rp_leaf_number number = rp_leaf_number_of(leaf, value);
    rp_kind kind = leaf->type->kind;
    number_text spelt;
    if (kind == RP_KIND_UNSIGNED)
        snprintf(spelt.text, sizeof spelt.text, "%" PRIu64, number.bits);
    else if (kind == RP_KIND_SIGNED)
        snprintf(spelt.text, sizeof spelt.text, "%" PRId64, number.integer);
    else if (kind == RP_KIND_FIXED)
        spelt = spell(rp_fixed_to_double(number.fixed), kind);
    else
        spelt = spell(kind == RP_KIND_FLOAT ? number.single : number.wide, kind);
    return spelt;
}

static bool value_holds(search *self, rp_actor actor, const char *value) {
    const rp_component_info *info = self->info;
    self->root = value;
    const rp_shape *leaf = find_wrong(self, &info->shape, value, NULL);
    if (!leaf)
        return true;
    char path[160] = "";
    rp_append_path(&info->shape, (size_t)(self->leaf - value), leaf, path, sizeof path);
    if (!self->range)
        return rp_refute(self->witness, actor, "%s.%s refers to %s, which is dead",
                         info->descriptor->name, path,
                         rp_actor_format(*(const rp_actor *)(const void *)self->leaf).text);
    return rp_refute(self->witness, actor, "%s.%s is %s, outside %s to %s", info->descriptor->name,
                     path, spell_leaf(leaf, self->leaf).text,
                     spell(self->range[0], RP_KIND_DOUBLE).text,
                     spell(self->range[1], RP_KIND_DOUBLE).text);
}

static bool has_range(const rp_shape *shape) {
    bool found = shape->field && rp_has_range(&shape->field->meta);
    for (uint32_t i = 0; i < shape->child_count && !found; i++)
        found = has_range(&shape->children[i]);
    return found;
}

static bool type_holds(search *self, const rp_component_info *info) {
    rp_world *world = self->world;
    self->info = info;
    if (self->range ? !self->bounds && !has_range(&info->shape)
                    : !(info->shape.holds & RP_HOLDS_ACTOR))
        return true;
    if (info->storage == RP_STORAGE_RESOURCE)
        return value_holds(self, RP_NULL_ACTOR, rp_store_value(&world->store, info->id, 0));
    for (uint32_t tile = 0; rp_is_on_actors(info->storage) && tile < world->state.tile_count;
         tile++) {
        uint64_t lanes = info->storage == RP_STORAGE_MANDATORY
                             ? rp_engine_mask(world, RP_STAMPS, tile)
                             : rp_store_mask(&world->store, info->id, tile);
        RP_EACH_BIT (lane, lanes)
            if (!value_holds(self, rp_actor_in(world, tile * 64 + lane),
                             rp_instance_in(world, info, tile * 64 + lane)))
                return false;
    }
    return true;
}

static bool all_hold(search *self) {
    for (uint32_t id = 0; id < self->world->game->component_count; id++)
        if (!type_holds(self, &self->world->game->components[id]))
            return false;
    return true;
}

// A spec that negates the answer would take a mere "no" for a fact about the world.
static bool misasked(rp_world *world, rp_witness *witness, const char *mistake) {
    if (world->asked)
        rp_fault(world, "%s", mistake);
    return rp_refute(witness, RP_NULL_ACTOR, "%s", mistake);
}

static bool unknown(rp_world *world, rp_witness *witness, const rp_component *type,
                    const char *kinds) {
    char mistake[256];
    snprintf(mistake, sizeof mistake, "\"%.128s\" is not one of this game's %s",
             type && type->name ? type->name : "", kinds);
    return misasked(world, witness, mistake);
}

static const rp_component_info *find_info(rp_world *world, rp_witness *witness,
                                          const rp_component *type) {
    const rp_component_info *info = rp_game_component_info(world->game, type);
    if (info && info->storage <= RP_STORAGE_RESOURCE)
        return info;
    unknown(world, witness, type, "components or resources");
    return NULL;
}

bool rp_bind_numbers(const rp_world *world, const rp_component *type, const char *path,
                     rp_accessor *field, rp_error *error) {
    if (rp_shape_bind(&rp_game_component_info(world->game, type)->shape, type->name, path, field,
                      error))
        return false;
    const rp_type *inner = field->type;
    while (inner->element)
        inner = inner->element;
    if (inner->kind >= RP_KIND_SIGNED && (inner->kind <= RP_KIND_FIXED || inner->field_count))
        return true;
    snprintf(error->message, sizeof error->message, "%s.%s is not a number", type->name, path);
    return false;
}

bool rp_all_in_range(rp_world *world, rp_witness *witness) {
    return !rp_is_barred(world, "ask a predicate") &&
           all_hold(&(search){world, witness, .range = (double[2]){0}, .to = SIZE_MAX});
}

bool rp_all_within(rp_world *world, rp_witness *witness, const rp_component *type, const char *path,
                   double least, double most) {
    const rp_component_info *info = find_info(world, witness, type);
    const double bounds[2] = {least, most};
    rp_accessor field;
    rp_error error;
    if (!info || rp_is_barred(world, "ask a predicate"))
        return false;
    if (!rp_bind_numbers(world, type, path, &field, &error))
        return misasked(world, witness, error.message);
    return type_holds(&(search){world, witness, .range = bounds, .bounds = bounds,
                                .from = field.offset, .to = field.offset + field.type->size},
                      info);
}

bool rp_references_alive(rp_world *world, rp_witness *witness, const rp_component *type) {
    search self = {world, witness, .to = SIZE_MAX};
    const rp_component_info *info = type ? find_info(world, witness, type) : NULL;
    return !rp_is_barred(world, "ask a predicate") &&
           (type ? info && type_holds(&self, info) : all_hold(&self));
}

bool rp_all_inside(rp_world *world, rp_witness *witness, const rp_component *component, rp_vec3 low,
                   rp_vec3 high) {
    if (component && !rp_attached_info(world, component))
        return unknown(world, witness, component, "components");
    for (rp_actor actor = rp_find_next(world, RP_NULL_ACTOR); !rp_actor_is_null(actor);
         actor = rp_find_next(world, actor)) {
        if (component && !rp_find_instance(world, actor, component))
            continue;
        rp_vec3 at = rp_global_position(world, actor);
        if (!(at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y && at.z >= low.z &&
              at.z <= high.z))
            return rp_refute(witness, actor, "it is at (%s, %s, %s), outside the bounds",
                             spell(at.x, RP_KIND_FLOAT).text, spell(at.y, RP_KIND_FLOAT).text,
                             spell(at.z, RP_KIND_FLOAT).text);
    }
    return true;
}

bool rp_id_alive(rp_world *world, rp_witness *witness, const char *id) {
    return !rp_actor_is_null(rp_find(world, id)) ||
           rp_refute(witness, RP_NULL_ACTOR, "there is no actor \"%s\"", id ? id : "");
}
