// Reading one animation of a glTF file into a clip's joints. Every node is a joint, and comes
// before its children.
#include "engine/animation/clip.h"
#include "engine/model.h"

#include <stdio.h>
#include <string.h>

typedef struct reader {
    rp_tables_builder *builder;
    const char *path;
    const struct aiScene *scene;
    const struct aiAnimation *animation;
    int64_t duration;
} reader;

typedef struct file_name {
    char text[1024];
} file_name;

// Returns the animation's name, or null if no '#' follows the name of a glTF file.
static const char *split(const char *path, file_name *file) {
    for (const char *mark = strchr(path, '#'); mark; mark = strchr(mark + 1, '#')) {
        snprintf(file->text, sizeof file->text, "%.*s", (int)(mark - path), path);
        if (rp_model_is_gltf(file->text))
            return mark + 1;
    }
    snprintf(file->text, sizeof file->text, "%s", path);
    return NULL;
}

bool rp_clip_is_in_model(const char *path) {
    return split(path, &(file_name){{0}}) || rp_model_is_gltf(path);
}

static void refuse(reader *self, const struct aiNode *node, const char *cause) {
    if (!self->builder->status)
        self->builder->status =
            rp_world_fail(self->builder->world, RP_BAD_INPUT, "%s: node \"%.100s\" %s", self->path,
                          node->mName.data, cause);
}

// Gives the earliest time that the channel's next key may have.
static int64_t add_key(reader *self, const struct aiNode *node, double ticks, int64_t earliest,
                       rp_vec4 value) {
    double rate = self->animation->mTicksPerSecond, seconds = ticks / (rate > 0 ? rate : 1000);
    double sum = (double)value.x + value.y + value.z + value.w;
    bool in_range = seconds >= 0 && seconds <= RP_LONGEST_CLIP_SECONDS;
    rp_joint_key key = {in_range ? rp_time_of_float((float)seconds) : -1,
                        {value.x, value.y, value.z, value.w}};
    if (key.time < earliest)
        refuse(self, node, "has a key whose time is out of order or out of range");
    if (!rp_is_finite(sum))
        refuse(self, node, "has a position, rotation or scale that is not finite");
    self->duration = key.time > self->duration ? key.time : self->duration;
    rp_tables_add(self->builder, RP_CLIP_JOINT_KEYS, &key, sizeof key);
    return key.time;
}

static void add_vectors(reader *self, const struct aiNode *node, const struct aiVectorKey *keys,
                        unsigned count, rp_vec3 rest) {
    int64_t earliest = 0;
    for (unsigned i = 0; i < count; i++) {
        struct aiVector3D value = keys[i].mValue;
        earliest =
            add_key(self, node, keys[i].mTime, earliest, (rp_vec4){value.x, value.y, value.z, 0});
    }
    if (!count)
        add_key(self, node, 0, 0, (rp_vec4){rest.x, rest.y, rest.z, 0});
}

static void add_rotations(reader *self, const struct aiNode *node, const struct aiQuatKey *keys,
                          unsigned count, rp_quat rest) {
    int64_t earliest = 0;
    for (unsigned i = 0; i < count; i++) {
        rp_quat given = {keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z, keys[i].mValue.w};
        float square =
            given.x * given.x + given.y * given.y + given.z * given.z + given.w * given.w;
        if (!(square > 1e-12f && square < 1e12f))
            refuse(self, node, "has a rotation that is zero or not finite");
        rp_quat unit = rp_quat_normalize(given);
        earliest =
            add_key(self, node, keys[i].mTime, earliest, (rp_vec4){unit.x, unit.y, unit.z, unit.w});
    }
    if (!count)
        add_key(self, node, 0, 0, (rp_vec4){rest.x, rest.y, rest.z, rest.w});
}

static unsigned count_named(const struct aiNode *node, const char *name) {
    unsigned count = !strcmp(node->mName.data, name);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_named(node->mChildren[i], name);
    return count;
}

