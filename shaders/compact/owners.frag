// Without post-depth coverage, the pre-pass stores each sample's triangle, to work the masks out from.
#include "common/geometry.glsl"

layout(location = 0) out uint oTriangle;

void main() {
    SKIP_IF_EMPTY();
    cut_out_alone();
    oTriangle = triangle_index() + 1u;
    record_fragment();
}
