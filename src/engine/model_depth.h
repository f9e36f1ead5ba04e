// A look at a glTF file before assimp has it, since assimp follows any nesting on its stack.
#ifndef REPRISE_ENGINE_MODEL_DEPTH_H
#define REPRISE_ENGINE_MODEL_DEPTH_H

#include "engine/model_import.h"

// Refuses JSON or nodes that nest deeper than RP_MODEL_MAX_DEPTH, and a node with two parents.
// `text` is the file's JSON, and a zero byte comes at or after `end`.
rp_status rp_model_check_depth(const rp_allocator *allocator, const char *path, const char *text,
                               const char *end, rp_error *error);

#endif
