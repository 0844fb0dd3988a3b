// Sums an image's first two channels, over each stretch of each row.

layout(local_size_x = 1, local_size_y = 16) in;

const int STRETCH = 64;
uniform sampler2D uImage;
layout(std430) writeonly buffer Sums { vec2 sums[]; };

void main() {
    ivec2 size = textureSize(uImage, 0), first = ivec2(gl_GlobalInvocationID.xy) * ivec2(STRETCH, 1);
    if (first.y >= size.y) return;
    vec2 sum = vec2(0.0);
    for (int x = first.x; x < min(first.x + STRETCH, size.x); x++) sum += texelFetch(uImage, ivec2(x, first.y), 0).xy;
    sums[gl_GlobalInvocationID.y * gl_NumWorkGroups.x + gl_GlobalInvocationID.x] = sum;
}
