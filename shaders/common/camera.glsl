// The camera. Lighting is in world space, at the centre of the pixel.

uniform mat4 uPixelToWorld;
uniform float uPerspective; // 1, or 0 for an orthographic camera
uniform vec4 uDepthPlane; // its dot product with a point is the point's view depth
uniform vec2 uDepthRange; // the near and far planes
uniform vec4 uFocus;      // the centre and radius of the scene
uniform vec2 uSize;
uniform vec3 uSunDirection;

vec3 position_at(ivec2 pixel, float view_depth) {
    vec2 across = (vec2(pixel) + 0.5) * mix(1.0, view_depth, uPerspective);
    return (uPixelToWorld * vec4(across, view_depth, 1.0)).xyz;
}

vec3 ray_through(ivec2 pixel) {
    return mat3(uPixelToWorld) * vec3((vec2(pixel) + 0.5) * uPerspective, 1.0);
}

// From a depth-buffer value.
float view_depth_of(float depth) {
    float near = uDepthRange.x, far = uDepthRange.y;
    return uPerspective == 0.0 ? mix(near, far, depth) : near / mix(1.0, near / far, depth);
}

// 0 at the front of the scene and 1 at its back, for showing depth.
float depth_share(float view_depth) {
    float centre = dot(uDepthPlane, vec4(uFocus.xyz, 1.0));
    float front = max(centre - uFocus.w, uDepthRange.x);
    return clamp((view_depth - front) / max(centre + uFocus.w - front, 1e-30), 0.0, 1.0);
}
