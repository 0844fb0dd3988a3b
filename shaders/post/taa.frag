// One frame of temporal AA. The history is tone-mapped, and the picture is linear again.
#include "common/samples.glsl"
#include "post/display.glsl"
#include "post/half.glsl"
#include "techniques/taa.glsl"

uniform sampler2D uColor;
uniform Samples uDepth;
uniform Samples uMotion;
uniform sampler2D uHistory;
uniform mat4 uToPrevious;
uniform float uShare; // of this frame; 1 if there is no history
layout(location = 0) out vec4 oColor;
layout(location = 1) out vec4 oHistory;

void main() {
    ivec2 size = textureSize(uColor, 0);
    vec3 around[9];
    float nearest = 1.0;
    ivec2 nearest_at = ivec2(gl_FragCoord.xy);
    for (int k = 0; k < 9; k++) {
        ivec2 at = clamp(ivec2(gl_FragCoord.xy) + ivec2(k % 3, k / 3) - 1, ivec2(0), size - 1);
        around[k] = shown(texelFetch(uColor, at, 0).rgb);
        float depth = texelFetch(uDepth, at, 0).x;
        if (depth < nearest) nearest_at = at;
        nearest = min(nearest, depth);
    }
    vec2 before = taa_reproject(gl_FragCoord.xy, nearest, vec2(size), uToPrevious);
#ifdef MOTION_VECTORS
    vec3 motion = texelFetch(uMotion, nearest_at, 0).xyz;
    if (motion.z != 0.0) before = gl_FragCoord.xy + motion.xy;
#endif
    bool seen = uShare < 1.0 && before == clamp(before, vec2(0.0), vec2(size));
    vec3 color = seen ? taa_blend(around, taa_history(uHistory, before), uShare) : around[4];
    oHistory = vec4(to_half(color), 1.0);
    oColor = vec4(to_half(unshown(color)), 1.0);
}
