// Follows a captured fragment shader whose outputs have become ordinary variables, and records what
// it did.
#include "common/record.glsl"
#include "common/tally.glsl"
#include "inspect/values.glsl"

layout(location = 0) out vec4 lab_output; // for alpha-to-coverage
layout(r32ui) uniform uimage2D uShades;
layout(r32ui) uniform uimage2D uInvocations;

void lab_start() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(LAB_UPSIDE_DOWN) && defined(COUNT) && !defined(REPLAY)
    pixel.y = imageSize(uShades).y - 1 - pixel.y;
#endif
    TALLY(uShades, pixel, 1);
    TALLY(uInvocations, pixel, 1);
}

void lab_finish(vec4 color) {
    lab_output = color;
    lab_note_color(color);
    record_fragment();
}
