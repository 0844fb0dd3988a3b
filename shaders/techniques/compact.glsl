// Compact deferred shading: exact MSAA from a G-buffer with one entry for each visible fragment.
//
// After a full depth pre-pass, and under GL_EQUAL, a fragment's post-depth coverage mask is
// exactly the samples that it keeps. So the G-buffer needs no multisampling:
//
//   1. Draw depth alone, into a multisampled depth-stencil buffer.
//   2. Draw again with GL_EQUAL and post-depth coverage. Test the stencil for 0 and increment it,
//      so that only the first of coplanar fragments has a sample. Store each fragment's surface
//      and mask in list_of(mask). Helper invocations store nothing.
//   3. Light list 0, a plain image cleared to a mask of 0, and store each pixel's part_of().
//   4. Light lists 1, 2, ... in turn, with an image barrier before each, and add their part_of().
//   5. Put the background behind, with finish(). This can be the start of your tone mapping.
//
// A list has at most one entry for a pixel. So step 4 needs no atomics, links or sorting, and adds
// a pixel's fragments in the same order however they were appended. Nothing is ever subtracted, so
// a target of half floats is enough.
//
// Kerzner and Salvi's "Streaming G-Buffer Compression for Multi-Sample Anti-Aliasing" (2014) saves
// the same memory by merging fragments, with some loss. This merges none, and pays with a pre-pass.

// A fragment is filed under its lowest sample, which no other fragment of its pixel has.
int list_of(uint mask) {
    return findLSB(mask);
}

// An entry outside list 0 has to say which pixel it belongs to.
uint pack_place(ivec2 pixel) {
    return uint(pixel.x) | uint(pixel.y) << 16;
}

ivec2 unpack_place(uint place) {
    return ivec2(place & 0xFFFFu, place >> 16);
}

float share_of(uint mask, int samples) {
    return float(bitCount(mask)) / float(samples);
}

// What a fragment adds to its pixel. Alpha sums the share of the samples that have been lit.
vec4 part_of(vec3 lit, uint mask, int samples) {
    return vec4(lit, 1.0) * share_of(mask, samples);
}

// `covered` has the samples whose depth is not the cleared one. If a full list has dropped some of
// them, the fragments that are left stand in: the pixel loses anti-aliasing, but gets no hole.
vec3 finish(vec4 sum, vec3 background, uint covered, int samples) {
    if (sum.a == 0.0) return background;
    float share = share_of(covered, samples);
    return sum.rgb * (share / sum.a) + background * (1.0 - share);
}

// Cut-outs cannot use step 2's stencil test: it runs early, so a fragment would take its samples
// even if it then discarded. Instead:
//
//   - In step 1, draw them last, with GL_LEQUAL and GL_INCR. A stencil of 0 leaves the sample to
//     the opaque surfaces, 1 to the only cut-out that reached it, and more means that two may tie.
//   - Draw them where the stencil is over 1, and keep a Tie for each fragment that is not cut out.
//   - In step 2, draw them with no stencil test, and pass the mask through the pixel's ties.
struct Tie {
    uint place, mask, triangle;
    uint next; // in a chain of the ties with one hash of `place`: an index plus one, or 0
};

// Of cut-outs at one depth, the last drawn keeps the sample.
uint yield_to(Tie other, uint place, uint mask, uint triangle) {
    return other.place == place && other.triangle > triangle ? mask & ~other.mask : mask;
}
