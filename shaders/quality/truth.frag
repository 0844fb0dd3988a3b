// What one frame adds to a pixel of the truth: GRID by GRID samples.
#include "post/display.glsl"

layout(early_fragment_tests) in;
uniform sampler2D uColor;
layout(location = 0) out vec4 oShown; // the sum after the display transform; w: of its squared length
layout(location = 1) out vec4 oDrawn; // the sum before it; w: the number of samples

void main() {
    oShown = oDrawn = vec4(0.0);
    for (int k = 0; k < GRID * GRID; k++) {
        vec3 color = texelFetch(uColor, GRID * ivec2(gl_FragCoord.xy) + ivec2(k % GRID, k / GRID), 0).rgb;
        vec3 seen = shown(color);
        oShown += vec4(seen, dot(seen, seen));
        oDrawn += vec4(color, 1.0);
    }
}
