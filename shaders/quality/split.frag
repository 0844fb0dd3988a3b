// Splits a pixel's error, by way of two pictures between it and the truth: the mean of its samples
// as they are shown, and the same with each sample given its triangle's true mean colour.
#include "post/display.glsl"
#include "quality/seen.glsl"

uniform Samples uSamples;
uniform sampler2D uColor, uUnfiltered;
uniform usampler2D uScored;
layout(location = 0) out vec4 oParts;    // coverage, shading, the post filter, and the triangles' contrast
layout(location = 1) out uvec4 oOwners;  // the nearest primitive, the worst shaded, sample 0's name, and the least depth
layout(location = 2) out vec4 oAsShaded; // the mean of the samples as they are shown

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 all_fine = imageLoad(uSums, ivec3(pixel, ALL));
    vec3 nearest = imageLoad(uSums, ivec3(pixel, NEAREST)).xyz, worst = vec3(0.0);
    vec3 truth = all_fine.rgb / all_fine.a, as_shaded = vec3(0.0), well_shaded = vec3(0.0);
    float contrast = 0.0;
    for (int s = 0; s < SAMPLES; s++) {
        Seen seen = seen_at(pixel, s);
        vec3 own = shown(texelFetch(uSamples, pixel, s).rgb);
        vec4 sum = imageLoad(uSums, ivec3(pixel, first_showing(pixel, seen.name)));
        vec3 mean = sum.a > 0.0 ? sum.rgb / sum.a : own;
        as_shaded += own / float(SAMPLES);
        well_shaded += mean / float(SAMPLES);
        contrast = max(contrast, distance(mean, truth));
        nearest = least(nearest, seen.front);
        worst = least(worst, vec3(-distance(own, mean), seen.front.yz));
    }
    float filtered = distance(shown(texelFetch(uColor, pixel, 0).rgb), shown(texelFetch(uUnfiltered, pixel, 0).rgb));
    // Where nothing is scored, nothing was gathered.
    bool known = texelFetch(uScored, pixel, 0).x != 0u;
    oParts = known ? vec4(distance(well_shaded, truth), distance(as_shaded, well_shaded), filtered, contrast) : vec4(0.0);
    oOwners = known ? uvec4(primitive_of(nearest), primitive_of(worst), seen_at(pixel, 0).name, floatBitsToUint(nearest.x)) : uvec4(0u);
    oAsShaded = vec4(as_shaded, 1.0);
}
