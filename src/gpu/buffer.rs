//! Owned buffers and vertex arrays.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::Pod;
use glow::HasContext;

use super::context::Gl;
use super::error::{GpuError, Result};

struct OwnedBuffer {
    gl: Rc<Gl>,
    raw: glow::Buffer,
    bytes: usize,
}

impl Drop for OwnedBuffer {
    fn drop(&mut self) {
        // SAFETY: the context is current, and this is the last handle.
        unsafe { self.gl.delete_buffer(self.raw) }
    }
}

/// A shared handle; the buffer is deleted with the last one.
#[derive(Clone)]
pub struct Buffer(Rc<OwnedBuffer>);

impl std::fmt::Debug for Buffer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "buffer of {} bytes", self.bytes())
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Buffer {
    pub(super) fn allocate(gl: &Rc<Gl>, bytes: usize, data: Option<&[u8]>) -> Result<Buffer> {
        assert!(data.is_none_or(|data| data.len() == bytes));
        let size = i32::try_from(bytes).map_err(|_| {
            GpuError::Limit(format!("a buffer of {} MiB is past the limit of 2 GiB", bytes >> 20))
        })?;
        // SAFETY: the context is current, and the data, if any, has `size` bytes.
        let buffer = unsafe {
            let raw = gl.create_named_buffer().map_err(|why| gl.refusal(why))?;
            gl.named_buffer_storage(raw, size, data, 0);
            Buffer(Rc::new(OwnedBuffer { gl: gl.clone(), raw, bytes }))
        };
        gl.check()?;
        Ok(buffer)
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// Whether no other handle exists, so that it can be reused.
    pub(super) fn is_unshared(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    pub(super) fn raw(&self) -> glow::Buffer {
        self.0.raw
    }

    /// Reads a range of elements, waiting for the passes that write them.
    pub fn read<T: Pod>(&self, range: Range<usize>) -> Vec<T> {
        let mut values = vec![T::zeroed(); range.len()];
        let (offset, bytes) = (range.start * size_of::<T>(), size_of_val(&values[..]));
        assert!(offset + bytes <= self.bytes());
        let (name, into) = (self.raw().0.get(), values.as_mut_ptr().cast());
        // SAFETY: the context is current, `values` has room for `bytes`, and any bits are a `T`.
        unsafe { (self.0.gl.extra.get_buffer)(name, offset as isize, bytes as isize, into) };
        values
    }

    pub(super) fn zero(&self, bytes: usize) {
        let (name, bytes) = (self.raw().0.get(), bytes as isize);
        let (format, kind) = (glow::RED_INTEGER, glow::UNSIGNED_INT);
        // SAFETY: the context is current, and null stands for zeros.
        unsafe {
            (self.0.gl.extra.clear_buffer)(
                name,
                glow::R32UI,
                0,
                bytes,
                format,
                kind,
                std::ptr::null(),
            )
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum AttributeKind {
    Float,
    Unorm16,
    Uint,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub components: u32,
}

/// A buffer of tightly packed attributes.
pub struct Stream<'a> {
    pub buffer: &'a Buffer,
    pub attributes: &'a [Attribute],
    pub per_instance: bool,
}

struct OwnedArray {
    gl: Rc<Gl>,
    raw: glow::VertexArray,
    _buffers: Vec<Buffer>,
}

impl Drop for OwnedArray {
    fn drop(&mut self) {
        // SAFETY: the context is current, and this is the last handle.
        unsafe { self.gl.delete_vertex_array(self.raw) }
    }
}

#[derive(Clone)]
pub struct VertexArray(Rc<OwnedArray>);

impl std::fmt::Debug for VertexArray {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("vertex array")
    }
}

impl VertexArray {
    pub(super) fn new(gl: &Rc<Gl>, streams: &[Stream], indices: Option<&Buffer>) -> Result<Self> {
        // SAFETY: the context is current, no call passes a pointer, and the buffers are kept.
        unsafe {
            let raw = gl.create_named_vertex_array().map_err(|why| gl.refusal(why))?;
            let mut location = 0;
            for (binding, stream) in (0..).zip(streams) {
                let mut offset = 0;
                for &Attribute { kind, components } in stream.attributes {
                    let n = components as i32;
                    let float = |kind, normalised| {
                        gl.vertex_array_attrib_format_f32(
                            raw, location, n, kind, normalised, offset,
                        );
                    };
                    match kind {
                        AttributeKind::Float => float(glow::FLOAT, false),
                        AttributeKind::Unorm16 => float(glow::UNSIGNED_SHORT, true),
                        AttributeKind::Uint => {
                            gl.vertex_array_attrib_format_i32(
                                raw,
                                location,
                                n,
                                glow::UNSIGNED_INT,
                                offset,
                            );
                        }
                    }
                    gl.vertex_array_attrib_binding_f32(raw, location, binding);
                    gl.enable_vertex_array_attrib(raw, location);
                    offset += components * if let AttributeKind::Unorm16 = kind { 2 } else { 4 };
                    location += 1;
                }
                gl.vertex_array_vertex_buffer(
                    raw,
                    binding,
                    Some(stream.buffer.raw()),
                    0,
                    offset as i32,
                );
                (gl.extra.binding_divisor)(raw.0.get(), binding, stream.per_instance.into());
            }
            gl.vertex_array_element_buffer(raw, indices.map(Buffer::raw));
            let buffers = streams.iter().map(|s| s.buffer).chain(indices).cloned().collect();
            Ok(Self(Rc::new(OwnedArray { gl: gl.clone(), raw, _buffers: buffers })))
        }
    }

    pub(super) fn raw(&self) -> glow::VertexArray {
        self.0.raw
    }
}
