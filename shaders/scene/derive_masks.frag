// Emulates post-depth coverage: a fragment's mask is the samples that hold its triangle at the
// end, which is what the extension gives after a depth pre-pass. The raster masks are compared
// too, to keep the two halves of a clipped triangle apart, as the rasteriser does.
#include "common/samples.glsl"

uniform USamples uOwner;
uniform USamples uMask;
layout(location = 0) out uint oMask;

uvec2 fragment_at(int s) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    return uvec2(texelFetch(uOwner, pixel, s).x, texelFetch(uMask, pixel, s).x & FULL_MASK);
}

void main() {
    uvec2 own = fragment_at(gl_SampleID);
    uint mask = 0u;
    for (int s = 0; s < SAMPLES; s++) {
        if (fragment_at(s) == own) mask |= 1u << s;
    }
    oMask = own.x == 0u ? 0u : mask;
}
