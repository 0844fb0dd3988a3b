// The finished eight-bit picture, with FXAA's luma in alpha.
#include "post/display.glsl"

uniform sampler2D uColor;
layout(location = 0) out vec4 oColor;

void main() {
    vec3 color = encode_srgb(shown(texelFetch(uColor, ivec2(gl_FragCoord.xy), 0).rgb));
    oColor = vec4(color, dot(round(255.0 * color) / 255.0, vec3(0.299, 0.587, 0.114)));
}
