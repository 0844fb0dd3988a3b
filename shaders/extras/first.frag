// Lights each pixel's first fragment, and lists the others.
#include "extras/view.glsl"
#include "extras/append.glsl"

layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint drawn = load_samples(pixel), group = first_group(pixel, drawn);
    append(pixel, drawn & ~group);
    vec3 color = light_sky(pixel, drawn);
    if (group != 0u) color += light_group(pixel, group);
    oColor = vec4(color, 1.0);
}
