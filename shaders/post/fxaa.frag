// FXAA. The display transform is undone afterwards, so that everything after it is the same.
#include "post/display.glsl"
#include "post/half.glsl"
#include "techniques/fxaa.glsl"

uniform sampler2D uPicture;
uniform float uSubpixel;
layout(location = 0) out vec4 oColor;

void main() {
    vec3 color = fxaa(uPicture, ivec2(gl_FragCoord.xy), uSubpixel);
    oColor = vec4(to_half(unshown(decode_srgb(color))), 1.0);
}
