// In place of a pass's own shader: counts its invocations, and shades nothing.
#include "common/tally.glsl"

layout(early_fragment_tests) in;
layout(r32ui) uniform uimage2D uShades;

void main() {
    TALLY(uShades, ivec2(gl_FragCoord.xy), 1);
}
