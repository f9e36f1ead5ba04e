// Remembering which data has been found sound. An id is a hash of the content, so a verdict holds
// whatever the world is restored to, and forgetting one costs only time.
#include "engine/stored.h"

#include <reprise/service.h>

#include <string.h>

enum { ROWS = 256, WAYS = 4 };

typedef struct rp_sound_data {
    rp_allocator allocator;
    uint64_t ids[ROWS][WAYS]; // The newest of a row is first.
} rp_sound_data;

static void release_verdicts(void *service) {
    rp_allocator allocator = ((rp_sound_data *)service)->allocator;
    rp_release(&allocator, service, sizeof(rp_sound_data));
}

static rp_sound_data *verdicts_of(rp_world *world) {
    rp_sound_data *verdicts = rp_service(world, rp_sound_data);
    if (verdicts || !(verdicts = rp_allocate(rp_world_allocator(world), sizeof *verdicts)))
        return verdicts;
    verdicts->allocator = *rp_world_allocator(world);
    if (rp_provide(world, rp_sound_data, verdicts, release_verdicts) == RP_OK)
        return verdicts;
    release_verdicts(verdicts);
    return NULL;
}

rp_data rp_stored_find(rp_world *world, const char *path, const rp_stored_form *form) {
    rp_data data = rp_data_find(world, path);
    if (data.size_bytes < form->least_bytes ||
        memcmp(data.bytes, &form->head, sizeof form->head) != 0)
        return (rp_data){0};
    rp_sound_data *verdicts = verdicts_of(world);
    uint64_t *row = verdicts ? verdicts->ids[data.id % ROWS] : NULL;
    for (size_t i = 0; row && i < WAYS; i++)
        if (row[i] == data.id)
            return data;
    if (!form->is_sound(data.bytes, data.size_bytes))
        return (rp_data){0};
    if (row) {
        memmove(row + 1, row, (WAYS - 1) * sizeof *row);
        row[0] = data.id;
    }
    return data;
}
