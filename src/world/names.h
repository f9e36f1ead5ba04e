// Tables from names to strings, which are state. Each is a detached column of dense rows in the
// order of their names' hashes, so that equal tables are equal bytes however they were filled.
#ifndef REPRISE_WORLD_NAMES_H
#define REPRISE_WORLD_NAMES_H

#include "world/world.h"

// `table` is one of the columns from RP_FIRST_TABLE on. These four only read, so a
// job may call them.
uint32_t rp_named_count(const rp_world *world, rp_engine_column table);
rp_named rp_named_at(const rp_world *world, rp_engine_column table, uint32_t row);

// Both give the empty string if the table lacks the name.
rp_string rp_named_find(const rp_world *world, rp_engine_column table, rp_string name);
rp_string rp_named_get(const rp_world *world, rp_engine_column table, const char *name);

// An empty body removes the name, which must not be empty itself. A failure changes nothing. The
// caller checks that it may write.
rp_status rp_named_put(rp_world *world, rp_engine_column table, rp_named entry);

// The same, which interns both first. The bytes may hold zeros.
rp_status rp_named_set(rp_world *world, rp_engine_column table, const char *name, const char *bytes,
                       size_t size_bytes);

#endif
