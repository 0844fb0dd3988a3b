// A user's colour or alpha, with the pixels that are not finite in colours of their own.
#include "common/color.glsl"

uniform sampler2D uColor;
uniform usampler2D uKinds; // from user/resolve.frag
uniform vec3 uMarks[2];    // for infinity, and for NaN
uniform bool uShowsAlpha;
layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint kind = texelFetch(uKinds, pixel, 0).x % 8u;
    vec4 color = texelFetch(uColor, pixel, 0);
#ifdef ENCODED
    color.rgb = decode_srgb(color.rgb);
#endif
    if (uShowsAlpha) color.rgb = vec3(color.a);
    oColor = vec4(kind >= 4u ? uMarks[kind - 4u] : color.rgb, 1.0);
}
