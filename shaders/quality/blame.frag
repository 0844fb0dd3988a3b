// FLIP spreads a wrong pixel's error over its neighbours. This gives it back: each pixel's FLIP is
// shared among the wrong pixels around it. The first pass finds the FLIP for each unit of
// wrongness, and the second collects it.

uniform sampler2D uErrors; // as flip.frag leaves them
uniform sampler2D uRates;
uniform usampler2D uScored;
layout(location = 0) out vec4 oValue;

// Rounding alone can put a pixel off by one, so that counts only where there is nothing else.
float wrongness(ivec2 pixel) {
    float gap = texelFetch(uErrors, pixel, 0).z;
    return gap > 1.0 ? gap : 1e-6 * gap;
}

void main() {
    const int RADIUS = 4;
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(uErrors, 0) - 1;
    oValue = vec4(0.0);
    if (texelFetch(uScored, pixel, 0).x == 0u) return;
    float sum = 0.0;
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            ivec2 at = clamp(pixel + ivec2(x, y), ivec2(0), last);
            float weight = at == pixel + ivec2(x, y) ? exp(-float(x * x + y * y) / 8.0) : 0.0;
#ifdef COLLECT
            sum += weight * texelFetch(uRates, at, 0).x;
#else
            sum += weight * wrongness(at);
#endif
        }
    }
#ifdef COLLECT
    oValue = vec4(sum * wrongness(pixel));
#else
    oValue = vec4(texelFetch(uErrors, pixel, 0).x / (sum + 0.01));
#endif
}
