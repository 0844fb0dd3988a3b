// Blocks of equal alpha, rising from left to right, to measure alpha-to-coverage.

uniform int uBlock;
uniform int uSteps;
layout(location = 0) out vec4 oColor;

void main() {
    oColor = vec4(1.0, 1.0, 1.0, float(int(gl_FragCoord.x) / uBlock) / float(uSteps));
}
