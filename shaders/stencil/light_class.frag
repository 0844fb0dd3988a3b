// Lights one sample from the G-buffer. With CLASS defined, the stencil test lets through only
// that class's samples, and the compiler drops all the code that the class does not need.
#include "common/samples.glsl"
#include "common/lighting.glsl"
#include "deferred/gbuffer.glsl"

layout(early_fragment_tests) in;
uniform USamples uGBuffer;
layout(location = 0) out vec4 oColor;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec4 entry = texelFetch(uGBuffer, pixel, gl_SampleID);
#ifdef CLASS
    const int kind = CLASS;
#else
    int kind = entry == uvec4(0u) ? 0 : class_of(entry);
#endif
    Surface surface = unpack_surface(entry);
    if (kind == DIELECTRIC) surface.metallic = 0.0;
    if (kind == METAL) surface.metallic = 1.0;

    oColor = vec4(surface.emissive, 1.0);
    if (kind == 0) oColor.rgb = background(pixel);
    else if (kind != UNLIT) oColor.rgb = shade(surface, pixel);
}
