//! The layer's own use of OpenGL.

mod functions;
mod guards;
pub mod names;
pub mod program;

pub use functions::*;
pub use guards::*;

use std::ffi::{CStr, c_char};

use crate::record::Result;
use names::*;

// A question that the context does not know is answered with zeros. Its error is never seen.

pub fn ints<const N: usize>(key: u32) -> [i32; N] {
    first(|values| glGetIntegerv(key, values))
}

pub fn int(key: u32) -> u32 {
    ints::<1>(key)[0] as u32
}

pub fn int_at(key: u32, index: u32) -> u32 {
    first::<_, 1>(|values| glGetIntegeri_v(key, index, values))[0] as u32
}

pub fn floats<const N: usize>(key: u32) -> [f32; N] {
    first(|values| glGetFloatv(key, values))
}

pub fn float(key: u32) -> f32 {
    floats::<1>(key)[0]
}

pub fn enabled(key: u32) -> bool {
    glIsEnabled(key) != 0
}

/// The first values that a getter writes.
pub fn first<T: Copy + Default, const N: usize>(get: impl FnOnce(&mut [T; 16])) -> [T; N] {
    let values = answer(get);
    std::array::from_fn(|index| values[index])
}

/// What a getter writes.
pub fn answer<T: Default>(get: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    get(&mut value);
    value
}

/// Of the texture that is bound to `target`.
pub fn texture_parameter(target: u32, key: u32) -> u32 {
    first::<_, 1>(|values| glGetTexParameterfv(target, key, values))[0] as u32
}

fn text_at(pointer: *const c_char) -> String {
    if pointer.is_null() {
        return String::new();
    }
    // SAFETY: the driver gave a C string that lasts as long as the context.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

pub fn string(key: u32) -> String {
    text_at(glGetString(key))
}

pub fn has_extension(name: &str) -> bool {
    (0..int(GL_NUM_EXTENSIONS)).any(|index| text_at(glGetStringi(GL_EXTENSIONS, index)) == name)
        || string(GL_EXTENSIONS).split(' ').any(|listed| listed == name)
}

pub fn version() -> (u32, u32) {
    (int(GL_MAJOR_VERSION), int(GL_MINOR_VERSION))
}

pub fn label(kind: u32, name: u32) -> String {
    let (mut length, mut text) = (0, [0; 256]);
    if name != 0 {
        glGetObjectLabel(kind, name, 256, &mut length, &mut text);
    }
    String::from_utf8_lossy(&text[..length.min(255) as usize]).into_owned()
}

/// The first error that is pending, after which none is. A lost context has errors without end.
pub fn take_error() -> Option<u32> {
    let errors = std::iter::repeat_with(glGetError).take(8).take_while(|&error| error != 0);
    errors.reduce(|first, _| first)
}

/// Fails if the driver raises an error during `work`.
pub fn checked<T>(work: impl FnOnce() -> T) -> Result<T> {
    take_error();
    let result = work();
    take_error().map_or(Ok(result), |error| Err(format!("GL error {error:#06X}")))
}

/// Whether an occlusion query is active, which would count what the layer drew.
pub fn counts_samples() -> bool {
    let active = |target| answer(|query| glGetQueryiv(target, GL_CURRENT_QUERY, query));
    [GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE].map(active)
        != [0; 3]
}

/// Waits for the query to finish.
pub fn query_result(query: u32) -> u32 {
    let _to_memory = bind_buffer(GL_QUERY_BUFFER, 0);
    // SAFETY: with no query buffer, it writes one number to that address.
    answer(|value| unsafe { glGetQueryObjectuiv(query, GL_QUERY_RESULT, value) })
}

/// A part of a buffer.
#[derive(Clone, Copy)]
pub struct Range {
    pub buffer: u32,
    pub start: u64,
    /// 0 for all the rest.
    pub size: u64,
}

impl Range {
    /// What is bound at an index of a target such as `GL_UNIFORM_BUFFER`.
    pub fn bound(target: u32, index: u32) -> Self {
        let [binding, start, size] = match target {
            GL_UNIFORM_BUFFER => {
                [GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE]
            }
            GL_SHADER_STORAGE_BUFFER => [
                GL_SHADER_STORAGE_BUFFER_BINDING,
                GL_SHADER_STORAGE_BUFFER_START,
                GL_SHADER_STORAGE_BUFFER_SIZE,
            ],
            _ => [
                GL_ATOMIC_COUNTER_BUFFER_BINDING,
                GL_ATOMIC_COUNTER_BUFFER_START,
                GL_ATOMIC_COUNTER_BUFFER_SIZE,
            ],
        };
        let [start, size] = [start, size].map(|key| answer(|v| glGetInteger64i_v(key, index, v)));
        Self { buffer: int_at(binding, index), start, size }
    }

    /// Through a copy, since the program may have the buffer mapped, or have made it unreadable.
    pub fn read(self) -> Result<Vec<u8>> {
        if self.buffer == 0 {
            return Ok(vec![]);
        }
        let _from = bind_buffer(GL_COPY_READ_BUFFER, self.buffer);
        let whole = answer(|v| glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, v));
        let rest = whole.saturating_sub(self.start);
        let size = if self.size == 0 { rest } else { self.size.min(rest) };
        let copy = Object::buffer(size, None);
        let _to = bind_buffer(GL_COPY_WRITE_BUFFER, copy.name);
        checked(|| {
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, self.start, 0, size)
        })?;
        copy.bytes(size)
    }

    pub fn write(self, bytes: &[u8]) {
        let size = bytes.len() as u64;
        let copy = Object::buffer(size, Some(bytes));
        let _from = bind_buffer(GL_COPY_READ_BUFFER, copy.name);
        let _to = bind_buffer(GL_COPY_WRITE_BUFFER, self.buffer);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, self.start, size);
    }
}

