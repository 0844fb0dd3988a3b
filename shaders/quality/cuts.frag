// Finds what was cut away: a fragment that lies in front of the finished depth, and owns nothing.
#include "quality/subject.glsl"

flat in uvec4 vIds;
uniform usampler2D uOwner;
uniform sampler2D uDepth;
layout(r32ui) uniform uimage2D uOutlines;

void main() {
    const float ROUNDING = 1e-6;
    ivec2 pixel = stored(ivec2(gl_FragCoord.xy), textureSize(uOwner, 0).y);
    if (texelFetch(uOwner, pixel, 0).x == vIds.x + uint(gl_PrimitiveID) + 1u) return;
    if (farness(gl_FragCoord.z) < farness(texelFetch(uDepth, pixel, 0).x) - ROUNDING) {
        imageAtomicOr(uOutlines, pixel / GRID, outline_bit(vIds.z) << 16);
    }
}
