// Builds the lists of `scene/listed_masks.glsl`. With early tests, it runs only for what passes them.
layout(early_fragment_tests) in;
flat in uvec4 vIds; // all that every vertex stage is sure to give
#include "scene/listed_masks.glsl"

uniform uint uFirstNode;

void main() {
#ifdef EACH_SAMPLE
    uint cell = lab_mask_cell();
    if (cell != 0u) atomicOr(lab_cells[cell], 1u << gl_SampleID);
#else
    if (gl_HelperInvocation) return;
    uint node = uFirstNode + 3u * atomicAdd(lab_node_count, 1u);
    // The run that only counts has no room.
    if (node + 2u >= uint(lab_cells.length())) return;
    lab_cells[node] = atomicExchange(lab_cells[lab_list_head()], node);
    lab_cells[node + 1u] = vIds.x + uint(gl_PrimitiveID);
#endif
}
