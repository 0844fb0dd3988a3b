// Every way of lighting but `packed`. They differ only in how they group a pixel's samples.
#include "deferred/light.glsl"

layout(early_fragment_tests) in; // for the stencil test of `edge-stencil`
layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef PER_PIXEL
    uint drawn = (texelFetch(uMask, pixel, 0).x & FULL_MASK) != 0u ? FULL_MASK : 0u;
#else
    uint drawn = load_samples(pixel);
#endif
#ifdef EDGE_BRANCH
    bool edge = is_edge(pixel, drawn);
#endif

    vec3 color = light_sky(pixel, drawn);
    for (uint left = drawn; left != 0u;) {
        uint lowest = left & (0u - left);
#if defined(PER_PIXEL)
        uint group = left;
#elif defined(PER_SAMPLE)
        uint group = lowest;
#elif defined(EDGE_BRANCH)
        uint group = edge ? lowest : left;
#elif defined(PER_FRAGMENT)
        uint group = first_group(pixel, left);
#endif
        color += light_group(pixel, group);
        left &= ~group;
    }
    oColor = vec4(color, 1.0);
}
