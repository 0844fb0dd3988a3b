#version 450 core
// Any use of gl_SampleID runs the shader once for each sample. Each run sees only
// its own bit of the mask, never the whole pixel's coverage: nothing here turns orange.

in vec3 vNormal;
out vec4 color;

void main() {
    bool only_mine = gl_SampleMaskIn[0] == 1 << gl_SampleID;
    color = vec4(only_mine ? vec3(0.05, 0.2, 0.4) * (1.3 + vNormal.y) : vec3(1.0, 0.45, 0.05), 1.0);
}
