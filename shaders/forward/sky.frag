// Fills the samples that no geometry reached.
#include "common/sky.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out vec4 oColor;

void main() {
    oColor = vec4(background(ivec2(gl_FragCoord.xy)), 1.0);
}
