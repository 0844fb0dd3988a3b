// Sorts each sample's nodes, lays them over the opaque sample, and resolves.
#include "common/emit.glsl"
#include "transparency/nodes.glsl"
#include "transparency/weighted.glsl"

uniform Samples uOpaque;
uniform usampler2D uDroppedCounts;
layout(r32ui) writeonly uniform uimage2D uOverflow; // 1: too many layers; 2: out of nodes
layout(location = 0) out vec4 oColor;

// The nearest layers of one sample, nearest first.
float depths[MAX_LAYERS];
uint order[MAX_LAYERS];

bool is_before(float depth, uint node, int place) {
    return depth < depths[place]
        || (depth == depths[place] && nodes[node].triangle > nodes[order[place]].triangle);
}

// Premultiplied. `shared_by_all` tells that every sample of the pixel would give the same.
vec4 sorted_glass(ivec2 pixel, int s, uint head, out bool shared_by_all) {
    shared_by_all = true;
    int count = 0;
    vec4 rest = vec4(0.0); // the layers that do not fit, averaged behind those that do
    float through_rest = 1.0;
    bool spilt = false;
    for (uint link = head; link != 0u; link = nodes[link - 1u].next) {
        uint node = link - 1u, mask = nodes[node].mask;
        shared_by_all = shared_by_all && mask == FULL_MASK;
        if (!has_sample(mask, s)) continue;
        float depth = depth_at_sample(nodes[node].depth, nodes[node].slope, s);
        if (count == MAX_LAYERS) {
            bool kept = is_before(depth, node, count - 1);
            vec4 color = color_of(kept ? order[--count] : node);
            rest += color;
            through_rest *= 1.0 - color.a;
            spilt = true;
            if (!kept) continue;
        }
        int place = count++;
        for (; place > 0 && is_before(depth, node, place - 1); place--) {
            depths[place] = depths[place - 1];
            order[place] = order[place - 1];
        }
        depths[place] = depth;
        order[place] = node;
    }
    if (spilt) imageStore(uOverflow, pixel, uvec4(1u));

    vec4 glass = vec4(0.0);
    for (int place = 0; place < count; place++) {
        glass += (1.0 - glass.a) * color_of(order[place]);
#ifndef PER_SAMPLE
        if (place > 0) { // could these two change places within the pixel?
            vec2 closing = abs(nodes[order[place]].slope - nodes[order[place - 1]].slope);
            shared_by_all = shared_by_all && depths[place] - depths[place - 1] > closing.x + closing.y;
        }
#endif
    }
    return glass + (1.0 - glass.a) * (1.0 - through_rest) * vec4(rest.rgb / max(rest.a, 1e-6), 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool weighted = false;
#ifdef OUT_OF_NODES
    // Which of this pixel's fragments were stored is luck, so none of them is used.
    weighted = texelFetch(uDroppedCounts, pixel, 0).x != 0u;
    if (weighted) imageStore(uOverflow, pixel, uvec4(2u));
#endif

    vec3 sum = vec3(0.0);
    vec4 glass = vec4(0.0);
    bool known = false;
    for (int s = 0; s < SAMPLES; s++) {
#ifdef OUT_OF_NODES
        if (weighted) glass = weighted_glass(pixel, s);
#endif
#ifdef PER_SAMPLE
        if (!weighted) glass = sorted_glass(pixel, s, imageLoad(uHeads, ivec3(pixel, s)).x, known);
#else
        if (!weighted && !known) glass = sorted_glass(pixel, s, imageLoad(uHeads, ivec3(pixel, 0)).x, known);
#endif
        sum += emit(pixel, 1u << s, glass.rgb + (1.0 - glass.a) * texelFetch(uOpaque, pixel, s).rgb);
    }
    oColor = vec4(sum, 1.0);
}
