// The passes of FLIP. STEP names the function.
#include "techniques/flip.glsl"

uniform sampler2D uPicture, uTruth;
uniform sampler2D uOpponent;
uniform usampler2D uScored;
uniform sampler2D uColors, uFeatures, uTrueColors, uTrueFeatures;
layout(location = 0) out vec4 oFirst;
layout(location = 1) out vec4 oSecond;

#define PIXEL ivec2(gl_FragCoord.xy)

void opponent() {
    oFirst = vec4(flip_opponent(texelFetch(uPicture, PIXEL, 0).rgb), 0.0);
}

void rows() {
    vec3 features;
    flip_rows(uOpponent, PIXEL, oFirst, features);
    oSecond = vec4(features, 0.0);
}

void columns() {
    oFirst = oSecond = vec4(0.0);
    if (texelFetch(uScored, PIXEL, 0).x == 0u) return;
    FlipSight sight = flip_columns(uColors, uFeatures, PIXEL);
    oFirst.xyz = sight.lab;
    oSecond.xy = sight.features;
}

FlipSight sight_in(sampler2D lab, sampler2D features) {
    return FlipSight(texelFetch(lab, PIXEL, 0).xyz, texelFetch(features, PIXEL, 0).xy);
}

// FLIP, the mean squared difference, and the largest difference; the last two in 255ths.
void compare() {
    oFirst = vec4(0.0);
    if (texelFetch(uScored, PIXEL, 0).x == 0u) return;
    vec3 gap = round(255.0 * abs(texelFetch(uPicture, PIXEL, 0).rgb - texelFetch(uTruth, PIXEL, 0).rgb));
    float error = flip(sight_in(uColors, uFeatures), sight_in(uTrueColors, uTrueFeatures));
    oFirst = vec4(error, dot(gap, gap) / 3.0, max(gap.r, max(gap.g, gap.b)), 0.0);
}

void main() {
    STEP();
}
