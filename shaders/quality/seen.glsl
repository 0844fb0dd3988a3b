// What each of the picture's samples shows.
#include "common/samples.glsl"
#include "quality/subject.glsl"

uniform vec2 uSize;
uniform USamples uOwner;
uniform Samples uDepth;
uniform Samples uPanes;
uniform USamples uNearestPane;

// Sums of the "fine" samples, which come from shifted frames. Layer s has the colour sum and the
// count of those that show the same as sample s, if no earlier sample shows it. Layer ALL sums
// every fine sample, and NEAREST holds the nearest primitive among them.
layout(rgba32f) uniform image2DArray uSums;
const int ALL = SAMPLES, NEAREST = SAMPLES + 1;

// A sort key, and then a primitive's ID plus one, split into two halves that floats hold exactly.
vec3 ranked(float rank, uint primitive) {
    return vec3(rank, primitive >> 16, primitive & 0xFFFFu);
}

uint primitive_of(vec3 ranked) {
    return uint(ranked.y) << 16 | uint(ranked.z);
}

vec3 least(vec3 a, vec3 b) {
    return b.x < a.x ? b : a;
}

struct Seen {
    uint name;  // of the primitive, and all the glass over it
    vec3 front; // ranked by depth
};

Seen solid(uvec4 owner, vec4 depth) {
    return Seen(owner.x, ranked(owner.x == 0u ? 2.0 : farness(depth.x), owner.x));
}

Seen glazed(Seen behind, vec4 panes, uvec4 nearest) {
    uvec3 sum = uvec3(panes.xyz);
    uint name = behind.name ^ (sum.x | sum.y << 11 | sum.z << 22) * 0x85EBCA6Bu;
    return Seen(name, nearest.x == 0u ? behind.front : ranked(-1.0, nearest.x));
}

Seen seen_at(ivec2 pixel, int s) {
    Seen seen = solid(texelFetch(uOwner, pixel, s), texelFetch(uDepth, pixel, s));
#ifdef GLASS
    ivec2 at = stored(pixel, int(uSize.y));
    seen = glazed(seen, texelFetch(uPanes, at, s), texelFetch(uNearestPane, at, s));
#endif
    return seen;
}

// The first sample of the pixel that shows `name`, or SAMPLES if none does.
int first_showing(ivec2 pixel, uint name) {
    int s = 0;
    while (s < SAMPLES && seen_at(pixel, s).name != name) s++;
    return s;
}
