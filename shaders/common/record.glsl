// What a geometry pass keeps of a fragment besides its colour. Outputs go only to the samples
// that the fragment writes, so each sample ends up describing the fragment that owns it.
//
// None of these is output 0: an integer format there would switch alpha-to-coverage off.

#ifdef LISTED_MASKS
#include "scene/listed_masks.glsl"

// Emulates post-depth coverage. The raster mask keeps the halves of a clipped triangle apart.
int[1] lab_listed_mask() {
    uint cell = lab_mask_cell();
    return int[1](cell == 0u ? 0 : gl_SampleMaskIn[0] & int(lab_cells[cell]));
}
int lab_mask_in[1] = lab_listed_mask();
#define gl_SampleMaskIn lab_mask_in
#endif

#ifdef STORE_MASK
layout(location = 1) out uint oMask;
#endif
#ifdef STORE_OWNER
layout(location = 2) out uvec2 oOwner; // the triangle and the instance, each plus one
#endif
#ifdef STORE_ID
layout(location = 2) out uint oStencilId;
#endif
#ifdef REPLAY
layout(location = 3) out uvec2 oReplay;
uniform uint uReplayStamp;
uniform ivec4 uReplayRect;
layout(std430) buffer Invocations {
    uvec2 invocation_count;
    uvec2 invocations[]; // the stamp and the mask
};

bool note_invocation() {
    // Mesa 22's llvmpipe lets samples of neighbouring pixels through the scissor.
    if (uReplayStamp == 0u || gl_HelperInvocation || ivec2(gl_FragCoord.xy) != uReplayRect.xy) return false;
    uint at = atomicAdd(invocation_count.x, 1u);
    if (at < uint(invocations.length())) invocations[at] = uvec2(uReplayStamp, gl_SampleMaskIn[0]);
    return true;
}

// An initialiser runs before main(), and so before any discard.
bool invocation_noted = note_invocation();
#endif

uint triangle_index() {
    return vIds.x + uint(gl_PrimitiveID);
}

// Gives this fragment its own stencil reference. Without the extension it goes to an integer
// attachment, with a ninth bit that says "written", to be copied to the stencil buffer later.
void export_stencil(int value) {
#if defined(STENCIL_REF)
    STENCIL_REF = value;
#elif defined(STORE_ID)
    oStencilId = 0x100u | uint(value & 0xFF);
#endif
}

// Every fragment shader of a geometry pass ends with this.
void record_fragment() {
#ifdef STORE_MASK
    oMask = uint(gl_SampleMaskIn[0]);
#endif
#ifdef STORE_OWNER
    oOwner = uvec2(triangle_index(), vIds.z) + 1u;
#endif
#ifdef REPLAY
    oReplay = uvec2(uReplayStamp != 0u ? uReplayStamp : triangle_index() + 1u, gl_SampleMaskIn[0]);
#endif
#ifdef REPLAY_WITHOUT_SAMPLE_MASK
    gl_SampleMask[0] = -1;
#endif
}
