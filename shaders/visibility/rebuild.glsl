// Does the rasteriser's interpolation again, from nothing but a triangle's index.
#include "common/instance.glsl"
#include "common/material.glsl"
#include "techniques/visibility.glsl"
#include "visibility/instances.glsl"

layout(std430) readonly buffer Indices { uint indices[]; };
layout(std430) readonly buffer Vertices { uvec4 vertex_words[]; }; // three for each vertex
#ifdef NORMAL_MAPS
layout(std430) readonly buffer Tangents { vec4 vertex_tangents[]; };
#endif

#ifdef LINES_OR_POINTS
uniform mat4 uWorldToClip;

// A line's attributes are those of its point that is nearest on the screen (OpenGL 4.5, 14.5.1).
// A point is a line with no length.
vec3 hit_line(vec3 from, vec3 to, vec2 at) {
    vec4 a = uWorldToClip * vec4(from, 1.0), b = uWorldToClip * vec4(to, 1.0);
    vec2 along = (b.xy * a.w - a.xy * b.w) * uSize, ndc = 2.0 * at / uSize - 1.0;
    vec2 past = along * mat2((a.xy - ndc * a.w) * uSize, (b.xy - ndc * b.w) * uSize);
    float share = from == to || past.x == past.y ? 0.0 : past.x / (past.x - past.y);
    return vec3(share, 0.0, dot(uDepthPlane, vec4(mix(from, to, share), 1.0)));
}
#endif

// `offset` is from the pixel's centre. The third coordinate is the view depth.
vec3 hit(mat3 corners, ivec2 pixel, vec2 offset) {
#ifdef LINES_OR_POINTS
    if (corners[1] == corners[2]) return hit_line(corners[0], corners[1], vec2(pixel) + 0.5 + offset);
#endif
    vec3 aside = mat3(uPixelToWorld) * vec3(offset, 0.0);
    vec3 origin = position_at(pixel, 0.0) + (1.0 - uPerspective) * aside;
    return hit_plane(corners, origin, ray_through(pixel) + uPerspective * aside);
}

Attributes rebuild(uvec2 owner, ivec2 pixel, vec2 offset, out vec3 weights) {
    Instance instance = instances[owner.y - 1u];
    uint first = instance.mesh.x + 3u * (owner.x - 1u - instance.ids.x);
    mat3 corners, normals;
    mat3x4 uvs, colors, tangents = mat3x4(0.0);
    for (int k = 0; k < 3; k++) {
        uint at = 3u * (instance.mesh.y + indices[first + uint(k)]);
        uvec4 a = vertex_words[at], b = vertex_words[at + 1u], c = vertex_words[at + 2u];
        corners[k] = place(instance.rows, uintBitsToFloat(a.xyz));
        normals[k] = turn_normal(instance.rows, uintBitsToFloat(uvec3(a.w, b.xy)));
        uvs[k] = uintBitsToFloat(uvec4(b.zw, c.xy));
        colors[k] = vec4(unpackUnorm2x16(c.z), unpackUnorm2x16(c.w));
#ifdef NORMAL_MAPS
        tangents[k] = turn_tangent(instance.rows, vertex_tangents[at / 3u]);
#endif
    }
    vec3 here = hit(corners, pixel, offset);
    weights = barycentrics(here);
    vec3 face = cross((corners[1] - corners[0]) / uFocus.w, (corners[2] - corners[0]) / uFocus.w);
    float facing = dot(face, ray_through(pixel)) < 0.0 ? 1.0 : -1.0;

    Attributes result;
    result.side = instance.mesh.w < 3u ? 1.0 : facing * handedness(instance.rows);
    result.normal = normals * weights * result.side;
    result.tangent = tangents * weights;
    result.face_normal = face * facing;
    result.view_depth = here.z;
    result.uv = uvs * weights;
    vec3 across = barycentrics(hit(corners, quad_neighbour(pixel, 0), offset)) - weights;
    vec3 upwards = barycentrics(hit(corners, quad_neighbour(pixel, 1), offset)) - weights;
    result.uv_dx = uvs * across;
    result.uv_dy = uvs * upwards;
    mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]) / uFocus.w;
    result.position_dx = edges * across.yz;
    result.position_dy = edges * upwards.yz;
    result.color = colors * weights * instance.base_color;
    result.emissive = instance.emissive;
    result.factors = instance.factors;
    return result;
}

#ifdef SPECULAR_AA
// What a derivative of the normal would have been: the triangle's normal at the quad's next pixel.
vec3 normal_step(uvec2 owner, ivec2 pixel, vec2 offset, int axis, vec3 normal) {
    vec3 weights;
    return normal_of(rebuild(owner, quad_neighbour(pixel, axis), offset, weights)) - normal;
}
#endif
