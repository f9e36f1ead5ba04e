// An OpenGL 3.3 context that needs no display.
#ifndef REPRISE_PLAYER_OFFSCREEN_H
#define REPRISE_PLAYER_OFFSCREEN_H

#include <reprise/base.h>

typedef struct rp_offscreen rp_offscreen;

// Makes it current. Null on failure, also where there is no EGL or driver at all.
rp_offscreen *rp_offscreen_create(rp_error *error);
void rp_offscreen_destroy(rp_offscreen *offscreen);

// Makes it current again, after another context has been.
void rp_offscreen_use(rp_offscreen *offscreen);

#endif
