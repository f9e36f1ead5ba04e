// The C compiler, and the flags that every game gets.
#ifndef REPRISE_PROJECT_COMPILER_H
#define REPRISE_PROJECT_COMPILER_H

#include "project/files.h"

typedef struct rp_compiler {
    rp_words command;     // The program and its flags, to which a caller adds the files.
    const char *identity; // Differs whenever the same command might give other code.
} rp_compiler;

// Finds $CC, or else cc, and asks what it is. `log` is a file to use for that.
rp_status rp_compiler_find(rp_arena *arena, const char *log, rp_compiler *compiler,
                           rp_error *error);

#endif
