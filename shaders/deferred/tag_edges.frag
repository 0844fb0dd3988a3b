// Writes 1 to a single-sample stencil buffer at edge pixels.
#include "common/extensions.glsl"
#include "deferred/edges.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool edge = is_edge(pixel, load_samples(pixel));
#ifdef STENCIL_REF
    STENCIL_REF = int(edge);
#else
    if (!edge) discard; // the rest get the fixed reference, over a cleared buffer
#endif
}
