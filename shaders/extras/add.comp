// The first entry of each pixel adds them all to its colour. With one writer a pixel, no atomics
// are needed, and the sum is the same on every run.
#include "extras/list.glsl"

layout(local_size_x = 64) in;
layout(rgba32f) uniform image2D uColor;

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at >= extra_count) return;
    uint place = extras[at].place;
    if (at > 0u && extras[at - 1u].place == place) return;

    vec4 color = imageLoad(uColor, unpack_pixel(place));
    for (; at < extra_count && extras[at].place == place; at++) color.rgb += kept_color(at);
    imageStore(uColor, unpack_pixel(place), color);
}
