// Shades a transparent fragment and adds it to its list.
//
// The store is a side effect, which the depth test cannot undo. With late tests, hidden fragments
// are stored too. With early tests they are not, but a half-hidden one still has its whole raster
// mask, and bleeds over the opaque edge. Post-depth coverage gives just the visible samples.
#include "common/geometry.glsl"
#include "common/lighting.glsl"
#include "transparency/nodes.glsl"

uniform uint uCapacity;
#ifdef RATIONED
// A pool that is too small serves the pixels with the shortest lists. Of those whose length is
// exactly uLongest, it serves the ones up to uLastServed.
uniform usampler2D uWanted;
uniform uint uLongest;
uniform uint uLastServed; // y << 16 | x
#endif
uniform Samples uOpaqueDepth;
layout(r32ui) uniform uimage2D uDropped;
layout(r32ui) uniform uimage2D uLayers;
layout(r32ui) uniform uimage2D uMaskBits;

void main() {
    SKIP_IF_EMPTY();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float alpha;
    Surface surface = this_surface(alpha);
    Node node;
    node.mask = uint(gl_SampleMaskIn[0]) & FULL_MASK;
    node.triangle = triangle_index();
#ifdef PER_SAMPLE
    int list = gl_SampleID;
    // gl_FragCoord.z need not move to the sample, and on NVIDIA it stays at the pixel's centre.
    node.depth = 0.5 * vSampleDepth.x / vSampleDepth.y + 0.5;
    node.slope = vec2(0.0);
#else
    int list = 0;
    node.depth = gl_FragCoord.z;
    node.slope = vec2(dFdxFine(node.depth), dFdyFine(node.depth));
#endif
    record_fragment();

#ifndef REPLAY
#ifdef TRIM_MASK
    // Emulates post-depth coverage, by repeating the depth test at the buffer's precision.
    for (int s = 0; s < SAMPLES; s++) {
        vec2 depths = vec2(depth_at(node, uPositions[s]), texelFetch(uOpaqueDepth, pixel, s).x);
        depths = round(depths * 16777215.0);
        if (depths.x >= depths.y) node.mask &= ~(1u << s);
    }
#endif
    if (node.mask == 0u || gl_HelperInvocation) return;
    TALLY(uLayers, pixel, 1);
    TALLY(uMaskBits, pixel, bitCount(node.mask));

#ifdef RATIONED
    uint wanted = texelFetch(uWanted, pixel, 0).x, place = uint(pixel.y) << 16 | uint(pixel.x);
    if (wanted > uLongest || (wanted == uLongest && place > uLastServed)) {
        imageAtomicAdd(uDropped, pixel, 1u);
        return;
    }
#endif
    uint index = atomicAdd(node_count, 1u);
    if (index >= uCapacity) {
        imageAtomicAdd(uDropped, pixel, 1u);
        return;
    }
    node.color = pack_color(vec4(shade(surface, pixel), 1.0) * alpha);
    node.next = imageAtomicExchange(uHeads, ivec3(pixel, list), index + 1u);
    nodes[index] = node;
#endif
}
