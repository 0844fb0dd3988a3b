// What each of the picture's samples shows.
#include "common/samples.glsl"

uniform USamples uOwner;
uniform Samples uDepth;
uniform Samples uPanes;
uniform USamples uNearestPane;

// A layer for each sample that is the first to show something: the sum and the number of the fine
// samples that show the same.
// Then one for all the fine samples, and one for the nearest's depth and instance.
layout(rgba32f) uniform image2DArray uSums;
const int ALL = SAMPLES, NEAREST = SAMPLES + 1;

struct Seen {
    uint name;     // of the triangle, and all the glass over it
    vec2 instance; // its depth, and its index plus one
};

Seen solid(uvec4 owner, vec4 depth) {
    return Seen(owner.x, vec2(owner.y == 0u ? 2.0 : depth.x, owner.y));
}

Seen glazed(Seen behind, vec4 panes, uvec4 nearest) {
    uvec3 sum = uvec3(panes.xyz);
    uint name = behind.name ^ (sum.x | sum.y << 11 | sum.z << 22) * 0x85EBCA6Bu;
    return Seen(name, nearest.x == 0u ? behind.instance : vec2(-1.0, nearest.x));
}

vec2 nearer(vec2 a, vec2 b) {
    return b.x < a.x ? b : a;
}

Seen seen_at(ivec2 pixel, int s) {
    Seen seen = solid(texelFetch(uOwner, pixel, s), texelFetch(uDepth, pixel, s));
#ifdef GLASS
    seen = glazed(seen, texelFetch(uPanes, pixel, s), texelFetch(uNearestPane, pixel, s));
#endif
    return seen;
}

// SAMPLES if none does.
int first_showing(ivec2 pixel, uint name) {
    int s = 0;
    while (s < SAMPLES && seen_at(pixel, s).name != name) s++;
    return s;
}
