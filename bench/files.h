// The cases that read or write files. They need Reprise::content.
#ifndef BENCH_FILES_H
#define BENCH_FILES_H

#include "bench.h"

#include <reprise/game.h>

extern const bench_case bench_saves[], bench_saves_floors[], bench_record[], bench_record_floors[],
    bench_scenes[], bench_scenes_floors[];

typedef struct bench_file {
    char path[32];
} bench_file;

// A new, empty file, for the caller to remove.
bench_file bench_create_file(void);

// The declarations of examples/skirmish.
RP_API const rp_module *bench_skirmish_module(void);

#endif
