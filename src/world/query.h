// Matching terms against tiles, for queries and for systems.
#ifndef REPRISE_WORLD_QUERY_H
#define REPRISE_WORLD_QUERY_H

#include <reprise/query.h>

#include "world/world.h"

struct rp__rows;

// Checks the terms of a query. The error's message completes "a query ".
rp_status rp_query_filter(const rp_game *game, const rp_term *terms, rp_filter *filter,
                          rp_error *error);

// Sets up a cursor that is empty if `filter` is null.
void rp_cursor_begin(rp_world *world, const rp_filter *filter, rp_query *query);

// The tiles of a page that have every block that the filter needs.
uint64_t rp_candidate_tiles(const rp_world *world, const rp_filter *filter, uint32_t page);

// Finds the matching rows in some tiles of one page, and marks the blocks that the filter writes.
// Only for a stage of jobs. Returns false if memory ran out.
bool rp_match_page(rp_world *world, const rp_filter *filter, uint32_t page, uint64_t tiles,
                   struct rp__rows *rows);

#endif
