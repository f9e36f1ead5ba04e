// Making a plan's values simple: the default, or else whole, positive and near zero. A value that
// was in its range stays there.
#include "lab/shrink/shrink.h"

#include <string.h>

// Which values change together. Held input repeats its values, and a later command often has to
// match an earlier one.
typedef enum scope { WHOLE_FIELD, EQUAL_OF_KIND, EQUAL_IN_FIELD, ALONE } scope;

typedef struct target {
    rp_shrinker *shrinker;
    size_t step; // Its offset in the plan.
    const rp_shape *shape;
    size_t offset; // In the step's value.
    scope scope;
} target;

// A success may have ended the plan before the step, which makes these null.
static char *value_in(const rp_shrink_plan *plan, const target *self) {
    const rp_shrink_step *step = rp_shrink_step_at(&plan->steps, self->step);
    return step ? rp_shrink_value(step) + self->offset : NULL;
}

static const rp_shrink_step *step_of(const target *self) {
    return rp_shrink_step_at(&self->shrinker->best.steps, self->step);
}

static const char *default_of(const target *self) {
    const rp_game *game = self->shrinker->game;
    const rp_shrink_tweak *tweak = rp_shrink_tweak_of(game, step_of(self));
    return game->components[step_of(self)->id].defaults + (tweak ? tweak->offset : 0) +
           self->offset;
}

static uint64_t bits_at(const rp_shape *leaf, const char *value) {
    uint64_t bits = 0;
    if (value)
        memcpy(&bits, value, leaf->size);
    return bits;
}

static uint64_t present_bits(const target *self) {
    return bits_at(self->shape, value_in(&self->shrinker->best, self));
}

static void replace(const target *self, const rp_shape *shape, char *value, uint64_t old,
                    uint64_t bits) {
    const rp_type *type = shape->type, *wanted = self->shape->type;
    bool alike =
        shape == self->shape || (self->scope == EQUAL_OF_KIND && type->kind == wanted->kind &&
                                 type->size == wanted->size && type->cases == wanted->cases);
    if (alike && (self->scope == WHOLE_FIELD || bits_at(shape, value) == old))
        memcpy(value, &bits, shape->size);
    uint32_t count = type->element ? rp_shape_count(shape, value) : shape->child_count;
    for (uint32_t i = 0; i < count; i++) {
        const rp_shape *child = &shape->children[type->element ? 0 : i];
        replace(self, child, value + child->offset + (type->element ? (size_t)i * child->size : 0),
                old, bits);
    }
}

static bool leaves_a_range(const rp_shrinker *shrinker) {
    RP_EACH_SHRINK_STEP (step, &shrinker->candidate.steps) {
        const rp_shape *shape = rp_shrink_shape(shrinker->game, step);
        const char *value = rp_shrink_value(step);
        if (!rp_shape_in_range(shape, value) &&
            rp_shape_in_range(shape, shrinker->best.steps.bytes +
                                         (value - shrinker->candidate.steps.bytes)))
            return true;
    }
    return false;
}

// Whether the leaf now has these bits, or needs no more trials.
static bool try_bits(const target *self, uint64_t bits) {
    rp_shrinker *shrinker = self->shrinker;
    uint64_t old = present_bits(self);
    bits = bits_at(self->shape, (const char *)&bits);
    if (bits == old || !step_of(self) || !rp_shrink_copy_best(shrinker))
        return true;
    if (self->scope == ALONE) {
        memcpy(value_in(&shrinker->candidate, self), &bits, self->shape->size);
    } else {
        RP_EACH_SHRINK_STEP (step, &shrinker->candidate.steps)
            replace(self, rp_shrink_shape(shrinker->game, step), rp_shrink_value(step), old, bits);
    }
    return !leaves_a_range(shrinker) && rp_shrink_try(shrinker);
}

static bool is_real(const rp_shape *leaf) {
    return leaf->type->kind >= RP_KIND_FLOAT && leaf->type->kind <= RP_KIND_FIXED;
}

typedef union number {
    uint64_t bits;
    float single;
    double wide;
    rp_fixed fixed;
} number;

static double present_real(const target *self) {
    number present = {present_bits(self)};
    rp_kind kind = self->shape->type->kind;
    return kind == RP_KIND_FLOAT   ? (double)present.single
           : kind == RP_KIND_FIXED ? (double)present.fixed.raw / (double)RP_FIXED_SCALE
                                   : present.wide;
}

static bool try_real(const target *self, double real) {
    number wanted = {0};
    if (self->shape->type->kind == RP_KIND_FLOAT)
        wanted.single = (float)real;
    else if (self->shape->type->kind == RP_KIND_FIXED)
        wanted.fixed = rp_fixed_from_double(real);
    else
        wanted.wide = real;
    return try_bits(self, wanted.bits);
}

static bool try_whole(const target *self, uint64_t size, bool negative) {
    return is_real(self->shape) ? try_real(self, negative ? -(double)size : (double)size)
                                : try_bits(self, negative ? 0 - size : size);
}

// Doubles its way up from one, since small numbers mostly do, and then bisects.
static void lessen(const target *self, uint64_t size, bool negative) {
    uint64_t too_small = 0;
    for (bool doubling = true; size - too_small > 1;) {
        doubling &= too_small < size / 2;
        uint64_t next = !doubling   ? too_small + (size - too_small) / 2
                        : too_small ? 2 * too_small
                                    : 1;
        bool enough = try_whole(self, next, negative);
        *(enough ? &size : &too_small) = next;
        doubling &= !enough;
    }
}