// assimp ties a channel to its node by name alone.
static const struct aiNodeAnim *channel_of(reader *self, const struct aiNode *node) {
    static const struct aiNodeAnim still;
    for (unsigned i = 0; i < self->animation->mNumChannels; i++) {
        if (strcmp(self->animation->mChannels[i]->mNodeName.data, node->mName.data) != 0)
            continue;
        if (count_named(self->scene->mRootNode, node->mName.data) > 1)
            refuse(self, node, "is animated, and so needs a name that no other node has");
        return self->animation->mChannels[i];
    }
    return &still;
}

static void add_joint(reader *self, const struct aiNode *node, int32_t parent) {
    rp_tables_builder *builder = self->builder;
    uint32_t index = RP_ROW_COUNT(&builder->tables, RP_CLIP_JOINTS, rp_clip_joint);
    if (index == RP_MOST_JOINTS)
        refuse(self, node, "is one too many: a skeleton has at most 4096");
    if (builder->status)
        return;
    const struct aiNodeAnim *moves = channel_of(self, node);
    rp_clip_joint joint = {.name = rp_tables_add_text(builder, node->mName.data), .parent = parent};
    rp_vec3 position, scale;
    rp_quat rotation;
    rp_affine_to_trs(rp_model_affine(&node->mTransformation), &position, &rotation, &scale);
    for (int i = 0; i < RP_JOINT_CHANNELS; i++) {
        uint32_t first = RP_ROW_COUNT(&builder->tables, RP_CLIP_JOINT_KEYS, rp_joint_key);
        if (i == RP_JOINT_POSITION)
            add_vectors(self, node, moves->mPositionKeys, moves->mNumPositionKeys, position);
        else if (i == RP_JOINT_ROTATION)
            add_rotations(self, node, moves->mRotationKeys, moves->mNumRotationKeys, rotation);
        else
            add_vectors(self, node, moves->mScalingKeys, moves->mNumScalingKeys, scale);
        joint.channels[i].first_key = first;
        joint.channels[i].key_count =
            RP_ROW_COUNT(&builder->tables, RP_CLIP_JOINT_KEYS, rp_joint_key) - first;
    }
    rp_tables_add(builder, RP_CLIP_JOINTS, &joint, sizeof joint);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_joint(self, node->mChildren[i], (int32_t)index);
}

// One without a name goes by its index.
static rp_status find_animation(reader *self, const char *wanted) {
    char names[400] = "", number[16];
    for (unsigned i = 0; i < self->scene->mNumAnimations; i++) {
        const struct aiAnimation *each = self->scene->mAnimations[i];
        snprintf(number, sizeof number, "%u", i);
        const char *name = each->mName.length ? each->mName.data : number;
        if (wanted && !strcmp(name, wanted)) {
            self->animation = each;
            return RP_OK;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s\"#%.100s\"", i ? ", " : "", name);
    }
    if (!*names)
        return rp_world_fail(self->builder->world, RP_BAD_INPUT, "%s: the file has no animations",
                             self->path);
    return rp_world_fail(self->builder->world, RP_BAD_INPUT,
                         "%s: the path must end in one of the file's animations: %s", self->path,
                         names);
}

rp_status rp_clip_read_skeleton(rp_tables_builder *builder, const char *path, int64_t *duration) {
    reader self = {.builder = builder, .path = path};
    file_name file;
    const char *name = split(path, &file);
    if (!rp_model_is_gltf(file.text))
        return rp_world_fail(builder->world, RP_BAD_INPUT,
                             "%s: a skeleton comes from glTF, as in \"models/hero.glb#Walk\"",
                             path);
    rp_status status = rp_model_open(builder->world, file.text, &self.scene);
    if (status)
        return status;
    if (!(status = find_animation(&self, name)))
        add_joint(&self, self.scene->mRootNode, -1);
    rp_model_close(self.scene);
    *duration = self.duration;
    return status ? status : builder->status;
}
