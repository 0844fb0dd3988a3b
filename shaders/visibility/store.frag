// The visibility buffer: each sample gets its instance, triangle and mask, and nothing else.
#define MAY_CUT_BY_MASK
#include "common/geometry.glsl"

void main() {
    SKIP_IF_EMPTY();
    cut_out_alone();
    record_fragment();
}
