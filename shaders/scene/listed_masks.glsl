// The lists that stand in for post-depth coverage: see `render/stages/post_depth.rs`.
// It needs `vIds`.

// `cells` starts with each pixel's first node. A node is three cells: the next node, a triangle, and
// the samples of the pixel at which that triangle passed the tests. 0 ends a list.
layout(std430) buffer lab_MaskLists {
    uint lab_node_count;
    uint lab_cells[];
};
uniform uint lab_list_width;

uint lab_list_head() {
    return uint(gl_FragCoord.y) * lab_list_width + uint(gl_FragCoord.x);
}

// The cell with this fragment's mask, or 0.
uint lab_mask_cell() {
    uint node = gl_HelperInvocation ? 0u : lab_cells[lab_list_head()];
    while (node != 0u && lab_cells[node + 1u] != vIds.x + uint(gl_PrimitiveID)) node = lab_cells[node];
    return node == 0u ? 0u : node + 2u;
}
