#version 450 core
// Drops the odd samples in moving bands. Add `layout(early_fragment_tests) in;`
// and look at the depth buffer: the dropped samples then write depth anyway.

in vec3 vNormal;
uniform float uTime;
out vec4 color;

void main() {
    bool band = fract(gl_FragCoord.x / 120.0 - 0.2 * uTime) < 0.5;
    gl_SampleMask[0] = gl_SampleMaskIn[0] & (band ? 0x55555555 : -1);
    color = vec4(pow(0.5 + 0.5 * vNormal, vec3(2.2)), 1.0);
}
