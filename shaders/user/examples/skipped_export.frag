#version 450 core
#extension GL_ARB_shader_stencil_export : require
// A mistake. Half of the fragments skip the export, and what they store is undefined:
// it need not be the fixed reference, and it differs from driver to driver.

void main() {
    if (fract(gl_FragCoord.x / 160.0) < 0.5) gl_FragStencilRefARB = 42;
}
