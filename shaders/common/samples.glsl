// Hides the difference between single-sample and multisampled textures. For one sample,
// texelFetch's last argument is the level instead of the sample, and 0 either way.

#if SAMPLES > 1
#define Samples sampler2DMS
#define USamples usampler2DMS
#define ISamples isampler2DMS
#else
#define Samples sampler2D
#define USamples usampler2D
#define ISamples isampler2D
#endif

const uint FULL_MASK = 0xFFFFFFFFu >> (32 - SAMPLES);

bool has_sample(uint mask, int s) {
    return (mask >> s & 1u) != 0u;
}
