// Whether a pixel shows anything but the backdrop.
#include "quality/seen.glsl"

layout(location = 0) out uint oCovered;

void main() {
    oCovered = primitive_of(seen_at(ivec2(gl_FragCoord.xy), 0).front);
}
