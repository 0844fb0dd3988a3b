// The shares of edges, cut-outs and shading in a pixel's error. What a post filter has added
// came from the pixels around, and so takes their causes.

uniform sampler2D uParts;  // as split.frag leaves them
uniform usampler2D uOwners;
uniform usampler2D uOutlines;
layout(location = 0) out vec4 oShares;
layout(location = 1) out uvec2 oOwners; // the primitives to blame: for coverage, and for shading

ivec2 beside(int k) {
    return clamp(ivec2(gl_FragCoord.xy) + ivec2(k % 3, k / 3) - 1, ivec2(0), textureSize(uParts, 0) - 1);
}

// An outline is where one instance is both seen and cut away. A texture's filter mixes the colour of
// clear texels into the pixels beside it too.
bool is_on_outline() {
    uint marks = 0u;
    for (int k = 0; k < 9; k++) marks |= texelFetch(uOutlines, beside(k), 0).x;
    return (marks & marks >> 16) != 0u;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec3 own = texelFetch(uOwners, pixel, 0).xyz;
    vec2 around = vec2(0.0, 1e-7);
    uint neighbour = 0u;
    float least_depth = 2.0;
    for (int k = 0; k < 9; k++) {
        ivec2 at = beside(k);
        vec4 parts = texelFetch(uParts, at, 0);
        uvec4 owners = texelFetch(uOwners, at, 0);
        // An edge that runs exactly between two pixels shows in neither's parts.
        float between = owners.z != own.z ? 0.004 : 0.0;
        around += vec2(parts.x + 0.25 * parts.w + between, parts.y);
        if (owners.x != 0u && uintBitsToFloat(owners.w) < least_depth) {
            neighbour = owners.x;
            least_depth = uintBitsToFloat(owners.w);
        }
    }
    vec4 parts = texelFetch(uParts, pixel, 0);
    vec2 causes = parts.xy + (parts.z + 1e-7) * around / (around.x + around.y);
    causes /= causes.x + causes.y;
    oShares = is_on_outline() ? vec4(0.0, 1.0, 0.0, 0.0) : vec4(causes.x, 0.0, causes.y, 0.0);
    // An edge that only cuts a corner may have met none of these few samples.
    uint nearest = own.x != 0u && parts.x > 1e-3 ? own.x : neighbour;
    oOwners = uvec2(nearest, own.y != 0u ? own.y : nearest);
}