static void simplify_integer(const target *self) {
    uint64_t bits = present_bits(self), sign = UINT64_C(1) << (8 * self->shape->size - 1);
    bool negative = self->shape->type->kind == RP_KIND_SIGNED && (bits & sign);
    uint64_t size = negative ? 2 * sign - bits : bits;
    if (negative && (try_whole(self, 1, false) || (size < sign && try_whole(self, size, false))))
        return;
    lessen(self, size, negative);
}

static void simplify_real(const target *self) {
    static const double scales[] = {1, 2, 10, 100, 1000};
    const double limit = 1e15;
    double real = present_real(self), sign = real < 0 ? -1 : 1;
    double size = real * sign < limit ? real * sign : limit;
    if (try_real(self, 1) || (real < 0 && try_real(self, size)))
        return;
    if (size == (double)(uint64_t)size) {
        lessen(self, (uint64_t)size, real < 0);
        return;
    }
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        double below = (double)(uint64_t)(size * scales[i]);
        if (try_real(self, sign * below / scales[i]) ||
            try_real(self, sign * (below + 1) / scales[i]))
            return;
    }
}

// An actor that is there from the start needs no command to spawn it.
static void simplify_actor(const target *self) {
    enum { PLACES = 4 };
    uint64_t bits = present_bits(self);
    rp_shrink_actor present;
    memcpy(&present, &bits, sizeof present);
    for (uint16_t place = 0; present.origin != RP_SHRINK_HANDLE && place < PLACES; place++) {
        memcpy(&bits, &(rp_shrink_actor){0, place, present.type, RP_SHRINK_NAMED}, sizeof bits);
        if (try_bits(self, bits))
            return;
    }
}

static bool is_case(const rp_type *type, uint64_t bits) {
    for (size_t i = 0; i < type->case_count; i++)
        if ((uint32_t)type->cases[i].value == bits)
            return true;
    return false;
}

static void simplify_leaf(target *self) {
    const rp_type *type = self->shape->type;
    uint64_t usual = bits_at(self->shape, default_of(self));
    bool is_enum = type->kind == RP_KIND_ENUM;
    for (self->scope = WHOLE_FIELD; self->scope <= ALONE; self->scope++) {
        if ((!is_enum || is_case(type, usual)) && try_bits(self, usual))
            return;
        if (self->scope == WHOLE_FIELD || type->kind == RP_KIND_ASSET)
            continue;
        for (size_t i = 0; is_enum && i < type->case_count; i++)
            if (try_bits(self, (uint32_t)type->cases[i].value))
                break;
        if (is_enum || try_bits(self, 0))
            continue;
        if (is_real(self->shape))
            simplify_real(self);
        else if (type->kind == RP_KIND_ACTOR)
            simplify_actor(self);
        else if (type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED)
            simplify_integer(self);
    }
}

static uint32_t present_count(const target *self) {
    const char *value = value_in(&self->shrinker->best, self);
    return value ? rp_shape_count(self->shape, value) : 0;
}

static void try_without_elements(const target *self, uint32_t first, uint32_t gone) {
    const rp_shape *element = self->shape->children;
    uint32_t count = present_count(self), left = count - gone;
    if (!gone || first + gone > count || !rp_shrink_copy_best(self->shrinker))
        return;
    char *value = value_in(&self->shrinker->candidate, self), *items = value + element->offset;
    size_t size = element->size;
    memmove(items + first * size, items + (first + gone) * size, (left - first) * size);
    memset(items + left * size, 0, gone * size);
    memcpy(value, &left, self->shape->type->kind == RP_KIND_LIST ? sizeof left : sizeof(bool));
    rp_shrink_try(self->shrinker);
}

static void simplify(target self) {
    const rp_shape *shape = self.shape;
    rp_kind kind = shape->type->kind;
    if (!step_of(&self) || self.shrinker->stopped || kind == RP_KIND_NATIVE || !shape->size)
        return;
    if (!shape->child_count && kind != RP_KIND_STRUCT)
        simplify_leaf(&self);
    if (kind == RP_KIND_LIST || kind == RP_KIND_OPTIONAL) {
        try_without_elements(&self, 0, present_count(&self));
        for (uint32_t i = present_count(&self); i--;)
            try_without_elements(&self, i, 1);
    }
    for (uint32_t i = 0; i < (shape->type->element ? present_count(&self) : shape->child_count);
         i++) {
        target part = self;
        part.shape = &shape->children[shape->type->element ? 0 : i];
        part.offset +=
            part.shape->offset + (shape->type->element ? (size_t)i * part.shape->size : 0);
        simplify(part);
    }
}

// For the step at `only`, or with SIZE_MAX for all of that player's.
static bool try_player(rp_shrinker *shrinker, uint16_t player, uint16_t lower, size_t only) {
    if (!rp_shrink_copy_best(shrinker))
        return false;
    rp_buffer *steps = &shrinker->candidate.steps;
    RP_EACH_SHRINK_STEP (step, steps)
        if (step->player == player && (only == SIZE_MAX || step == rp_shrink_step_at(steps, only)))
            step->player = lower;
    return rp_shrink_try(shrinker);
}

void rp_shrink_values(rp_shrinker *shrinker) {
    const rp_shrink_step *step;
    for (size_t at = 0;
         !shrinker->stopped && (step = rp_shrink_step_at(&shrinker->best.steps, at));) {
        const rp_shrink_step head = *step;
        const rp_shape *shape = rp_shrink_shape(shrinker->game, step);
        for (uint16_t lower = 0; lower < head.player; lower++)
            if (try_player(shrinker, head.player, lower, SIZE_MAX) ||
                try_player(shrinker, head.player, lower, at))
                break;
        simplify((target){shrinker, at, shape, 0, ALONE});
        at += rp_shrink_step_bytes(&head);
    }
}
