// Draws batches, each with one instanced call. A picture's instances and offsets are uploaded once,
// as they are, into one buffer that all the passes read.
#include "player/gl/parts.h"

#include <math.h>

// A batch as OpenGL has it.
typedef struct draw {
    rp_gl_copy geometry, image;
    size_t instances_at, offsets_at;
    bool upright, mirrored, framed; // Whether any of its instances is so.
} draw;

typedef struct attribute {
    GLint size;
    GLenum type;
    size_t offset;
} attribute;

// These are in the order of the locations in batch_vertex.glsl, where a swarm's offset comes last.
static const attribute vertex_attributes[] = {{3, GL_FLOAT, offsetof(rp_vertex, position)},
                                              {3, GL_FLOAT, offsetof(rp_vertex, normal)},
                                              {2, GL_FLOAT, offsetof(rp_vertex, uv)},
                                              {4, GL_UNSIGNED_BYTE, offsetof(rp_vertex, color)},
                                              {4, GL_UNSIGNED_SHORT, offsetof(rp_vertex, joints)},
                                              {4, GL_FLOAT, offsetof(rp_vertex, weights)}};

static const attribute instance_attributes[] = {
    {3, GL_FLOAT, offsetof(rp_instance, matrix.x)},
    {3, GL_FLOAT, offsetof(rp_instance, matrix.y)},
    {3, GL_FLOAT, offsetof(rp_instance, matrix.z)},
    {3, GL_FLOAT, offsetof(rp_instance, matrix.origin)},
    {4, GL_FLOAT, offsetof(rp_instance, color)},
    {4, GL_FLOAT, offsetof(rp_instance, uv)},
    {3, GL_FLOAT, offsetof(rp_instance, glow)},
    {2, GL_FLOAT, offsetof(rp_instance, roughness)},
    {1, GL_UNSIGNED_INT, offsetof(rp_instance, first_joint)}};

enum {
    VERTEX_ATTRIBUTES = sizeof vertex_attributes / sizeof(attribute),
    INSTANCE_ATTRIBUTES = sizeof instance_attributes / sizeof(attribute),
    OFFSET_LOCATION = VERTEX_ATTRIBUTES + INSTANCE_ATTRIBUTES
};

static void point_at(GLuint location, attribute member, size_t start, GLsizei stride,
                     GLuint divisor) {
    // OpenGL takes a place in a buffer as a pointer.
    const void *place = (const void *)(start + member.offset); // NOLINT(performance-no-int-to-ptr)
    if (member.type == GL_UNSIGNED_SHORT || member.type == GL_UNSIGNED_INT)
        glVertexAttribIPointer(location, member.size, member.type, stride, place);
    else
        glVertexAttribPointer(location, member.size, member.type, member.type != GL_FLOAT, stride,
                              place);
    glVertexAttribDivisor(location, divisor);
    glEnableVertexAttribArray(location);
}

void rp_gl_point_at_vertices(void) {
    for (GLuint i = 0; i < VERTEX_ATTRIBUTES; i++)
        point_at(i, vertex_attributes[i], 0, sizeof(rp_vertex), 0);
}

static void point_at_instances(const rp_batch *batch, const draw *uploaded) {
    GLuint divisor = batch->offset_count ? batch->offset_count : 1;
    for (GLuint i = 0; i < INSTANCE_ATTRIBUTES; i++)
        point_at(VERTEX_ATTRIBUTES + i, instance_attributes[i], uploaded->instances_at,
                 sizeof(rp_instance), divisor);
    if (batch->offset_count) {
        point_at(OFFSET_LOCATION, (attribute){3, GL_FLOAT, 0}, uploaded->offsets_at,
                 sizeof(rp_vec3), 1);
    } else {
        glDisableVertexAttribArray(OFFSET_LOCATION);
        glVertexAttrib3f(OFFSET_LOCATION, 0, 0, 0);
    }
}

