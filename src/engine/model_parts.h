// A look at the parts of a glTF file that assimp takes on trust. Where they are not as it expects,
// it crashes, reads past its memory, or takes the bytes of integers for those of floats.
#ifndef REPRISE_ENGINE_MODEL_PARTS_H
#define REPRISE_ENGINE_MODEL_PARTS_H

#include <reprise/base.h>

// Checks images, skins, primitives and samplers. `text` is the file's JSON, which need not be
// sound, and a zero byte comes at or after `end`.
rp_status rp_model_check_parts(const rp_allocator *allocator, const char *path, const char *text,
                               const char *end, rp_error *error);

#endif
