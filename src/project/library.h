// Tells a whole shared library from part of one, which the loader would map and then crash on.
#ifndef REPRISE_PROJECT_LIBRARY_H
#define REPRISE_PROJECT_LIBRARY_H

#include <reprise/base.h>

rp_status rp_library_check(const char *path, rp_error *error);

#endif
