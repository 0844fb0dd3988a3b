// Names the glass over each sample: the sum of a number for each primitive, and the last of them.

flat in uvec4 vIds;
layout(location = 0) out vec4 oSum;
layout(location = 1) out uint oPrimitive;

void main() {
    oPrimitive = vIds.x + uint(gl_PrimitiveID) + 1u;
    uint hash = oPrimitive * 0x9E3779B1u;
    // Small enough for half floats to add exactly.
    oSum = vec4(uvec3(hash >> 26, hash >> 20, hash >> 14) % 64u + 1u, 0.0);
}
