#version 450 core
// Paints each fragment by how much of its pixel it covers.
// gl_SampleMaskIn[0] has a bit for each sample: 0xF is all four at 4x.

in vec3 vNormal;
out vec4 color;

void main() {
    float share = float(bitCount(gl_SampleMaskIn[0])) / float(gl_NumSamples);
    vec3 inside = vec3(0.05, 0.09, 0.16) * (1.6 + vNormal.y);
    color = vec4(share < 1.0 ? vec3(1.0, 0.45, 0.05) : inside, 1.0);
}
