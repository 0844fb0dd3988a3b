/* A headless program with a fault to plant, and the changes that cure it.
 *
 *   faults SCENE [WORD]...
 *
 * Draw 0 is a sound backdrop, draw 1 is the scene's, and the last one tone-maps. The picture goes to
 * the file `pixels`, as RGBA from the lowest row. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 120, SIDE = 256 };
static char **words;

static int has(const char *word) {
    for (char **at = words; *at; at++)
        if (!strcmp(*at, word)) return 1;
    return 0;
}

static GLuint program(const char *name, const char *body) {
    const char *qualifier = has("centroid") && !strcmp(name, "planted") ? "centroid" : "";
    char vertex[999], fragment[999];
    snprintf(vertex, sizeof vertex,
             "#version 450 core\nlayout(location = 0) in vec3 at; layout(location = 1) in vec3 value;\n"
             "%s out vec2 uv; %s out float fade;\n"
             "void main() { uv = value.xy; fade = value.z;\n"
             "  gl_Position = vec4(1.2 * at.x, 1.6 * at.y, -1.02 * at.z - 0.202, -at.z); }",
             qualifier, qualifier);
    snprintf(fragment, sizeof fragment,
             "#version 450 core\n%s in vec2 uv; %s in float fade; out vec4 color;\n"
             "uniform sampler2D image; layout(binding = 1) uniform sampler2DMS samples;\n"
             "void main() { %s }",
             qualifier, qualifier, body);
    GLuint made = glCreateProgram();
    const char *texts[] = {vertex, fragment};
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &texts[i], NULL);
        glCompileShader(shader);
        glAttachShader(made, shader);
    }
    glLinkProgram(made);
    glObjectLabel(GL_PROGRAM, made, -1, name);
    return made;
}

static float corners[6000][6];
static int count;

static void corner(float x, float y, float z, float u, float v, float fade) {
    memcpy(corners[count++], (float[]){x, y, z, u, v, fade}, sizeof corners[0]);
}

/* A part of a slope that is turned against the screen's axes, from -1 to 1 each way. */
static void tile(float s0, float t0, float s1, float t1, float repeats) {
    const float s[] = {s0, s1, s1, s0, s1, s0}, t[] = {t0, t0, t1, t0, t1, t1};
    for (int i = 0; i < 6; i++) {
        float x = 0.96f * s[i] - 0.28f * t[i], y = 0.28f * s[i] + 0.96f * t[i];
        corner(1.5f * x, y, -2.6f - 0.9f * y, repeats * (s[i] + 1) / 2, repeats * (t[i] + 1) / 2, 0);
    }
}

static void screen(float z) {
    const float x[] = {-1, 3, -1}, y[] = {-1, -1, 3};
    for (int i = 0; i < 3; i++) corner(-z * x[i] / 1.2f, -z * y[i] / 1.6f, z, x[i], y[i], 0);
}

static void draw(const char *name, const char *body) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glUseProgram(program(name, body));
    glBufferData(GL_ARRAY_BUFFER, count * sizeof corners[0], corners, GL_STREAM_DRAW);
    if (!has("hidden") || strcmp(name, "planted")) glDrawArrays(GL_TRIANGLES, 0, count);
    glPopDebugGroup();
    count = 0;
}

/* Noise for colour, and round blobs for alpha. */
static void make_image(void) {
    static unsigned char texels[SIDE][SIDE][4];
    unsigned seed = 1;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            seed = seed * 1664525 + 1013904223;
            memset(texels[y][x], seed >> 31 ? 255 : 0, 3);
            texels[y][x][3] = 127.5 + 127 * sin(x * 0.06) * sin(y * 0.05 + 1) * cos((x + y) * 0.01);
        }
    GLuint image;
    glGenTextures(1, &image);
    glBindTexture(GL_TEXTURE_2D, image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, has("mipmaps") ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    if (has("mipmaps")) glGenerateMipmap(GL_TEXTURE_2D);
    if (has("anisotropy")) glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 4);
}

static GLuint attach(GLuint framebuffer, GLenum point, GLenum format, int samples) {
    GLuint texture;
    glCreateTextures(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &texture);
    if (samples > 1) glTextureStorage2DMultisample(texture, samples, format, WIDTH, HEIGHT, GL_TRUE);
    else glTextureStorage2D(texture, 1, format, WIDTH, HEIGHT);
    glNamedFramebufferTexture(framebuffer, point, texture, 0);
    return texture;
}

