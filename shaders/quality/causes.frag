// The shares of edges, cut-outs and shading in a pixel's error. What a post filter has added
// came from the pixels around, and so takes their causes.

uniform sampler2D uParts;  // as split.frag leaves them
uniform usampler2D uOwners;
uniform usampler2D uOutlines;
layout(location = 0) out vec4 oShares;
layout(location = 1) out uvec2 oOwners; // the instances to blame: for coverage, and for shading

vec3 by_cause(ivec2 pixel, float coverage, float shading) {
    uint marks = texelFetch(uOutlines, pixel, 0).x;
    return (marks & marks >> 16) != 0u ? vec3(0.0, coverage + shading, 0.0) : vec3(coverage, 0.0, shading);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(uParts, 0) - 1;
    uvec3 own = texelFetch(uOwners, pixel, 0).xyz;
    vec3 around = vec3(0.0, 0.0, 1e-7);
    uint neighbour = 0u;
    float least_depth = 2.0;
    for (int k = 0; k < 9; k++) {
        ivec2 at = clamp(pixel + ivec2(k % 3, k / 3) - 1, ivec2(0), last);
        vec4 parts = texelFetch(uParts, at, 0);
        uvec4 owners = texelFetch(uOwners, at, 0);
        // An edge that runs exactly between two pixels shows in neither's parts.
        float between = owners.z != own.z ? 0.004 : 0.0;
        around += by_cause(at, parts.x + 0.25 * parts.w + between, parts.y);
        if (owners.x != 0u && uintBitsToFloat(owners.w) < least_depth) {
            neighbour = owners.x;
            least_depth = uintBitsToFloat(owners.w);
        }
    }
    vec4 parts = texelFetch(uParts, pixel, 0);
    vec3 causes = by_cause(pixel, parts.x, parts.y) + (parts.z + 1e-7) * around / dot(around, vec3(1.0));
    oShares = vec4(causes / dot(causes, vec3(1.0)), 0.0);
    // An edge that only cuts a corner may have met none of these few samples.
    uint nearest = own.x != 0u && parts.x > 1e-3 ? own.x : neighbour;
    oOwners = uvec2(nearest, own.y != 0u ? own.y : nearest);
}
