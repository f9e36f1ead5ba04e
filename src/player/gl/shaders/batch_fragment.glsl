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

// With straight alpha.
vec4 texel() {
#if DISTANCE_FIELD
    float inside = texture(image, uv).a - 0.5;
    float per_pixel = max(length(vec2(dFdx(inside), dFdy(inside))), 1e-4);
    return vec4(1.0, 1.0, 1.0, clamp(inside / per_pixel + 0.5, 0.0, 1.0));
#elif TEXTURED
    // Filtering would otherwise reach into the next frame of an atlas.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    vec2 within = min(max(uv, frame.xy + inset), frame.zw - inset);
    vec4 found = texture(image, mix(within, uv, batch.y));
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
    // A half float holds no more than this.
    result = vec4(min(light, 6e4), batch.x) * mix(1.0, base.a, batch.z);
#endif
#endif
}