/// An object of the layer's own, which is deleted when it is dropped.
pub struct Object {
    pub name: u32,
    delete: unsafe fn(u32, *const u32),
}

impl Object {
    fn new(generate: unsafe fn(u32, *mut u32), delete: unsafe fn(u32, *const u32)) -> Self {
        // SAFETY: there is room for one name.
        Self { name: answer(|name| unsafe { generate(1, name) }), delete }
    }

    pub fn texture() -> Self {
        Self::new(glGenTextures, glDeleteTextures)
    }

    pub fn sampler() -> Self {
        Self::new(glGenSamplers, glDeleteSamplers)
    }

    pub fn framebuffer() -> Self {
        Self::new(glGenFramebuffers, glDeleteFramebuffers)
    }

    pub fn feedback() -> Self {
        Self::new(glGenTransformFeedbacks, glDeleteTransformFeedbacks)
    }

    pub fn query() -> Self {
        Self::new(glGenQueries, glDeleteQueries)
    }

    pub fn buffer(size: u64, contents: Option<&[u8]>) -> Self {
        let buffer = Self::new(glGenBuffers, glDeleteBuffers);
        let _bound = bind_buffer(GL_COPY_WRITE_BUFFER, buffer.name);
        let data = contents.map_or(std::ptr::null(), |bytes| bytes[..size as usize].as_ptr());
        // SAFETY: the data is absent, or that long.
        unsafe { glBufferData(GL_COPY_WRITE_BUFFER, size, data, GL_STREAM_READ) };
        buffer
    }

    /// Reads the first `size` bytes of this buffer.
    pub fn bytes(&self, size: u64) -> Result<Vec<u8>> {
        if size == 0 {
            return Ok(vec![]);
        }
        let _bound = bind_buffer(GL_COPY_WRITE_BUFFER, self.name);
        let mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT);
        if mapped.is_null() {
            return Err(format!("the driver could not map {size} bytes"));
        }
        let _unmap = defer(|| glUnmapBuffer(GL_COPY_WRITE_BUFFER));
        // SAFETY: so many bytes are mapped there.
        Ok(unsafe { std::slice::from_raw_parts(mapped, size as usize) }.to_vec())
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: it reads one name.
        unsafe { (self.delete)(1, &self.name) }
    }
}
