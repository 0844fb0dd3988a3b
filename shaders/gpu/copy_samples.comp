// GL cannot read a multisampled texture back, so this copies its samples to a buffer.
#include "common/samples.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#if defined(SIGNED)
uniform ISamples uSource;
#define BITS(texel) uvec4(texel)
#elif defined(INTEGER)
uniform USamples uSource;
#define BITS(texel) (texel)
#else
uniform Samples uSource;
#define BITS(texel) floatBitsToUint(texel)
#endif

uniform ivec4 uRect; // x, y, width, height
uniform int uChannels;
uniform int uOffset;
layout(std430) writeonly buffer Words { uint words[]; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, uRect.zw))) return;
    ivec2 pixel = uRect.xy + ivec2(at.x, uRect.w - 1 - at.y);
    for (int s = 0; s < SAMPLES; s++) {
        uvec4 texel = BITS(texelFetch(uSource, pixel, s));
        int first = uOffset + ((at.y * uRect.z + at.x) * SAMPLES + s) * uChannels;
        for (int c = 0; c < 4; c++) {
            if (c < uChannels) words[first + c] = texel[c];
        }
    }
}
