// SMAA's table, and its three passes. STEP names the function.
#include "post/display.glsl"
#include "post/half.glsl"
#include "techniques/smaa.glsl"

uniform sampler2D uPicture, uEdges, uTable, uWeights;
layout(location = 0) out vec4 oValue;

#define PIXEL ivec2(gl_FragCoord.xy)

vec4 table() {
    return smaa_table(PIXEL);
}

vec4 edges() {
    return vec4(smaa_edges(uPicture, PIXEL), 0.0, 0.0);
}

vec4 weights() {
    return smaa_weights(uEdges, uTable, PIXEL);
}

vec3 decoded(ivec2 pixel) {
    return decode_srgb(smaa_texel(uPicture, pixel).rgb);
}

// In linear light. The display transform is undone, so that everything after it is the same.
vec4 blend() {
    ivec2 axis;
    vec2 shares = smaa_shares(uWeights, PIXEL, axis);
    vec3 color = (1.0 - shares.x - shares.y) * decoded(PIXEL) + shares.x * decoded(PIXEL - axis) + shares.y * decoded(PIXEL + axis);
    return vec4(to_half(unshown(color)), 1.0);
}

void main() {
    oValue = STEP();
}
