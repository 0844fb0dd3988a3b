// A depth at which nothing more is drawn, in the pixels that want no more samples.

uniform usampler2D uWanted;
uniform int uGrid; // this target's pixels across one of those

void main() {
    gl_FragDepth = float(texelFetch(uWanted, ivec2(gl_FragCoord.xy) / uGrid, 0).x != 0u);
}
