// Posing a skeleton from the playbacks. Nothing here is state, or changes any.
#include <reprise/component.h>

#include "engine/animation/animator.h"

#include <string.h>

typedef struct source {
    rp_clip clip;
    int64_t time;
    float weight;
} source;

static rp_joint blend(rp_joint from, const rp_joint *to, float weight) {
    from.position = rp_vec3_lerp(from.position, to->position, weight);
    from.rotation = rp_quat_slerp(from.rotation, to->rotation, weight);
    from.scale = rp_vec3_lerp(from.scale, to->scale, weight);
    return from;
}

static rp_joint sample(const source *from, const rp_clip_joint *joint) {
    rp_joint pose = {0};
    for (int i = 0; i < RP_JOINT_CHANNELS; i++) {
        const rp_joint_key *key = &from->clip.joint_keys[joint->channels[i].first_key];
        double fraction;
        key += rp_key_before(key, sizeof *key, joint->channels[i].key_count, from->time, &fraction);
        const float *a = key->numbers, *b = key[fraction > 0].numbers;
        if (i == RP_JOINT_ROTATION)
            pose.rotation = rp_quat_slerp((rp_quat){a[0], a[1], a[2], a[3]},
                                          (rp_quat){b[0], b[1], b[2], b[3]}, (float)fraction);
        else
            *(i == RP_JOINT_POSITION ? &pose.position : &pose.scale) = rp_vec3_lerp(
                (rp_vec3){a[0], a[1], a[2]}, (rp_vec3){b[0], b[1], b[2]}, (float)fraction);
    }
    return pose;
}

// Clips of one model agree on the index, so the search starts there.
static const rp_clip_joint *find_joint(const rp_clip *clip, const char *name, uint32_t likely) {
    for (uint32_t i = 0; i < clip->joint_count; i++) {
        const rp_clip_joint *joint = &clip->joints[(likely + i) % clip->joint_count];
        if (!strcmp(clip->texts + joint->name, name))
            return joint;
    }
    return NULL;
}

static rp_joint pose_joint(const source *sources, uint32_t count, uint32_t index) {
    const rp_clip *current = &sources[count - 1].clip;
    const char *name = current->texts + current->joints[index].name;
    rp_joint pose = {0};
    bool begun = false;
    for (uint32_t i = 0; i < count; i++) {
        const rp_clip_joint *joint = find_joint(&sources[i].clip, name, index);
        if (!joint)
            continue;
        rp_joint own = sample(&sources[i], joint);
        pose = begun ? blend(pose, &own, sources[i].weight) : own;
        begun = true;
    }
    pose.name = name;
    pose.parent = current->joints[index].parent;
    return pose;
}

// Before a step has followed the fields, the source is the start of what they call for.
static uint32_t find_sources(const rp_animator *self, source *sources) {
    const rp_animation *value = &self->value;
    if (!rp_animator_is_current(self)) {
        const rp_graph_state *state = self->graph.states ? rp_animator_state(self) : NULL;
        const char *path =
            state ? self->graph.texts + state->clip : rp_string_text(self->world, value->clip.path);
        if (!rp_clip_find(self->world, path, &sources->clip))
            return 0;
        sources->time =
            rp_playback_time(&(rp_animation_playback){.speed = state ? state->speed : 1},
                             &sources->clip, value->speed);
        return 1;
    }
    for (uint32_t i = 0; i < value->state.playbacks.count; i++) {
        const rp_animation_playback *playback = &value->state.playbacks.items[i];
        if (!rp_clip_find(self->world, rp_string_text(self->world, playback->clip),
                          &sources[i].clip))
            return 0;
        sources[i].time = rp_playback_time(playback, &sources[i].clip, value->speed);
        sources[i].weight = (float)rp_playback_weight(playback);
    }
    return value->state.playbacks.count;
}

size_t rp_animation_pose(rp_world *world, rp_actor actor, rp_joint *joints, size_t capacity) {
    const rp_animation *value = rp_read(world, actor, rp_animation);
    if (!value || value->state.playbacks.count > RP_MOST_PLAYBACKS)
        return 0;
    rp_animator self = {.world = world, .actor = actor, .value = *value};
    if (value->graph.path.hash &&
        !rp_graph_find(world, rp_string_text(world, value->graph.path), &self.graph))
        return 0;
    source sources[RP_MOST_PLAYBACKS] = {0};
    uint32_t count = find_sources(&self, sources);
    uint32_t joint_count = count ? sources[count - 1].clip.joint_count : 0;
    for (uint32_t i = 0; joints && i < joint_count && i < capacity; i++) {
        rp_joint joint = pose_joint(sources, count, i);
        joint.matrix = rp_affine_from_trs(joint.position, joint.rotation, joint.scale);
        if (joint.parent >= 0)
            joint.matrix = rp_affine_mul(joints[joint.parent].matrix, joint.matrix);
        joints[i] = joint;
    }
    return joint_count;
}
