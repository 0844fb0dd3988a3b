// The least that uses an extension, to learn whether an advertised one compiles.
#include "common/extensions.glsl"

layout(location = 0) out uint oMask;

void main() {
    oMask = uint(gl_SampleMaskIn[0]);
#ifdef STENCIL_REF
    STENCIL_REF = 1;
#endif
}
