// Records each invocation's mask, and does the one thing more that a probe asks for.

// These two leave out the early_fragment_tests that the header adds.
#if defined(ALONE_ARB)
#extension GL_ARB_post_depth_coverage : require
layout(post_depth_coverage) in;
#elif defined(ALONE_EXT)
#extension GL_EXT_post_depth_coverage : require
layout(post_depth_coverage) in;
#else
#include "common/extensions.glsl"
#endif

flat in int vId;
#if defined(CENTROID)
centroid in vec2 vPlace;
#elif defined(SAMPLE_INPUT)
sample in vec2 vPlace;
#endif

uniform float uAlpha;
uniform int uValue;
uniform ivec4 uWatched;
#if defined(SIDE) || defined(RECORD)
layout(std430) buffer Record { uint words[]; };
#endif

#ifdef INTEGER_FIRST
layout(location = 0) out uvec4 oColor;
#else
layout(location = 0) out vec4 oColor;
#endif
layout(location = 1) out uvec2 oMaskAndId;

void main() {
    uint mask = uint(gl_SampleMaskIn[0]);

    // All but CENTROID make the shader run once for each sample.
    uint detail = 0u;
#if defined(CENTROID) || defined(SAMPLE_INPUT)
    detail = packSnorm2x16(vPlace);
#elif defined(SAMPLE_POSITION)
    detail = packSnorm2x16(gl_SamplePosition);
#elif defined(SAMPLE_ID)
    detail = uint(gl_SampleID);
#endif

    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(SIDE)
    // A word for each triangle in each pixel, which joins the halves of a clipped triangle.
    atomicOr(words[((vId - 1) * SIDE + pixel.y) * SIDE + pixel.x], mask);
#elif defined(RECORD)
    // A count, then each invocation. This is not left to the scissor, which some drivers let leak.
    if (pixel == uWatched.xy) {
        uint slot = 1u + 2u * atomicAdd(words[0], 1u);
        words[slot] = mask;
        words[slot + 1u] = detail;
    }
#endif

#ifdef INTEGER_FIRST
    oColor = uvec4(1, 1, 1, uAlpha);
#else
    oColor = vec4(1, 1, 1, uAlpha);
#endif
    oMaskAndId = uvec2(mask, vId);

#if defined(EXPORT)
    STENCIL_REF = uValue + 7 * int(detail);
#elif defined(EXPORT_SKIPPED)
    if (uAlpha < 0.5) STENCIL_REF = uValue;
#endif
#ifdef KEEP
    gl_SampleMask[0] = gl_SampleMaskIn[0] & uValue;
#endif
#ifdef FRAG_DEPTH
    gl_FragDepth = 0.125;
#endif
#ifdef DISCARD
    if (uAlpha < 0.5) discard;
#endif
}
