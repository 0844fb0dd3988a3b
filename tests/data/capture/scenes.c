// scenes CONTEXT SCENE [FRAMES]: draws one of the capture tests' scenes, and reports each frame.
#include "harness.h"

#include <signal.h>

// Triangle `n` of a spiral, with colours at its corners.
#define SPIRAL GLSL( \
    vec4 spiral(int vertex, int n) { \
        float turn = float(vertex) * 2.1 + float(n) * 0.9; \
        vec2 centre = 0.55 * vec2(cos(float(n) * 2.4), sin(float(n) * 2.4)); \
        return vec4(centre + 0.4 * vec2(cos(turn), sin(turn)), 0.5 * sin(turn * 3.0), 1.0); \
    })
static const char *SPIRAL_VERTEX = SPIRAL GLSL(
    uniform int shift;
    out vec3 color;
    void main() {
        gl_Position = spiral(gl_VertexID, gl_VertexID / 3 + gl_InstanceID + shift);
        color = gl_Position.xyz * 0.5 + 0.5;
    });
static const char *COLORED = GLSL(in vec3 color; out vec4 result; void main() { result = vec4(color, 0.6); });
static const char *SCREEN = GLSL(
    out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); });

static void clear(void) {
    glClearColor(0.1, 0.2, 0.1 * frame, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void spiral(int shift, int triangles) {
    glUniform1i(uniform("shift"), shift + frame);
    glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}

static void screen(const char *fragment) {
    use(SCREEN, fragment);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void plain(void) {
    clear();
    use(SPIRAL_VERTEX, COLORED);
    spiral(0, 5);
}

// GLSL 1.20 and ES 1.00, with arrays in memory and the formats of that age.
static void old(void) {
    static const float corners[] = {-.9, -.8, .9, -.6, -.7, .9, .8, .7};
    clear();
    GLuint program = unlinked(
        GLSL(attribute vec2 at; uniform mat2 turn; varying vec2 uv;
             void main() { uv = at; gl_Position = vec4(turn * at, 0, 1); gl_PointSize = 5.0; }),
        GLSL(uniform sampler2D maps[2]; varying vec2 uv;
             void main() { gl_FragColor = texture2D(maps[0], uv) * (0.3 + texture2D(maps[1], uv).a) + gl_FragCoord.y / 200.0; }));
    glBindAttribLocation(program, 3, "at");
    link_and_use(program);
    GLenum formats[] = {GL_LUMINANCE, GL_ALPHA};
    for (int unit = 0; unit < 2; unit++) {
        texture(unit, GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, formats[unit], 16, 16, 0, formats[unit], GL_UNSIGNED_BYTE, noise());
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    glUniform1iv(uniform("maps"), 2, (int[]){0, 1});
    glUniformMatrix2fv(uniform("turn"), 1, 0, (float[]){.9, .1 * frame, -.1, .9});
    glEnableVertexAttribArray(3);
    glVertexAttribPointer(3, 2, GL_FLOAT, 0, 0, corners);
    glDrawElements(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, (unsigned char[]){0, 1, 2, 3});
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_ALPHA, GL_UNSIGNED_BYTE, noise());
    glUniformMatrix2fv(uniform("turn"), 1, 0, (float[]){.3, .2, -.2, .3});
    glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
    glDrawArrays(GL_LINE_LOOP, 0, 4);
    if (es) glDrawArrays(GL_POINTS, 0, 4);
}

static void calls(void) {
    clear();
    use(SPIRAL_VERTEX, COLORED);
    glEnable(GL_DEPTH_TEST), glEnable(GL_BLEND), glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    buffer(GL_ELEMENT_ARRAY_BUFFER, 7, (unsigned char[]){0, 1, 2, 255, 3, 4, 5});
    buffer(GL_DRAW_INDIRECT_BUFFER, 40, (int[]){3, 2, 0, 30, 0, 3, 1, 4, 36, 0});
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "world");
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, 7, "\"trees\" and no more");
    glDrawElements(GL_TRIANGLE_STRIP, 7, GL_UNSIGNED_BYTE, 0);
    glPopDebugGroup();
    glDrawArraysInstanced(GL_TRIANGLES, 6, 3, 3);
    glPopDebugGroup();
    glDrawRangeElementsBaseVertex(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_BYTE, 0, 15);
    glDrawElementsInstancedBaseVertex(GL_LINE_STRIP, 3, GL_UNSIGNED_BYTE, 0, 2, 18);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_BYTE, 0);
    if (es) return;
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_BYTE, 0, 2, 0);
    glMultiDrawArrays(GL_TRIANGLES, (int[]){42, 48}, (int[]){3, 3}, 2);
    // More than fits the layer's first buffer.
    glEnable(GL_CULL_FACE), glCullFace(GL_FRONT_AND_BACK);
    glDrawArraysInstancedBaseInstance(GL_TRIANGLES, 0, 300, 200, 1);
    glDisable(GL_CULL_FACE);
}

