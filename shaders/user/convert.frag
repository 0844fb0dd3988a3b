// Copies a texture into the size, the format and the sample count that a user's sampler needs.
// SAMPLES is the source's count.
#include "common/color.glsl"
#include "common/samples.glsl"

#ifdef FROM_INTEGERS
uniform USamples uSource;
#else
uniform Samples uSource;
#endif
uniform vec4 uMapping; // the scale and the offset from a pixel here to one of the source
uniform float uGain;

#ifdef TO_INTEGERS
layout(location = 0) out uvec4 oTexel;
#else
layout(location = 0) out vec4 oTexel;
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy * uMapping.xy + uMapping.zw);
#if defined(EACH_SAMPLE)
    vec4 texel = vec4(texelFetch(uSource, pixel, gl_SampleID));
#elif defined(AVERAGE)
    vec4 texel = vec4(0.0);
    for (int s = 0; s < SAMPLES; s++) texel += texelFetch(uSource, pixel, s) / float(SAMPLES);
#else
    vec4 texel = vec4(texelFetch(uSource, pixel, 0));
#endif
#ifdef ENCODE
    texel.rgb = encode_srgb(texel.rgb);
#endif
#ifdef TO_INTEGERS
    oTexel = uvec4(ivec4(round(texel * uGain)));
#else
    oTexel = texel;
#endif
}
