// Follows the user's shader, whose main() has been renamed, and records what it did.

flat in uvec4 vIds;
#include "common/record.glsl"

void main() {
#ifdef DEFAULT_COLOR
    samplescope_color = vec4(0.5, 0.5, 0.5, 1.0);
#endif
    samplescope_main();
#ifdef STORE_ID
    export_stencil(samplescope_stencil);
#endif
    record_fragment();
}
