// Model files, as assimp reads them. The player compiles this too, so it needs no world.
#ifndef REPRISE_ENGINE_MODEL_IMPORT_H
#define REPRISE_ENGINE_MODEL_IMPORT_H

#include <reprise/math.h>

#include <assimp/scene.h>

enum { RP_MODEL_MAX_DEPTH = 256 };

typedef struct rp_model_source {
    // Gives a file's bytes and then a zero byte, in memory of `allocator`.
    rp_status (*read)(void *context, const char *path, void **bytes, size_t *size_bytes,
                      rp_error *error);
    void *context;
    const rp_allocator *allocator;
    bool materials; // Read those of an OBJ file too.
} rp_model_source;

typedef struct rp_model_path {
    char text[2048];
} rp_model_path;

// Whether the name ends in .gltf or .glb, in either case.
bool rp_model_is_gltf(const char *path);

// Reads a glTF or OBJ file, with its polygons made triangles. No node lies deeper than
// RP_MODEL_MAX_DEPTH.
rp_status rp_model_import(const rp_model_source *source, const char *path,
                          const struct aiScene **scene, rp_error *error);
void rp_model_close(const struct aiScene *scene);

// The path of a file that the model calls `name`.
void rp_model_side_path(const char *model, const char *name, rp_model_path *path);

rp_affine rp_model_affine(const struct aiMatrix4x4 *matrix);

#endif
