// A threshold for the alpha test that keeps the share `alpha` of a surface's pixels.
//
// Alpha-to-coverage gives equal alphas the same samples, so stacked layers hide no more than one.
// Here each layer has noise of its own, which is fixed to the object and a pixel in size. From
// Wyman and McGuire, "Hashed Alpha Testing" (2017), with the integer hash pcg3d of Jarzynski and
// Olano, "Hash Functions for GPU Rendering" (2020), and a seed for each copy of a mesh.

float cell_noise(vec3 at, uint seed) {
    uvec3 v = (floatBitsToUint(floor(at) + 0.5) + seed) * 1664525u + 1013904223u;
    for (int turn = 0; turn < 2; turn++) {
        v ^= v >> 16;
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
    }
    return float(v.x >> 8) / 16777216.0;
}

// `position` is in the object's own space. The result is uniform, above 0 and up to 1.
float hashed_threshold(vec3 position, uint seed) {
    float level = -log2(max(max(length(dFdxFine(position)), length(dFdyFine(position))), 1e-20));
    // Noise at the two nearest powers of two is blended, so that nothing pops with distance.
    int coarse = int(floor(level));
    float x = mix(cell_noise(ldexp(position, ivec3(coarse)), seed + uint(coarse) * 40503u),
                  cell_noise(ldexp(position, ivec3(coarse + 1)), seed + uint(coarse + 1) * 40503u), fract(level));
    // The blend's distribution is a trapezium. Its integral makes it uniform again.
    float a = max(min(fract(level), 1.0 - fract(level)), 1e-6), corner = 2.0 * a * (1.0 - a);
    float share = x < a ? x * x / corner : x < 1.0 - a ? (x - 0.5 * a) / (1.0 - a) : 1.0 - (1.0 - x) * (1.0 - x) / corner;
    return clamp(share, 1e-6, 1.0);
}