static void stages(void) {
    clear();
    const char *vertex = SPIRAL GLSL(void main() { gl_Position = spiral(gl_VertexID, gl_VertexID / 3); });
    GLuint program = unlinked(vertex, COLORED), pipeline;
    attach(program, GL_TESS_EVALUATION_SHADER, GLSL(
        layout(triangles) in;
        out vec3 color;
        void main() {
            color = gl_TessCoord;
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * sqrt(color);
            gl_ClipDistance[0] = gl_Position.x + 0.3;
        }));
    link_and_use(program);
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, (float[]){2, 2, 2, 2});
    glEnable(GL_CLIP_DISTANCE0), glDrawArrays(GL_PATCHES, 0, 6), glDisable(GL_CLIP_DISTANCE0);

    program = unlinked(vertex, GLSL(
        in Corner { flat int id; noperspective vec2 parts[2]; } corner;
        out vec4 result;
        void main() { result = vec4(corner.parts[1], corner.id * 0.3, 1); }));
    attach(program, GL_GEOMETRY_SHADER, GLSL(
        layout(triangles) in;
        layout(line_strip, max_vertices = 3) out;
        out Corner { flat int id; noperspective vec2 parts[2]; };
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position; id = i; parts[0] = parts[1] = abs(gl_Position.xy);
                EmitVertex();
            }
        }));
    link_and_use(program);
    glDrawArrays(GL_TRIANGLES, 6, 6);

    use(SPIRAL GLSL(void main() { gl_Position = spiral(gl_VertexID, 7); gl_PointSize = 4 + gl_VertexID; }),
        GLSL(out vec4 result; void main() { result = vec4(gl_PointCoord, gl_PrimitiveID * 0.4, 1); }));
    glEnable(GL_PROGRAM_POINT_SIZE), glDrawArrays(GL_POINTS, 0, 3);

    // Stages that are matched by location, and that have a uniform of one name.
    GLuint first = glCreateShaderProgramv(GL_VERTEX_SHADER, 2, (const char *[]){version, SPIRAL GLSL(
        out gl_PerVertex { vec4 gl_Position; };
        layout(location = 2) out vec3 sent;
        uniform float scale;
        void main() { gl_Position = spiral(gl_VertexID, 9) * vec4(scale, scale, 1, 1); sent = abs(gl_Position.xyz); })});
    GLuint second = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 2, (const char *[]){version, GLSL(
        layout(location = 2) in vec3 received;
        uniform float scale;
        out vec4 result;
        void main() { result = vec4(received * scale, 1); })});
    glProgramUniform1f(first, 0, 0.8), glProgramUniform1f(second, 0, 2);
    glGenProgramPipelines(1, &pipeline), glBindProgramPipeline(pipeline), glUseProgram(0);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, first);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, second);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static GLuint target(int unit, GLenum point, GLenum format, int samples) {
    GLenum kind = samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint name = texture(unit, kind);
    if (samples) glTexStorage2DMultisample(kind, samples, format, SIZE, SIZE, 1);
    else glTexStorage2D(kind, 3, format, SIZE, SIZE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, kind, name, 0);
    return name;
}

