// Models: what is kept of a glTF or OBJ file, and drawing it.
#ifndef REPRISE_PLAYER_MODELS_H
#define REPRISE_PLAYER_MODELS_H

#include "player/picture/batches.h"
#include "player/picture/files.h"

typedef struct rp_material {
    rp_color color; // Linear.
    rp_vec3 glow;
    float roughness, metallic;
    bool blended, unlit, two_sided;
    const rp_image *image; // One that is in the model's file,
    rp_decoded *texture;   // or else one beside it.
} rp_material;

typedef struct rp_bone {
    uint32_t node;
    rp_affine offset; // From the mesh's frame to the node's.
    rp_bounds bounds; // Of the vertices that it moves.
} rp_bone;

typedef struct rp_model_mesh {
    rp_shape_mesh shape;
    uint32_t material;
    rp_bone *bones;
    uint32_t bone_count;
} rp_model_mesh;

typedef struct rp_model_node {
    char *name;
    int32_t parent;        // An earlier node, or -1.
    rp_affine local, rest; // Relative to the parent, and to the model.
} rp_model_node;

// A mesh at a node.
typedef struct rp_model_part {
    uint32_t node, mesh;
} rp_model_part;

typedef struct rp_model {
    rp_buffer nodes, parts;
    rp_model_mesh *meshes;
    rp_material *materials;
    rp_image **images;
    uint32_t mesh_count, image_count;
} rp_model;

extern const rp_decoder rp_model_decoder;

struct aiScene;

// materials.c: reads the model's materials, and the images in its file.
void rp_materials_read(rp_composer *composer, rp_model *model, const char *path,
                       const struct aiScene *scene);

// Draws the render's mesh for the pass's actor. False if it has none, or that is broken.
bool rp_draw_model(rp_pass *pass, const rp_render *render, const rp_look *look,
                   const rp_instance *instance);

#endif
