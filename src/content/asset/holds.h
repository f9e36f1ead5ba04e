// What data assets need of a world's holds.
#ifndef REPRISE_CONTENT_ASSET_HOLDS_H
#define REPRISE_CONTENT_ASSET_HOLDS_H

#include "content/asset/library.h"

// Reads a file at once, from where the world would get it as an asset, into an empty buffer of the
// library's allocator. The world has a library, and gets the error.
rp_status rp_asset_read_now(rp_world *world, const char *path, rp_buffer *contents);

#endif