static const rp_batch *batch_at(const rp_picture *picture, size_t index) {
    return index < picture->batch_count ? &picture->batches[index]
                                        : &picture->overlay[index - picture->batch_count];
}

static size_t stored_instances(const rp_batch *batch) {
    if (batch->offsets)
        return batch->offset_count ? 1 : 0;
    return batch->count > batch->visible ? batch->count : batch->visible;
}

static size_t stored_bytes(const rp_batch *batch) {
    return stored_instances(batch) * sizeof(rp_instance) + batch->offset_count * sizeof(rp_vec3);
}

static draw upload_batch(rp_renderer *renderer, const rp_batch *batch, size_t start) {
    size_t count = stored_instances(batch);
    draw uploaded = {.instances_at = start, .offsets_at = start + count * sizeof(rp_instance)};
    if (!count || !batch->geometry->index_count)
        return uploaded;
    uploaded.geometry = rp_gl_geometry(renderer, batch->geometry);
    if (batch->image)
        uploaded.image = rp_gl_image(renderer, batch->image);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)start, (GLsizeiptr)(count * sizeof(rp_instance)),
                    batch->instances);
    if (batch->offset_count)
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)uploaded.offsets_at,
                        (GLsizeiptr)(batch->offset_count * sizeof(rp_vec3)), batch->offsets);
    for (size_t i = 0; i < count; i++) {
        const rp_affine *matrix = &batch->instances[i].matrix;
        bool mirrored = rp_vec3_dot(matrix->x, rp_vec3_cross(matrix->y, matrix->z)) < 0;
        uploaded.mirrored |= mirrored;
        uploaded.upright |= !mirrored;
        rp_vec4 uv = batch->instances[i].uv;
        uploaded.framed |= fabsf(uv.z) < 1 || fabsf(uv.w) < 1;
    }
    return uploaded;
}

static void upload_joints(rp_renderer *renderer, const rp_picture *picture) {
    glBindBuffer(GL_TEXTURE_BUFFER, renderer->joint_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(picture->joint_count * sizeof(rp_affine)),
                 picture->joints, GL_STREAM_DRAW);
    rp_gl_bind(RP_UNIT_JOINTS, GL_TEXTURE_BUFFER, renderer->joint_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, renderer->joint_buffer);
}

bool rp_gl_upload_batches(rp_renderer *renderer, const rp_picture *picture) {
    size_t count = picture->batch_count + picture->overlay_count, size_bytes = 0;
    if (!rp_buffer_reserve(&renderer->allocator, &renderer->draws, count * sizeof(draw)))
        return rp_gl_out_of_memory(renderer);
    for (size_t i = 0; i < count; i++)
        size_bytes += stored_bytes(batch_at(picture, i));
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size_bytes, NULL, GL_STREAM_DRAW);
    draw *draws = (void *)renderer->draws.bytes;
    for (size_t i = 0, start = 0; i < count; i++) {
        draws[i] = upload_batch(renderer, batch_at(picture, i), start);
        start += stored_bytes(batch_at(picture, i));
    }
    if (picture->joint_count)
        upload_joints(renderer, picture);
    return !renderer->error.status;
}

static bool is_shadow(const rp_gl_pass *pass) {
    return pass->kind == RP_PASS_SUN_SHADOW || pass->kind == RP_PASS_LAMP_SHADOW;
}

static uint32_t instances_in(const rp_gl_pass *pass, const rp_batch *batch) {
    bool opaque = batch->blend == RP_BLEND_OPAQUE;
    if ((is_shadow(pass) && !batch->casts_shadows) || (pass->kind == RP_PASS_OPAQUE && !opaque) ||
        (pass->kind == RP_PASS_BLENDED && opaque))
        return 0;
    if (batch->offsets)
        return batch->offset_count;
    return is_shadow(pass) ? batch->count : batch->visible;
}

