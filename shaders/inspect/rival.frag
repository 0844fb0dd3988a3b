// Marks what passes the tests in a pixel whose first sample another primitive owns.
flat in uvec4 vIds; // all that every vertex stage is sure to give
#include "common/record.glsl"

uniform usampler2D uOwners; // plus one
uniform bool uUpsideDown;
layout(location = 0) out uint oRival;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (uUpsideDown) pixel.y = textureSize(uOwners, 0).y - 1 - pixel.y;
    oRival = triangle_index() + 1u;
    if (texelFetch(uOwners, pixel, 0).x == oRival) discard;
}
