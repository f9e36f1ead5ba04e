// Linked with examples/skirmish into a shared library, which keeps its names apart from ours.
#include "files.h"

const rp_module *bench_skirmish_module(void) {
    return RP_THIS_MODULE;
}