// A lamp's shadows leave out back faces, so that it shines out of the bulb that is drawn around it.
static bool culls(const rp_gl_pass *pass, const rp_batch *batch) {
    return !batch->two_sided && pass->kind != RP_PASS_SUN_SHADOW && pass->kind != RP_PASS_OVERLAY;
}

static uint32_t features_of(const rp_gl_pass *pass, const rp_batch *batch, const draw *uploaded) {
    uint32_t features = batch->skinned ? RP_GLSL_SKINNED : 0;
    if (uploaded->image.transparent && (is_shadow(pass) || pass->kind == RP_PASS_OPAQUE))
        features |= RP_GLSL_CUT_OUT;
    if (batch->image && (!is_shadow(pass) || uploaded->image.transparent))
        features |= RP_GLSL_TEXTURED | (batch->image->distance_field ? RP_GLSL_DISTANCE_FIELD : 0);
    if (features & RP_GLSL_TEXTURED && !uploaded->geometry.repeats &&
        (uploaded->framed || (uploaded->geometry.framed && !batch->skinned)))
        features |= RP_GLSL_ATLAS;
    if (culls(pass, batch) && uploaded->upright && uploaded->mirrored)
        features |= RP_GLSL_CULL_BY_INSTANCE;
    if (is_shadow(pass))
        return features | RP_GLSL_DEPTH_ONLY;
    if (pass->kind == RP_PASS_OVERLAY)
        return features | RP_GLSL_OVERLAY;
    if (!batch->unlit)
        features |= RP_GLSL_LIT | (pass->features & RP_GLSL_SHADOWS);
    if (pass->kind == RP_PASS_OPAQUE)
        features |= pass->features & RP_GLSL_STAMPS;
    return features | (pass->features & RP_GLSL_FOG);
}

static bool draw_batch(rp_renderer *renderer, const rp_gl_pass *pass, const rp_batch *batch,
                       const draw *uploaded) {
    uint32_t count = instances_in(pass, batch);
    if (!count || !uploaded->geometry.layout)
        return false;
    const rp_gl_program *program = rp_gl_use_program(renderer, features_of(pass, batch, uploaded));
    if (!program)
        return false;
    glUniformMatrix4fv(program->to_clip, 1, GL_FALSE, &pass->to_clip.columns[0][0]);
    glUniform3f(program->batch, batch->blend == RP_BLEND_ADD ? 0 : 1,
                uploaded->geometry.repeats ? 1 : 0, pass->kind == RP_PASS_BLENDED ? 1 : 0);
    if (batch->image)
        rp_gl_bind(RP_UNIT_IMAGE, GL_TEXTURE_2D, uploaded->image.texture);
    rp_gl_enable(GL_CULL_FACE, culls(pass, batch) && uploaded->upright != uploaded->mirrored);
    glCullFace(uploaded->mirrored ? GL_FRONT : GL_BACK);
    glBindVertexArray(uploaded->geometry.layout);
    point_at_instances(batch, uploaded);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)batch->geometry->index_count, GL_UNSIGNED_INT,
                            NULL, (GLsizei)count);
    return true;
}

uint32_t rp_gl_draw_batches(rp_renderer *renderer, const rp_picture *picture,
                            const rp_gl_pass *pass) {
    bool overlay = pass->kind == RP_PASS_OVERLAY;
    bool blended = overlay || pass->kind == RP_PASS_BLENDED;
    rp_gl_enable(GL_DEPTH_TEST, !overlay);
    rp_gl_enable(GL_BLEND, blended);
    glDepthMask(!blended);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);

    const draw *draws = (const void *)renderer->draws.bytes;
    size_t first = overlay ? picture->batch_count : 0;
    size_t end = picture->batch_count + (overlay ? picture->overlay_count : 0);
    uint32_t calls = 0;
    for (size_t i = first; i < end; i++)
        calls += draw_batch(renderer, pass, batch_at(picture, i), &draws[i]);
    glDepthMask(GL_TRUE);
    return calls;
}
