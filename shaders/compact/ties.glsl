// A hash table of the cut-out fragments that may tie with another.
#include "techniques/compact.glsl"

struct Slot {
    uint head; // of the chain for one hash
    Tie tie;
};

layout(std430) buffer Ties {
    uint tie_count; // ties asked for, which can be more than fit
    Slot slots[];
};
uniform uint uTieRoom;

uint hash_of(uint place) {
    return (place * 0x9E3779B1u >> 4) % uTieRoom;
}
