// From linear light to the screen.

uniform float uExposure;

// The coefficients of Narkowicz's rational fit to the ACES curve.
const float A = 2.51, B = 0.03, C = 2.43, D = 0.59, E = 0.14;

vec3 tone_map(vec3 color) {
    vec3 x = clamp(color * uExposure, 0.0, 100.0);
    return min(x * (A * x + B) / (x * (C * x + D) + E), 1.0);
}

// The same equation, solved for x.
vec3 undo_tone_map(vec3 y) {
    vec3 a = A - C * y, b = B - D * y;
    return (sqrt(b * b + 4.0 * a * E * y) - b) / (2.0 * a * uExposure);
}

vec3 encode_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}
