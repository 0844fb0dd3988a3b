// Sizes the dispatches that follow. Either those over the list run, or the spill's, over the frame.
#include "extras/list.glsl"

layout(local_size_x = 1) in;
layout(std430) writeonly buffer Spill { uint spill_groups[3]; };
uniform vec2 uSize;

void main() {
    bool fits = extra_count <= uCapacity;
    uvec2 tiles = fits ? uvec2(0u) : (uvec2(uSize) + 7u) / 8u;
    groups = uint[3](fits ? (extra_count + GROUP_SIZE - 1u) / GROUP_SIZE : 0u, 1u, 1u);
    spill_groups = uint[3](tiles.x, tiles.y, 1u);
}
