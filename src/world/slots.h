// The slot allocator, and the data that an actor is born and dies with. No hook runs from here.
// A tile that has an owner has every block and page that the birth of one of its actors writes, so
// a spawn that has its slot cannot fail.
#ifndef REPRISE_WORLD_SLOTS_H
#define REPRISE_WORLD_SLOTS_H

#include "world/world.h"

// As rp_game_actor_info, but through the type's cell if it has one.
static inline const rp_actor_info *rp_actor_info_in(const rp_world *world,
                                                    const rp_actor_type *type) {
    const rp__cell *cell = type ? rp__cell_at(&world->store.head, type->cell_) : NULL;
    return RP__LIKELY(cell && cell->descriptor == type) ? &world->game->actor_types[cell->id]
                                                        : rp_game_actor_info(world->game, type);
}

// Makes sure that the next `count` calls of rp_take_slot for `type` succeed. Changes no state.
rp_status rp_prepare_slots(rp_world *world, const rp_actor_info *type, size_t count);

// Takes the next slot, gives it a spawned actor's id if `with_id`, and returns its handle. The
// caller then reserves it or gives birth in it.
rp_actor rp_take_slot(rp_world *world, const rp_actor_info *type, bool with_id);

void rp_give_birth(rp_world *world, const rp_actor_info *type, uint32_t slot);

// Takes a slot and gives birth in it, `count` times over. `actors` may be null.
void rp_give_births(rp_world *world, const rp_actor_info *type, size_t count, rp_actor *actors);

// The same for one of a type with no lifecycle hook, which may open the type's nursery.
rp__birth rp_give_one_birth(rp_world *world, const rp_actor_info *type);

// The tile that an actor type is filling, with its blocks looked up and already marked as touched.
// While it is open, that tile is the type's lowest with a free slot, if it has one, and not vacant,
// and its free lanes hold the type's defaults. So the death of any of the type's actors closes it.
typedef struct rp_nursery {
    uint64_t epoch;  // It is open while this is the world's `touch_epoch`.
    uint32_t streak; // Single births since the last death.
    uint32_t first_slot;
    uint64_t *free, *live, *named;
    uint32_t *stamps;
    uint64_t *ids;
    uint64_t **masks, **end; // Those of the type's components.
} rp_nursery;

// Gives the type the lowest vacant tile, or else a new one, after rp_prepare_slots.
uint32_t rp_claim_tile(rp_world *world, const rp_actor_info *type);

// Frees a reserved slot. Its handle is used up.
void rp_cancel_reservation(rp_world *world, uint32_t slot);

// Clears all that the actor has, which must not be in a tree any more.
void rp_free_slot(rp_world *world, uint32_t slot);

// Makes what a tile needs for `type` to own it. Returns false if memory ran out.
bool rp_prepare_tile(rp_world *world, const rp_actor_info *type, uint32_t tile);

// Makes what an instance of the component in this tile writes, and may shelve the tile's empty
// blocks. Returns false if memory ran out.
bool rp_prepare_instance(rp_world *world, const rp_component_info *info, uint32_t tile);

// Sets or clears an instance's bits. The value is for the caller to write.
void rp_attach(rp_world *world, const rp_component_info *info, uint32_t slot);
void rp_detach(rp_world *world, uint32_t id, uint32_t slot);

// Makes room for this many tiles in the store and in the world's caches.
bool rp_reserve_tiles(rp_world *world, uint32_t tile_count);
void rp_release_tiles(rp_world *world);

// Writes the tile's owner to the store alone: rp_review_tile must follow. Zero is none.
void rp_set_owner(rp_world *world, uint32_t tile, uint64_t name_hash);

// Works out what is cached about the tile's slots afresh, after a restore.
void rp_review_tile(rp_world *world, uint32_t tile);

// A spawned actor's id is one number: the tick plus one, a bit for its kind, and a serial number.
enum { RP_SERIAL_BITS = 29, RP_TICK_SHIFT = RP_SERIAL_BITS + 1 };
#define RP_MAX_SERIAL ((1u << RP_SERIAL_BITS) - 1)
#define RP_MAX_TICK ((UINT64_C(1) << (64 - RP_TICK_SHIFT)) - 2)

static inline uint64_t rp_spawn_id(uint64_t tick, uint32_t serial) {
    return (tick + 1) << RP_TICK_SHIFT | serial;
}

// The tile that the type's next actor will be in.
static inline uint32_t rp_next_spawn_tile(rp_world *world, const rp_actor_info *type) {
    rp_tile_set *open = &world->open_tiles[type->id];
    return open->count           ? rp_tile_set_first(open)
           : world->vacant.count ? rp_tile_set_first(&world->vacant)
                                 : world->state.tile_count;
}

// Whether one slot can be taken with no call of rp_prepare_slots.
static inline bool rp_has_open_slot(const rp_world *world, const rp_actor_info *type) {
    return world->open_tiles[type->id].count && world->state.spawn_serial < RP_MAX_SERIAL / 2;
}

#endif
