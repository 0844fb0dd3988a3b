// The vertex shader under the user's fragment shader, whose qualifiers it copies.
#include "common/vertex.glsl"

TEXCOORD_QUALIFIERS out vec2 vTexCoord;
NORMAL_QUALIFIERS out vec3 vNormal;
POSITION_QUALIFIERS out vec3 vPosition;
flat out uvec4 vIds;

void main() {
    vTexCoord = aTexCoords.xy;
    vNormal = turn_normal(iRows, aNormal);
    vPosition = place(iRows, aPosition);
    vIds = iIds;
    gl_Position = uWorldToClip * vec4(vPosition, 1.0);
}
