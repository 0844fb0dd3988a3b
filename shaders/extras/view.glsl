// What the view defines: load_samples(), first_group() and light_group().
#ifdef VISIBILITY
#include "visibility/light.glsl"
#else
#include "deferred/light.glsl"
#endif
