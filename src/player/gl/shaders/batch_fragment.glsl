// Colours a pixel of a batch, with premultiplied alpha.

in vec3 position, normal;
in vec2 uv;
in vec4 color;
flat in vec4 frame; // The least and the most uv of the instance's part of the image.
flat in vec3 glow;
flat in vec2 finish; // Roughness and metallic.
flat in float handedness;

// Each is one or zero: whether it hides what is behind it rather than adding to that, whether its
// uv leave the frame, and whether it is blended.
uniform vec3 batch;

// The share of the pixel that a glyph covers. With one tap, a thin stem could fall between two.
float glyph_cover() {
    vec2 across = dFdx(uv), up = dFdy(uv), size = vec2(textureSize(image, 0));
    float texels = sqrt(length(across * size) * length(up * size));
    float per_tap = clamp(texels * 0.25 / float(FIELD_REACH), 1e-4, 0.99), sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 place = uv + across * (float(i & 1) - 0.5) / 2.0 + up * (float(i >> 1) - 0.5) / 2.0;
        float inside = textureLod(image, clamp(place, frame.xy, frame.zw), 0.0).a - 0.5;
        sum += clamp(inside / per_tap + 0.5, 0.0, 1.0);
    }
    return sum / 4.0;
}

// Reads only texels that lie wholly in the frame, at a level where there still are some.
vec4 atlas_texel() {
    vec2 size = vec2(textureSize(image, 0));
    vec2 least = floor(frame.xy * size + 0.01), most = ceil(frame.zw * size - 0.01);
    float level = log2(max(max(length(dFdx(uv) * size), length(dFdy(uv) * size)), 1e-6));
    float shown = min(level, floor(log2(max(min(most.x - least.x, most.y - least.y), 2.0))) - 1.0);
    vec2 texels = max(floor(size / exp2(ceil(max(shown, 0.0)))), 1.0);
    least = ceil(least / size * texels - 0.01) + 0.5;
    most = floor(most / size * texels + 0.01) - 0.5;
    return textureLod(image, min(max(uv * texels, least), most) / texels, shown);
}

// With straight alpha.
vec4 texel() {
#if DISTANCE_FIELD
    return vec4(1.0, 1.0, 1.0, glyph_cover());
#elif TEXTURED
#if ATLAS
    vec4 found = atlas_texel();
#else
    // The image repeats, and its opposite edge must not show.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    vec4 found = texture(image, mix(clamp(uv, inset, 1.0 - inset), uv, batch.y));
#endif
    return vec4(found.rgb / max(found.a, 1e-4), found.a);
#else
    return vec4(1.0);
#endif
}

void main() {
    vec4 found = texel();
    float side = gl_FrontFacing ? handedness : -handedness;
#if STAMPS
    mat2x3 pixel = mat2x3(dFdx(position), dFdy(position));
#endif
#if CUT_OUT
    if (found.a < 0.5)
        discard;
#endif
#if CULL_BY_INSTANCE
    if (side < 0.0)
        discard;
#endif

#if !DEPTH_ONLY
    // At an edge the pixel's centre may be outside the triangle, and the colour outside its range.
    vec4 base = found * max(color, 0.0);
    base.a = min(base.a, 1.0);
#if OVERLAY
    result = vec4(to_srgb(min(base.rgb, 1.0)), batch.x) * base.a;
#else
    vec3 facing = normal * (side * inversesqrt(max(dot(normal, normal), 1e-12)));
    vec3 light = base.rgb;
    uvec4 masks = cell();
#if STAMPS
    light = stamped(light, position, facing, pixel, masks.zw);
#endif
#if LIT
    light = lit(position, facing, light, finish.x, finish.y, masks.xy);
#endif
    light += glow * found.rgb;
#if FOG
    vec4 fog = fog_before(position);
    light = light * fog.a + fog.rgb * batch.x;
#endif
    result = vec4(stored(light), batch.x) * mix(1.0, base.a, batch.z);
#endif
#endif
}
