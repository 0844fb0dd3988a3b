// Follows the user's fragment shader, whose outputs have become ordinary variables, and records
// what it did.

// The user may have redeclared gl_FragCoord. What follows needs it as OpenGL has it by default.
#if defined(REPLAY_UPPER_LEFT) || defined(REPLAY_INTEGER_CENTRE)
uniform vec2 uFrameSize;
vec4 lab_frag_coord() {
    vec4 at = gl_FragCoord;
#ifdef REPLAY_INTEGER_CENTRE
    at.xy += 0.5;
#endif
#ifdef REPLAY_UPPER_LEFT
    at.y = uFrameSize.y - at.y;
#endif
    return at;
}
#define gl_FragCoord lab_frag_coord()
#endif

#ifdef LISTED_MASKS
#undef gl_SampleMaskIn
#endif

flat in uvec4 vIds;
#include "common/record.glsl"
#include "inspect/values.glsl"

#ifdef STORE_FETCHED
layout(location = 0) inout vec4 oShown;
vec4 lab_fetched() { return oShown; }
#else
layout(location = 0) out vec4 oShown;
#endif
#ifdef STORE_BITS
layout(location = 4) out uvec4 oBits; // one output, exactly
uniform int uWhichOutput;
#endif

// `render/views/shader/assemble.rs` generates these two for each shader.
vec4 lab_shown();
uvec4 lab_bits(int which);

// Runs wherever main() returns.
void lab_finish() {
    oShown = lab_shown();
    lab_note_color(lab_shown());
#ifdef STORE_BITS
    oBits = lab_bits(uWhichOutput);
#endif
#ifdef STORE_ID
    export_stencil(lab_stencil);
#endif
    record_fragment();
}
