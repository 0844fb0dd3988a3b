// Triangles from a uniform array, so that a failed probe's uniforms are all of its geometry.

uniform vec4 uCorners[96]; // in clip space

flat out int vId;
#if defined(CENTROID)
centroid out vec2 vPlace;
#elif defined(SAMPLE_INPUT)
sample out vec2 vPlace;
#endif

invariant gl_Position;

void main() {
    gl_Position = uCorners[gl_VertexID];
    vId = 1 + gl_VertexID / 3;
#if defined(CENTROID) || defined(SAMPLE_INPUT)
    vPlace = gl_Position.xy;
#endif
}
