// The square of the change in a pixel's error from one frame to the next, in 255ths of sRGB.
#include "post/display.glsl"

uniform sampler2D uColor, uBefore;
uniform sampler2D uChanges; // the truth's own change in each motion, and the square of its noise
uniform usampler2D uScored;
uniform int uMotion;
layout(location = 0) out vec4 oSquares; // x, for a MAP: the square, or 0 within the noise; y: less the noise

#define PIXEL ivec2(gl_FragCoord.xy)

float level(sampler2D frame) {
    return 255.0 * encode_srgb(vec3(luminance(shown(texelFetch(frame, PIXEL, 0).rgb)))).x;
}

void main() {
    oSquares = vec4(0.0);
    if (texelFetch(uScored, PIXEL, 0).x == 0u) return;
    vec3 truth = texelFetch(uChanges, PIXEL, 0).xyz;
    float change = level(uColor) - level(uBefore) - truth[uMotion], square = change * change, noise = 0.0;
#ifdef MAP
    for (int k = 0; k < 9; k++) {
        ivec2 at = clamp(PIXEL + ivec2(k % 3, k / 3) - 1, ivec2(0), textureSize(uChanges, 0) - 1);
        noise = max(noise, texelFetch(uChanges, at, 0).z);
    }
#endif
    oSquares.xy = vec2(square > 2.0 * noise ? square : 0.0, square - truth.z);
}
