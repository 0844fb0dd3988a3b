// A picture of the coordinates that shading rebuilds.
#include "common/emit.glsl"
#include "visibility/groups.glsl"
#include "visibility/rebuild.glsl"

layout(location = 0) out vec4 oColor;

void main() {
    const mat2x3 BLUE_AND_ORANGE = mat2x3(0.061, 0.376, 1.0, 1.0, 0.305, 0.013);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    oColor = vec4(0.0, 0.0, 0.0, 1.0);
    for (uint left = load_samples(pixel); left != 0u;) {
        uint group = first_group(pixel, left);
        vec3 weights;
        rebuild(owner_of(pixel, group), pixel, offset_of(pixel, group), weights);
        weights = clamp(weights, 0.0, 1.0);
        oColor.rgb += emit(pixel, group, BLUE_AND_ORANGE * (weights.xy * weights.xy));
        left &= ~group;
    }
}
