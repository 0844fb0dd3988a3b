// Lays the weighted average of the glass over each opaque sample, and resolves.
#include "common/emit.glsl"
#include "transparency/weighted.glsl"

uniform Samples uOpaque;
layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int s = 0; s < SAMPLES; s++) {
        vec4 glass = weighted_glass(pixel, s);
        sum += emit(pixel, 1u << s, glass.rgb + (1.0 - glass.a) * texelFetch(uOpaque, pixel, s).rgb);
    }
    oColor = vec4(sum, 1.0);
}