static void renderbuffer(GLenum point, GLenum format) {
    GLuint name;
    glGenRenderbuffers(1, &name), glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
}

// A shadow map, two multisampled colours under a stencil, a resolve, mipmaps, copies and a filter.
static void chain(void) {
    framebuffer(), target(3, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_DEPTH_TEST), plain();

    GLuint scene = framebuffer();
    renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA16F), renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    target(1, GL_COLOR_ATTACHMENT1, GL_RGBA8, 4);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearBufferfv(GL_COLOR, 0, (float[]){0, .5, 2, 1}), glClearBufferfv(GL_COLOR, 1, (float[]){.3, 0, 0, 1});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 3);
    use(SPIRAL_VERTEX, GLSL(in vec3 color; layout(location = 0) out vec4 bright; layout(location = 1) out vec4 dim;
                            void main() { bright = vec4(color * 3.0, 1); dim = vec4(color.bgr, color.r); }));
    glEnable(GL_STENCIL_TEST), glStencilFunc(GL_EQUAL, 3, 255), glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    spiral(0, 6);
    glEnablei(GL_BLEND, 1), glBlendFunci(1, GL_ONE, GL_SRC_ALPHA), glColorMaski(0, 1, 0, 1, 1);
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE), glEnable(GL_SCISSOR_TEST), glScissor(-4, 5, 40, 60);
    spiral(6, 6);
    glDisable(GL_BLEND), glColorMask(1, 1, 1, 1), glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    glDisable(GL_SCISSOR_TEST), glDisable(GL_STENCIL_TEST), glDisable(GL_DEPTH_TEST);

    GLuint resolved = framebuffer(), colors = target(0, GL_COLOR_ATTACHMENT0, GL_RGBA16F, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    glGenerateMipmap(GL_TEXTURE_2D);
    GLuint copy = texture(2, GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA16F, 16, 16);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 10, 10, 16, 16);
    glCopyImageSubData(colors, GL_TEXTURE_2D, 0, 30, 20, 0, copy, GL_TEXTURE_2D, 0, 4, 4, 0, 8, 8, 1);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    screen(GLSL(
        layout(binding = 0) uniform sampler2D bright;
        layout(binding = 1) uniform highp sampler2DMS dim;
        layout(binding = 2) uniform sampler2D copy;
        layout(binding = 3) uniform highp sampler2D depth;
        in vec2 uv;
        out vec4 result;
        void main() {
            result = 0.1 * (textureLod(bright, uv, uv.x * 2.0) + texture(copy, uv))
                + 0.3 * texelFetch(dim, ivec2(gl_FragCoord.xy), 2) + 0.2 * texture(depth, uv).r;
        }));
}

