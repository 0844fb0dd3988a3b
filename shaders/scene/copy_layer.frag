// Resamples one of a model's images into a layer of the scene's texture array.

uniform sampler2D uImage;
uniform vec2 uLayerSize;
uniform bool uNearest;
uniform vec2 uMargin; // half a texel along an axis that must not wrap
layout(location = 0) out vec4 oColor;

void main() {
    vec2 size = vec2(textureSize(uImage, 0));
    vec2 uv = gl_FragCoord.xy / uLayerSize;
    vec2 shrink = size / uLayerSize;
    if (uNearest) uv = (floor(uv * size) + 0.5) / size;
    oColor = textureLod(uImage, clamp(uv, uMargin, 1.0 - uMargin), log2(max(shrink.x, shrink.y)));
}
