// What the vertex stage of every captured draw has. It is GLSL 4.50 and GLSL ES 3.10.

uniform highp vec2 lab_shift; // in normalised device coordinates
// The ID of the first primitive that is drawn, the shader, the draw, and primitives an instance.
uniform highp ivec4 lab_ids;
uniform highp int lab_corners;
flat out highp uvec4 vIds; // w is the program's own gl_PrimitiveID
invariant gl_Position;

void lab_place(highp vec4 position) {
    gl_Position = vec4(position.xy + lab_shift * position.w, position.zw);
    vIds = uvec4(lab_ids.xyz, gl_VertexID / lab_corners % lab_ids.w);
}
