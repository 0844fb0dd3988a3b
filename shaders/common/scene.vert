// The vertex shader of every geometry pass.
#include "common/vertex.glsl"
#define VARYING out
#include "common/varyings.glsl"

void main() {
    vPosition = place(iRows, aPosition);
    vNormal = turn_normal(iRows, aNormal);
#ifdef NORMAL_MAPS
    vTangent = turn_tangent(iRows, aTangent);
#endif
#ifdef HASHED_ALPHA
    vOwnPosition = aPosition;
#endif
    vTexCoords = aTexCoords;
    vColor = aColor * iBaseColor;
    vEmissive = iEmissive;
    vFactors = iFactors;
    vIds = iIds;
    gl_Position = uWorldToClip * vec4(vPosition, 1.0);
#ifdef SAMPLE_DEPTH
    vSampleDepth = gl_Position.zw;
#endif
}
