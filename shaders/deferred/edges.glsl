// Which of a pixel's samples can share one lighting evaluation.
#include "common/samples.glsl"
#include "deferred/gbuffer.glsl"
#include "techniques/fragments.glsl"

uniform USamples uGBuffer;
uniform USamples uMask;   // the G-buffer itself, unless the masks are 32 bits wide
uniform vec2 uThresholds; // a share of the depth, and a cosine

uint masks[SAMPLES];

uint name_at(int s) {
    return masks[s];
}

// Call this first. It gives the samples that hold geometry.
uint load_samples(ivec2 pixel) {
    uint drawn = 0u;
    for (int s = 0; s < SAMPLES; s++) {
        masks[s] = texelFetch(uMask, pixel, s).x & FULL_MASK;
        drawn |= uint(masks[s] != 0u) << s;
    }
    return drawn;
}

bool alike(Surface a, Surface b) {
    bool same = abs(a.view_depth - b.view_depth) <= uThresholds.x * abs(a.view_depth)
        && dot(a.normal, b.normal) >= uThresholds.y - 1e-6;
#ifdef MERGED
    vec3 gap = abs(a.albedo - b.albedo) + abs(a.emissive - b.emissive);
    same = same && gap.r + gap.g + gap.b + abs(a.roughness - b.roughness) + abs(a.metallic - b.metallic)
        + abs(a.occlusion - b.occlusion) < 0.06;
#endif
    return same;
}

// The samples of `among` that can share the lighting of its lowest. All of `among` must hold geometry.
uint first_group(ivec2 pixel, uint among) {
#ifdef DISCONTINUITY
    uint group = among & (0u - among);
#else
    uint group = first_fragment(among, SAMPLES);
#endif
#if defined(DISCONTINUITY) || defined(MERGED)
    uint others = among & ~group;
    if (others != 0u) {
        Surface leader = unpack_surface(texelFetch(uGBuffer, pixel, findLSB(among)));
        for (; others != 0u; others &= others - 1u) {
            int s = findLSB(others);
            if (alike(leader, unpack_surface(texelFetch(uGBuffer, pixel, s)))) group |= 1u << s;
        }
    }
#endif
    return group;
}

// A pixel of nothing but sky is no edge.
bool is_edge(ivec2 pixel, uint drawn) {
    return drawn != 0u && first_group(pixel, drawn) != FULL_MASK;
}
