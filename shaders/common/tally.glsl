// Counting, in an image with a counter for each pixel. Pipeline statistics would be simpler, but
// llvmpipe's are wrong. A side effect slows a shader, so timed variants have none.

#if defined(COUNT) && !defined(REPLAY)
#define TALLY(image, pixel, amount) imageAtomicAdd(image, pixel, uint(amount))
#else
#define TALLY(image, pixel, amount)
#endif
