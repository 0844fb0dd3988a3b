// The list of extra fragments: those after each pixel's first.
//
// A GPU runs neighbouring pixels in lockstep, so one edge pixel makes all its neighbours wait
// while it loops. Here every pixel lights one fragment, and the others are packed densely for a
// compute pass, whose size the list itself holds. Nothing is read back.
//
// Which entries of an overfull list were stored is luck, so it is dropped whole, and every pixel
// lights its own extra fragments. The picture is then the same on every run.

const uint GROUP_SIZE = 64u;

// Once it is lit, its colour takes the place of `samples`, `set` and `rank`.
struct Extra {
    uint place, samples;
    uint set, rank; // its set of textures, and how many entries had that set before it
#ifdef BY_SET
    uint sorted; // which entry comes here, in the order of their sets
#endif
};

layout(std430) buffer Extras {
    uint groups[3]; // for glDispatchComputeIndirect
    uint extra_count; // entries asked for, which can be more than fit
    Extra extras[]; // a pixel's entries are together
};
uniform uint uCapacity;

uint pack_pixel(ivec2 pixel) {
    return uint(pixel.x) | uint(pixel.y) << 16;
}

ivec2 unpack_pixel(uint bits) {
    return ivec2(bits & 0xFFFFu, bits >> 16);
}

void keep_color(uint at, vec3 color) {
    extras[at].samples = floatBitsToUint(color.r);
    extras[at].set = floatBitsToUint(color.g);
    extras[at].rank = floatBitsToUint(color.b);
}

vec3 kept_color(uint at) {
    return uintBitsToFloat(uvec3(extras[at].samples, extras[at].set, extras[at].rank));
}
