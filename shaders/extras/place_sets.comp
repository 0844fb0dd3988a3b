// Gives each set its stretch of the sorted list, and sizes its dispatch.
#include "extras/sets.glsl"

layout(local_size_x = 64) in;

void main() {
    uint set = gl_GlobalInvocationID.x;
    if (set >= uint(sets.length())) return;
    uint count = extra_count <= uCapacity ? sets[set].count : 0u;
    sets[set].groups = uint[3]((count + GROUP_SIZE - 1u) / GROUP_SIZE, 1u, 1u);
    sets[set].start = atomicAdd(placed, count);
}
