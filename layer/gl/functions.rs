//! The driver's functions that the layer calls for itself.
//!
//! Those that take only numbers, and references to as much as any of their answers needs, are safe.
//! None is of direct state access, which OpenGL ES lacks.

#![allow(non_snake_case, clippy::too_many_arguments, clippy::missing_safety_doc)]

use std::ffi::c_char;

use crate::loader::Real;

macro_rules! functions {
    ($unsafe:tt $($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        $(functions!(@one $unsafe $name($($argument: $kind),*) $($result)?);)*
    };
    (@one [$($unsafe:tt)?] $name:ident($($argument:ident: $kind:ty),*) $($result:ty)?) => {
        pub $($unsafe)? fn $name($($argument: $kind),*) $(-> $result)? {
            static REAL: Real = Real::new(concat!(stringify!($name), "\0"));
            let address = REAL.address().expect(concat!("the driver has no ", stringify!($name)));
            type Function = unsafe extern "C" fn($($kind),*) $(-> $result)?;
            // SAFETY: the signature is the specification's. Pointers are the caller's concern.
            unsafe { std::mem::transmute::<usize, Function>(address)($($argument),*) }
        }
    };
}

functions! { []
    eglGetCurrentContext() -> usize;
    eglGetCurrentDisplay() -> usize;
    eglGetCurrentSurface(which: u32) -> usize;
    eglQuerySurface(display: usize, surface: usize, key: u32, value: &mut u32);
    glXGetCurrentContext() -> usize;
    glXGetCurrentDisplay() -> usize;
    glXGetCurrentDrawable() -> usize;
    glXQueryDrawable(display: usize, drawable: usize, key: u32, value: &mut u32);

    glGetError() -> u32;
    glGetString(key: u32) -> *const c_char;
    glGetStringi(key: u32, index: u32) -> *const c_char;
    glGetIntegerv(key: u32, values: &mut [i32; 16]);
    glGetIntegeri_v(key: u32, index: u32, values: &mut [i32; 16]);
    glGetInteger64i_v(key: u32, index: u32, value: &mut u64);
    glGetFloatv(key: u32, values: &mut [f32; 16]);
    glGetMultisamplefv(key: u32, index: u32, position: &mut [f32; 2]);
    glGetObjectLabel(kind: u32, name: u32, room: u32, length: &mut u32, text: &mut [u8; 256]);
    glIsEnabled(key: u32) -> u8;
    glIsEnabledi(key: u32, index: u32) -> u8;
    glEnable(key: u32);
    glDisable(key: u32);
    glEnablei(key: u32, index: u32);
    glDisablei(key: u32, index: u32);
    glPixelStorei(key: u32, value: u32);
    glViewport(x: u32, y: u32, width: u32, height: u32);
    glPolygonMode(face: u32, mode: u32);
    glScissor(x: u32, y: u32, width: u32, height: u32);
    glColorMask(red: u8, green: u8, blue: u8, alpha: u8);
    glClearBufferfv(buffer: u32, index: u32, value: &[f32; 4]);
    glMemoryBarrier(bits: u32);
    glDispatchCompute(x: u32, y: u32, z: u32);

    glBindBuffer(target: u32, name: u32);
    glBindBufferBase(target: u32, index: u32, name: u32);
    glBindBufferRange(target: u32, index: u32, name: u32, start: u64, size: u64);
    glGetBufferParameteri64v(target: u32, key: u32, value: &mut u64);
    glCopyBufferSubData(from: u32, to: u32, from_start: u64, to_start: u64, size: u64);
    glMapBufferRange(target: u32, start: u64, size: u64, access: u32) -> *const u8;
    glUnmapBuffer(target: u32);

    glIsTexture(name: u32) -> u8;
    glActiveTexture(unit: u32);
    glBindTexture(target: u32, name: u32);
    glTexParameteri(target: u32, key: u32, value: u32);
    glGetTexParameterfv(target: u32, key: u32, values: &mut [f32; 16]);
    glGetTexLevelParameteriv(target: u32, level: u32, key: u32, value: &mut u32);
    glTexStorage2D(target: u32, levels: u32, format: u32, width: u32, height: u32);
    glTexStorage2DMultisample(target: u32, samples: u32, format: u32, w: u32, h: u32, fixed: u8);
    glCopyImageSubData(
        from: u32, from_target: u32, from_level: u32, from_x: u32, from_y: u32, from_z: u32,
        to: u32, to_target: u32, to_level: u32, to_x: u32, to_y: u32, to_z: u32,
        width: u32, height: u32, depth: u32
    );
    glBindSampler(unit: u32, name: u32);
    glSamplerParameteri(name: u32, key: u32, value: u32);
    glGetSamplerParameterfv(name: u32, key: u32, values: &mut [f32; 16]);

    glIsRenderbuffer(name: u32) -> u8;
    glBindRenderbuffer(target: u32, name: u32);
    glGetRenderbufferParameteriv(target: u32, key: u32, value: &mut u32);
    glBindFramebuffer(target: u32, name: u32);
    glCheckFramebufferStatus(target: u32) -> u32;
    glFramebufferRenderbuffer(target: u32, point: u32, kind: u32, name: u32);
    glFramebufferTexture1D(target: u32, point: u32, kind: u32, name: u32, level: u32);
    glFramebufferTexture2D(target: u32, point: u32, kind: u32, name: u32, level: u32);
    glFramebufferTextureLayer(target: u32, point: u32, name: u32, level: u32, layer: u32);
    glGetFramebufferAttachmentParameteriv(target: u32, point: u32, key: u32, value: &mut u32);
    glReadBuffer(buffer: u32);
    glBlitFramebuffer(
        x0: u32, y0: u32, x1: u32, y1: u32, to_x0: u32, to_y0: u32, to_x1: u32, to_y1: u32,
        mask: u32, filter: u32
    );

    glCreateShader(stage: u32) -> u32;
    glCompileShader(shader: u32);
    glDeleteShader(shader: u32);
    glGetShaderiv(shader: u32, key: u32, value: &mut u32);
    glCreateProgram() -> u32;
    glAttachShader(program: u32, shader: u32);
    glProgramParameteri(program: u32, key: u32, value: u32);
    glLinkProgram(program: u32);
    glUseProgram(program: u32);
    glIsProgram(program: u32) -> u8;
    glDeleteProgram(program: u32);
    glGetProgramiv(program: u32, key: u32, values: &mut [i32; 16]);
    glGetProgramPipelineiv(pipeline: u32, key: u32, value: &mut u32);
    glGetProgramStageiv(program: u32, stage: u32, key: u32, value: &mut u32);
    glGetProgramInterfaceiv(program: u32, interface: u32, key: u32, value: &mut u32);
    glGetUniformSubroutineuiv(stage: u32, location: u32, value: &mut u32);
    glGetUniformfv(program: u32, location: i32, words: &mut Words);
    glGetUniformdv(program: u32, location: i32, words: &mut Words);
    glGetUniformiv(program: u32, location: i32, words: &mut Words);
    glGetUniformuiv(program: u32, location: i32, words: &mut Words);
    glUniform4i(location: i32, x: u32, y: u32, z: u32, w: u32);
    glUniformBlockBinding(program: u32, index: u32, binding: u32);
    glShaderStorageBlockBinding(program: u32, index: u32, binding: u32);

    glBindTransformFeedback(target: u32, name: u32);
    glBeginTransformFeedback(mode: u32);
    glEndTransformFeedback();
    glPauseTransformFeedback();
    glResumeTransformFeedback();
    glBeginQuery(target: u32, name: u32);
    glEndQuery(target: u32);
    glGetQueryiv(target: u32, key: u32, value: &mut u32);
    glBeginConditionalRender(query: u32, mode: u32);
    glEndConditionalRender();

    glBegin(mode: u32);
    glVertex2f(x: f32, y: f32);
    glEnd();
    glIsList(name: u32) -> u8;
    glNewList(name: u32, mode: u32);
    glEndList();
    glCallList(name: u32);
    glDeleteLists(first: u32, count: u32);
    glPushAttrib(bits: u32);
    glPopAttrib();
    glPushMatrix();
    glPopMatrix();
    glLoadMatrixf(matrix: &[f32; 16]);
    glGetPolygonStipple(rows: &mut [u8; 128]);
    glGetClipPlane(plane: u32, equation: &mut [f64; 4]);
    glGetLightfv(light: u32, key: u32, values: &mut [f32; 16]);
    glGetTexEnvfv(target: u32, key: u32, values: &mut [f32; 16]);
    glGetTexGenfv(coordinate: u32, key: u32, values: &mut [f32; 16]);
}

functions! { [unsafe]
    glGenBuffers(count: u32, names: *mut u32);
    glGenTextures(count: u32, names: *mut u32);
    glGenSamplers(count: u32, names: *mut u32);
    glGenFramebuffers(count: u32, names: *mut u32);
    glGenTransformFeedbacks(count: u32, names: *mut u32);
    glGenQueries(count: u32, names: *mut u32);
    glDeleteBuffers(count: u32, names: *const u32);
    glDeleteTextures(count: u32, names: *const u32);
    glDeleteSamplers(count: u32, names: *const u32);
    glDeleteFramebuffers(count: u32, names: *const u32);
    glDeleteTransformFeedbacks(count: u32, names: *const u32);
    glDeleteQueries(count: u32, names: *const u32);
    glGetQueryObjectuiv(name: u32, key: u32, value: *mut u32);

    glBufferData(target: u32, size: u64, data: *const u8, usage: u32);
    glGetTexImage(target: u32, level: u32, format: u32, kind: u32, texels: *mut u8);
    glGetCompressedTexImage(target: u32, level: u32, blocks: *mut u8);
    glReadPixels(x: u32, y: u32, width: u32, height: u32, format: u32, kind: u32, texels: *mut u8);

    glShaderSource(shader: u32, count: u32, texts: *const *const u8, lengths: *const u32);
    glGetShaderSource(shader: u32, room: u32, length: &mut u32, text: *mut u8);
    glGetShaderInfoLog(shader: u32, room: u32, length: &mut u32, text: *mut u8);
    glGetProgramInfoLog(program: u32, room: u32, length: &mut u32, text: *mut u8);
    glGetAttachedShaders(program: u32, room: u32, count: &mut u32, shaders: *mut u32);
    glBindAttribLocation(program: u32, location: u32, name: *const c_char);
    glTransformFeedbackVaryings(program: u32, count: u32, names: *const *const c_char, mode: u32);
    glGetUniformLocation(program: u32, name: *const c_char) -> i32;
    glGetProgramResourceIndex(program: u32, interface: u32, name: *const c_char) -> u32;
    glGetProgramResourceName(
        program: u32, interface: u32, index: u32, room: u32, length: &mut u32, text: *mut u8
    );
    glGetProgramResourceiv(
        program: u32, interface: u32, index: u32, count: u32, keys: *const u32,
        room: u32, length: *mut u32, values: *mut i32
    );
    glUniformSubroutinesuiv(stage: u32, count: u32, indices: *const u32);
}

/// Room for the largest uniform, a `dmat4`.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Words(pub [u32; 32]);
