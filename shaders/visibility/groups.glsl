// Which of a pixel's samples are shaded as one, and where.
#include "common/samples.glsl"
#include "techniques/fragments.glsl"
#include "visibility/instances.glsl"

uniform USamples uOwner;
// Whatever names a sample's fragment: its post-depth mask or, as raster masks cannot, its triangle.
uniform USamples uNames;
uniform USamples uTags; // the stencil buffer
uniform vec2 uPositions[SAMPLES];

uint names[SAMPLES];

uint name_at(int s) {
    return names[s];
}

// Call this before first_group(). It gives the samples that hold geometry.
uint load_samples(ivec2 pixel) {
    uint drawn = 0u;
    for (int s = 0; s < SAMPLES; s++) {
        names[s] = texelFetch(uNames, pixel, s).x;
        drawn |= uint(names[s] != 0u) << s;
    }
    return drawn;
}

bool is_shaded_alone(ivec2 pixel, uint group) {
#if defined(EACH_SAMPLE)
    return true;
#elif defined(TAG)
    return group != 0u && (texelFetch(uTags, pixel, findLSB(group)).x & uint(TAG)) != 0u;
#else
    return false;
#endif
}

// The samples of `among` that share the shading of its lowest.
uint first_group(ivec2 pixel, uint among) {
    return is_shaded_alone(pixel, among) ? among & (0u - among) : first_fragment(among, SAMPLES);
}

uvec2 owner_of(ivec2 pixel, uint group) {
    return texelFetch(uOwner, pixel, findLSB(group)).xy;
}

uint set_of(ivec2 pixel, uint group) {
    return instances[owner_of(pixel, group).y - 1u].mesh.z;
}

// Where its inputs are taken, from the pixel's centre.
vec2 offset_of(ivec2 pixel, uint group) {
    if (is_shaded_alone(pixel, group)) return uPositions[findLSB(group)] - 0.5;
    vec2 sum = vec2(0.0);
#ifdef CENTROID
    // A triangle is convex, so the mean of its samples is inside it.
    for (int s = 0; s < SAMPLES; s++) sum += has_sample(group, s) ? uPositions[s] - 0.5 : vec2(0.0);
    sum = group == FULL_MASK ? vec2(0.0) : sum / float(bitCount(group));
#endif
    return sum;
}
