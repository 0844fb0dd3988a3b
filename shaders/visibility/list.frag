// With several sets of textures, this paints the sky, notes each pixel's first fragment, and lists the others.
#include "common/emit.glsl"
#include "visibility/groups.glsl"
#include "extras/append.glsl"

layout(location = 0) out vec4 oColor;
layout(location = 1) out uvec2 oFirst; // its samples, and its set of textures

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint drawn = load_samples(pixel), group = first_group(pixel, drawn);
    append(pixel, drawn & ~group);
    oFirst = uvec2(group, 0u);
    if (group != 0u) oFirst.y = set_of(pixel, group);
    oColor = vec4(light_sky(pixel, drawn), 1.0);
}
