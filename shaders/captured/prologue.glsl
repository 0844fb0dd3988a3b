// Goes before a captured program's fragment shader. It is GLSL 4.50 and GLSL ES 3.10.
precision highp float;
precision highp int;

flat in uvec4 vIds;

// The replay may be upside down, or at another size. The shader sees what its program saw.
uniform vec4 lab_window; // the scale and the offset from our gl_FragCoord to the program's
#define LAB_FRAG_COORD vec4(gl_FragCoord.xy * lab_window.xy + lab_window.zw, gl_FragCoord.zw)
#define LAB_PRIMITIVE_ID int(vIds.w)
#ifdef LAB_UPSIDE_DOWN
#define LAB_UP(change) (-(change))
#define LAB_SAMPLE_POSITION vec2(gl_SamplePosition.x, 1.0 - gl_SamplePosition.y)
#else
#define LAB_UP(change) (change)
#define LAB_SAMPLE_POSITION gl_SamplePosition
#endif
#define LAB_dFdy(value) LAB_UP(dFdy(value))
#define LAB_dFdyFine(value) LAB_UP(dFdyFine(value))
#define LAB_dFdyCoarse(value) LAB_UP(dFdyCoarse(value))
#define LAB_interpolateAtOffset(value, by) interpolateAtOffset(value, (by) * vec2(1.0, LAB_UP(1.0)))

// By the bits, since a compiler may assume that isnan() is false.
#define LAB_NOT_FINITE(color) equal(floatBitsToUint(color) & 0x7F800000u, uvec4(0x7F800000u))
#define LAB_FINITE(color) mix(color, vec4(0.0), LAB_NOT_FINITE(color))

uniform float lab_alpha_reference;

#ifdef LAB_CUTS
#include "common/cuts.glsl"
#endif
