// The colour of an entry, and of what lies behind all of them: lit, or a channel of the G-buffer.
#include "common/samples.glsl"
#include "deferred/gbuffer.glsl"
#include "techniques/compact.glsl"

// The lab's target has 32-bit floats, so it can subtract, and needs no finish() from techniques/compact.glsl.
// The background stands in for all that the first fragment does not cover...
vec3 first_color(vec3 lit, vec3 background, uint mask, int samples) {
    float share = share_of(mask, samples);
    return lit * share + background * (1.0 - share);
}

// ...and each later fragment takes its own samples back from it.
vec3 add_extra(vec3 color, vec3 lit, vec3 background, uint mask, int samples) {
    return max(color + (lit - background) * share_of(mask, samples), 0.0);
}

#ifdef CHANNEL
#include "deferred/channels.glsl"

vec3 light(uvec4 entry, ivec2 pixel) { return CHANNEL(unpack_surface(entry)); }
vec3 background(ivec2 pixel) { return vec3(0.0); }
#else
#include "common/emit.glsl"
#include "common/lighting.glsl"

vec3 light(uvec4 entry, ivec2 pixel) {
    return shade(unpack_surface(entry), pixel);
}
#endif
