// What scene.vert hands to a fragment shader. Both stages include this, because some drivers
// refuse qualifiers that differ between them.

#ifndef INTERPOLATION
#define INTERPOLATION
#endif

INTERPOLATION VARYING vec3 vPosition;
INTERPOLATION VARYING vec3 vNormal;
INTERPOLATION VARYING vec4 vTexCoords;
INTERPOLATION VARYING vec4 vColor;
#ifdef NORMAL_MAPS
INTERPOLATION VARYING vec4 vTangent;
#endif
#ifdef HASHED_ALPHA
INTERPOLATION VARYING vec3 vOwnPosition; // in the mesh's space
#endif
flat VARYING vec4 vEmissive;
flat VARYING vec4 vFactors;
flat VARYING uvec4 vIds; // the draw's first triangle, material, instance, object
#ifdef SAMPLE_DEPTH
sample VARYING vec2 vSampleDepth; // clip-space z and w
#endif
