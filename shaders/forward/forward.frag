// Forward shading: one colour for each fragment, copied to all the samples that it wins.
#define MAY_CUT_BY_MASK
#include "common/geometry.glsl"
#include "common/lighting.glsl"

layout(location = 0) out vec4 oColor;
layout(r32ui) uniform uimage2D uLayers;

void main() {
    SKIP_IF_EMPTY();
    float alpha;
    Surface surface = this_surface(alpha);
#ifdef BLENDED
    TALLY(uLayers, ivec2(gl_FragCoord.xy), 1);
#else
    alpha = cut_out(alpha);
#endif
#ifdef INPUTS_MOVED
    oColor = vec4(shade_at(surface, ivec2(gl_FragCoord.xy), vPosition), 1.0) * alpha;
#else
    oColor = vec4(shade(surface, ivec2(gl_FragCoord.xy)), 1.0) * alpha;
#endif
    record_fragment();
}
