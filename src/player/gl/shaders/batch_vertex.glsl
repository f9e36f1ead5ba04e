// Places a vertex of one instance of a batch.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in uvec4 vertex_joints;
layout(location = 5) in vec4 vertex_weights; // Or its frame.
layout(location = 6) in mat4x3 instance_matrix;
layout(location = 10) in vec4 instance_color;
layout(location = 11) in vec4 instance_uv;
layout(location = 12) in vec3 instance_glow;
layout(location = 13) in vec2 instance_finish;
layout(location = 14) in uint instance_first_joint;
layout(location = 15) in vec3 swarm_offset;

uniform mat4 to_clip;

// None is `centroid`, which llvmpipe interpolates wrongly in perspective.
out vec3 position, normal;
out vec2 uv;
out vec4 color;
flat out vec4 frame;
flat out vec3 glow;
flat out vec2 finish;
flat out float handedness;

#if SKINNED
uniform samplerBuffer joints;

mat4x3 joint(uint index) {
    int first = 3 * int(instance_first_joint + index);
    return mat4x3(texelFetch(joints, first), texelFetch(joints, first + 1),
                  texelFetch(joints, first + 2));
}

// What the weights leave over stays where it is.
mat4 skin() {
    mat4x3 sum = mat4x3(1.0 - dot(vertex_weights, vec4(1.0)));
    for (int i = 0; i < 4; i++)
        sum += joint(vertex_joints[i]) * vertex_weights[i];
    return mat4(sum);
}
#endif

void main() {
    mat4x3 matrix = instance_matrix;
    handedness = dot(matrix[0], cross(matrix[1], matrix[2])) < 0.0 ? -1.0 : 1.0;
#if SKINNED
    matrix = matrix * skin();
#endif
    position = matrix * vec4(vertex_position, 1.0) + swarm_offset;
    // The cofactors keep a normal at right angles to its surface under any scale.
    normal = mat3(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]),
                  cross(matrix[0], matrix[1])) * vertex_normal;
    normal *= handedness * inversesqrt(max(dot(normal, normal), 1e-36));
    uv = vertex_uv * instance_uv.zw + instance_uv.xy;
    vec4 part = SKINNED == 0 && vertex_weights.z > 0.0 ? vertex_weights : vec4(0.0, 0.0, 1.0, 1.0);
    vec2 start = part.xy * instance_uv.zw + instance_uv.xy, end = start + part.zw * instance_uv.zw;
    frame = vec4(min(start, end), max(start, end));
    color = vertex_color * instance_color;
    glow = instance_glow;
    finish = instance_finish;
    gl_Position = to_clip * vec4(position, 1.0);
}
