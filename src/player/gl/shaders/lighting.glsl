// How lamps and the ambient light show a surface. A radiance of one shows a matt surface that
// faces it in its own colour.
#if LIT

struct Surface {
    vec3 position, normal, to_eye;
    vec3 diffuse, specular;
    float roughness;
};

#if SHADOWS
uniform sampler2DArrayShadow shadow_maps;

// A sun's nearest map that holds the point, or the face of a cube that the point is behind.
int shadow_view_of(Lamp lamp, vec3 point) {
    int view = int(lamp.shadow.x), count = int(lamp.shadow.y);
    if (count == 6) {
        vec3 away = point - lamp.position.xyz, size = abs(away);
        if (size.x >= size.y && size.x >= size.z)
            return view + int(away.x < 0.0);
        return view + (size.y >= size.z ? 2 + int(away.y < 0.0) : 4 + int(away.z < 0.0));
    }
    for (int last = view + count - 1; view < last; view++) {
        vec3 place = (shadow_views[view].to_map * vec4(point, 1.0)).xyz;
        place.xy /= shadow_views[view].detail.z;
        if (largest(abs(place - 0.5)) < 0.49)
            break;
    }
    return view;
}

// How the depth of the surface's plane changes from one texel of a map to the next.
vec2 depth_slope(mat4 to_map, vec3 place, vec3 normal) {
    vec3 tangent = cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0));
    vec4 one = to_map * vec4(tangent, 0.0), other = to_map * vec4(cross(normal, tangent), 0.0);
    vec3 plane = cross(one.xyz - place * one.w, other.xyz - place * other.w);
    return -plane.xy * plane.z / max(plane.z * plane.z, 1e-20);
}

// The share of a lamp's light that arrives, under a tent six texels wide. Each tap is compared with
// the surface's own plane, so the bias need cover only one texel and not the whole tent.
float unshadowed(Lamp lamp, Surface surface) {
    ShadowView view = shadow_views[shadow_view_of(lamp, surface.position)];
    vec4 projected = view.to_map * vec4(surface.position, 1.0);
    projected += view.to_map * vec4(surface.normal * (1.5 * view.detail.y * projected.w), 0.0);
    vec3 place = projected.xyz / max(projected.w, 1e-6);
#if LOW
    float share = texture(shadow_maps, vec4(place.xy / view.detail.z, view.detail.x, min(place.z, 1.0)));
#else
    vec2 slope = depth_slope(view.to_map, place, surface.normal);

    // A bilinear tap between two texels gives each of them its weight.
    vec2 part = fract(place.xy - 0.5);
    vec2 weights[3] = vec2[](3.0 - 2.0 * part, vec2(5.0), 1.0 + 2.0 * part);
    vec2 steps[3] = vec2[]((2.0 - part) / weights[0] - 2.0, (2.0 + part) / 5.0,
                           part / weights[2] + 2.0);
    float sum = 0.0;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) {
            vec2 away = vec2(steps[x].x, steps[y].y) - part;
            float depth = min(place.z + min(dot(away, slope), 0.0), 1.0);
            vec4 tap = vec4((place.xy + away) / view.detail.z, view.detail.x, depth);
            sum += weights[x].x * weights[y].y * texture(shadow_maps, tap);
        }
    float share = sum / 81.0;
#endif
    vec2 inset = min(place.xy, view.detail.z - place.xy);
    return mix(1.0, share, clamp(min(inset.x, inset.y) - 2.0, 0.0, 1.0));
}
#endif

// Lambert's diffuse term, and a GGX highlight with Schlick's Fresnel term.
vec3 reflected(Surface surface, vec3 to_lamp) {
#if LOW
    return (surface.diffuse + surface.specular * 0.5) * max(dot(surface.normal, to_lamp), 0.0);
#else
    vec3 halfway = to_lamp + surface.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-8));
    float facing = max(dot(surface.normal, to_lamp), 0.0);
    float seen = abs(dot(surface.normal, surface.to_eye)) + 1e-4;
    float aligned = max(dot(surface.normal, halfway), 0.0);
    float width = surface.roughness * surface.roughness;
    float peak = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    float visible = 0.5 / mix(2.0 * facing * seen, facing + seen, width);
    float grazing = 1.0 - max(dot(to_lamp, halfway), 0.0);
    grazing *= (grazing * grazing) * (grazing * grazing);
    vec3 fresnel = mix(surface.specular, vec3(1.0), grazing);
    return (surface.diffuse + fresnel * min(peak * peak * visible, 100.0)) * facing;
#endif
}

vec3 lamp_light(Lamp lamp, Surface surface) {
    vec3 toward = lamp.position.w > 0.0 ? lamp.position.xyz - surface.position : -lamp.direction.xyz;
    float squared = max(dot(toward, toward), 1e-8);
    toward *= inversesqrt(squared);
    float reach = min(squared * lamp.position.w * lamp.position.w, 1.0);
    float falloff = (1.0 - reach) * (1.0 - reach) / (1.0 + 6.0 * reach);
    float cone = lamp.radiance.w - dot(toward, lamp.direction.xyz) * lamp.direction.w;
    return lamp.radiance.rgb * (falloff * smoothstep(0.0, 1.0, cone)) * reflected(surface, toward);
}

// The ambient light is whole from above and dimmer from below. What is smooth mirrors a horizon.
vec3 ambient_light(Surface surface) {
    float sky = 0.72 + dot(surface.normal, vec3(0.06, 0.28, 0.0));
#if LOW
    return ambient.rgb * (surface.diffuse + surface.specular) * sky;
#else
    float height = reflect(-surface.to_eye, surface.normal).y;
    float blur = 0.05 + surface.roughness * surface.roughness * 2.0;
    float mirrored = mix(0.5, 1.8 - 0.5 * max(height, 0.0), smoothstep(-blur, blur, height));
    float grazing = 1.0 - abs(dot(surface.normal, surface.to_eye));
    grazing *= (grazing * grazing) * (grazing * grazing);
    vec3 fresnel =
        mix(surface.specular, max(vec3(0.8 - surface.roughness), surface.specular), grazing);
    return ambient.rgb * (surface.diffuse * sky + fresnel * mirrored);
#endif
}

vec3 lit(vec3 position, vec3 normal, vec3 color, float roughness, float metallic, uvec2 masks) {
    Surface surface =
        Surface(position, normal, -normalize(ray_to(position)), color * (0.98 - 0.98 * metallic),
                mix(vec3(0.04), color, metallic), clamp(roughness, 0.1, 1.0));
    vec3 light = ambient_light(surface);
    for (uint mask = masks.x; mask != 0u;)
        light += lamp_light(lamps[take_lowest(mask)], surface);
#if SHADOWS
    for (uint mask = masks.y; mask != 0u;) {
        Lamp lamp = lamps[take_lowest(mask)];
        vec3 whole = lamp_light(lamp, surface);
        if (largest(whole) > 0.0)
            light += whole * unshadowed(lamp, surface);
    }
#endif
    return light;
}

#endif
