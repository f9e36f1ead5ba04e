// Turning assimp's scene into a model. Nodes are in the order of a skeleton's joints.
#include "engine/model_import.h"
#include "player/picture/images.h"
#include "player/picture/models.h"
#include "player/picture/shapes.h"

#include <stdlib.h>
#include <string.h>

typedef struct reader {
    rp_pass *pass;
    rp_decoded *file;
    const rp_asset_view *view;
    bool missing; // The asset library has told of a file that the model needs.
} reader;

static rp_status read_file(void *context, const char *path, void **bytes, size_t *size_bytes,
                           rp_error *error) {
    reader *self = context;
    rp_asset_view view = *self->view;
    if (strcmp(path, self->file->path) != 0 &&
        !rp_decoded_include(self->pass, self->file, path, &view)) {
        self->missing = true;
        return rp_error_set(error, RP_IO_ERROR, "%s is missing", path);
    }
    if (!(*bytes = rp_allocate(&rp_heap, view.size_bytes + 1)))
        return rp_error_set(error, RP_OUT_OF_MEMORY, "%s: out of memory", path);
    memcpy(*bytes, view.bytes, *size_bytes = view.size_bytes);
    return RP_OK;
}

static void release(void *content) {
    rp_model *model = content;
    for (size_t i = 0; i < RP_ITEM_COUNT(model->nodes, rp_model_node); i++)
        free(RP_ITEMS(model->nodes, rp_model_node)[i].name);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        rp_mesh_release(&model->meshes[i].shape);
        free(model->meshes[i].bones);
    }
    for (uint32_t i = 0; i < model->image_count; i++)
        rp_image_destroy(model->images[i]);
    rp_buffer_release(&rp_heap, &model->nodes);
    rp_buffer_release(&rp_heap, &model->parts);
    free(model->meshes);
    free(model->materials);
    free((void *)model->images);
    free(model);
}

static void add_node(rp_composer *composer, rp_model *model, const struct aiNode *source,
                     int32_t parent) {
    uint32_t index = (uint32_t)RP_ITEM_COUNT(model->nodes, rp_model_node);
    rp_model_node *node = RP_PUSH(composer, model->nodes, rp_model_node);
    if (!node)
        return;
    rp_affine local = rp_model_affine(&source->mTransformation);
    *node = (rp_model_node){rp_composer_allocate(composer, source->mName.length + 1), parent, local,
                            local};
    if (node->name)
        memcpy(node->name, source->mName.data, source->mName.length);
    if (parent >= 0)
        node->rest = rp_affine_mul(RP_ITEMS(model->nodes, rp_model_node)[parent].rest, local);
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        rp_model_part *part = RP_PUSH(composer, model->parts, rp_model_part);
        if (part)
            *part = (rp_model_part){index, source->mMeshes[i]};
    }
    for (unsigned i = 0; i < source->mNumChildren; i++)
        add_node(composer, model, source->mChildren[i], (int32_t)index);
}

static rp_vec3 vector_of(struct aiVector3D v) {
    return (rp_vec3){v.x, v.y, v.z};
}

static uint8_t byte_of(float value) {
    return (uint8_t)lroundf(rp_within(value, 0, 1) * 255);
}

static rp_vertex vertex_of(const struct aiMesh *mesh, unsigned index) {
    rp_vertex vertex = {vector_of(mesh->mVertices[index]), .color = {255, 255, 255, 255}};
    if (mesh->mNormals)
        vertex.normal = vector_of(mesh->mNormals[index]);
    // To assimp, an image begins at its bottom.
    if (mesh->mTextureCoords[0])
        vertex.uv =
            (rp_vec2){mesh->mTextureCoords[0][index].x, 1 - mesh->mTextureCoords[0][index].y};
    if (mesh->mColors[0]) {
        struct aiColor4D color = mesh->mColors[0][index];
        memcpy(vertex.color, (uint8_t[]){byte_of(color.r), byte_of(color.g), byte_of(color.b), 255},
               4);
    }
    return vertex;
}

// Keeps the four heaviest, in order.
static void add_weight(rp_vertex *vertex, uint16_t joint, float weight) {
    for (int i = 3; i >= 0 && weight > vertex->weights[i]; i--) {
        if (i < 3) {
            vertex->weights[i + 1] = vertex->weights[i];
            vertex->joints[i + 1] = vertex->joints[i];
        }
        vertex->weights[i] = weight;
        vertex->joints[i] = joint;
    }
}

static uint32_t find_node(const rp_model *model, const char *name) {
    for (uint32_t i = 0; i < RP_ITEM_COUNT(model->nodes, rp_model_node); i++)
        if (!strcmp(RP_ITEMS(model->nodes, rp_model_node)[i].name, name))
            return i;
    return 0;
}

