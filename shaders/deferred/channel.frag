// One channel of the G-buffer as a colour, averaged over the samples. CHANNEL names the function.
#include "deferred/channels.glsl"
#include "deferred/edges.glsl"

layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (uint left = load_samples(pixel); left != 0u; left &= left - 1u) {
        sum += CHANNEL(unpack_surface(texelFetch(uGBuffer, pixel, findLSB(left))));
    }
    oColor = vec4(sum / float(SAMPLES), 1.0);
}