// Samples, depth and stencil that earlier frames drew.
static void history(void) {
    static GLuint kept, resolved;
    if (frame == 1) {
        resolved = framebuffer(), target(0, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        kept = framebuffer();
        renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8), renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, kept);
    if (frame == 1) clear();
    use(SPIRAL_VERTEX, COLORED);
    glEnable(GL_DEPTH_TEST), glEnable(GL_STENCIL_TEST), glStencilFunc(GL_GREATER, 2, 255), glStencilOp(GL_KEEP, GL_INCR, GL_INCR);
    spiral(7 * frame, 7);
    glDisable(GL_DEPTH_TEST), glDisable(GL_STENCIL_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    screen(GLSL(uniform sampler2D kept; in vec2 uv; out vec4 result; void main() { result = textureLod(kept, uv, 0.0); }));
}

static void textures(void) {
    GLuint sampler;
    texture(0, GL_TEXTURE_CUBE_MAP), glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGB9_E5, 4, 4);
    for (int i = 0; i < 12; i++) {
        float texels[48];
        for (int k = 0; k < COUNT(texels); k++) texels[k] = (k * 7 + i * 3) % 11 / 11.0;
        glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i % 6, i / 6, 0, 0, 4 >> i / 6, 4 >> i / 6, GL_RGB, GL_FLOAT, texels);
    }
    texture(1, GL_TEXTURE_2D_ARRAY), glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8, 4, 5, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, noise());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
    glGenSamplers(1, &sampler), glBindSampler(1, sampler), glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
    texture(2, GL_TEXTURE_3D), glTexImage3D(GL_TEXTURE_3D, 0, GL_RG8_SNORM, 4, 4, 4, 0, GL_RG, GL_BYTE, noise());
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MAX_LEVEL, 0);
    texture(3, GL_TEXTURE_2D), glCompressedTexImage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, 8, 8, 0, 64, noise());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    texture(4, GL_TEXTURE_2D), glTexImage2D(GL_TEXTURE_2D, 0, GL_R16I, 4, 4, 0, GL_RED_INTEGER, GL_SHORT, noise());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    texture(5, GL_TEXTURE_BUFFER), glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer(GL_TEXTURE_BUFFER, 4 * SIZE, noise()));
    texture(6, GL_TEXTURE_2D), glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, noise());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    // Incomplete, for want of mipmaps.
    texture(7, GL_TEXTURE_2D), glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    screen(GLSL(
        layout(binding = 0) uniform highp samplerCube cube;
        layout(binding = 1) uniform highp sampler2DArray layers;
        layout(binding = 2) uniform highp sampler3D solid;
        layout(binding = 3) uniform highp sampler2D blocks;
        layout(binding = 4) uniform highp isampler2D integers;
        layout(binding = 5) uniform highp samplerBuffer list;
        layout(binding = 6) uniform highp sampler2DShadow shadow;
        layout(binding = 7) uniform highp sampler2D incomplete;
        layout(binding = 8) uniform highp sampler2D missing;
        in vec2 uv;
        out vec4 result;
        void main() {
            vec3 at = vec3(uv * 3.0, uv.x * 2.0);
            result = vec4[](
                texture(cube, sin(at * vec3(5, 9, 4))), texture(layers, at), abs(texture(solid, at)), texture(blocks, at.xy),
                vec4(texture(integers, at.xy)) / 65536.0 + 0.5, texelFetch(list, int(gl_FragCoord.x)),
                vec4(texture(shadow, vec3(at.xy, 0.5))), texture(incomplete, uv) + texture(missing, uv) + 0.2
            )[int(gl_FragCoord.y) % 8];
        }));
}

// Both stages count what they do, and the counts are printed.
static void storage(void) {
    clear();
    GLuint counts = buffer(GL_SHADER_STORAGE_BUFFER, 8, (int[]){0, 0}), atomic = buffer(GL_ATOMIC_COUNTER_BUFFER, 4, (int[]){0});
    float tints[68] = {[64] = .2, .9, .4, 1};
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, counts), glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, atomic);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 16, (float[]){.1, .3, .5, .7}));
    glBindBufferRange(GL_UNIFORM_BUFFER, 2, buffer(GL_UNIFORM_BUFFER, sizeof tints, tints), 256, 16);
    GLuint image = texture(0, GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4), glBindImageTexture(1, image, 0, 0, 0, GL_READ_WRITE, GL_RGBA8);
    GLuint compute = glCreateProgram();
    attach(compute, GL_COMPUTE_SHADER, GLSL(
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 1, rgba8) uniform writeonly image2D image;
        void main() { imageStore(image, ivec2(gl_LocalInvocationID), vec4(gl_LocalInvocationID, 1) / 9); }));
    link_and_use(compute), glDispatchCompute(1, 1, 1), glMemoryBarrier(GL_ALL_BARRIER_BITS);
    GLuint program = use(
        SPIRAL GLSL(layout(binding = 1) buffer Counts { int vertices, fragments; };
            layout(binding = 0) uniform atomic_uint corners;
            uniform Tint { vec4 tint; };
            void main() { gl_Position = spiral(gl_VertexID, gl_VertexID / 3) * tint.yyyw; atomicAdd(vertices, 1); atomicCounterIncrement(corners); }),
        GLSL(layout(binding = 1) buffer Counts { int vertices, fragments; };
            layout(binding = 0) readonly buffer Shades { float shades[]; };
            layout(binding = 1, rgba8) uniform readonly image2D image;
            uniform Tint { vec4 tint; };
            out vec4 result;
            void main() { atomicAdd(fragments, 1); result = tint * shades[int(gl_FragCoord.x) % shades.length()] + imageLoad(image, ivec2(gl_FragCoord.xy) % 4); }));
    glUniformBlockBinding(program, 0, 2);
    glDrawArrays(GL_TRIANGLES, 0, 12), glMemoryBarrier(GL_ALL_BARRIER_BITS);
    int counted[3];
    glGetNamedBufferSubData(counts, 0, 8, counted), glGetNamedBufferSubData(atomic, 0, 4, counted + 2);
    printf("counted %d %d %d\n", counted[0], counted[1], counted[2]);
}

