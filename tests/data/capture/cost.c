// cost DRAWS TRIANGLES FRAMES: makes so many draws of so many small triangles each, with a change of
// state between them, and prints the frames a second, by the median frame.
// scripts/capture-cost runs it.
#include "harness.h"

#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static int earlier(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int count, char **words) {
    int draws = atoi(words[1]), triangles = atoi(words[2]), frames = atoi(words[3]);
    open_context("egl-core");
    GLuint program = use(
        GLSL(uniform float seed; out vec3 color;
             void main() {
                 color = fract(sin(vec3(1, 2, 3) * (seed + gl_VertexID / 3)) * 4321.0);
                 gl_Position = vec4(color * 2.0 - 1.0, 1) + 0.03 * vec4(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2, 0, 0);
             }),
        GLSL(uniform sampler2D map; in vec3 color; out vec4 result; void main() { result = texture(map, color.xy) * color.z; }));
    GLuint map = texture(0, GL_TEXTURE_2D), seed = uniform("seed");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 32, 32, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    glGenerateMipmap(GL_TEXTURE_2D);
    double start = now(), times[frames + 1];
    // The first frame compiles, and is not timed.
    for (frame = 0; frame <= frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (int draw = 0; draw < draws; draw++) {
            glUseProgram(program), glBindTexture(GL_TEXTURE_2D, map), glEnable(GL_DEPTH_TEST);
            glUniform1f(seed, draw * 0.37), glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
        }
        glFinish(), swap();
        times[frame] = now() - start, start = now();
    }
    qsort(times + 1, frames, sizeof *times, earlier);
    printf("%f\n", 1 / times[1 + frames / 2]);
}
