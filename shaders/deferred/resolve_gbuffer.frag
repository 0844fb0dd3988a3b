// The mistake: averaging a pixel's G-buffer samples, to light them once. Lighting is not linear in
// them. The mean of two normals can face a light that neither does, and the mean of two depths
// hangs in the air, outside both surfaces' shadows, so edges get bright fringes.
#include "deferred/edges.glsl"

layout(location = 0) out uvec4 oEntry;
layout(location = 1) out uint oMask; // of the samples that are not sky

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    oMask = load_samples(pixel);
    Surface mean = unpack_surface(texelFetch(uGBuffer, pixel, max(findLSB(oMask), 0)));
    vec3 first_normal = mean.normal;
    float count = 1.0;
    for (uint left = oMask & (oMask - 1u); left != 0u; left &= left - 1u) {
        Surface s = unpack_surface(texelFetch(uGBuffer, pixel, findLSB(left)));
        float share = 1.0 / ++count;
        mean.albedo = mix(mean.albedo, s.albedo, share);
        mean.metallic = mix(mean.metallic, s.metallic, share);
        mean.normal = mix(mean.normal, s.normal, share);
        mean.roughness = mix(mean.roughness, s.roughness, share);
        mean.emissive = mix(mean.emissive, s.emissive, share);
        mean.view_depth = mix(mean.view_depth, s.view_depth, share);
        mean.occlusion = mix(mean.occlusion, s.occlusion, share);
    }
    if (dot(mean.normal, mean.normal) < 1e-8) mean.normal = first_normal; // opposite ones cancel
    oEntry = pack_surface(mean, oMask);
}
