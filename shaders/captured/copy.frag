// Copies an image where a blit cannot: into samples from another count, size or way up, from a
// layer for each sample, or into another format. Or it resolves by inverse luminance.
#include "common/samples.glsl"
#include "common/color.glsl"
#include "techniques/resolve_filters.glsl"

#if defined(SIGNED)
#define TYPED(name) i##name
#elif defined(UNSIGNED) || defined(STENCIL)
#define TYPED(name) u##name
#else
#define TYPED(name) name
#endif

#if defined(LAYERS)
uniform TYPED(sampler2DArray) uSource;
#define FETCH(pixel) texelFetch(uSource, ivec3(pixel, gl_SampleID % textureSize(uSource, 0).z), 0)
#elif SAMPLES > 1
uniform TYPED(sampler2DMS) uSource;
#define FETCH(pixel) texelFetch(uSource, pixel, gl_SampleID % SAMPLES)
#else
uniform TYPED(sampler2D) uSource;
#define FETCH(pixel) texelFetch(uSource, pixel, 0)
#endif

uniform vec4 uMapping; // the scale and the offset from gl_FragCoord to the source's pixels
uniform uint uBit;

#ifdef AS_FLOATS
layout(location = 0) out vec4 oColor;
#else
layout(location = 0) out TYPED(vec4) oColor;
#endif

void main() {
#ifdef WEIGHTED
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int s = 0; s < SAMPLES; s++) {
        vec4 color = texelFetch(uSource, ivec2(gl_FragCoord.xy), s);
        float weight = dimmed(1.0, max(luminance(color.rgb), 0.0));
        sum += weight * color;
        weights += weight;
    }
    oColor = sum / weights;
#else
    TYPED(vec4) texel = FETCH(ivec2((floor(gl_FragCoord.xy) + 0.5) * uMapping.xy + uMapping.zw));
#if defined(AS_FLOATS) && defined(DEPTH)
    oColor = vec4(texel.xxx, 1.0);
#elif defined(AS_FLOATS)
    oColor = vec4(texel) / 255.0;
#elif defined(STENCIL)
    if ((texel.x & uBit) == 0u) discard;
#elif defined(DEPTH)
    gl_FragDepth = texel.x;
#else
    oColor = texel;
#endif
#endif
}
