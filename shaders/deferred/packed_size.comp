// `packed`, step 2: sizes the two dispatches that follow.
#include "deferred/packed.glsl"

layout(local_size_x = 1) in;

void main() {
    extra_count = min(extra_count, uCapacity);
    groups = uint[3]((extra_count + GROUP_SIZE - 1u) / GROUP_SIZE, 1u, 1u);
}
