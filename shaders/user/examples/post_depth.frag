#version 450 core
#extension GL_ARB_post_depth_coverage : require
// The mask now holds only the samples that passed the depth test, so the lines
// where surfaces cut through each other light up too. Delete the layout line to compare.
layout(post_depth_coverage) in;

in vec3 vNormal;
out vec4 color;

void main() {
    bool whole = bitCount(gl_SampleMaskIn[0]) == gl_NumSamples;
    color = vec4(whole ? vec3(0.05, 0.09, 0.16) * (1.6 + vNormal.y) : vec3(1.0, 0.45, 0.05), 1.0);
}
