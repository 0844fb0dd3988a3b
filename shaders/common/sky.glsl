// The background, which is also the ambient light.
#include "common/camera.glsl"

const vec3 ZENITH = vec3(0.09, 0.20, 0.48);
const vec3 HORIZON = vec3(0.46, 0.54, 0.66);
const vec3 GROUND = vec3(0.075, 0.08, 0.10);

// `blur` widens the horizon, as a rough reflection does.
vec3 sky(float up, float blur) {
    float t = abs(up) / (abs(up) + 0.2 + blur);
    return mix(HORIZON, up > 0.0 ? ZENITH : GROUND, t * (1.2 + blur));
}

vec3 background(ivec2 pixel) {
    return sky(normalize(ray_through(pixel)).y, 0.0);
}
