// Shades one of a pixel's fragments, weighted by its samples.
#include "common/emit.glsl"
#include "common/lighting.glsl"
#include "visibility/groups.glsl"
#include "visibility/rebuild.glsl"

vec3 light_group(ivec2 pixel, uint group) {
    uvec2 owner = owner_of(pixel, group);
    vec2 offset = offset_of(pixel, group);
    vec3 weights;
    float alpha;
    Surface surface = surface_of(rebuild(owner, pixel, offset, weights), alpha);
#ifdef SPECULAR_AA
    surface.roughness = widened_roughness(surface.roughness,
        normal_step(owner, pixel, offset, 0, surface.normal),
        normal_step(owner, pixel, offset, 1, surface.normal));
#endif
    vec3 position = position_at(pixel, surface.view_depth);
    position += mat3(uPixelToWorld) * vec3(offset * mix(1.0, surface.view_depth, uPerspective), 0.0);
    return emit(pixel, group, shade_at(surface, pixel, position));
}