static void print_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *text, const void *user) {
    if (type == GL_DEBUG_TYPE_ERROR) puts(text);
}

// All that the layer must leave as it was.
static void traps(void) {
    GLuint queries[4], results[3];
    GLenum counters[] = {GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_SAMPLES_PASSED};
    glEnable(GL_DEBUG_OUTPUT), glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS), glDebugMessageCallback(print_message, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, SIZE + 3), glPixelStorei(GL_PACK_ALIGNMENT, 8);
    buffer(GL_PIXEL_PACK_BUFFER, 4, 0), buffer(GL_COPY_READ_BUFFER, 4, 0), buffer(GL_COPY_WRITE_BUFFER, 4, 0);
    texture(5, GL_TEXTURE_2D), glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, noise());
    clear();

    GLuint program = unlinked(SPIRAL_VERTEX, GLSL(layout(binding = 5) uniform sampler2D map; in vec3 color; out vec4 result;
                                                  void main() { result = texture(map, color.xy) * color.z; }));
    glTransformFeedbackVaryings(program, 1, (const char *[]){"color"}, GL_INTERLEAVED_ATTRIBS);
    link_and_use(program), glDeleteProgram(program);
    GLuint fed = buffer(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, noise());
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, fed);
    glGenQueries(4, queries);
    for (int i = 0; i < 3; i++) glBeginQuery(counters[i], queries[i]);
    glEnable(0xBAD);
    glBeginTransformFeedback(GL_TRIANGLES), spiral(0, 2), spiral(2, 3), glEndTransformFeedback();
    printf("error %x", glGetError());
    for (int i = 0; i < 3; i++) glEndQuery(counters[i]), glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, results + i);
    char bytes[4096];
    glGetNamedBufferSubData(fed, 0, sizeof bytes, bytes);
    printf(", counted %u %u %u, fed back %08x\n", results[0], results[1], results[2], digest(bytes, sizeof bytes));

    glBeginQuery(GL_SAMPLES_PASSED, queries[3]), glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(queries[3], GL_QUERY_WAIT), clear(), spiral(5, 4), glEndConditionalRender();
    glBeginConditionalRender(queries[2], GL_QUERY_WAIT), spiral(9, 1), glEndConditionalRender();

    use(SPIRAL GLSL(subroutine float Size(); subroutine(Size) float large() { return 1; } subroutine(Size) float small() { return 0.4; }
                    subroutine uniform Size size; out vec3 color;
                    void main() { gl_Position = spiral(gl_VertexID, 3); gl_Position.xy *= size(); color = vec3(size()); }), COLORED);
    for (GLuint index = 0; index < 2; index++) glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &index), glDrawArrays(GL_TRIANGLES, 0, 3);

    // As a cache of binaries does.
    static char binary[1 << 18];
    GLint length = 0, linked = 0, formats;
    GLenum format;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
    if (formats) {
        glGetProgramBinary(use(SPIRAL_VERTEX, COLORED), sizeof binary, &length, &format, binary);
        glProgramBinary(program = glCreateProgram(), format, binary, length);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    }
    linked ? glUseProgram(program) : (void)use(SPIRAL_VERTEX, COLORED);
    spiral(12, 1);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

