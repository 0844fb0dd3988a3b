// What can feed the inputs of a user's shader. It goes before the vertex stage, theirs or ours.
#include "common/vertex.glsl"

uniform mat4 uWorldToView;
uniform vec4 uEye;
uniform vec4 uLamp;
uniform vec3 uToSun;
uniform vec2 uFrameSize;
flat out uvec4 vIds;

vec4 lab_position() { return vec4(place(iRows, aPosition), 1.0); }
vec4 lab_view_position() { return uWorldToView * lab_position(); }
vec4 lab_clip_position() { return uWorldToClip * lab_position(); }
vec4 lab_distance() { return vec4(-lab_view_position().z); }
vec4 lab_camera_position() { return uEye; }
vec4 lab_light_position() { return uLamp; }
vec4 lab_to_camera() { return uEye - lab_position(); }
vec4 lab_to_light() { return vec4(uToSun, 0.0); }
vec4 lab_uv() { return vec4(aTexCoords.xy, 0.0, 1.0); }
vec4 lab_uv2() { return vec4(aTexCoords.zw, 0.0, 1.0); }
vec4 lab_color() { return aColor * iBaseColor; }
vec4 lab_object() { return vec4(iIds.w + 1u); }
vec4 lab_raw_normal() { return vec4(turn_normal(iRows, aNormal), 0.0); }

vec4 lab_pixel() {
    vec4 clip = lab_clip_position();
    return vec4((clip.xyz / clip.w * 0.5 + 0.5) * vec3(uFrameSize, 1.0), 1.0);
}

vec4 lab_normal() {
    return aNormal == vec3(0.0) ? normalize(lab_to_camera()) : lab_raw_normal();
}

vec4 lab_view_normal() { return uWorldToView * lab_normal(); }

// w is the bitangent's sign.
vec4 lab_tangent() {
    if (aTangent.xyz != vec3(0.0)) return turn_tangent(iRows, aTangent);
    vec3 normal = lab_normal().xyz;
    vec3 up = abs(normal.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -1.0);
    return vec4(normalize(cross(up, normal)), 1.0);
}

vec4 lab_bitangent() {
    vec4 tangent = lab_tangent();
    return vec4(cross(lab_normal().xyz, tangent.xyz) * tangent.w, 0.0);
}

mat4 lab_basis() {
    return mat4(vec4(lab_tangent().xyz, 0.0), lab_bitangent(), lab_normal(), vec4(0.0, 0.0, 0.0, 1.0));
}

#ifdef LAB_FEED_BACK
// Four words of what the stage gives: its position, or a part of its outputs.
layout(xfb_buffer = 0, xfb_offset = 0) flat out uvec4 lab_fed_back;
uniform int lab_group;
#endif
void lab_finish(); // runs wherever main() returns
