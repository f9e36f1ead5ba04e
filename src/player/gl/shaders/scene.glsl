// What every fragment shader begins with. The block is rp_gl_scene, member for member.

struct Lamp {
    vec4 position;  // w is one over its radius, or zero for a sun.
    vec4 direction; // A spot's cone is the cosine times this w, plus the w below.
    vec4 radiance;
    vec4 shadow; // Its first shadow view, and how many it has.
};

struct ShadowView {
    mat4 to_map; // To texels and depth.
    vec4 detail; // Its layer, a texel's width (at a depth of one, in perspective), the layer's size.
};

struct Volume {
    mat3x4 to_box; // A row vector times this is in the cube from -0.5 to 0.5.
    vec4 color;
    // Of a stamp, its Y axis and its image's layer, or -1.
    // Of a fog, its density and one over the width of its soft edge.
    vec4 detail;
};

layout(std140) uniform Scene {
    vec4 eye;        // w is one in perspective, and otherwise zero.
    vec4 ahead;      // w is the depth of the far plane.
    vec4 across;     // From the picture's centre to its right edge. w is cells per pixel.
    vec4 upward;     // The same, to its top.
    vec4 ambient;
    vec4 background; // w is the number of fogs.
    vec4 grade;      // Exposure times tint.
    Lamp lamps[MAX_LAMPS];
    ShadowView shadow_views[MAX_SHADOW_VIEWS];
    Volume stamps[MAX_STAMPS];
    Volume fogs[MAX_FOGS];
};

uniform sampler2D image;
uniform usampler2D cells;

out vec4 result;

// Masks of what may reach this pixel: lamps without shadows, lamps with them, and two of stamps.
uvec4 cell() {
    return texelFetch(cells, ivec2(gl_FragCoord.xy * vec2(across.w, upward.w)), 0);
}

// Clears a mask's lowest bit and returns its index, which is the exponent of its value as a float.
int take_lowest(inout uint mask) {
    uint bit = mask & (~mask + 1u);
    mask ^= bit;
    return (floatBitsToInt(float(bit)) >> 23) - 127;
}

// From where the pixel's ray begins, which in an orthographic view is not the eye.
vec3 ray_to(vec3 point) {
    vec3 ray = point - eye.xyz;
    return mix(ahead.xyz * dot(ray, ahead.xyz), ray, eye.w);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

vec3 to_srgb(vec3 light) {
    return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
               lessThanEqual(light, vec3(0.0031308)));
}

// Leaves a colour as it is up to the knee, above which it nears one. Half of that keeps the hue, and
// half is done to each channel, so that what is very bright looks hot.
vec3 toned(vec3 light) {
    const float KNEE = 0.85, ROOM = 1.0 - KNEE;
    vec3 each = min(light, 1.0 - ROOM * ROOM / (max(light, KNEE) - KNEE + ROOM));
    float peak = max(largest(light), 1e-6), shown = largest(each), lost = peak - shown;
    vec3 color = mix(light * (shown / peak), each, 0.5);
    return mix(color, vec3(shown), lost * lost / (lost * lost + 40.0));
}

// What the scene's surface holds for this light: at low quality, the colour that is shown.
vec3 stored(vec3 light) {
    light = min(light, 6e4); // A half float holds no more.
#if LOW
    // Square roots come within a step of the sRGB curve, and cost far less than a power.
    light = toned(max(light, 0.0) * grade.rgb);
    vec3 root = sqrt(light);
    vec3 curve = 0.8166 * root + 0.3128 * sqrt(root) - 0.0497 * light - 0.0801;
    return min(12.92 * light, max(curve, 0.04));
#else
    return light;
#endif
}