// A quad of a 4x4 grid, with all that a vertex can carry.
static void tile(int n) {
    glBegin(n % 2 ? GL_QUADS : GL_TRIANGLE_FAN);
    for (int corner = 0; corner < 4; corner++) {
        float u = corner == 1 || corner == 2, v = corner / 2;
        glTexCoord2f(u * 1.4 - .2, v * 1.4 - .2), glNormal3f(u - .5, v - .5, 1);
        glVertex3f(n % 4 * .5 - 1 + u * .47 + v * .03, n / 4 * .5 - 1 + v * .46, -.4 * v - .3 * u);
        // The first corner has the colour from before.
        glColor4f(u, .3 + .04 * n, v, .3 + .6 * u);
    }
    glEnd();
}

static void fixed(void) {
    clear();
    glPushAttrib(GL_ALL_ATTRIB_BITS), glPushMatrix(), glRotatef(2 * frame, 0, 0, 1);
    tile(0);
    glShadeModel(GL_FLAT), tile(1), glShadeModel(GL_SMOOTH);
    glEnable(GL_LIGHTING), glEnable(GL_LIGHT0), glEnable(GL_LIGHT1), glEnable(GL_NORMALIZE);
    glLightfv(GL_LIGHT1, GL_POSITION, (float[]){.5, -.7, 1, 1}), glLightfv(GL_LIGHT1, GL_DIFFUSE, (float[]){1, .5, 0, 1});
    glLightf(GL_LIGHT1, GL_SPOT_CUTOFF, 40), glLightf(GL_LIGHT1, GL_SPOT_EXPONENT, 3), glLightf(GL_LIGHT1, GL_LINEAR_ATTENUATION, .5);
    glMaterialfv(GL_FRONT, GL_SPECULAR, (float[]){.2, .3, .4, 1}), glMaterialf(GL_FRONT, GL_SHININESS, 9);
    tile(2);
    glEnable(GL_COLOR_MATERIAL), tile(3);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1), glFrontFace(GL_CW), tile(4), glFrontFace(GL_CCW);
    texture(0, GL_TEXTURE_2D), glEnable(GL_TEXTURE_2D), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, GL_SEPARATE_SPECULAR_COLOR), tile(5), glDisable(GL_LIGHTING);
    glEnable(GL_ALPHA_TEST), glAlphaFunc(GL_GREATER, .3), tile(6), glDisable(GL_ALPHA_TEST);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_DECAL), glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP), tile(7);
    texture(1, GL_TEXTURE_2D), glEnable(GL_TEXTURE_2D), glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_INTENSITY, 8, 8, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, noise());
    glEnable(GL_TEXTURE_GEN_S), glEnable(GL_TEXTURE_GEN_T), glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE), glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_INTERPOLATE);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (float[]){1, 0, 1, .4}), tile(8), glDisable(GL_TEXTURE_2D);
    glActiveTexture(GL_TEXTURE0), glDisable(GL_TEXTURE_2D);
    glEnable(GL_FOG), glFogfv(GL_FOG_COLOR, (float[]){1, 1, 0, 1}), tile(9);
    glEnable(GL_CLIP_PLANE2), glClipPlane(GL_CLIP_PLANE2, (double[]){1, -1, 0, 0}), tile(10), glDisable(GL_CLIP_PLANE2);
    use(0, GLSL(void main() { gl_FragColor = gl_Color * gl_Fog.color + gl_LightSource[1].diffuse * gl_TexCoord[0].x * gl_ModelViewMatrix[0].x; }));
    tile(11);
    use(GLSL(void main() { gl_Position = ftransform(); gl_FrontColor = 2.0 * gl_Color.bgra; gl_FogFragCoord = 0.3; }), 0), tile(12);
    glUseProgram(0), glDisable(GL_FOG);

    // A list that moves, changes state, and calls another.
    if (frame == 1) {
        glNewList(1, GL_COMPILE), glColor3f(1, 0, 0), tile(13), glTranslatef(.5, 0, 0), glEndList();
        glNewList(2, GL_COMPILE_AND_EXECUTE);
        glCallList(1), glEnable(GL_TEXTURE_2D), glColor3f(0, 0, 1), tile(13), glDisable(GL_TEXTURE_2D), glTranslatef(-.5, 0, 0);
        glEndList();
    }
    glNewList(4, GL_COMPILE_AND_EXECUTE);
    glColor3f(0, 1, 1), glBegin(GL_LINES), glVertex2f(.5, .5), glVertex2f(.9, .8), glEnd();
    glBegin(GL_TRIANGLES), glVertex2f(.5, .5), glVertex2f(.9, .6), glVertex2f(.9, .4), glEnd(), glColor3f(1, .8, 1);
    glEndList();
    glTranslatef(.1, -.2, 0), glCallLists(2, GL_UNSIGNED_BYTE, (unsigned char[]){2, 1}), glCallList(4);
    glEnable(GL_POLYGON_STIPPLE), glPolygonStipple(noise()), glRectf(-.4, .5, .2, 1.1), glDisable(GL_POLYGON_STIPPLE);
    glEnable(GL_LINE_STIPPLE), glLineStipple(2, 0x1C47);
    glBegin(GL_LINE_STRIP), glVertex2f(-3, -.6), glVertex2f(-.3, .2), glVertex2f(-.9, .7), glEnd();
    glEnableClientState(GL_VERTEX_ARRAY), glVertexPointer(2, GL_FLOAT, 0, (float[]){-1, 0, 0, .1, -.5, .4}), glDrawArrays(GL_TRIANGLES, 0, 3);
    glNewList(3, GL_COMPILE), glBitmap(8, 8, 1, 2, 9, 0, noise()), glEndList();
    glWindowPos2i(4, 28), glCallList(3), glCallList(3);
    glEnable(GL_BLEND), glBlendFunc(GL_SRC_ALPHA, GL_ONE), glPixelZoom(2, 1), glDrawPixels(4, 6, GL_RGBA, GL_UNSIGNED_BYTE, noise());
    glPopMatrix(), glPopAttrib();
}

