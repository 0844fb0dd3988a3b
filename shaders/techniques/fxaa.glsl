// Fast approximate anti-aliasing: finds the steps of edges in a finished picture, and blends them.
//
// Where luma has contrast, it follows the edge both ways to the ends of its step, and mixes in the
// pixel across the edge by how near an end this one is. Lone pixels are softened as well. Our
// implementation of Timothy Lottes, "FXAA" (NVIDIA, 2009), as version 3.11 runs by default: quality
// preset 12, on gamma-encoded colour. It fetches whole texels, and so needs no filtering sampler.
//
// The picture holds sRGB-encoded colour, with its luma in alpha.

// With its luma in whole 255ths. A step that ends between two texels meets the search's threshold
// exactly, and rounding must not decide that.
vec4 fxaa_texel(sampler2D picture, ivec2 pixel) {
    vec4 texel = texelFetch(picture, clamp(pixel, ivec2(0), textureSize(picture, 0) - 1), 0);
    return vec4(texel.rgb, round(255.0 * texel.a));
}

// How far the step runs one way, and how the luma on the edge has changed at its end.
vec2 fxaa_step_end(sampler2D picture, ivec2 pixel, ivec2 along, ivec2 across, float on_edge, float enough) {
    const float TAPS[4] = float[](1.0, 2.5, 4.5, 8.5), UNENDING = 20.5;
    float change = 0.0;
    for (int tap = 0; tap < TAPS.length(); tap++) {
        ivec2 near = pixel + int(TAPS[tap]) * along, far = pixel + int(TAPS[tap] + 0.5) * along;
        float sum = fxaa_texel(picture, near).a + fxaa_texel(picture, near + across).a
            + fxaa_texel(picture, far).a + fxaa_texel(picture, far + across).a;
        change = 0.25 * sum - on_edge;
        if (abs(change) >= enough) return vec2(TAPS[tap], change);
    }
    return vec2(UNENDING, change);
}

// `subpixel`, from 0 to 1, is how much lone pixels are softened.
vec3 fxaa(sampler2D picture, ivec2 pixel, float subpixel) {
    const float LEAST_CONTRAST = 0.0833 * 255.0, LEAST_SHARE = 0.166;
    mat3 luma; // [x][y]
    for (int k = 0; k < 9; k++) luma[k % 3][k / 3] = fxaa_texel(picture, pixel + ivec2(k % 3, k / 3) - 1).a;
    vec3 color = fxaa_texel(picture, pixel).rgb;
    float own = luma[1][1];
    vec4 sides = vec4(luma[0][1], luma[2][1], luma[1][0], luma[1][2]);
    vec2 high = max(sides.xy, sides.zw), low = min(sides.xy, sides.zw);
    float brightest = max(own, max(high.x, high.y));
    float contrast = brightest - min(own, min(low.x, low.y));
    if (contrast < max(LEAST_CONTRAST, LEAST_SHARE * brightest)) return color;

    const vec3 BEND = vec3(1.0, -2.0, 1.0), MIDDLE = vec3(1.0, 2.0, 1.0);
    bool horizontal = dot(abs(BEND * luma), MIDDLE) >= dot(abs(luma * BEND), MIDDLE);
    vec2 beside = horizontal ? sides.zw : sides.xy;
    bool before = abs(beside.x - own) >= abs(beside.y - own);
    float other = before ? beside.x : beside.y;
    ivec2 along = horizontal ? ivec2(1, 0) : ivec2(0, 1);
    ivec2 across = before ? -along.yx : along.yx;

    float on_edge = 0.5 * (own + other), enough = 0.25 * abs(other - own);
    vec2 back = fxaa_step_end(picture, pixel, -along, across, on_edge, enough);
    vec2 ahead = fxaa_step_end(picture, pixel, along, across, on_edge, enough);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    // The edge cuts this pixel only if, at the nearer end, the other side has taken over.
    bool cut = (nearer.y < 0.0) != (own < on_edge);
    float by_edge = cut ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;

    float around = (dot(MIDDLE, luma * MIDDLE) - 4.0 * own) / 12.0;
    float lone = smoothstep(0.0, 1.0, abs(around - own) / contrast);
    return mix(color, fxaa_texel(picture, pixel + across).rgb, max(by_edge, subpixel * lone * lone));
}
