// A depth at which nothing more is drawn, in the pixels that want no more samples.

uniform usampler2D uWanted;

void main() {
    gl_FragDepth = float(texelFetch(uWanted, ivec2(gl_FragCoord.xy), 0).x != 0u);
}
