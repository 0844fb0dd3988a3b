// What one sample adds to a pixel of the truth.
#include "post/display.glsl"

layout(early_fragment_tests) in;
uniform sampler2D uColor;
layout(location = 0) out vec4 oShown; // with its square
layout(location = 1) out vec4 oDrawn; // with a count

void main() {
    vec3 color = texelFetch(uColor, ivec2(gl_FragCoord.xy), 0).rgb, seen = shown(color);
    oShown = vec4(seen, dot(seen, seen));
    oDrawn = vec4(color, 1.0);
}
