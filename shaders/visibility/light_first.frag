// With several sets of textures, a draw for each adds the first fragments that have its set, and
// the others too if the list was overfull.
#include "visibility/light.glsl"
#include "extras/sets.glsl"

uniform usampler2D uFirst;
layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec2 first = texelFetch(uFirst, pixel, 0).xy;
    uint left = first.y == uSet ? first.x : 0u;
    bool is_overfull = extra_count > uCapacity;
    if (is_overfull) {
        left = load_samples(pixel);
        for (int s = 0; s < SAMPLES; s++) {
            if (has_sample(left, s) && set_of(pixel, 1u << s) != uSet) left &= ~(1u << s);
        }
    }
    oColor = vec4(0.0);
    if (left == 0u) return;
    do {
        uint group = is_overfull ? first_group(pixel, left) : left;
        oColor.rgb += light_group(pixel, group);
        left &= ~group;
    } while (left != 0u);
}
