// Compares the writable segments of the game's module with a copy from before any run.
#define _GNU_SOURCE // For dlinfo and dl_iterate_phdr.
#include "cli/sweep/statics.h"

#include <dlfcn.h>
#include <link.h>

enum { MOST_COMPARED_BYTES = 1 << 20 };

// A sanitizer keeps forbidden zones between the variables.
#define READS_EVERY_BYTE __attribute__((no_sanitize("address")))

typedef struct survey {
    rp_statics *statics;
    rp_arena *arena;
    ElfW(Addr) base;
} survey;

READS_EVERY_BYTE static void note_segment(survey *self, uintptr_t start, size_t size_bytes) {
    rp_statics *statics = self->statics;
    if (size_bytes > MOST_COMPARED_BYTES || statics->count == RP_MAX_WRITABLE_SEGMENTS) {
        statics->unknowable = true;
        return;
    }
    struct rp_segment *segment = &statics->segments[statics->count++];
    segment->live = (const uint64_t *)(start - start % 8); // NOLINT(performance-no-int-to-ptr)
    segment->word_count = (start % 8 + size_bytes + 7) / 8;
    segment->copy = rp_take(self->arena, (segment->word_count + 1) * sizeof(uint64_t));
    for (size_t i = 0; i < segment->word_count; i++)
        segment->copy[i] = ((const volatile uint64_t *)segment->live)[i];
}

static int note_object(struct dl_phdr_info *object, size_t size_bytes, void *context) {
    survey *self = context;
    (void)size_bytes;
    if (object->dlpi_addr != self->base)
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        self->statics->unknowable |= segment->p_type == PT_TLS;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            note_segment(self, self->base + segment->p_vaddr, segment->p_memsz);
    }
    return 1;
}

void rp_statics_note(rp_statics *statics, rp_arena *arena, void *library) {
    struct link_map *map;
    *statics = (rp_statics){0};
    if (library && (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
                    !dl_iterate_phdr(note_object, &(survey){statics, arena, map->l_addr})))
        statics->unknowable = true;
}

READS_EVERY_BYTE bool rp_statics_may_have_changed(const rp_statics *statics) {
    uint64_t difference = statics->unknowable;
    for (const struct rp_segment *segment = statics->segments;
         segment < statics->segments + statics->count; segment++)
        for (size_t i = 0; i < segment->word_count; i++)
            difference |= segment->live[i] ^ segment->copy[i];
    return difference != 0;
}
