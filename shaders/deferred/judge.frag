// Judges the edge test against the truth, which the stored triangle indices give.
#include "deferred/edges.glsl"

uniform USamples uOwner;
uniform usampler2D uShadeCounts;
uniform usampler2D uDifference;
layout(location = 0) out uint oValue;

#define PIXEL ivec2(gl_FragCoord.xy)

uint true_fragments() {
    uint count = 0u;
    for (int s = 0; s < SAMPLES; s++) {
        uint owner = texelFetch(uOwner, PIXEL, s).x;
        bool first = owner != 0u;
        for (int other = 0; other < s; other++) {
            first = first && (texelFetch(uOwner, PIXEL, other).x != owner || masks[other] != masks[s]);
        }
        count += uint(first);
    }
    return count;
}

uint edges(bool found) {
    return uint(found);
}

// 0: no edge; 1: found; 2: missed, to no visible effect; 3: missed, and visibly wrong.
uint missed(bool found) {
    if (found || true_fragments() < 2u) return uint(found);
    return texelFetch(uDifference, PIXEL, 0).x > 1u ? 3u : 2u;
}

uint wasted(bool found) {
    uint shades = texelFetch(uShadeCounts, PIXEL, 0).x;
    return shades - min(shades, true_fragments());
}

void main() {
    oValue = MEASURE(is_edge(PIXEL, load_samples(PIXEL)));
}
