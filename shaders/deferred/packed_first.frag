// `packed`, step 1: lights each pixel's first fragment, and lists the others.
#include "deferred/light.glsl"
#include "deferred/packed.glsl"

layout(location = 0) out vec4 oColor;

// False if the list is full.
bool append(ivec2 pixel, uint samples) {
    uint count = 0u;
    for (uint left = samples; left != 0u; left &= ~first_group(pixel, left)) count++;
    uint at = atomicAdd(extra_count, count);
    bool fits = at + count <= uCapacity;
    for (uint left = samples; left != 0u && at < uCapacity; at++) {
        uint group = first_group(pixel, left);
        extras[at] = uvec2(pack_pixel(pixel), fits ? group : UNUSED);
        left &= ~group;
    }
    return fits;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint left = load_masks(pixel);
    vec3 color = light_sky(pixel, left);
    uint group = first_group(pixel, left);
    left &= ~group;
    // A helper invocation's atomics return nothing that it may use.
    if (left != 0u && (gl_HelperInvocation || append(pixel, left))) left = 0u;
    if (group != 0u) color += light_group(pixel, group);

    // The list was full: the picture is slower to make, but the same. Sharing this loop with the
    // first fragment, or leaving out the `if`, costs llvmpipe about 4% when there is room.
    if (left != 0u) {
        for (; left != 0u; left &= ~group) {
            group = first_group(pixel, left);
            color += light_group(pixel, group);
        }
    }
    oColor = vec4(color, 1.0);
}
