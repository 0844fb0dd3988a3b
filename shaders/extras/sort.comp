// Sorts the list by set.
#include "extras/sets.glsl"

layout(local_size_x = 64) in;

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at < extra_count) extras[sets[extras[at].set].start + extras[at].rank].sorted = at;
}
