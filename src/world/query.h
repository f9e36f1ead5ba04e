// Matching terms against tiles, for queries and for systems.
#ifndef REPRISE_WORLD_QUERY_H
#define REPRISE_WORLD_QUERY_H

#include <reprise/query.h>

#include "world/world.h"

struct rp__rows;

// Checks the terms of a query. On failure the world's error says why.
rp_status rp_query_filter(rp_world *world, const rp_term *terms, rp_filter *filter);

// Sets up a cursor that is empty if `filter` is null.
void rp_cursor_begin(rp_world *world, const rp_filter *filter, rp_query *query);

// Finds the matching rows of one page, and marks the blocks that the filter writes.
// Returns false if memory ran out.
bool rp_match_page(rp_world *world, const rp_filter *filter, uint32_t page, struct rp__rows *rows);

#endif
