// The box resolve, fused into a pass that works out colours for groups of samples.
#include "common/samples.glsl"
#include "common/sky.glsl"

#ifdef KEEP_SAMPLES
// A layer for each sample, since some drivers have no multisampled images.
layout(rgba16f) writeonly uniform image2DArray uSampleColors;
uniform ivec4 uKeptRect; // the pixels whose samples are wanted
#endif

// Gives the share of the pixel's colour that these samples make up.
vec3 emit(ivec2 pixel, uint samples, vec3 color) {
#ifdef KEEP_SAMPLES
    bool is_kept = all(lessThan(uvec2(pixel - uKeptRect.xy), uvec2(uKeptRect.zw)));
    for (uint left = is_kept ? samples : 0u; left != 0u; left &= left - 1u) {
        imageStore(uSampleColors, ivec3(pixel, findLSB(left)), vec4(color, 1.0));
    }
#endif
    return color * (float(bitCount(samples)) / float(SAMPLES));
}

vec3 light_sky(ivec2 pixel, uint drawn) {
    return emit(pixel, FULL_MASK & ~drawn, background(pixel));
}
