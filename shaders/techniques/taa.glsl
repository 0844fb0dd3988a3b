// Temporal anti-aliasing: each frame samples another point of the pixel, and joins a running mean.
//
// The mean is fetched from where the surface was a frame ago, and pulled into the range of the
// colours now around the pixel, which removes what is no longer there. Our implementation of Brian
// Karis, "High Quality Temporal Supersampling" (2014): YCoCg, clipping, and the motion of the
// nearest surface around. It departs in averaging tone-mapped colour, in resampling with a
// Catmull-Rom filter, and in giving the new sample no filter, so that a still picture tends to the
// mean over the pixel. A depth gives the motion of whatever has no motion vector.

vec3 to_ycocg(vec3 c) {
    return vec3(c.r + 2.0 * c.g + c.b, 2.0 * (c.r - c.b), 2.0 * c.g - c.r - c.b) / 4.0;
}

vec3 from_ycocg(vec3 c) {
    return vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z);
}

// Where a point was, in pixels. The matrix leads from this frame's clip space to the last one's,
// both without their jitter.
vec2 taa_reproject(vec2 at, float depth, vec2 size, mat4 to_previous) {
    vec4 before = to_previous * vec4(2.0 * vec3(at / size, depth) - 1.0, 1.0);
    return before.w > 0.0 ? (0.5 * before.xy / before.w + 0.5) * size : vec2(-1.0);
}

vec4 catmull_rom_weights(float t) {
    return 0.5 * vec4(t * (t * (2.0 - t) - 1.0), t * t * (3.0 * t - 5.0) + 2.0,
                      t * (t * (4.0 - 3.0 * t) + 1.0), t * t * (t - 1.0));
}

// A bilinear fetch would blur the mean a little more with every frame.
vec3 taa_history(sampler2D history, vec2 at) {
    vec2 corner = floor(at - 0.5);
    vec4 across = catmull_rom_weights(at.x - 0.5 - corner.x), up = catmull_rom_weights(at.y - 0.5 - corner.y);
    vec3 sum = vec3(0.0);
    for (int k = 0; k < 16; k++) {
        ivec2 texel = clamp(ivec2(corner) + ivec2(k % 4, k / 4) - 1, ivec2(0), textureSize(history, 0) - 1);
        sum += across[k % 4] * up[k / 4] * texelFetch(history, texel, 0).rgb;
    }
    return sum;
}

// `around` is this frame's 3x3 pixels, and `share` the weight of its middle one.
vec3 taa_blend(vec3 around[9], vec3 history, float share) {
    vec3 low = to_ycocg(around[0]), high = low;
    for (int k = 1; k < 9; k++) {
        low = min(low, to_ycocg(around[k]));
        high = max(high, to_ycocg(around[k]));
    }
    vec3 middle = 0.5 * (low + high), away = to_ycocg(history) - middle;
    // The slack keeps a flat channel's rounding from clipping the other two.
    vec3 outside = abs(away) / (0.5 * (high - low) + middle.x / 1024.0 + 1e-6);
    vec3 clipped = middle + away / max(max(outside.x, outside.y), max(outside.z, 1.0));
    return clamp(mix(from_ycocg(clipped), around[4], share), 0.0, 1.0);
}
