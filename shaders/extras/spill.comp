// If the list is overfull, each pixel lights its own extras.
#include "extras/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform image2D uColor;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(uColor)))) return;
    uint left = load_samples(pixel);
    left &= ~first_group(pixel, left);
    vec4 color = imageLoad(uColor, pixel);
    while (left != 0u) {
        uint group = first_group(pixel, left);
        color.rgb += light_group(pixel, group);
        left &= ~group;
    }
    imageStore(uColor, pixel, color);
}
