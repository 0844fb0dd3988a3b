// loaders dlsym|getproc: reaches EGL and OpenGL ES without linking to them, and draws three frames.
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <string.h>

static void *egl, *gles;

static void *find(const char *name) {
    void *(*get)(const char *) = dlsym(egl, "eglGetProcAddress");
    return !gles ? get(name) : dlsym(name[0] == 'e' ? egl : gles, name);
}
#define CALL(type, name) ((PFN##type##PROC)find(#name))

// next.c has it too, and passes it on by RTLD_NEXT.
int atoi(const char *);

int main(int count, char **words) {
    if (atoi("1") != 2 || dlsym(RTLD_DEFAULT, "eglSwapBuffers")) return 7;
    egl = dlopen("libEGL.so.1", RTLD_LAZY);
    if (!strcmp(words[1], "dlsym")) gles = dlopen("libGLESv2.so.2", RTLD_LAZY);
    EGLDisplay display = CALL(EGLGETPLATFORMDISPLAY, eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, 0, 0);
    EGLConfig config;
    CALL(EGLINITIALIZE, eglInitialize)(display, 0, 0);
    EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    CALL(EGLCHOOSECONFIG, eglChooseConfig)(display, wanted, &config, 1, &count);
    EGLSurface surface = CALL(EGLCREATEPBUFFERSURFACE, eglCreatePbufferSurface)(display, config, (EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
    EGLint asked[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, 1, EGL_NONE};
    CALL(EGLMAKECURRENT, eglMakeCurrent)(display, surface, surface, CALL(EGLCREATECONTEXT, eglCreateContext)(display, config, 0, asked));
    const char *sources[] = {
        "#version 300 es\nvoid main() { gl_Position = vec4(float(gl_VertexID) - 0.9, gl_VertexID % 2, 0, 1.2); }",
        "#version 300 es\nout lowp vec4 color; void main() { color = vec4(1, 0, 1, 1); }",
    };
    GLuint program = CALL(GLCREATEPROGRAM, glCreateProgram)();
    for (int i = 0; i < 2; i++) {
        GLuint shader = CALL(GLCREATESHADER, glCreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        CALL(GLSHADERSOURCE, glShaderSource)(shader, 1, sources + i, 0);
        CALL(GLCOMPILESHADER, glCompileShader)(shader);
        CALL(GLATTACHSHADER, glAttachShader)(program, shader);
    }
    CALL(GLLINKPROGRAM, glLinkProgram)(program);
    CALL(GLUSEPROGRAM, glUseProgram)(program);
    for (int frame = 1; frame <= 3; frame++) {
        CALL(GLCLEAR, glClear)(GL_COLOR_BUFFER_BIT);
        for (int draw = 0; draw < frame; draw++) CALL(GLDRAWARRAYS, glDrawArrays)(GL_TRIANGLES, 0, 3);
        CALL(EGLSWAPBUFFERS, eglSwapBuffers)(display, surface);
    }
}
