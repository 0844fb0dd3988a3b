// The one lighting function, shared by every view: a shadowed sun, the sky, and point lights,
// on glTF's metallic-roughness material.
#include "common/sky.glsl"
#include "common/surface.glsl"
#include "common/tally.glsl"

layout(r32ui) uniform uimage2D uShades;

// How much a surface faces the sun: just enough shading to make out shapes.
float relief(Surface s) {
    return 0.25 + 0.75 * smoothstep(-0.4, 1.0, dot(s.normal, uSunDirection));
}

// The inspector's replays need no colour: it takes that from the frame itself.
#if defined(SIMPLE_SHADING) || defined(REPLAY)

vec3 shade_at(Surface s, ivec2 pixel, vec3 position) {
    TALLY(uShades, pixel, 1);
    return s.albedo * relief(s) + s.emissive;
}

#else

uniform mat4 uWorldToShadow;
uniform sampler2DShadow uShadow;
uniform int uLightCount;
// Two blocks, since 16 KiB is all that a block is sure to hold.
layout(std140) uniform LightPlaces { vec4 light_places[1024]; }; // w: 1 / half distance
layout(std140) uniform LightColors { vec4 light_colors[1024]; };

const vec3 SUN = vec3(1.25, 1.12, 0.92);

struct Reflector {
    vec3 normal, view, diffuse, f0;
    float f90, alpha, n_dot_v;
};

// Lambert, and GGX with a linear fit to Smith's visibility. Pi is folded into the lights.
vec3 reflected(Reflector r, vec3 to_light) {
    vec3 halfway = r.view + to_light;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-8));
    float n_dot_l = max(dot(r.normal, to_light), 0.0);
    float n_dot_h = max(dot(r.normal, halfway), 0.0);
    float a2 = r.alpha * r.alpha;
    float spread = max(n_dot_h * n_dot_h * (a2 - 1.0) + 1.0, a2);
    float hidden = 2.0 * mix(2.0 * n_dot_l * r.n_dot_v, n_dot_l + r.n_dot_v, r.alpha);
    float graze = 1.0 - clamp(dot(r.view, halfway), 0.0, 1.0), graze2 = graze * graze;
    vec3 fresnel = mix(r.f0, vec3(r.f90), graze2 * graze2 * graze);
    return (r.diffuse + fresnel * (a2 / (spread * spread * hidden))) * n_dot_l;
}

float sunlight(vec3 position, vec3 normal) {
    // Moving out along the normal, by about two texels, keeps a surface from shadowing itself.
    vec3 at = (uWorldToShadow * vec4(position + normal * (0.0025 * uFocus.w), 1.0)).xyz;
    bool mapped = all(lessThan(abs(at.xy - 0.5), vec2(0.5)));
    float lit = textureLod(uShadow, vec3(at.xy, min(at.z, 1.0)), 0.0);
    return mapped ? lit : 1.0;
}

vec3 shade_at(Surface s, ivec2 pixel, vec3 position) {
    TALLY(uShades, pixel, 1);
    Reflector r;
    r.normal = s.normal;
    r.view = -normalize(ray_through(pixel));
    r.diffuse = s.albedo * (1.0 - s.metallic);
    r.f0 = mix(vec3(0.04), s.albedo, s.metallic);
    r.f90 = min(25.0 * (r.f0.r + r.f0.g + r.f0.b), 1.0); // so a black metal reflects nothing
    r.alpha = max(s.roughness * s.roughness, 0.02);
    r.n_dot_v = max(dot(r.normal, r.view), 0.02);

    float rim = (1.0 - r.n_dot_v) * (1.0 - r.n_dot_v) * (1.0 - s.roughness);
    vec3 mirrored = sky(reflect(-r.view, r.normal).y, 2.0 * r.alpha);
    float open = 1.0 - s.occlusion;
    vec3 color = s.emissive
        + open * r.diffuse * mix(1.6 * GROUND, 0.62 * (ZENITH + HORIZON) * vec3(0.9, 0.75, 0.6), 0.5 + 0.5 * r.normal.y)
        + open * mirrored * mix(r.f0, vec3(r.f90), rim * rim)
        + SUN * sunlight(position, r.normal) * reflected(r, uSunDirection);

    int i = 0;
    if (uLightCount > 0) {
        do {
            vec3 to_light = (light_places[i].xyz - position) * light_places[i].w;
            float distance2 = max(dot(to_light, to_light), 1e-8);
            color += light_colors[i].rgb * reflected(r, to_light * inversesqrt(distance2)) / (1.0 + distance2);
        } while (++i < uLightCount);
    }
    return min(color, 60000.0); // fits a half float
}

#endif

// This depends on the pixel and never on the sample, so all the samples of a fragment get exactly
// the same colour.
vec3 shade(Surface s, ivec2 pixel) {
    return shade_at(s, pixel, position_at(pixel, s.view_depth));
}
