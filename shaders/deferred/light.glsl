// Lighting from the G-buffer.
#include "common/emit.glsl"
#include "common/lighting.glsl"
#include "deferred/edges.glsl"

// Lights the lowest of these samples, for all of them.
vec3 light_group(ivec2 pixel, uint group) {
    Surface surface = unpack_surface(texelFetch(uGBuffer, pixel, findLSB(group)));
    return emit(pixel, group, shade(surface, pixel));
}
