// Lights the listed fragments, with every lane at work.
#include "extras/view.glsl"
#include "extras/sets.glsl"

layout(local_size_x = 64) in;

void main() {
    uint at = gl_GlobalInvocationID.x;
#ifdef BY_SET
    if (at >= sets[uSet].count) return;
    at = extras[sets[uSet].start + at].sorted;
#else
    if (at >= extra_count) return;
#endif
    keep_color(at, light_group(unpack_pixel(extras[at].place), extras[at].samples));
}
