// `packed`, step 1: lights each pixel's first fragment, and lists the others.
#include "deferred/light.glsl"
#include "deferred/packed.glsl"

layout(location = 0) out vec4 oColor;

void append(ivec2 pixel, uint samples) {
    uint count = 0u;
    for (uint left = samples; left != 0u; left &= ~first_group(pixel, left)) count++;
    uint at = atomicAdd(extra_count, count);
    for (uint left = samples; left != 0u && at < uCapacity; at++) {
        uint group = first_group(pixel, left);
        extras[at] = uvec2(pack_pixel(pixel), group);
        left &= ~group;
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint drawn = load_masks(pixel), group = first_group(pixel, drawn);
    // A helper invocation's atomics return nothing that it may use.
    if (drawn != group && !gl_HelperInvocation) append(pixel, drawn & ~group);
    vec3 color = light_sky(pixel, drawn);
    if (group != 0u) color += light_group(pixel, group);
    oColor = vec4(color, 1.0);
}
