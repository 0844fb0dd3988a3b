// Adds a fragment to the sums of weighted blended transparency.
#include "common/geometry.glsl"
#include "common/lighting.glsl"

layout(location = 0) out vec4 oAccumulated;
layout(location = 1) out vec4 oWeight;
layout(r32ui) uniform uimage2D uLayers;

void main() {
    float alpha;
    Surface surface = this_surface(alpha);
    TALLY(uLayers, ivec2(gl_FragCoord.xy), 1);
    // Small enough that many bright layers still fit a half float.
    float weight = alpha * exp2(-6.0 * depth_share(surface.view_depth));
    oAccumulated = vec4(min(shade(surface, ivec2(gl_FragCoord.xy)), 500.0) * weight, alpha);
    oWeight = vec4(weight);
    record_fragment();
}
