// The depth pre-pass, and the shadow map. Its tests are late, so what it cuts out writes no depth.
#include "common/geometry.glsl"

layout(location = 0) out vec4 oColor; // only its alpha matters, for alpha-to-coverage

void main() {
    SKIP_IF_EMPTY();
    oColor = vec4(0.0, 0.0, 0.0, cut_out_alone());
#ifdef PER_SAMPLE
    if (gl_SampleID < 0) discard; // never true: it makes this run as often as the main pass
#endif
    record_fragment();
}
