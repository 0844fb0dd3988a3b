// The scene's instances, by their indices.

struct Instance {
    mat3x4 rows;
    vec4 base_color, emissive, factors;
    uvec4 ids;  // the first triangle, material, instance, object
    uvec4 mesh; // the first index, the first vertex, the set of textures, the corners of a primitive
};
layout(std430) readonly buffer Instances { Instance instances[]; };
