// Where each vertex is, and where it was a frame ago.
#include "common/instance.glsl"

layout(location = 0) in vec3 aPosition;
layout(location = 4) in vec3 aPositionBefore;
layout(location = 8) in mat3x4 iRows;
layout(location = 11) in mat3x4 iRowsBefore;

uniform mat4 uWorldToClip;
uniform mat4 uSteadyToClip, uSteadyToClipBefore; // without their jitter
out vec4 vNow, vBefore;

// GL_EQUAL needs the depth that common/scene.vert gave.
invariant gl_Position;

void main() {
    vec3 position = place(iRows, aPosition);
    gl_Position = uWorldToClip * vec4(position, 1.0);
    vNow = uSteadyToClip * vec4(position, 1.0);
    vBefore = uSteadyToClipBefore * vec4(place(iRowsBefore, aPositionBefore), 1.0);
}
