// One channel of the G-buffer as a colour, averaged over the samples. CHANNEL names the function.
#include "common/camera.glsl"
#include "deferred/edges.glsl"

layout(location = 0) out vec4 oColor;

// The picture will be encoded as sRGB; this leaves data looking about linear after it.
vec3 as_data(vec3 value) { return pow(clamp(value, 0.0, 1.0), vec3(2.2)); }

vec3 albedo(Surface s) { return s.albedo; }
vec3 normal(Surface s) { return as_data(0.5 + 0.5 * s.normal); }
vec3 material(Surface s) { return as_data(vec3(s.metallic, 0.5 * (s.metallic + s.roughness), s.roughness)); }
vec3 emissive(Surface s) { return s.emissive; }
vec3 depth(Surface s) { return as_data(vec3(1.0 - 0.9 * depth_share(s.view_depth))); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (uint left = load_masks(pixel); left != 0u; left &= left - 1u) {
        sum += CHANNEL(unpack_surface(texelFetch(uGBuffer, pixel, findLSB(left))));
    }
    oColor = vec4(sum / float(SAMPLES), 1.0);
}
