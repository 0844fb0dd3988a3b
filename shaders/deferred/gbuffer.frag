// Writes the G-buffer, with the fragment's mask in every sample that it wins.
#define MAY_CUT_BY_MASK
#include "common/geometry.glsl"
#include "deferred/gbuffer.glsl"

layout(location = 0) out uvec4 oEntry;

void main() {
    SKIP_IF_EMPTY();
    float alpha;
    Surface surface = stored_surface(alpha);
    // After the cut-outs' pre-pass this only ever drops a whole fragment that ties with another,
    // so a stored mask still names every sample that its fragment wrote.
    cut_out(alpha);
    oEntry = pack_surface(surface, uint(gl_SampleMaskIn[0]));
    export_stencil(class_of(oEntry));
    record_fragment();
}
