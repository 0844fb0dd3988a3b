// Marks, in the stencil buffer, the samples that the scene will be refused.

uniform vec2 uPositions[SAMPLES];

void main() {
    int marked = 0;
    for (int s = 0; s < SAMPLES; s++) {
#ifdef STRIPES
        vec2 at = floor(gl_FragCoord.xy) + uPositions[s];
        if (fract((at.x + 0.37 * at.y) / 48.0) < 0.25) marked |= 1 << s;
#else
        if ((s & 1) == 1) marked |= 1 << s;
#endif
    }
    // gl_SampleMask does nothing on a single-sample target.
    if (marked == 0) discard;
    gl_SampleMask[0] = marked;
}
