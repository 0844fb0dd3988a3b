// The step in pixels to where a surface was a frame ago, and a 1 that says so.

uniform vec2 uSize;
in vec4 vNow, vBefore;
layout(location = 0) out vec4 oMotion;

void main() {
    vec2 moved = 0.5 * uSize * (vBefore.xy / vBefore.w - vNow.xy / vNow.w);
    oMotion = vec4(vBefore.w > 0.0 ? clamp(moved, -uSize, uSize) : uSize, 1.0, 1.0);
}