static void read_skin(rp_composer *composer, const rp_model *model, const struct aiMesh *source,
                      rp_model_mesh *mesh) {
    rp_vertex *vertices = RP_ITEMS(mesh->shape.vertices, rp_vertex);
    uint32_t count = source->mNumBones < UINT16_MAX ? source->mNumBones : UINT16_MAX;
    if (!(mesh->bones = rp_composer_allocate(composer, count * sizeof(rp_bone))))
        return;
    mesh->bone_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const struct aiBone *bone = source->mBones[i];
        mesh->bones[i] = (rp_bone){find_node(model, bone->mName.data),
                                   rp_model_affine(&bone->mOffsetMatrix), RP_NO_BOUNDS};
        for (unsigned j = 0; j < bone->mNumWeights; j++)
            if (bone->mWeights[j].mVertexId < source->mNumVertices)
                add_weight(&vertices[bone->mWeights[j].mVertexId], (uint16_t)i,
                           rp_within(bone->mWeights[j].mWeight, 0, 1e6f));
    }
    for (rp_vertex *vertex = vertices; vertex < vertices + source->mNumVertices; vertex++) {
        float *weights = vertex->weights;
        weights[0] = weights[0] > 0 ? weights[0] : 1;
        float sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; i < 4 && weights[i] > 0; i++) {
            weights[i] /= sum;
            rp_bounds_add(&mesh->bones[vertex->joints[i]].bounds, vertex->position);
        }
    }
}

// A mesh with no normals has flat faces, which share no vertices.
static void add_flat_triangle(rp_composer *composer, rp_shape_mesh *flat, const rp_vertex *vertices,
                              const unsigned *indices) {
    uint32_t first = (uint32_t)RP_ITEM_COUNT(flat->vertices, rp_vertex);
    rp_vec3 corner = vertices[indices[0]].position;
    rp_vec3 normal = rp_vec3_cross(rp_vec3_sub(vertices[indices[1]].position, corner),
                                   rp_vec3_sub(vertices[indices[2]].position, corner));
    for (int i = 0; i < 3; i++) {
        rp_vertex vertex = vertices[indices[i]];
        vertex.normal = rp_vec3_normalize(normal);
        rp_mesh_add_vertex(composer, flat, vertex);
    }
    rp_mesh_add_triangle(composer, flat, first, first + 1, first + 2);
}

// False if a position is out of all reason.
static bool read_mesh(rp_composer *composer, const rp_model *model, const struct aiMesh *source,
                      rp_model_mesh *mesh) {
    rp_shape_mesh flat = {0};
    mesh->material = source->mMaterialIndex;
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        if (!rp_vec3_is_sane(vector_of(source->mVertices[i])))
            return false;
        rp_mesh_add_vertex(composer, &mesh->shape, vertex_of(source, i));
    }
    if (source->mNumBones && !composer->short_of_memory)
        read_skin(composer, model, source, mesh);
    for (unsigned i = 0; i < source->mNumFaces && !composer->short_of_memory; i++) {
        const unsigned *indices = source->mFaces[i].mIndices;
        if (source->mFaces[i].mNumIndices != 3)
            continue;
        if (source->mNormals)
            rp_mesh_add_triangle(composer, &mesh->shape, indices[0], indices[1], indices[2]);
        else
            add_flat_triangle(composer, &flat, RP_ITEMS(mesh->shape.vertices, rp_vertex), indices);
    }
    if (!source->mNormals) {
        rp_mesh_release(&mesh->shape);
        mesh->shape = flat;
    }
    rp_mesh_finish(composer, &mesh->shape);
    return true;
}

// Gives what is wrong with it, or null.
static const char *read_scene(rp_composer *composer, rp_model *model, const char *path,
                              const struct aiScene *scene) {
    bool has_triangles = false;
    add_node(composer, model, scene->mRootNode, -1);
    model->meshes = rp_composer_allocate(composer, scene->mNumMeshes * sizeof *model->meshes);
    for (unsigned i = 0; i < scene->mNumMeshes && !composer->short_of_memory; i++) {
        rp_model_mesh *mesh = &model->meshes[model->mesh_count++];
        if (!read_mesh(composer, model, scene->mMeshes[i], mesh))
            return "it has a vertex that is not finite, or is too far out";
        has_triangles |= mesh->shape.geometry.index_count > 0;
    }
    if (!has_triangles || !model->parts.size)
        return "it has no triangles to draw";
    rp_materials_read(composer, model, path, scene);
    return NULL;
}

static void *decode(rp_pass *pass, rp_decoded *file, const rp_asset_view *view, rp_error *error) {
    reader self = {pass, file, view, false};
    const struct aiScene *scene;
    if (rp_model_import(&(rp_model_source){read_file, &self, &rp_heap, true}, file->path, &scene,
                        error)) {
        if (self.missing)
            *error->message = 0;
        return NULL;
    }
    rp_model *model = rp_composer_allocate(pass->composer, sizeof *model);
    const char *fault = model ? read_scene(pass->composer, model, file->path, scene) : NULL;
    rp_model_close(scene);
    if (!fault)
        return model;
    release(model);
    return rp_decoding_fail(error, "%s: %s", file->path, fault);
}

const rp_decoder rp_model_decoder = {4, decode, release, false};
