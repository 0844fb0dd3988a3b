// Copies the layers that emit() wrote into a multisampled texture.

uniform sampler2DArray uSampleColors;
layout(location = 0) out vec4 oColor;

void main() {
    oColor = texelFetch(uSampleColors, ivec3(gl_FragCoord.xy, gl_SampleID), 0);
}
