// The passes that cover their whole target.

in vec2 uv;

uniform sampler2DMS samples;

vec3 exposed(ivec2 pixel, int index) {
    return max(texelFetch(samples, pixel, index).rgb, 0.0) * grade.rgb;
}

#if COPY
void main() {
    // The image repeats, and its opposite edge must not show.
    vec2 inset = 0.5 / vec2(textureSize(image, 0));
    result = textureGrad(image, clamp(uv, inset, 1.0 - inset), dFdx(uv), dFdy(uv));
}

#elif BACKGROUND
void main() {
    vec3 light = background.rgb;
#if FOG
    vec3 aside = across.xyz * (2.0 * uv.x - 1.0) + upward.xyz * (2.0 * uv.y - 1.0);
    vec4 fog = fog_before(eye.xyz + ahead.xyz * ahead.w + aside * mix(1.0, ahead.w, eye.w));
    light = light * fog.a + fog.rgb;
#endif
    result = vec4(stored(light), 1.0);
}

#elif HIGHLIGHTS
// What is brighter than white in a square of four by four pixels, from every other one of them.
// It is capped, so that a glint of one pixel does not flash.
void main() {
    ivec2 size = textureSize(samples), corner = ivec2(uv * vec2(size) - 1.5);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 8; i++) {
        ivec2 pixel = corner + ivec2(i % 2 * 2 + i / 2 % 2, i / 2);
        vec3 light = exposed(clamp(pixel, ivec2(0), size - 1), 0);
        float peak = max(largest(light), 1.0), excess = min(peak - 1.0, 8.0);
        sum += light / peak * (excess * excess / (excess + 1.0));
    }
    result = vec4(sum / 8.0, 1.0);
}

#elif BLUR
void main() {
    vec2 away = 0.9 / vec2(textureSize(image, 0));
    result = (texture(image, uv + away) + texture(image, uv + vec2(away.x, -away.y)) +
              texture(image, uv - away) + texture(image, uv - vec2(away.x, -away.y))) / 4.0;
}

#elif DEVELOP
// Each sample is toned before they are averaged, or the edges of bright things would be jagged.
void main() {
    const float BLOOM = 0.45;
    vec3 bloom = texture(image, uv).rgb * BLOOM, sum = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++)
        sum += toned(exposed(ivec2(gl_FragCoord.xy), i) + bloom);
    // Less than half a step, so that a colour which eight bits can hold is left alone.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(to_srgb(sum / float(SAMPLES)) + dither * (0.85 / 255.0), 1.0);
}
#endif
