// Adds one frame of the truth's kind to the sums from which each of the picture's samples gets its
// triangle's true mean colour.
#include "post/display.glsl"
#include "quality/seen.glsl"

layout(early_fragment_tests) in;
uniform sampler2D uColor, uFineDepth, uFinePanes;
uniform usampler2D uFineOwner, uFineNearestPane;
uniform bool uFirst;

#define PIXEL ivec2(gl_FragCoord.xy)

void add(int layer, vec4 color) {
    imageStore(uSums, ivec3(PIXEL, layer), imageLoad(uSums, ivec3(PIXEL, layer)) + color);
}

void main() {
    if (uFirst) {
        for (int layer = 0; layer <= NEAREST; layer++) {
            imageStore(uSums, ivec3(PIXEL, layer), vec4(layer == NEAREST ? 2.0 : 0.0, 0.0, 0.0, 0.0));
        }
    }
    Seen seen = solid(texelFetch(uFineOwner, PIXEL, 0), texelFetch(uFineDepth, PIXEL, 0));
#ifdef GLASS
    seen = glazed(seen, texelFetch(uFinePanes, PIXEL, 0), texelFetch(uFineNearestPane, PIXEL, 0));
#endif
    vec4 color = vec4(shown(texelFetch(uColor, PIXEL, 0).rgb), 1.0);
    int layer = first_showing(PIXEL, seen.name);
    if (layer < SAMPLES) add(layer, color);
    add(ALL, color);
    imageStore(uSums, ivec3(PIXEL, NEAREST), vec4(nearer(imageLoad(uSums, ivec3(PIXEL, NEAREST)).xy, seen.instance), 0.0, 0.0));
}
