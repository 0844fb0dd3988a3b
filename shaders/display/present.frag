// The picture: linear colour, tone-mapped, perhaps under a false-colour layer, encoded as sRGB.
#include "common/color.glsl"
#include "display/values.glsl"

uniform sampler2D uColor;
uniform sampler2D uPalette; // where its alpha is 0, the picture shows through
uniform vec2 uBackdrop;     // the picture's saturation and brightness under the layer
layout(location = 0) out vec4 oPicture;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 scene = texelFetch(uColor, pixel, 0);
#if defined(TONE_MAP)
    vec3 color = tone_map(scene.rgb);
#elif defined(ENCODED) && defined(FALSE_COLOR)
    vec3 color = decode_srgb(scene.rgb);
#else
    vec3 color = scene.rgb;
#endif

#ifdef FALSE_COLOR
    vec3 backdrop = mix(vec3(luminance(color)), color, uBackdrop.x) * uBackdrop.y;
    color = vec3(0.0);
    bool mixed = false;
    for (int s = 0; s < SAMPLES; s++) {
        uint value = value_at(pixel, s);
        vec4 entry = texelFetch(uPalette, ivec2(min(value, 255u), 0), 0);
#ifdef RELIEF
        entry.rgb *= scene.a; // so that shapes can still be made out
#endif
#ifdef HATCHED
        if ((pixel.x + pixel.y) % 4 != 0) entry.a = 0.0;
#endif
        color += mix(backdrop, entry.rgb, entry.a) / float(SAMPLES);
        mixed = mixed || value != value_at(pixel, 0);
    }
#ifdef MARK_MIXED
    if (mixed) color = vec3(1.0);
#endif
#endif
#if defined(ENCODED) && !defined(FALSE_COLOR)
    oPicture = vec4(color, 1.0);
#else
    oPicture = vec4(encode_srgb(color), 1.0);
#endif
}
