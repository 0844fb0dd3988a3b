// Lists every fragment that reaches the scissored pixel. No test is on, so these are raster masks.
flat in uvec4 vIds; // all that every vertex stage is sure to give
#include "common/record.glsl"

uniform ivec4 uRect;
uniform uint uStep;
layout(std430) buffer Found {
    uvec4 count; // x: all of them, whether or not they fit below
    uvec4 found[];
};

void main() {
    // Mesa 22's llvmpipe lets samples of neighbouring pixels through the scissor.
    if (gl_HelperInvocation || ivec2(gl_FragCoord.xy) != uRect.xy) return;
    uint at = atomicAdd(count.x, 1u);
    if (at < uint(found.length())) found[at] = uvec4(triangle_index(), gl_SampleMaskIn[0], uStep, 0u);
}
