// Custom resolves: from a colour for each sample to one for each pixel. The output is always
// linear, so that everything after it is the same.
#include "common/samples.glsl"
#include "common/color.glsl"
#include "common/tally.glsl"

uniform Samples uSamples;
uniform USamples uMask;
uniform vec2 uPositions[SAMPLES];
uniform float uRadius;
layout(r32ui) uniform uimage2D uFetches;
layout(location = 0) out vec4 oColor;

// Kernels of x, which runs from 0 at the pixel's centre to 1 at the radius.
float tent(float x) { return 1.0 - x; }
float gaussian(float x) { return exp(-4.5 * x * x); } // out to three standard deviations

float blackman_harris(float x) {
    float t = 3.14159265 * x;
    return 0.35875 + 0.48829 * cos(t) + 0.14128 * cos(2.0 * t) + 0.01168 * cos(3.0 * t);
}

// The family of Mitchell and Netravali, up to a constant factor.
float cubic(float x, float b, float c) {
    x *= 2.0;
    if (x < 1.0) return ((12.0 - 9.0 * b - 6.0 * c) * x + 12.0 * b + 6.0 * c - 18.0) * x * x + 6.0 - 2.0 * b;
    return (((-b - 6.0 * c) * x + 6.0 * b + 30.0 * c) * x - 12.0 * b - 48.0 * c) * x + 8.0 * b + 24.0 * c;
}

float b_spline(float x) { return cubic(x, 1.0, 0.0); }
float catmull_rom(float x) { return cubic(x, 0.0, 0.5); }
float mitchell(float x) { return cubic(x, 1.0 / 3.0, 1.0 / 3.0); }

vec4 sum = vec4(0.0);
float weights = 0.0;
int fetches = 0;

void add(ivec2 pixel, int s, float weight) {
    vec4 color = texelFetch(uSamples, pixel, s);
#if defined(TONE_MAP_FIRST)
    color.rgb = tone_map(color.rgb);
#elif defined(INVERSE_LUMINANCE)
    weight /= 1.0 + luminance(color.rgb) * uExposure;
#endif
    sum += color * weight;
    weights += weight;
    fetches++;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(KERNEL)
#if SAMPLES > 1
    ivec2 last = textureSize(uSamples) - 1;
#else
    ivec2 last = textureSize(uSamples, 0) - 1;
#endif
    int reach = int(ceil(uRadius - 0.5));
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            for (int s = 0; s < SAMPLES; s++) {
                vec2 away = abs(vec2(x, y) + uPositions[s] - 0.5) / uRadius;
                if (max(away.x, away.y) >= 1.0) continue;
                add(clamp(pixel + ivec2(x, y), ivec2(0), last), s, KERNEL(away.x) * KERNEL(away.y));
            }
        }
    }
#elif defined(MASKED)
    // Samples with equal post-depth masks are one fragment, so they have one colour.
    uint masks[SAMPLES];
    for (int s = 0; s < SAMPLES; s++) masks[s] = texelFetch(uMask, pixel, s).x & FULL_MASK;
    for (uint left = FULL_MASK; left != 0u;) {
        int first = findLSB(left);
        uint same = 0u;
        for (int s = 0; s < SAMPLES; s++) same |= uint(masks[s] == masks[first]) << s;
        add(pixel, first, float(bitCount(same)));
        left &= ~same;
    }
#else
    for (int s = 0; s < SAMPLES; s++) add(pixel, s, 1.0);
#endif
    TALLY(uFetches, pixel, fetches);

    // Negative lobes can take a colour, or even the weights, below zero.
    oColor = weights > 1e-12 ? max(sum / weights, 0.0) : texelFetch(uSamples, pixel, 0);
#ifdef TONE_MAP_FIRST
    oColor.rgb = undo_tone_map(min(oColor.rgb, 1.0));
#endif
}
