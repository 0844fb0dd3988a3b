// The display transform of a frame's colour, by its `Display`.
#include "common/color.glsl"

// From 0 to 1, and not encoded as sRGB.
vec3 shown(vec3 color) {
#ifdef TONE_MAP
    return tone_map(color);
#else
    // A NaN is found by its bits, since a compiler may assume that isnan() is false.
    bvec3 is_number = lessThanEqual(floatBitsToUint(color) & 0x7FFFFFFFu, uvec3(0x7F800000u));
    color = mix(vec3(0.0), clamp(color, 0.0, 1.0), is_number);
#ifdef ENCODED
    color = decode_srgb(color);
#endif
    return color;
#endif
}

// A colour that is shown as this one.
vec3 unshown(vec3 color) {
#if defined(TONE_MAP)
    return undo_tone_map(color);
#elif defined(ENCODED)
    return encode_srgb(color);
#else
    return color;
#endif
}
