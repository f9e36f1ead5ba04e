// The editor's viewport: pictures of the inspector's world for each page that asks, and the
// requests `view`, `seen`, `pick` and `locate`. It only reads worlds.
#ifndef REPRISE_CLI_VIEWPORT_H
#define REPRISE_CLI_VIEWPORT_H

#include "editor/inspector.h"

typedef struct rp_viewport rp_viewport;

// Extends the inspector, before its first pump. The player is loaded for the first view.
rp_viewport *rp_viewport_open(rp_inspector *inspector);

// After the inspector has been destroyed. Null is ignored.
void rp_viewport_close(rp_viewport *self);

// Shows `world` in place of the inspector's, with the visual zone of `actor` in force. Null ends
// that, as does a change of the inspector's world. The world must live until then.
void rp_viewport_substitute(rp_viewport *self, rp_world *world, rp_actor actor);

// Has the pictures drawn again, for a change that the inspector does not see, such as an asset's.
void rp_viewport_touch(rp_viewport *self);

// How long a host that would wait `milliseconds` in its next pump may do so, without holding up a
// picture.
uint32_t rp_viewport_limit_wait(const rp_viewport *self, uint32_t milliseconds);

#endif
