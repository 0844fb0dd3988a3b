// From interpolated attributes to a Surface. The rasteriser supplies them in most views; the
// visibility view works them out itself.
#include "common/camera.glsl"
#include "common/surface.glsl"

struct Attributes {
    vec3 normal;           // of any length, on the viewer's side; zero for flat shading
    vec3 face_normal;      // likewise, of the triangle itself
    float view_depth;
    vec4 uv, uv_dx, uv_dy; // two sets
    vec4 color;            // the vertex colour times the base colour factor
    vec4 emissive;         // w: the alpha cut-off, or below zero for none
    vec4 factors;          // metallic, roughness, 1 if unlit, 1 if alpha is ignored
    uint material;
};

// TEXTURES has a bit for each of a material's slots that the scene uses.
#if TEXTURES != 0
// Every texture is a layer of one array, so that one draw, or one full-screen pass, can reach
// them all. Wrapping and nearest filtering are therefore done here.
uniform sampler2DArray uTextures;

struct TextureUse {
    vec4 matrix;
    vec2 offset, size;
    float layer; // below zero for none
    uint uv_set, nearest, wrap; // wrap: u in the low two bits, then v
};
layout(std430) readonly buffer TextureUses { TextureUse texture_uses[]; };

float wrapped(float x, uint mode, float margin) {
    if (mode == 0u) return x;
    if (mode == 1u) x = 1.0 - abs(mod(x, 2.0) - 1.0);
    return clamp(x, margin, 1.0 - margin);
}

vec4 look_up(Attributes a, uint slot) {
    TextureUse use = texture_uses[a.material * 3u + slot];
    if (use.layer < 0.0) return vec4(1.0);
    mat2 transform = mat2(use.matrix.xy, use.matrix.zw);
    bool first = use.uv_set == 0u;
    vec2 uv = transform * (first ? a.uv.xy : a.uv.zw) + use.offset;
    vec2 dx = transform * (first ? a.uv_dx.xy : a.uv_dx.zw);
    vec2 dy = transform * (first ? a.uv_dy.xy : a.uv_dy.zw);
    vec2 footprint = max(abs(dx), abs(dy));
    if (use.nearest != 0u && all(lessThan(footprint * use.size, vec2(1.0)))) {
        uv = (floor(uv * use.size) + 0.5) / use.size;
        dx = dy = footprint = vec2(0.0);
    }
    vec2 margin = min(max(0.5 / use.size, footprint), 0.5);
    uv = vec2(wrapped(uv.x, use.wrap & 3u, margin.x), wrapped(uv.y, use.wrap >> 2, margin.y));
    return textureGrad(uTextures, vec3(uv, use.layer), dx, dy);
}
#endif

// Attributes are taken at the pixel's centre, which can lie far outside a thin triangle, so
// everything is clamped.
Surface surface_of(Attributes a, out float alpha) {
    vec4 base = clamp(a.color, 0.0, 1.0);
    Surface s = Surface(vec3(0.0), a.factors.x, a.normal, a.factors.y, a.emissive.rgb, 0.0);
#if (TEXTURES & 1) != 0
    base *= look_up(a, 0u);
#endif
#if (TEXTURES & 2) != 0
    vec4 finish = look_up(a, 1u);
    s.roughness *= finish.g;
    s.metallic *= finish.b;
#endif
#if (TEXTURES & 4) != 0
    s.emissive *= look_up(a, 2u).rgb;
#endif
    alpha = max(base.a, a.factors.w);
    s.albedo = base.rgb;
    if (a.factors.z != 0.0) { // an unlit surface is a black metal that glows
        s.emissive = base.rgb;
        s.albedo = vec3(0.0);
        s.metallic = 1.0;
    }
    if (!(dot(s.normal, s.normal) > 1e-12)) s.normal = a.face_normal;
    s.normal = dot(s.normal, s.normal) > 1e-36 ? normalize(s.normal) : vec3(0.0, 1.0, 0.0);
    s.view_depth = a.view_depth > uDepthRange.x ? min(a.view_depth, uDepthRange.y) : uDepthRange.x;
    return s;
}
