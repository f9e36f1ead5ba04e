// The parts of assimp's materials that the renderer has a use for.
#include "engine/model_import.h"
#include "player/picture/images.h"
#include "player/picture/models.h"

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What one of assimp's AI_MATKEY macros stands for.
typedef struct material_key {
    const char *name;
    unsigned semantic, index;
} material_key;

#define KEY(...) ((material_key){__VA_ARGS__})

// Only a deprecated header names this one.
#define UNLIT KEY("$mat.gltf.unlit", 0, 0)

static const struct aiMaterialProperty *find(const struct aiMaterial *material, material_key key) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *each = material->mProperties[i];
        if (each->mSemantic == key.semantic && each->mIndex == key.index &&
            !strcmp(each->mKey.data, key.name))
            return each;
    }
    return NULL;
}

// What the material lacks stays as it is.
static void read_numbers(const struct aiMaterial *material, material_key key, void *out,
                         size_t size_bytes) {
    const struct aiMaterialProperty *found = find(material, key);
    if (found && found->mType == aiPTI_Float)
        memcpy(out, found->mData,
               found->mDataLength < size_bytes ? found->mDataLength : size_bytes);
}

static bool read_flag(const struct aiMaterial *material, material_key key) {
    const struct aiMaterialProperty *found = find(material, key);
    return found && found->mDataLength && found->mData[0];
}

// It is stored after its length, which assimp does not document.
static const char *read_text(const struct aiMaterial *material, material_key key) {
    const struct aiMaterialProperty *found = find(material, key);
    return found && found->mType == aiPTI_String ? found->mData + sizeof(uint32_t) : "";
}

static const char *map_name(const struct aiMaterial *material, enum aiTextureType type) {
    return read_text(material, KEY(AI_MATKEY_TEXTURE(type, 0)));
}

static bool has_map(const struct aiMaterial *material, enum aiTextureType type) {
    return *map_name(material, type);
}

// A factor that was meant to scale a map would be wrong without it.
static void read_gltf(const struct aiMaterial *source, rp_material *material) {
    if (!has_map(source, aiTextureType_UNKNOWN) && !has_map(source, aiTextureType_METALNESS)) {
        read_numbers(source, KEY(AI_MATKEY_ROUGHNESS_FACTOR), &material->roughness, sizeof(float));
        read_numbers(source, KEY(AI_MATKEY_METALLIC_FACTOR), &material->metallic, sizeof(float));
    }
    if (has_map(source, aiTextureType_EMISSIVE))
        material->glow = (rp_vec3){0, 0, 0};
    material->blended = !strcmp(read_text(source, KEY(AI_MATKEY_GLTF_ALPHAMODE)), "BLEND");
    material->color.a = material->blended ? material->color.a : 1;
    material->unlit = read_flag(source, UNLIT);
    material->two_sided = read_flag(source, KEY(AI_MATKEY_TWOSIDED));
}

static void read_obj(const rp_composer *composer, const struct aiMaterial *source,
                     rp_material *material) {
    rp_vec3 glow = material->glow;
    float shininess = 0;
    // With no "Kd", assimp gives a grey that would dim a texture.
    if (has_map(source, aiTextureType_DIFFUSE) && material->color.r == 0.6f &&
        material->color.g == 0.6f && material->color.b == 0.6f)
        material->color = RP_WHITE;
    read_numbers(source, KEY(AI_MATKEY_OPACITY), &material->color.a, sizeof(float));
    read_numbers(source, KEY(AI_MATKEY_SHININESS), &shininess, sizeof shininess);
    material->color = rp_linear(composer, material->color);
    material->glow = rp_linear_light(composer, (rp_color){glow.x, glow.y, glow.z, 1});
    material->blended = material->color.a < 1;
    if (shininess > 0)
        material->roughness = powf(2 / (shininess + 2), 0.25f);
}

static const rp_image *embedded_image(rp_composer *composer, rp_model *model, const char *path,
                                      const struct aiScene *scene, unsigned long index) {
    if (index >= model->image_count || scene->mTextures[index]->mHeight)
        return &composer->checker;
    if (model->images[index])
        return model->images[index];
    const struct aiTexture *texture = scene->mTextures[index];
    rp_error error = {0};
    char name[600];
    snprintf(name, sizeof name, "%.500s: image %lu", path, index);
    model->images[index] =
        rp_image_decode(composer, name, texture->pcData, texture->mWidth, &error);
    if (error.status)
        rp_complain_once(composer, "%s", error.message);
    return model->images[index] ? model->images[index] : &composer->checker;
}

static void limit(rp_material *material) {
    rp_color color = material->color;
    rp_vec3 glow = material->glow;
    material->color = (rp_color){rp_within(color.r, 0, 1), rp_within(color.g, 0, 1),
                                 rp_within(color.b, 0, 1), rp_within(color.a, 0, 1)};
    material->glow =
        (rp_vec3){rp_within(glow.x, 0, 100), rp_within(glow.y, 0, 100), rp_within(glow.z, 0, 100)};
    material->roughness = rp_within(material->roughness, 0, 1);
    material->metallic = rp_within(material->metallic, 0, 1);
}

void rp_materials_read(rp_composer *composer, rp_model *model, const char *path,
                       const struct aiScene *scene) {
    bool gltf = rp_model_is_gltf(path);
    model->materials = rp_composer_allocate(composer, scene->mNumMaterials * sizeof(rp_material));
    model->images = rp_composer_allocate(composer, scene->mNumTextures * sizeof(rp_image *));
    model->image_count = model->images ? scene->mNumTextures : 0;
    for (unsigned i = 0; model->materials && i < scene->mNumMaterials; i++) {
        const struct aiMaterial *source = scene->mMaterials[i];
        rp_material *material = &model->materials[i];
        *material = (rp_material){RP_WHITE, .roughness = rp_defaults(rp_render).roughness};
        // assimp adds one for meshes that have none, which then take the component's.
        if (gltf ? i + 1 == scene->mNumMaterials
                 : !strcmp(read_text(source, KEY(AI_MATKEY_NAME)), AI_DEFAULT_MATERIAL_NAME))
            continue;
        read_numbers(source, KEY(AI_MATKEY_COLOR_DIFFUSE), &material->color,
                     sizeof material->color);
        read_numbers(source, KEY(AI_MATKEY_COLOR_EMISSIVE), &material->glow, sizeof material->glow);
        if (gltf)
            read_gltf(source, material);
        else
            read_obj(composer, source, material);
        limit(material);
        const char *name = map_name(source, aiTextureType_DIFFUSE);
        rp_model_path beside;
        rp_model_side_path(path, name, &beside);
        if (*name == '*')
            material->image =
                embedded_image(composer, model, path, scene, strtoul(name + 1, NULL, 10));
        else if (*name)
            material->texture = rp_decoded_find(composer, &rp_image_decoder, beside.text);
    }
}
