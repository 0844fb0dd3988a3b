// Stands in for stencil export. It keeps the samples whose stored ID has the chosen bits, and
// the pass's fixed reference does the rest: one bit of every ID, or all of one ID.
//
// The IDs are copied from an attachment because redrawing the geometry for each bit goes wrong
// where it overlaps: ID 1 behind ID 2 would give 3.
#include "common/samples.glsl"

uniform USamples uIds;
uniform uint uBits;
uniform uint uWanted;
layout(location = 0) out uint oPassed;

void main() {
    uint id = texelFetch(uIds, ivec2(gl_FragCoord.xy), gl_SampleID).x;
    if ((id & uBits) != uWanted) discard;
    oPassed = 1u;
}
