// Does the rasteriser's interpolation again, from nothing but a triangle's index.
#include "common/instance.glsl"
#include "common/material.glsl"

struct Instance {
    mat3x4 rows;
    vec4 base_color, emissive, factors;
    uvec4 ids;  // the first triangle, material, instance, object
    uvec4 mesh; // the first index, the first vertex
};
layout(std430) readonly buffer Instances { Instance instances[]; };
layout(std430) readonly buffer Indices { uint indices[]; };
layout(std430) readonly buffer Vertices { uvec4 vertex_words[]; }; // three for each vertex

// Where a pixel's ray meets the triangle's plane, inside it or not: two barycentric coordinates,
// which are perspective-correct because this is world space, and the view depth.
vec3 hit(mat3 corners, ivec2 pixel) {
    vec3 ray = ray_through(pixel), from = position_at(pixel, 0.0) - corners[0];
    vec3 u = corners[1] - corners[0], v = corners[2] - corners[0];
    vec3 p = cross(ray, v), q = cross(from, u);
    return vec3(dot(from, p), dot(ray, q), dot(v, q)) / dot(u, p);
}

vec3 barycentrics(vec3 hit) {
    return vec3(1.0 - hit.x - hit.y, hit.xy);
}

Attributes rebuild(uvec2 owner, ivec2 pixel, out vec3 weights) {
    Instance instance = instances[owner.y - 1u];
    uint first = instance.mesh.x + 3u * (owner.x - 1u - instance.ids.x);
    mat3 corners, normals;
    mat3x4 uvs, colors;
    for (int k = 0; k < 3; k++) {
        uint at = 3u * (instance.mesh.y + indices[first + uint(k)]);
        uvec4 a = vertex_words[at], b = vertex_words[at + 1u], c = vertex_words[at + 2u];
        corners[k] = place(instance.rows, uintBitsToFloat(a.xyz));
        normals[k] = turn_normal(instance.rows, uintBitsToFloat(uvec3(a.w, b.xy)));
        uvs[k] = uintBitsToFloat(uvec4(b.zw, c.xy));
        colors[k] = vec4(unpackUnorm2x16(c.z), unpackUnorm2x16(c.w));
    }
    vec3 here = hit(corners, pixel);
    weights = barycentrics(here);
    vec3 face = cross((corners[1] - corners[0]) / uFocus.w, (corners[2] - corners[0]) / uFocus.w);
    float facing = dot(face, ray_through(pixel)) < 0.0 ? 1.0 : -1.0;

    Attributes result;
    result.normal = normals * weights * (facing * handedness(instance.rows));
    result.face_normal = face * facing;
    result.view_depth = here.z;
    result.uv = uvs * weights;
    // dFdx would compare unrelated triangles here. These are the differences that it would have
    // given, with the other pixels of the 2x2 quad; their sign does not matter.
    result.uv_dx = uvs * (barycentrics(hit(corners, pixel ^ ivec2(1, 0))) - weights);
    result.uv_dy = uvs * (barycentrics(hit(corners, pixel ^ ivec2(0, 1))) - weights);
    result.color = colors * weights * instance.base_color;
    result.emissive = instance.emissive;
    result.factors = instance.factors;
    result.material = instance.ids.y;
    return result;
}
