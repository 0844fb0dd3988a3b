// An integer texture that is shown through a palette of 256 colours, or counted.
#include "common/samples.glsl"

uniform USamples uValues;

uint value_at(ivec2 pixel, int s) {
#ifdef CYCLE_CHANNEL
    // Indices, of which 0 is "none", go round the other 255 colours.
    uint index = texelFetch(uValues, pixel, s)[CYCLE_CHANNEL];
    return index == 0u ? 0u : 1u + (index - 1u) % 255u;
#else
    return texelFetch(uValues, pixel, s).x;
#endif
}
