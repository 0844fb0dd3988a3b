// Shows the scene as a blueprint at the samples where the second draw passed.
#include "common/samples.glsl"
#include "common/camera.glsl"
#include "common/emit.glsl"

uniform Samples uSamples;
uniform Samples uDepth;
uniform USamples uPassed;
layout(location = 0) out vec4 oColor;

ivec2 inside(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(uSize) - 1);
}

// Whether the test went the other way on geometry close by.
float rim(ivec2 pixel, int s, uint passed) {
    float sum = 0.0;
    for (int k = 0; k < 8; k++) {
        float reach = uSize.y / (k < 4 ? 300.0 : 130.0), angle = 1.5708 * float(k) + (k < 4 ? 0.0 : 0.7854);
        ivec2 other = inside(pixel + ivec2(round(max(reach, 1.0) * vec2(cos(angle), sin(angle)))));
        bool drawn = texelFetch(uDepth, other, s).x < 1.0;
        sum += float(drawn && texelFetch(uPassed, other, s).x != passed) / 8.0;
    }
    return sum;
}

vec3 blueprint(ivec2 pixel, int s, float relief) {
    float change = 0.0;
    for (int axis = 0; axis < 2; axis++) {
        change += abs(texelFetch(uSamples, inside(pixel + ivec2(axis, 1 - axis)), s).a - relief);
    }
    float outline = smoothstep(0.04, 0.12, change);
    return mix(vec3(0.004, 0.028, 0.12) * (0.3 + 1.2 * relief * relief), vec3(0.35, 0.9, 1.6), outline);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int s = 0; s < SAMPLES; s++) {
        vec4 color = texelFetch(uSamples, pixel, s);
        if (texelFetch(uDepth, pixel, s).x < 1.0) {
            uint passed = texelFetch(uPassed, pixel, s).x;
            if (passed != 0u) color.rgb = blueprint(pixel, s, color.a);
            float glow = rim(pixel, s, passed);
            color.rgb += vec3(7.0, 1.7, 0.25) * glow * glow;
        }
        sum += emit(pixel, 1u << s, color.rgb);
    }
    oColor = vec4(sum, 1.0);
}
