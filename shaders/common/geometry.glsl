// The start of every fragment shader that draws the scene.
#include "common/extensions.glsl"
#include "common/samples.glsl"
#define VARYING in
#include "common/varyings.glsl"
#include "common/record.glsl"
#include "common/material.glsl"
#ifdef SHARPEN_ALPHA
#include "techniques/sharpened_alpha.glsl"
#endif
#ifdef HASHED_ALPHA
#include "techniques/hashed_alpha.glsl"
#endif

// Per-sample shading moves the inputs to the sample; this moves them back.
#ifdef SHADE_AT_CENTRE
#define AT(varying) interpolateAtOffset(varying, vec2(0.0))
#else
#define AT(varying) varying
#endif

#ifdef SHAPE_AT_CENTRE
// Early tests may move the centroid, so a cut-out would not agree with its pre-pass about alpha.
float alpha_at_centre(Attributes a) {
    a.uv = interpolateAtOffset(vTexCoords, vec2(0.0));
    a.uv_dx = dFdxFine(a.uv);
    a.uv_dy = dFdyFine(a.uv);
    a.color = interpolateAtOffset(vColor, vec2(0.0));
    float alpha;
    surface_of(a, alpha);
    return alpha;
}
#endif

Surface this_surface(out float alpha) {
    vec3 position = AT(vPosition);
    vec4 uv = AT(vTexCoords);
    Attributes a;
    a.normal = gl_FrontFacing ? AT(vNormal) : -AT(vNormal);
    a.side = gl_FrontFacing ? 1.0 : -1.0;
#ifdef NORMAL_MAPS
    a.tangent = AT(vTangent);
#else
    a.tangent = vec4(0.0);
#endif
    a.position_dx = dFdxFine(position) / uFocus.w;
    a.position_dy = dFdyFine(position) / uFocus.w;
#ifdef SHAPE_AT_CENTRE
    // Centroids lie on no grid, and three of them can wind the other way.
    vec3 centre = interpolateAtOffset(vPosition, vec2(0.0));
    a.face_normal = cross(dFdxFine(centre) / uFocus.w, dFdyFine(centre) / uFocus.w);
#else
    a.face_normal = cross(a.position_dx, a.position_dy);
#endif
    a.view_depth = dot(uDepthPlane, vec4(position, 1.0));
    a.uv = uv;
    a.uv_dx = dFdxFine(uv);
    a.uv_dy = dFdyFine(uv);
    a.color = AT(vColor);
    a.emissive = vEmissive;
    a.factors = vFactors;
    Surface s = surface_of(a, alpha);
#if defined(SHAPE_AT_CENTRE) && defined(CUT_OUT) && !defined(BLENDED)
    alpha = alpha_at_centre(a);
#endif
#ifdef SPECULAR_AA
    s.roughness = widened_roughness(s.roughness, dFdxFine(s.normal), dFdyFine(s.normal));
#endif
    return s;
}

// For a G-buffer, which is lit on the ray through the pixel's centre. With the depth of any other
// point, the place that is lit would leave the surface, and could fall into its shadow.
Surface stored_surface(out float alpha) {
    Surface surface = this_surface(alpha);
#ifdef INPUTS_MOVED
    float depth = dot(uDepthPlane, vec4(interpolateAtOffset(vPosition, vec2(0.0)), 1.0));
    surface.view_depth = depth > uDepthRange.x ? min(depth, uDepthRange.y) : uDepthRange.x;
#endif
    return surface;
}

// llvmpipe writes empty blocks too, if their shader has a `discard`. So one with no side effects
// after it has cut out may define MAY_CUT_BY_MASK.
#if defined(MAY_CUT_BY_MASK) && defined(SKIPS_EMPTY_BLOCKS) && SAMPLES > 1 && !defined(COUNT) && !defined(REPLAY)
#if !defined(SHARPEN_ALPHA) && !defined(HASHED_ALPHA) && !defined(ALPHA_TO_COVERAGE)
#define CUTS_BY_MASK
#endif
#endif

// Cuts out by the variant's rule, and gives the alpha that output 0 must have.
float cut_out(float alpha) {
#ifdef CUT_OUT
    float cutoff = vEmissive.w;
    // Alpha at the cut-off is opaque, whatever interpolation has rounded off it.
    const float ROUNDING = 1e-6;
#if defined(SHARPEN_ALPHA)
    alpha = sharpened_alpha(alpha, cutoff - ROUNDING);
#elif defined(HASHED_ALPHA)
#ifdef SHAPE_AT_CENTRE
    float threshold = hashed_threshold(interpolateAtOffset(vOwnPosition, vec2(0.0)), vIds.z);
#else
    float threshold = hashed_threshold(AT(vOwnPosition), vIds.z);
#endif
    if (cutoff >= 0.0 && alpha < threshold - 0.5 * ROUNDING) discard;
    alpha = 1.0;
#elif !defined(ALPHA_TO_COVERAGE)
#ifdef CUTS_BY_MASK
    gl_SampleMask[0] = alpha < cutoff - ROUNDING ? 0 : -1;
#else
    if (alpha < cutoff - ROUNDING) discard;
#endif
    alpha = 1.0;
#endif
    if (cutoff < 0.0) return 1.0;
#ifdef COVERED_BEFORE
    // The pre-pass has chosen the samples. This only keeps a clear texel off a coplanar surface.
    if (alpha <= 0.0) discard;
    alpha = 1.0;
#endif
    return alpha;
#else
    return 1.0;
#endif
}

// As cut_out(), for a shader that needs nothing else of the material. A draw call is of cut-outs
// or has none, so the branch is uniform.
float cut_out_alone() {
#ifdef CUT_OUT
#ifdef CUTS_BY_MASK
    gl_SampleMask[0] = -1;
#endif
    if (vEmissive.w >= 0.0) {
        float alpha;
        this_surface(alpha);
        return cut_out(alpha);
    }
#endif
    return 1.0;
}
