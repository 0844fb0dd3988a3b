// Each sample's owner, and no material. The cut-outs' pre-pass has already chosen their samples.
#include "common/geometry.glsl"

void main() {
    record_fragment();
}
