// The live inspector: a web page about a running world, served on this machine's loopback address.
// These calls are for the host, between ticks, and are in Reprise::inspector.
#ifndef REPRISE_INSPECTOR_H
#define REPRISE_INSPECTOR_H

#include <reprise/world.h>

RP_BEGIN_DECLARATIONS

/// For rp_inspector_attach.
typedef struct rp_inspector_options {
    uint16_t port;    ///< Zero means any that is free.
    const char *name; ///< The page's title.
} rp_inspector_options;

/// Serves the page until the world is destroyed, and returns its address, which holds the token and
/// lasts as long. Each step then answers the page first. While the page has paused the world, a
/// step drops its input and returns RP_OK with no tick run. `options` may be null. Returns null on
/// failure, with the reason in rp_world_error.
RP_API const char *rp_inspector_attach(rp_world *world, const rp_inspector_options *options);

/// Answers the page, for a host that is not stepping. Returns whether the page has paused the
/// world.
RP_API bool rp_inspector_serve(rp_world *world);

RP_END_DECLARATIONS

#endif
