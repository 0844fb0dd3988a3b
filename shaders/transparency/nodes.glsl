// The pool of nodes, and the heads of the lists: one for each pixel, or for each sample.
#include "techniques/mask_lists.glsl"

layout(std430) buffer Nodes {
    uint node_count; // nodes asked for, which can be more than fit
    uint padding[7];
    Node nodes[];
};
layout(r32ui) uniform uimage2DArray uHeads;
uniform vec2 uPositions[SAMPLES];

Node node_at(uint link) {
    return nodes[link - 1u];
}
