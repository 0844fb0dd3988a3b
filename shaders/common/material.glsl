// From interpolated attributes to a Surface. The rasteriser supplies them in most views; the
// visibility view works them out itself.
#include "common/camera.glsl"
#include "common/surface.glsl"
#ifdef SPECULAR_AA
#include "techniques/specular_aa.glsl"
#endif

struct Attributes {
    vec3 normal;           // of any length, on the viewer's side; zero for flat shading
    vec3 face_normal;      // the triangle's own; of any length, on the viewer's side
    float side;            // -1 if the viewer sees the triangle's back, or else 1
    vec4 tangent;          // of its front; zero for none
    vec3 position_dx, position_dy; // over the same steps as uv_dx and uv_dy, in radii of the scene
    float view_depth;
    vec4 uv, uv_dx, uv_dy; // two sets
    vec4 color;            // the vertex colour times the base colour factor
    vec4 emissive;         // w: the alpha cut-off, or below zero for none
    vec4 factors;          // metallic, roughness, 1 if unlit, 1 if alpha is ignored
};

// TEXTURES has a bit for each of a material's slots that the scene uses.
#if TEXTURES != 0
#include "common/textures.glsl"

vec4 look_up(Attributes a, int slot, sampler2D map) {
    TextureUse use = use_of(slot);
    if (use.taps == 0.0) return vec4(1.0);
    return filtered(map, use, footprint_of(use, a.uv, a.uv_dx, a.uv_dy));
}
#endif

#ifdef NORMAL_MAPS
// Where there are no tangents: the way that u runs along the triangle, and the side that -v is on.
vec4 triangle_tangent(Attributes a, Footprint at, vec3 normal) {
    float turn = sign(at.dx.x * at.dy.y - at.dx.y * at.dy.x);
    vec3 along_u = (a.position_dx * at.dy.y - a.position_dy * at.dx.y) * turn;
    vec3 along_v = (a.position_dy * at.dx.x - a.position_dx * at.dy.x) * turn;
    along_u -= normal * dot(normal, along_u);
    if (!(dot(along_u, along_u) > 1e-36)) return vec4(0.0);
    along_u = normalize(along_u);
    return vec4(along_u, -dot(cross(normal, along_u), along_v));
}

// As MikkTSpace bakes them, the frame is used as it is interpolated, and only the result is
// normalised. The back of a surface has the opposite of the front's normal.
vec3 mapped_normal(Attributes a, vec3 unit_normal) {
    TextureUse use = use_of(NORMAL);
    if (use.taps == 0.0) return unit_normal;
    Footprint at = footprint_of(use, a.uv, a.uv_dx, a.uv_dy);
    vec3 bump = (2.0 * filtered(uNormalMap, use, at).xyz - 1.0) * vec3(use.strength, use.strength, 1.0);
    bool given = dot(a.tangent.xyz, a.tangent.xyz) > 1e-12 && dot(a.normal, a.normal) > 1e-12;
    vec3 normal = a.side * (given ? a.normal : unit_normal);
    vec4 tangent = given ? a.tangent : triangle_tangent(a, at, normal);
    vec3 bitangent = cross(normal, tangent.xyz) * (tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 mapped = mat3(tangent.xyz, bitangent, normal) * bump;
    return dot(mapped, mapped) > 1e-12 ? a.side * normalize(mapped) : unit_normal;
}
#endif

vec3 normal_of(Attributes a) {
    vec3 normal = dot(a.normal, a.normal) > 1e-12 ? a.normal : a.face_normal;
    normal = dot(normal, normal) > 1e-36 ? normalize(normal) : vec3(0.0, 1.0, 0.0);
#ifdef NORMAL_MAPS
    normal = mapped_normal(a, normal);
#endif
    return normal;
}

// Attributes are taken at the pixel's centre, which can lie far outside a thin triangle, so
// everything is clamped.
Surface surface_of(Attributes a, out float alpha) {
    vec4 base = clamp(a.color, 0.0, 1.0);
    Surface s = Surface(vec3(0.0), a.factors.x, normal_of(a), a.factors.y, a.emissive.rgb, 0.0, 0.0);
#if (TEXTURES & 1) != 0
    base *= look_up(a, BASE_COLOR, uBaseMap);
#endif
#if (TEXTURES & 2) != 0
    vec4 finish = look_up(a, FINISH, uFinishMap);
    s.roughness *= finish.g;
    s.metallic *= finish.b;
#endif
#if (TEXTURES & 4) != 0
    s.emissive *= look_up(a, EMISSIVE, uEmissiveMap).rgb;
#endif
#if (TEXTURES & 16) != 0
    s.occlusion = use_of(OCCLUSION).strength * (1.0 - look_up(a, OCCLUSION, uOcclusionMap).r);
#endif
    alpha = max(base.a, a.factors.w);
    s.albedo = base.rgb;
    if (a.factors.z != 0.0) { // an unlit surface is a black metal that glows
        s.emissive = base.rgb;
        s.albedo = vec3(0.0);
        s.metallic = 1.0;
    }
    s.view_depth = a.view_depth > uDepthRange.x ? min(a.view_depth, uDepthRange.y) : uDepthRange.x;
    return s;
}
