// Follows a captured fragment shader whose outputs have become ordinary variables, and records what
// it did.
#include "common/record.glsl"
#include "common/tally.glsl"
#include "inspect/values.glsl"

// Red is the draw plus one where it wrote a NaN or an infinity. Alpha is for alpha-to-coverage.
layout(location = 0) out vec4 lab_output;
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

void lab_finish(vec4 color, bool is_not_finite) {
    lab_output = vec4(is_not_finite ? vIds.z + 1u : 0u, 0.0, 0.0, color.a);
    lab_note_color(color);
    record_fragment();
}
