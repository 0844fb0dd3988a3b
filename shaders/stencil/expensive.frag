// A costly shader behind a stencil test that it fails. With a fixed reference, a driver can
// reject it unrun; with an exported one, it must run it to learn the reference.
#include "common/extensions.glsl"

uniform int uReference;
uniform int uRounds;
layout(location = 0) out vec4 oColor;
#ifdef STORE_ID
layout(location = 1) out uint oStencilId;
#endif

void main() {
    vec2 z = gl_FragCoord.xy / 1000.0;
    for (int i = 0; i < uRounds; i++) z = sin(3.0 * z.yx + z);
    oColor = vec4(z, 0.0, 1.0);
#if defined(STENCIL_REF)
    STENCIL_REF = uReference;
#elif defined(STORE_ID)
    oStencilId = 0x100u | uint(uReference);
#endif
}
