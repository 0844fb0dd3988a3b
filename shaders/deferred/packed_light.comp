// `packed`, step 3: lights the listed fragments, with every lane at work.
#include "deferred/light.glsl"
#include "deferred/packed.glsl"

layout(local_size_x = 64) in;
layout(std430) writeonly buffer Lit { vec4 lit[]; };

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at >= extra_count) return;
    lit[at] = vec4(light_group(unpack_pixel(extras[at].x), extras[at].y), 0.0);
}