static void uncarried(void) {
    clear(), tile(0);
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 2, 0, 1, 6, 2, (float[]){0, 0, 0, .5, 0, 0, 0, .5, 0, .5, .5, 0});
    glEnable(GL_MAP2_VERTEX_3), glEvalMesh2(GL_FILL, 0, 1, 0, 1);
    use(0, GLSL(void main() { gl_FragColor = gl_Color; }));
    glEnable(GL_POLYGON_STIPPLE), glPolygonStipple(noise()), tile(3), glDisable(GL_POLYGON_STIPPLE), glUseProgram(0);
}

// It never swaps, and it tidies up.
static void offscreen(void) {
    GLuint own = framebuffer(), image = target(0, GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
    plain();
    glDeleteFramebuffers(1, &own), glDeleteTextures(1, &image);
    eglMakeCurrent(egl, 0, 0, 0), eglTerminate(egl);
    exit(0);
}

static void crash(void) { plain(), frame == 2 && raise(SIGKILL); }

int main(int count, char **words) {
    static const struct { const char *name; void (*draw)(void); } scenes[] = {
#define SCENE(name) {#name, name}
        SCENE(plain), SCENE(old), SCENE(calls), SCENE(stages), SCENE(chain), SCENE(history), SCENE(textures), SCENE(storage),
        SCENE(traps), SCENE(fixed), SCENE(uncarried), SCENE(offscreen), SCENE(crash), SCENE(clear),
    };
    int scene = 0, frames = count > 3 ? atoi(words[3]) : 3;
    while (strcmp(scenes[scene].name, words[2])) REQUIRE(++scene < COUNT(scenes));
    open_context(words[1]);
    for (frame = 1; frame <= frames; frame++) scenes[scene].draw(), report(), swap();
}
