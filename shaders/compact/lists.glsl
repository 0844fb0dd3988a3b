// The lists of the compact G-buffer, from 1 up, one after another in one buffer.
#include "techniques/compact.glsl"

struct Extra {
    uint entry[4]; // not a uvec4, which would pad this from 20 bytes to 32
    uint place;
#ifdef WIDE_MASKS
    uint mask; // an entry has room for 16 bits of it
#endif
};

struct Header {
    uint groups[3]; // for glDispatchComputeIndirect, of 64 invocations each
    uint count;     // entries asked for, which can be more than fit
};

layout(std430) buffer Extras {
    Header headers[SAMPLES];
    Extra extras[];
};
// List k runs from starts[k] up to starts[k + 1].
layout(std430) readonly buffer Starts { uint starts[]; };

uvec4 entry_of(Extra extra) {
    return uvec4(extra.entry[0], extra.entry[1], extra.entry[2], extra.entry[3]);
}

uint mask_of(Extra extra) {
#ifdef WIDE_MASKS
    return extra.mask;
#else
    return extra.entry[0] & FULL_MASK;
#endif
}
