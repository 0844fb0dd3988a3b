// Adds one shifted single-sample ("fine") frame to the sums from which each of the picture's
// samples gets its triangle's true mean colour. It has GRID by GRID pixels for each of the picture's.
#include "post/display.glsl"
#include "quality/seen.glsl"

layout(early_fragment_tests) in;
uniform sampler2D uColor, uFineDepth, uFinePanes;
uniform usampler2D uFineOwner, uFineNearestPane;
layout(r32ui) uniform uimage2D uOutlines;
uniform bool uFirst;

#define PIXEL ivec2(gl_FragCoord.xy)

void add(int layer, vec4 color) {
    imageStore(uSums, ivec3(PIXEL, layer), imageLoad(uSums, ivec3(PIXEL, layer)) + color);
}

void add_fine(ivec2 fine) {
    uvec4 owner = texelFetch(uFineOwner, fine, 0);
    if (owner.y != 0u) imageAtomicOr(uOutlines, PIXEL, outline_bit(owner.y - 1u));
    Seen seen = solid(owner, texelFetch(uFineDepth, fine, 0));
#ifdef GLASS
    ivec2 at = stored(fine, GRID * int(uSize.y));
    seen = glazed(seen, texelFetch(uFinePanes, at, 0), texelFetch(uFineNearestPane, at, 0));
#endif
    vec4 color = vec4(shown(texelFetch(uColor, fine, 0).rgb), 1.0);
    int layer = first_showing(PIXEL, seen.name);
    if (layer < SAMPLES) add(layer, color);
    add(ALL, color);
    imageStore(uSums, ivec3(PIXEL, NEAREST), vec4(least(imageLoad(uSums, ivec3(PIXEL, NEAREST)).xyz, seen.front), 0.0));
}

void main() {
    if (uFirst) {
        for (int layer = 0; layer <= NEAREST; layer++) {
            imageStore(uSums, ivec3(PIXEL, layer), vec4(layer == NEAREST ? 2.0 : 0.0, 0.0, 0.0, 0.0));
        }
    }
    for (int k = 0; k < GRID * GRID; k++) add_fine(GRID * PIXEL + ivec2(k % GRID, k / GRID));
}
