// Hides how subjects differ: a captured frame may be upside down, or have reversed depth.

// From a pixel of the frame to that of the subject's own targets, and back.
ivec2 stored(ivec2 pixel, int height) {
#ifdef UPSIDE_DOWN
    pixel.y = height - 1 - pixel.y;
#endif
    return pixel;
}

// 0 at the near plane.
float farness(float depth) {
#ifdef REVERSED_DEPTH
    return 1.0 - depth;
#else
    return depth;
#endif
}

// An instance's bit in the outlines where it is seen. Where it is cut away, the bit is 16 higher.
uint outline_bit(uint instance) {
    return 1u << instance % 16u;
}
