// Weighted blended transparency (McGuire and Bavoil, 2013). It gets the total opacity right, and
// colours it with an average in which near layers count for more.

uniform Samples uAccumulated; // rgb: the sum of weighted colours; a: the light that gets through
uniform Samples uWeights;

// Premultiplied.
vec4 weighted_glass(ivec2 pixel, int s) {
    vec4 sum = texelFetch(uAccumulated, pixel, s);
    return vec4(sum.rgb / max(texelFetch(uWeights, pixel, s).x, 1e-5), 1.0) * (1.0 - sum.a);
}
