// The visibility buffer: each sample gets its instance, triangle and mask, and nothing else.
#define MAY_CUT_BY_MASK
#include "common/geometry.glsl"

void main() {
    SKIP_IF_EMPTY();
    float alpha;
    this_surface(alpha); // compiled away unless the scene has cut-outs
    cut_out(alpha);
    record_fragment();
}
