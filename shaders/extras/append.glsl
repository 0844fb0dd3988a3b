// Lists a pixel's extra fragments. The view has defined first_group(), and with BY_SET, set_of().
#include "extras/sets.glsl"

void append(ivec2 pixel, uint samples) {
    // A helper invocation's atomics return nothing that it may use.
    if (samples == 0u || gl_HelperInvocation) return;
    uint count = 0u, left = samples;
    do {
        left &= ~first_group(pixel, left);
        count++;
    } while (left != 0u);
    uint at = atomicAdd(extra_count, count);
    if (at + count > uCapacity) return;
    left = samples;
    do {
        uint group = first_group(pixel, left);
        extras[at].place = pack_pixel(pixel);
        extras[at].samples = group;
#ifdef BY_SET
        uint set = set_of(pixel, group);
        extras[at].set = set;
        extras[at].rank = atomicAdd(sets[set].count, 1u);
#endif
        at++;
        left &= ~group;
    } while (left != 0u);
}
