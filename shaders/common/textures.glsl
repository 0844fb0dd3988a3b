// Reads a material's textures. Each draw call has its own, with their own samplers.

uniform sampler2D uBaseMap, uFinishMap, uEmissiveMap, uNormalMap, uOcclusionMap;
uniform vec4 uTextureUses[15];

const int BASE_COLOR = 0, FINISH = 1, EMISSIVE = 2, NORMAL = 3, OCCLUSION = 4;

struct TextureUse {
    mat2x4 rows; // from the vertex's two sets of coordinates to u and v
    vec2 offset;
    float strength;
    float taps; // the most for anisotropic filtering; zero if the slot is empty
};

TextureUse use_of(int slot) {
    vec4 rest = uTextureUses[3 * slot + 2];
    return TextureUse(mat2x4(uTextureUses[3 * slot], uTextureUses[3 * slot + 1]), rest.xy, rest.z, rest.w);
}

// A point on a texture, and the steps to the next pixel across and up.
struct Footprint {
    vec2 uv, dx, dy;
};

Footprint footprint_of(TextureUse use, vec4 uv, vec4 dx, vec4 dy) {
    return Footprint(uv * use.rows + use.offset, dx * use.rows, dy * use.rows);
}

// The steps are given, since the visibility view has no derivatives.
vec4 filtered(sampler2D map, TextureUse use, Footprint at) {
#ifdef EMULATED_TAPS
    // As GL_ARB_texture_filter_anisotropic suggests: trilinear taps along the longer step.
    vec2 size = vec2(textureSize(map, 0));
    float across = length(at.dx * size), up = length(at.dy * size), longer = max(across, up);
    float ratio = longer / max(min(across, up), 1.0);
    int taps = ratio > 1.0 ? int(ceil(min(ratio, use.taps))) : 1;
    float lod = log2(max(longer / float(taps), 1.0));
    vec4 sum = vec4(0.0);
    for (int k = 0; k < taps; k++) {
        sum += textureLod(map, at.uv + (across > up ? at.dx : at.dy) * ((float(k) + 0.5) / float(taps) - 0.5), lod);
    }
    return sum / float(taps);
#else
    return textureGrad(map, at.uv, at.dx, at.dy);
#endif
}
