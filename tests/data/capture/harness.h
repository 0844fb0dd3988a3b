// What the capture tests' programs share: a context of each kind, and a digest of all that a
// program could notice of the layer.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <GL/glx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 48
#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define GLSL(...) #__VA_ARGS__
#define REQUIRE(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #holds), exit(9)))

static int es, compatibility, frame;
static const char *version;
static Display *x11;
static Window window;
static EGLDisplay egl;
static EGLSurface surface;

static void open_glx(void) {
    int wanted[] = {GLX_DOUBLEBUFFER, 1, GLX_RED_SIZE, 8, GLX_DEPTH_SIZE, 24, GLX_STENCIL_SIZE, 8,
                    GLX_SAMPLES, 4, None}, count;
    int core[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3, None};
    REQUIRE(x11 = XOpenDisplay(0));
    GLXFBConfig config = *glXChooseFBConfig(x11, DefaultScreen(x11), wanted, &count);
    XVisualInfo *visual = glXGetVisualFromFBConfig(x11, config);
    Window root = DefaultRootWindow(x11);
    XSetWindowAttributes set = {.colormap = XCreateColormap(x11, root, visual->visual, AllocNone)};
    window = XCreateWindow(x11, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput, visual->visual,
                           CWColormap | CWBorderPixel, &set);
    XMapWindow(x11, window);
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (void *)glXGetProcAddress((const GLubyte *)"glXCreateContextAttribsARB");
    REQUIRE(glXMakeCurrent(x11, window, compatibility ? glXCreateContext(x11, visual, 0, 1)
                                                      : create(x11, config, 0, 1, core)));
}

// Mesa 26 cannot read a multisampled pbuffer, so only ES, which the tests run on Mesa 22, has one.
static void open_egl(void) {
    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                       es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24,
                       EGL_STENCIL_SIZE, 8, EGL_SAMPLES, es ? 4 : 0, EGL_NONE};
    EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE}, count;
    EGLint asked[] = {EGL_CONTEXT_MAJOR_VERSION, es ? es : compatibility ? 2 : 4, EGL_NONE};
    EGLConfig configs[64], *config = configs;
    egl = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, 0, 0);
    REQUIRE(eglInitialize(egl, 0, 0) && eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    REQUIRE(eglChooseConfig(egl, wanted, configs, COUNT(configs), &count) && count);
    // The deepest colours come first.
    while (eglGetConfigAttrib(egl, *config, EGL_RED_SIZE, &count) && count != 8) config++;
    surface = eglCreatePbufferSurface(egl, *config, size);
    REQUIRE(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, *config, 0, asked)));
}

// Such as "glx-core", "egl-compatibility" or "egl-es2".
static void open_context(const char *kind) {
    es = strstr(kind, "es2") ? 2 : strstr(kind, "es3") ? 3 : 0;
    compatibility = !!strstr(kind, "compatibility");
    version = es == 2 ? "precision highp float;" : compatibility ? "#version 120\n" : !es ? "#version 450\n"
        : "#version 320 es\nprecision highp float; precision highp int;";
    strstr(kind, "glx") ? open_glx() : open_egl();
    GLuint vertex_array;
    if (!compatibility && es != 2) glGenVertexArrays(1, &vertex_array), glBindVertexArray(vertex_array);
}

static void swap(void) { x11 ? glXSwapBuffers(x11, window) : (void)eglSwapBuffers(egl, surface); }

static void attach(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){version, text}, 0);
    glCompileShader(shader);
    char log[999] = "";
    glGetShaderInfoLog(shader, sizeof log, 0, log);
    fputs(log, stderr);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

// Nothing of the shaders is left afterwards.
static GLuint link_and_use(GLuint program) {
    GLuint shaders[5];
    GLint linked, count;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    REQUIRE(linked);
    glGetAttachedShaders(program, COUNT(shaders), &count, shaders);
    while (count--) glDetachShader(program, shaders[count]);
    glUseProgram(program);
    return program;
}

// Either stage may be missing.
static GLuint unlinked(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    if (vertex) attach(program, GL_VERTEX_SHADER, vertex);
    if (fragment) attach(program, GL_FRAGMENT_SHADER, fragment);
    return program;
}

static GLuint use(const char *vertex, const char *fragment) { return link_and_use(unlinked(vertex, fragment)); }

static GLint uniform(const char *name) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation(program, name);
}

static GLuint buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint name;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    return name;
}

static GLuint texture(int unit, GLenum target) {
    GLuint name;
    glGenTextures(1, &name);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, name);
    return name;
}

static GLuint framebuffer(void) {
    GLuint name;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    return name;
}

// The same bytes on every run.
static const void *noise(void) {
    static unsigned char bytes[8192];
    static unsigned seed = 1;
    for (int i = 0; i < COUNT(bytes); i++) bytes[i] = (seed = seed * 1664525 + 1013904223) >> 24;
    return bytes;
}

static unsigned digest(const void *bytes, size_t count) {
    unsigned sum = 0;
    while (count--) sum = sum * 31 + ((const unsigned char *)bytes)[count];
    return sum;
}

// Prints the state that the layer borrows, and the pixels.
static void report(void) {
    static const GLenum keys[] = {
        GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_CUBE_MAP,
        GL_TEXTURE_BINDING_2D_MULTISAMPLE, GL_SAMPLER_BINDING, GL_RENDERBUFFER_BINDING,
        GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_ARRAY_BUFFER_BINDING,
        GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BINDING,
    }, values[] = {GL_READ_BUFFER, GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_DEBUG_OUTPUT};
    static unsigned char pixels[4 * SIZE * SIZE];
    GLint value;
    printf("frame %d: error %x, state", frame, glGetError());
    // Which names are free may differ, so only whether something is bound is compared.
    for (int i = 0; i < COUNT(keys); i++) glGetIntegerv(keys[i], &value), printf(" %d", i == 1 ? value : !!value);
    for (int i = 0; i < COUNT(values); i++) glGetIntegerv(values[i], &value), printf(" %d", value);
    // Resolved by a blit, since Mesa 22 reads only the first sample of a window.
    GLuint resolved = framebuffer(), colors;
    glGenRenderbuffers(1, &colors), glBindRenderbuffer(GL_RENDERBUFFER, colors);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    printf(", pixels %08x, error %x\n", digest(pixels, sizeof pixels), glGetError());
    glDeleteFramebuffers(1, &resolved), glDeleteRenderbuffers(1, &colors);
    if (getenv("PIXELS") && frame == 2) fwrite(pixels, 4 * SIZE, SIZE, fopen(getenv("PIXELS"), "w"));
}
