#version 450 core
#extension GL_ARB_shader_stencil_export : require
// One draw writes a different stencil value wherever the ID mask has one.

in vec2 vTexCoord;
uniform sampler2D uMaskTexture;

void main() {
    // Round: int(x * 255.0) can truncate to the ID below.
    gl_FragStencilRefARB = int(texture(uMaskTexture, fract(vTexCoord)).r * 255.0 + 0.5);
}
