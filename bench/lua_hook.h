// What the two sides of `lua_hook` share.
#ifndef BENCH_LUA_HOOK_H
#define BENCH_LUA_HOOK_H

#include "bench.h"

// Two reads and two writes of float fields.
#define BENCH_LUA_HOOK                                                                             \
    "function(self, actor, dt)\n"                                                                  \
    "    self.angle = self.angle + 90 * dt\n"                                                      \
    "    self.elapsed = self.elapsed + dt\n"                                                       \
    "end\n"

typedef struct bench_spinner {
    float angle, elapsed;
} bench_spinner;

extern const bench_case bench_lua_hook[], bench_lua_hook_floor[];

#endif
