// A dispatch has one set of textures, so for all its lanes to work, the list is sorted by set.
#include "extras/list.glsl"

#ifdef BY_SET
uniform uint uSet; // of this draw or dispatch

struct Set {
    uint groups[3]; // for glDispatchComputeIndirect
    uint count, start;
};

layout(std430) buffer Sets {
    uint placed; // how many entries the sets have taken so far
    Set sets[];
};
#endif
