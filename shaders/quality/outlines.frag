// Finds the pixels that a cut-out's outline crosses: those where one instance is both seen and cut
// away. It is tested early against the finished depth, so what is hidden leaves no mark.
#include "common/geometry.glsl"

layout(r32ui) uniform uimage2D uOutlines; // a bit for the instance: low if seen, high if cut

void main() {
    SKIP_IF_EMPTY();
    float alpha;
    this_surface(alpha);
    // Where alpha is on the move, the filter has also mixed in the colour of clear texels.
    uint kinds = fwidth(alpha) > 0.03 ? 0x10001u : alpha < vEmissive.w ? 0x10000u : 1u;
    uint bits = kinds << (vIds.z % 16u);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if ((imageLoad(uOutlines, pixel).x & bits) != bits) imageAtomicOr(uOutlines, pixel, bits);
}
