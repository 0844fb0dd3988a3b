// Linked lists of transparent fragments: one for each pixel, or with PER_SAMPLE for each sample.

struct Node {
    uvec2 color;   // premultiplied, as four half floats
    float depth;   // at the pixel's centre
    uint next;     // an index plus one; 0 ends the list
    vec2 slope;    // of the depth, for each pixel across and up
    uint mask;
    uint triangle; // settles ties, so that the draw order never does
};

layout(std430) buffer Nodes {
    uint node_count; // of those wanted, which can be more than fit
    uint padding[7];
    Node nodes[];
};
layout(r32ui) uniform uimage2DArray uHeads;
uniform vec2 uPositions[SAMPLES];

// One depth for each node would order some samples wrongly where two surfaces cross in a pixel.
float depth_at_sample(float depth, vec2 slope, int s) {
    return depth + dot(slope, uPositions[s] - 0.5);
}

vec4 color_of(uint node) {
    uvec2 bits = nodes[node].color;
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}
