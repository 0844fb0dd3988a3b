// Writes depth 0 in the pixels that want no more samples, so that nothing is drawn there, and 1 elsewhere.

uniform usampler2D uWanted;
uniform int uGrid; // this target's pixels across one pixel of uWanted

void main() {
    gl_FragDepth = float(texelFetch(uWanted, ivec2(gl_FragCoord.xy) / uGrid, 0).x != 0u);
}
