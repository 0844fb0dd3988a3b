// How many samples hold each value, with 255 standing for all above it, and the values' sum.
// Neighbours are mostly equal, so each invocation walks a stretch of a row and counts in runs.
#include "display/values.glsl"

layout(local_size_x = 1, local_size_y = 16) in;

const int STRETCH = 64;
uniform ivec4 uRect;
layout(std430) buffer Histogram { uint bins[256]; uint sum; };

void main() {
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(STRETCH, 1);
    if (first.y >= uRect.w) return;
    uint bin = 0u, run = 0u, total = 0u;
    for (int x = first.x; x < min(first.x + STRETCH, uRect.z); x++) {
        for (int s = 0; s < SAMPLES; s++) {
            uint value = value_at(ivec2(x, first.y), s);
#ifdef WRITTEN_IDS
            if (value < 0x100u) continue; // see export_stencil()
            value &= 0xFFu;
#endif
            total += value;
            if (min(value, 255u) != bin) {
                atomicAdd(bins[bin], run);
                bin = min(value, 255u);
                run = 0u;
            }
            run++;
        }
    }
    atomicAdd(bins[bin], run);
    atomicAdd(sum, total);
}
