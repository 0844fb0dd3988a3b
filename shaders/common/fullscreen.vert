// One triangle that covers the whole target, on the far plane, from no vertex data.

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(corner * 4.0 - 1.0, 1.0, 1.0);
}
