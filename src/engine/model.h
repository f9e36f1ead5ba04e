// Model files, as assimp reads them.
#ifndef REPRISE_ENGINE_MODEL_H
#define REPRISE_ENGINE_MODEL_H

#include <reprise/math.h>
#include <reprise/world.h>

#include <assimp/scene.h>

enum { RP_MODEL_MAX_DEPTH = 256 };

// Whether the name ends in .gltf or .glb, in either case.
bool rp_model_is_gltf(const char *path);

// Reads a glTF or OBJ file of the world's assets, with its polygons made triangles. No node lies
// deeper than RP_MODEL_MAX_DEPTH.
rp_status rp_model_open(rp_world *world, const char *path, const struct aiScene **scene);
void rp_model_close(const struct aiScene *scene);

rp_affine rp_model_affine(const struct aiMatrix4x4 *matrix);

#endif
