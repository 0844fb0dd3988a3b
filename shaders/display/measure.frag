// One number for each pixel, from the samples of a finished frame. MEASURE names the function.
#include "common/samples.glsl"
#include "common/camera.glsl"
#include "common/color.glsl"

uniform USamples uMask;
uniform USamples uRasterMask;
uniform USamples uOwner;
uniform Samples uDepth;
uniform sampler2D uColor;
uniform sampler2D uReference;
uniform int uBit;
layout(location = 0) out uint oValue;

#define PIXEL ivec2(gl_FragCoord.xy)

uint mask_at(int s) {
    return texelFetch(uMask, PIXEL, s).x & FULL_MASK;
}

// The sample whose fragment has the fewest bits, and that mask; 0 if nothing was drawn.
uvec2 smallest() {
    uvec2 best = uvec2(0u);
    for (int s = 0; s < SAMPLES; s++) {
        uint mask = mask_at(s);
        if (mask != 0u && (best.y == 0u || bitCount(mask) < bitCount(best.y))) best = uvec2(s, mask);
    }
    return best;
}

uint covered() {
    return uint(bitCount(smallest().y));
}

// Up to eight samples, the mask is its own index into the palette.
uint mask_color() {
    uint mask = smallest().y;
    if (SAMPLES <= 8 || mask == 0u) return mask;
    return mask == FULL_MASK ? 255u : 1u + (mask * 0x9E3779B1u >> 8) % 254u;
}

// 0: nothing drawn; 1: the bit is clear; 2: it is set; 3: all are set.
uint one_bit() {
    uint mask = smallest().y;
    return mask == 0u ? 0u : mask == FULL_MASK ? 3u : has_sample(mask, uBit) ? 2u : 1u;
}

// 1 if a sample's fragment did not have the whole pixel.
uint edge() {
    uint mask = smallest().y;
    return uint(mask != 0u && mask != FULL_MASK);
}

// The samples that hold the same triangle as sample s.
uint siblings(int s) {
    uint own = texelFetch(uOwner, PIXEL, s).x, same = 0u;
    for (int other = 0; other < SAMPLES; other++) {
        if (texelFetch(uOwner, PIXEL, other).x == own) same |= 1u << other;
    }
    return own == 0u ? 0u : same;
}

uint fragments() {
    uint count = 0u;
    for (int s = 0; s < SAMPLES; s++) count += uint(findLSB(siblings(s)) == s);
    return count;
}

// The fewest samples that any of the pixel's fragments still owns.
uint surviving() {
    int fewest = 0;
    for (int s = 0; s < SAMPLES; s++) {
        int kept = bitCount(siblings(s));
        if (kept != 0 && (fewest == 0 || kept < fewest)) fewest = kept;
    }
    return uint(fewest);
}

uint removed() {
    int most = 0;
    for (int s = 0; s < SAMPLES; s++) {
        uint raster = texelFetch(uRasterMask, PIXEL, s).x & FULL_MASK, mask = mask_at(s);
        if (mask != 0u) most = max(most, bitCount(raster & ~mask));
    }
    return uint(most);
}

// 1 at the front to 255 at the back, averaged over the samples; 0 where none was written.
uint depth() {
    float sum = 0.0;
    bool written = false;
    for (int s = 0; s < SAMPLES; s++) {
        float value = texelFetch(uDepth, PIXEL, s).x;
        sum += value < 1.0 ? depth_share(view_depth_of(value)) : 1.0;
        written = written || value < 1.0;
    }
    return written ? 1u + uint(254.0 * sum / float(SAMPLES) + 0.5) : 0u;
}

// The largest difference of any channel, in 255ths, as the two pictures are shown.
uint difference() {
    vec3 a = round(255.0 * encode_srgb(tone_map(texelFetch(uColor, PIXEL, 0).rgb)));
    vec3 b = round(255.0 * encode_srgb(tone_map(texelFetch(uReference, PIXEL, 0).rgb)));
    vec3 gap = abs(a - b);
    return uint(max(gap.r, max(gap.g, gap.b)));
}

void main() {
    oValue = MEASURE();
}
