// The boxes that change what lies in them or behind them: stamps and fogs.

#if STAMPS
uniform sampler2DArray stamp_images;

// Premultiplied. `pixel` is how far the position moves from one pixel to the next, in X and in Y.
vec4 stamp_color(Volume stamp, vec3 position, vec3 normal, mat2x3 pixel) {
    vec3 place = vec4(position, 1.0) * stamp.to_box;
    float footprint = max(max(length((vec4(pixel[0], 0.0) * stamp.to_box).xz),
                              length((vec4(pixel[1], 0.0) * stamp.to_box).xz)), 1e-6);
    vec3 inside = clamp((0.5 - abs(place)) / vec3(footprint, 0.02, footprint), 0.0, 1.0);
    float cover = stamp.color.a * inside.x * inside.y * inside.z *
                  smoothstep(0.15, 0.5, dot(normal, stamp.detail.xyz));
    vec4 texel = vec4(1.0 - smoothstep(0.3, 0.5, length(place.xz)));
    if (stamp.detail.w >= 0.0 && cover > 0.0)
        texel = textureLod(stamp_images, vec3(place.xz + 0.5, stamp.detail.w),
                           log2(footprint * float(textureSize(stamp_images, 0).x)) - 0.5);
    return texel * vec4(stamp.color.rgb, 1.0) * cover;
}

vec3 stamped(vec3 color, vec3 position, vec3 normal, mat2x3 pixel, uvec2 masks) {
    while ((masks.x | masks.y) != 0u) {
        int index = masks.x != 0u ? take_lowest(masks.x) : 32 + take_lowest(masks.y);
        vec4 stamp = stamp_color(stamps[index], position, normal, pixel);
        color = color * (1.0 - stamp.a) + stamp.rgb;
    }
    return color;
}
#endif

#if FOG
// The integral of a fog's density along a ray.
float thickness(Volume fog, vec3 from, vec3 ray) {
    const int STEPS = LOW == 1 ? 3 : 8;
    vec3 start = vec4(from, 1.0) * fog.to_box, along = vec4(ray, 0.0) * fog.to_box;
    vec3 pace = 1.0 / mix(along, vec3(1e-8), lessThan(abs(along), vec3(1e-8)));
    vec3 middle = -start * pace, half_span = 0.5 * abs(pace);
    float enter = max(largest(middle - half_span), 0.0);
    float span = min(-largest(-middle - half_span), 1.0) - enter;
    if (span <= 0.0)
        return 0.0;
    float sum = 0.0;
    for (int i = 0; i < STEPS; i++) {
        vec3 place = start + along * (enter + span * (float(i) + 0.5) / float(STEPS));
        vec3 share = smoothstep(0.0, 1.0, (0.5 - abs(place)) * fog.detail.y);
        sum += share.x * share.y * share.z;
    }
    return fog.detail.x * length(ray) * span * sum / float(STEPS);
}

// The light that fog adds in front of a point, and in alpha the share of the point's that is left.
// Fogs on one ray mix by their thickness, so their order does not matter.
vec4 fog_before(vec3 point) {
    vec3 ray = ray_to(point);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < int(background.w); i++)
        sum += vec4(fogs[i].color.rgb, 1.0) * thickness(fogs[i], point - ray, ray);
    float left = exp(-sum.a);
    return vec4(sum.rgb / max(sum.a, 1e-6) * (1.0 - left), left);
}
#endif
