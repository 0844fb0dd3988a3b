// Shades each of a pixel's visible fragments once, weighted by its samples.
#include "common/emit.glsl"
#include "common/lighting.glsl"
#include "techniques/fragments.glsl"
#include "visibility/rebuild.glsl"

uniform USamples uOwner;
// Whatever names a sample's fragment: its post-depth mask or, as raster masks cannot, its triangle.
uniform USamples uNames;
uniform USamples uTags; // the stencil buffer
#ifdef BY_SET
// Each draw adds the share of the fragments that have its set of textures, and the first the sky's.
uniform uint uSet;
#else
const uint uSet = 0u;
#endif
uniform vec2 uPositions[SAMPLES];
layout(location = 0) out vec4 oColor;

uint names[SAMPLES];

uint name_at(int s) {
    return names[s];
}

// From the pixel's centre. A triangle is convex, so the mean of its samples is inside it.
vec2 centroid_of(uint group) {
    vec2 sum = vec2(0.0);
    for (int s = 0; s < SAMPLES; s++) sum += has_sample(group, s) ? uPositions[s] - 0.5 : vec2(0.0);
    return sum / float(bitCount(group));
}

bool is_shaded_alone(ivec2 pixel, int s) {
#ifdef TAG
    return (texelFetch(uTags, pixel, s).x & uint(TAG)) != 0u;
#else
    return true;
#endif
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint left = 0u;
    for (int s = 0; s < SAMPLES; s++) {
        names[s] = texelFetch(uNames, pixel, s).x;
        left |= uint(names[s] != 0u) << s;
    }
#ifdef BARYCENTRICS
    vec3 color = vec3(0.0);
#else
    vec3 color = uSet == 0u ? emit(pixel, FULL_MASK & ~left, background(pixel)) : vec3(0.0);
#endif
#ifdef BY_SET
    for (int s = 0; s < SAMPLES; s++) {
        uint instance = texelFetch(uOwner, pixel, s).y;
        if (instance != 0u && instances[instance - 1u].mesh.z != uSet) left &= ~(1u << s);
    }
#endif
    while (left != 0u) {
        int first = findLSB(left);
        uint group = first_fragment(left, SAMPLES);
        vec2 offset = vec2(0.0);
#ifdef CENTROID
        if (group != FULL_MASK) offset = centroid_of(group);
#endif
#if defined(EACH_SAMPLE) || defined(TAG)
        if (is_shaded_alone(pixel, first)) {
            group = 1u << first;
            offset = uPositions[first] - 0.5;
        }
#endif
        left &= ~group;

        vec3 weights;
        uvec2 owner = texelFetch(uOwner, pixel, first).xy;
        Attributes attributes = rebuild(owner, pixel, offset, weights);
#ifdef BARYCENTRICS
        const mat2x3 BLUE_AND_ORANGE = mat2x3(0.061, 0.376, 1.0, 1.0, 0.305, 0.013);
        weights = clamp(weights, 0.0, 1.0);
        color += emit(pixel, group, BLUE_AND_ORANGE * (weights.xy * weights.xy));
#else
        float alpha;
        Surface surface = surface_of(attributes, alpha);
#ifdef SPECULAR_AA
        surface.roughness = widened_roughness(surface.roughness,
            normal_step(owner, pixel, offset, 0, surface.normal),
            normal_step(owner, pixel, offset, 1, surface.normal));
#endif
        vec3 position = position_at(pixel, surface.view_depth);
        position += mat3(uPixelToWorld) * vec3(offset * mix(1.0, surface.view_depth, uPerspective), 0.0);
        color += emit(pixel, group, shade_at(surface, pixel, position));
#endif
    }
    oColor = vec4(color, uSet == 0u);
}
