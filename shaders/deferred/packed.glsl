// The list of extra fragments: those after each pixel's first.
//
// A GPU runs neighbouring pixels in lockstep, so one edge pixel makes all its neighbours wait
// while it loops. Here every pixel lights one fragment, and the others are packed densely for a
// compute pass, whose size the list itself holds. Nothing is read back.
//
// Which entries of an overfull list were stored is luck, so it is dropped whole, and another pass
// lights the extra fragments of every pixel. The picture is then the same on every run.

const uint GROUP_SIZE = 64u;

layout(std430) buffer Extras {
    uint groups[3]; // for glDispatchComputeIndirect
    uint extra_count; // entries asked for, which can be more than fit
    uvec2 extras[]; // the pixel, and the fragment's samples; a pixel's entries are together
};
uniform uint uCapacity;

uint pack_pixel(ivec2 pixel) {
    return uint(pixel.x) | uint(pixel.y) << 16;
}

ivec2 unpack_pixel(uint bits) {
    return ivec2(bits & 0xFFFFu, bits >> 16);
}
