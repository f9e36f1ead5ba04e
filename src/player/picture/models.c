// Drawing a model. A node follows the joint of its name, and otherwise rests on its parent.
#include "player/picture/models.h"

#include "player/picture/images.h"

#include <reprise/animation.h>

#include <string.h>

static const rp_joint *find_joint(const rp_joint *joints, size_t count, const char *name,
                                  size_t likely) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(joints[(likely + i) % count].name, name))
            return &joints[(likely + i) % count];
    return NULL;
}

// Where each node is, relative to the actor. Null if all are at rest.
static const rp_affine *pose(rp_pass *pass, const rp_model *model) {
    rp_composer *composer = pass->composer;
    size_t count = pass->animates ? rp_animation_pose(pass->world, pass->actor, NULL, 0) : 0;
    size_t node_count = RP_ITEM_COUNT(model->nodes, rp_model_node);
    if (!count)
        return NULL;
    composer->pose.size = composer->node_matrices.size = 0;
    rp_joint *joints = rp_composer_push(composer, &composer->pose, count * sizeof *joints);
    rp_affine *matrices =
        rp_composer_push(composer, &composer->node_matrices, node_count * sizeof *matrices);
    if (!joints || !matrices)
        return NULL;
    rp_animation_pose(pass->world, pass->actor, joints, count);
    for (size_t i = 0; i < node_count; i++) {
        const rp_model_node *node = &RP_ITEMS(model->nodes, rp_model_node)[i];
        const rp_joint *joint = find_joint(joints, count, node->name, i);
        rp_affine local = joint ? rp_affine_from_trs(joint->position, joint->rotation, joint->scale)
                                : node->local;
        matrices[i] = node->parent < 0 ? local : rp_affine_mul(matrices[node->parent], local);
    }
    return matrices;
}

static rp_affine node_matrix(const rp_model *model, const rp_affine *posed, uint32_t node) {
    return posed ? posed[node] : RP_ITEMS(model->nodes, rp_model_node)[node].rest;
}

// Adds the mesh's joints to the pass's, and gives the box around it in that pose.
static bool skin(rp_pass *pass, const rp_model *model, const rp_model_mesh *mesh,
                 const rp_affine *posed, rp_box *box) {
    rp_affine *joints =
        rp_composer_push(pass->composer, &pass->places->joints, mesh->bone_count * sizeof *joints);
    rp_bounds bounds = RP_NO_BOUNDS;
    for (uint32_t i = 0; joints && i < mesh->bone_count; i++) {
        const rp_bone *bone = &mesh->bones[i];
        joints[i] = rp_affine_mul(node_matrix(model, posed, bone->node), bone->offset);
        if (!rp_affine_is_sane(&joints[i]))
            joints[i] = RP_IDENTITY;
        rp_box own = rp_box_of(bone->bounds);
        if (!rp_bounds_are_empty(&bone->bounds))
            rp_bounds_join(&bounds, rp_bounds_of(rp_box_moved(&own, &joints[i])));
    }
    *box = rp_box_of(bounds);
    return joints;
}

// The component's texture, and a finish that is not its default, take the place of the model's.
static bool apply(rp_pass *pass, const rp_material *material, rp_look *look,
                  rp_instance *instance) {
    if (!look->image && material->texture) {
        rp_decoded_update(pass, material->texture);
        if (!(look->image = rp_image_in(pass, material->texture)))
            return false;
    }
    look->image = look->image ? look->image : material->image;
    look->unlit |= material->unlit;
    look->two_sided = material->two_sided;
    if (material->blended) {
        look->blend = RP_BLEND_ALPHA;
        look->casts_shadows = false;
    }
    instance->color = rp_color_times(instance->color, material->color);
    instance->glow = rp_vec3_add(instance->glow, material->glow);
    if (instance->roughness == rp_defaults(rp_render).roughness)
        instance->roughness = material->roughness;
    if (instance->metallic == rp_defaults(rp_render).metallic)
        instance->metallic = material->metallic;
    return true;
}

static void draw_part(rp_pass *pass, const rp_model *model, rp_model_part part,
                      const rp_affine *posed, rp_look look, rp_instance instance) {
    const rp_model_mesh *mesh = &model->meshes[part.mesh];
    rp_box box = mesh->shape.box;
    look.geometry = &mesh->shape.geometry;
    look.box = &box;
    look.skinned = mesh->bone_count;
    if (look.skinned)
        instance.first_joint = (uint32_t)RP_ITEM_COUNT(pass->places->joints, rp_affine);
    else
        instance.matrix = rp_affine_mul(instance.matrix, node_matrix(model, posed, part.node));
    if (apply(pass, &model->materials[mesh->material], &look, &instance) &&
        (!look.skinned || skin(pass, model, mesh, posed, &box)))
        rp_draw(pass, &look, &instance);
}

bool rp_draw_model(rp_pass *pass, const rp_render *render, const rp_look *look,
                   const rp_instance *instance) {
    if (!render->mesh.path.hash)
        return false;
    const rp_decoded *file = rp_decoded_of(pass, &rp_model_decoder, render->mesh);
    const rp_model *model = file->content;
    if (!model)
        return !file->broken;
    const rp_affine *posed = pose(pass, model);
    for (size_t i = 0; i < RP_ITEM_COUNT(model->parts, rp_model_part); i++)
        draw_part(pass, model, RP_ITEMS(model->parts, rp_model_part)[i], posed, *look, *instance);
    return true;
}
