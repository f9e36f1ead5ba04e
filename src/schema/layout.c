// Building a layout's patterns from a shape.
#include "schema/layout.h"

#include <string.h>

typedef struct patterns {
    char *kept;
    char *floats;
    uint8_t *actor_offsets;
    uint32_t actor_count;
} patterns;

static void paint(patterns *into, const rp_shape *shape, size_t offset) {
    static const uint32_t magnitude = 0x7FFFFFFFu;
    if (!(shape->uses & RP_IN_HASH))
        return;
    if (!shape->child_count)
        memset(into->kept + offset, 0xFF, shape->size);
    if (shape->type->kind == RP_KIND_FLOAT)
        memcpy(into->floats + offset, &magnitude, sizeof magnitude);
    if (shape->type->kind == RP_KIND_ACTOR)
        into->actor_offsets[into->actor_count++] = (uint8_t)offset;
    size_t repeats = shape->type->element ? shape->type->capacity : 1;
    for (uint32_t i = 0; i < shape->child_count; i++)
        for (size_t n = 0; n < repeats; n++)
            paint(into, &shape->children[i],
                  offset + shape->children[i].offset + n * shape->children[i].size);
}

static rp_upkeep upkeep_of(const patterns *painted, size_t size_bytes) {
    size_t float_bytes = 0;
    for (size_t i = 0; i < size_bytes; i++) {
        if (!painted->kept[i])
            return RP_UPKEEP_PATTERNS;
        float_bytes += painted->floats[i] != 0;
    }
    return !float_bytes                ? RP_UPKEEP_NONE
           : float_bytes == size_bytes ? RP_UPKEEP_FLOATS
                                       : RP_UPKEEP_PATTERNS;
}

bool rp_layout_build(const rp_allocator *allocator, rp_arena *arena, const rp_shape *shape,
                     rp_layout *layout) {
    // A native field's size depends on the platform, so what stands after it has no fixed place.
    uint32_t awkward = RP_HOLDS_NATIVE | RP_HOLDS_DOUBLE | RP_HOLDS_COUNTED;
    *layout = (rp_layout){.shape = shape,
                          .flat = shape->size <= RP_MAX_FLAT_BYTES && !(shape->holds & awkward)};
    if (!layout->flat || !(shape->holds & ~(uint32_t)RP_HOLDS_STRING))
        return true;
    size_t size = shape->size;
    while (size % RP_PATTERN_BYTES)
        size += shape->size;
    char *memory = rp_arena_allocate(allocator, arena, 2 * size + shape->size / sizeof(rp_actor));
    if (!memory)
        return false;
    patterns painted = {memory, memory + size, (uint8_t *)memory + 2 * size, 0};
    paint(&painted, shape, 0);
    for (size_t offset = shape->size; offset < size; offset += shape->size) {
        memcpy(painted.kept + offset, painted.kept, shape->size);
        memcpy(painted.floats + offset, painted.floats, shape->size);
    }
    bool uniform =
        !memcmp(painted.kept, painted.kept + RP_PATTERN_BYTES, size - RP_PATTERN_BYTES) &&
        !memcmp(painted.floats, painted.floats + RP_PATTERN_BYTES, size - RP_PATTERN_BYTES);
    layout->period_bytes = uniform ? RP_PATTERN_BYTES : (uint32_t)size;
    layout->upkeep = upkeep_of(&painted, layout->period_bytes);
    layout->kept = painted.kept;
    layout->floats = painted.floats;
    layout->actor_offsets = painted.actor_offsets;
    layout->actor_count = painted.actor_count;
    return true;
}