static void plant(void) {
    const char *flat = has("edited") ? "color = vec4(uv, 0.25, 1);" : "color = vec4(0.9, 0.7, 0.2, 1);";
    if (has("per-sample")) glEnable(GL_SAMPLE_SHADING), glMinSampleShading(1);
    if (has("no-multisample")) glDisable(GL_MULTISAMPLE);
    if (has("wires")) {
        for (int i = 0; i < 12; i++) {
            float x = 0.25f * i - 1.7f;
            corner(x, -1.2f, -2.5f, 0, 0, 0), corner(x + 0.012f, -1.2f, -2.5f, 1, 0, 1), corner(x + 0.5f, 1.2f, -2.5f, 0, 1, 0.5f);
        }
        draw("planted", "color = vec4(0.3, 0.2 + 0.1 * uv.y, 0.1, 1) * vec4(vec3(exp(min(2.0 * fade - 2.0, 6.0))), 1);");
    } else if (has("root")) {
        tile(-0.8f, -0.8f, 0.8f, 0.8f, 1);
        draw("planted", has("guarded") ? "color = vec4(vec3(sqrt(max(uv.x - 0.4, 0.0))), 1);" : "color = vec4(vec3(sqrt(uv.x - 0.4)), 1);");
    } else if (has("leaves")) {
        tile(-0.8f, -0.8f, 0.8f, 0.8f, 1);
        if (has("to-coverage") || has("sharpened")) glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        if (has("blended")) glEnable(GL_BLEND), glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        draw("planted",
             has("sharpened") ? "float a = texture(image, uv).a; color = vec4(0.3, 0.9, 0.2, (a - 0.6) / max(fwidth(a), 1e-4) + 0.5);"
             : has("to-coverage") ? "color = vec4(0.3, 0.9, 0.2, texture(image, uv).a);"
                                  : "float a = texture(image, uv).a; if (a < 0.6) discard; color = vec4(0.3, 0.9, 0.2, a);");
    } else if (has("lamp")) {
        tile(-0.6f, -0.6f, 0.6f, 0.6f, 1);
        draw("planted", "color = vec4(60, 50, 40, 1);");
    } else if (has("sign")) {
        tile(-0.9f, -0.9f, 0.9f, 0.9f, 1);
        draw("road", "color = vec4(0.1, 0.1, 0.3, 1);");
        if (has("offset")) glEnable(GL_POLYGON_OFFSET_FILL), glPolygonOffset(-2, -2);
        tile(-0.53f, -0.41f, 0.47f, 0.59f, 1);
        draw("planted", flat);
    } else if (has("floor")) {
        for (int row = 0; row < 90; row++) {
            int pieces = row % 2 || has("welded") ? 7 : 1;
            for (int i = 0; i < pieces; i++)
                tile(2.0f * i / pieces - 1, row / 45.0f - 1, 2.0f * (i + 1) / pieces - 1, (row + 1) / 45.0f - 1, 1);
        }
        draw("planted", flat);
    } else if (has("gravel")) {
        tile(-0.8f, -0.8f, 0.8f, 0.8f, 3);
        draw("planted", "color = vec4(texture(image, uv).rgb, 1);");
    } else {
        tile(-0.7f, -0.7f, 0.7f, 0.7f, 1);
        draw("planted", flat);
    }
    glDisable(GL_SAMPLE_SHADING), glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE), glEnable(GL_MULTISAMPLE);
    glDisable(GL_BLEND);
}

int main(int argc, char **argv) {
    words = argv + (argc > 0);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, version)))
        return 2;

    GLuint framebuffers[4], array, buffer;
    glCreateFramebuffers(4, framebuffers);
    int samples = has("one-sample") ? 1 : 4;
    GLenum format = has("bytes") ? GL_RGBA8 : GL_RGBA16F;
    GLuint scene = attach(framebuffers[0], GL_COLOR_ATTACHMENT0, format, samples);
    attach(framebuffers[0], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    GLuint resolved = attach(framebuffers[1], GL_COLOR_ATTACHMENT0, format, 1);
    attach(framebuffers[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, has("multisampled-window") ? 4 : 1);
    attach(framebuffers[3], GL_COLOR_ATTACHMENT0, GL_RGBA8, 1);
    glGenVertexArrays(1, &array), glBindVertexArray(array);
    glGenBuffers(1, &buffer), glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (int i = 0; i < 2; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, sizeof corners[0], (void *)(i * 3 * sizeof(float)));
    }
    make_image();

    glViewport(0, 0, WIDTH, HEIGHT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    screen(-8);
    draw("backdrop", "color = vec4(0.02, 0.03, 0.05 + 0.01 * uv.y, 1);");
    plant();
    glDisable(GL_DEPTH_TEST);

    glBlitNamedFramebuffer(framebuffers[0], framebuffers[1], 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[2]);
    glBindTextureUnit(0, resolved);
    if (samples > 1) glBindTextureUnit(1, scene);
    screen(-1);
    draw("tone map", has("map-first")
             ? "color = vec4(0); for (int s = 0; s < 4; s++) { vec3 c = texelFetch(samples, ivec2(gl_FragCoord.xy), s).rgb;"
               " color += vec4(sqrt(c / (1.0 + c)), 1) / 4.0; }"
             : "vec3 c = texelFetch(image, ivec2(gl_FragCoord.xy), 0).rgb; color = vec4(sqrt(c / (1.0 + c)), 1);");
    glBlitNamedFramebuffer(framebuffers[2], framebuffers[3], 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);

    static unsigned char pixels[HEIGHT][WIDTH][4];
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[3]);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen("pixels", "wb");
    return !file || !fwrite(pixels, sizeof pixels, 1, file) || fclose(file) || glGetError();
}
