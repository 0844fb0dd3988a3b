//! Each function here changes some of the program's state, until its result is dropped.

use super::names::*;
use super::*;
use crate::hooks::queries;

#[must_use]
pub struct Guard(Option<Box<dyn FnOnce()>>);

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(restore) = self.0.take() {
            restore();
        }
    }
}

pub fn defer(restore: impl FnOnce() + 'static) -> Guard {
    Guard(Some(Box::new(restore)))
}

/// Several guards, of which the last is dropped first.
pub fn together(guards: impl IntoIterator<Item = Guard>) -> Guard {
    let guards: Vec<_> = guards.into_iter().collect();
    defer(move || guards.into_iter().rev().for_each(drop))
}

fn change<T: Copy + PartialEq + 'static>(old: T, new: T, set: impl Fn(T) + 'static) -> Guard {
    if old == new {
        return Guard(None);
    }
    set(new);
    defer(move || set(old))
}

/// Keeps the layer's errors from the program, and the program's errors for it. Conditional
/// rendering would drop the layer's blits, so it stops meanwhile.
pub fn quiet() -> Guard {
    queries::hold_error(take_error());
    together([
        defer(|| _ = take_error()),
        switch(GL_DEBUG_OUTPUT, false),
        queries::condition().map_or(Guard(None), |(query, mode)| {
            glEndConditionalRender();
            defer(move || glBeginConditionalRender(query, mode))
        }),
    ])
}

pub fn switch(key: u32, on: bool) -> Guard {
    // The scissor test has a switch for each viewport, all of which `glEnable` would set.
    let indexed = key == GL_SCISSOR_TEST && int(GL_MAX_VIEWPORTS) > 1;
    change(enabled(key), on, move |on| match (on, indexed) {
        (true, false) => glEnable(key),
        (false, false) => glDisable(key),
        (true, true) => glEnablei(key, 0),
        (false, true) => glDisablei(key, 0),
    })
}

pub fn bind_buffer(target: u32, name: u32) -> Guard {
    change(bound_buffer(target), name, move |name| glBindBuffer(target, name))
}

fn bound_buffer(target: u32) -> u32 {
    int(match target {
        GL_PIXEL_PACK_BUFFER => GL_PIXEL_PACK_BUFFER_BINDING,
        GL_QUERY_BUFFER => GL_QUERY_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER => GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_TRANSFORM_FEEDBACK_BUFFER => GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
        copy => copy,
    })
}

/// Binds a shader storage buffer at index 0.
pub fn bind_storage(name: u32) -> Guard {
    const TARGET: u32 = GL_SHADER_STORAGE_BUFFER;
    let (general, old) = (bound_buffer(TARGET), Range::bound(TARGET, 0));
    glBindBufferBase(TARGET, 0, name);
    defer(move || {
        match old.size {
            0 => glBindBufferBase(TARGET, 0, old.buffer),
            size => glBindBufferRange(TARGET, 0, old.buffer, old.start, size),
        }
        glBindBuffer(TARGET, general);
    })
}

/// Call it only under [`own_programs`].
pub fn bind_feedback(name: u32) -> Guard {
    let (general, old) =
        (bound_buffer(GL_TRANSFORM_FEEDBACK_BUFFER), int(GL_TRANSFORM_FEEDBACK_BINDING));
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    defer(move || {
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, old);
        glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, general);
    })
}

pub fn active_unit(unit: u32) -> Guard {
    change(int(GL_ACTIVE_TEXTURE), GL_TEXTURE0 + unit, glActiveTexture)
}

/// Each target, with the name of its binding.
pub const TEXTURE_TARGETS: [(u32, u32); 11] = [
    (GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D),
    (GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE),
    (GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP),
    (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY),
    (GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D),
    (GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE),
    (GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY),
    (GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
    (GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D),
    (GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY),
    (GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER),
];

/// The face of a cube map that a target names.
pub fn face(target: u32) -> Option<u32> {
    target.checked_sub(GL_TEXTURE_CUBE_MAP_POSITIVE_X).filter(|&face| face < 6)
}

/// On the active unit. `target` may be a cube map's face.
pub fn bound_texture(target: u32) -> Option<u32> {
    let target = face(target).map_or(target, |_| GL_TEXTURE_CUBE_MAP);
    TEXTURE_TARGETS.iter().find(|row| row.0 == target).map(|row| int(row.1))
}

pub fn bind_texture(target: u32, name: u32) -> Guard {
    change(bound_texture(target).unwrap_or(0), name, move |name| glBindTexture(target, name))
}

/// Sets a parameter of the bound texture, which must still be bound when the guard is dropped.
pub fn set_texture_parameter(target: u32, key: u32, value: u32) -> Guard {
    change(texture_parameter(target, key), value, move |value| glTexParameteri(target, key, value))
}

/// On the active unit.
pub fn bind_sampler(name: u32) -> Guard {
    let unit = int(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    change(int(GL_SAMPLER_BINDING), name, move |name| glBindSampler(unit, name))
}

pub fn bind_renderbuffer(name: u32) -> Guard {
    change(int(GL_RENDERBUFFER_BINDING), name, |name| glBindRenderbuffer(GL_RENDERBUFFER, name))
}

pub fn bind_framebuffer(target: u32, name: u32) -> Guard {
    let binding = match target {
        GL_READ_FRAMEBUFFER => GL_READ_FRAMEBUFFER_BINDING,
        _ => GL_DRAW_FRAMEBUFFER_BINDING,
    };
    change(int(binding), name, move |name| glBindFramebuffer(target, name))
}

pub fn read_buffer(buffer: u32) -> Guard {
    change(int(GL_READ_BUFFER), buffer, glReadBuffer)
}

/// Pixels are read into memory, with no padding and no rearranging.
pub fn tight_packing() -> Guard {
    let zeros = [
        GL_PACK_ROW_LENGTH,
        GL_PACK_IMAGE_HEIGHT,
        GL_PACK_SKIP_PIXELS,
        GL_PACK_SKIP_ROWS,
        GL_PACK_SKIP_IMAGES,
        GL_PACK_SWAP_BYTES,
        GL_PACK_LSB_FIRST,
        GL_PACK_COMPRESSED_BLOCK_SIZE,
        GL_PACK_INVERT_MESA,
        GL_PACK_REVERSE_ROW_ORDER_ANGLE,
    ];
    let settings = zeros.map(|key| (key, 0)).into_iter().chain([(GL_PACK_ALIGNMENT, 1)]);
    let stores = settings.map(|(key, new)| change(int(key), new, move |v| glPixelStorei(key, v)));
    together(stores.chain([bind_buffer(GL_PIXEL_PACK_BUFFER, 0)]))
}

/// Lets the layer run programs of its own. The program's transform feedback is paused, its counters
/// do not count, and its choice of subroutines, which `glUseProgram` forgets, is made again.
pub fn own_programs() -> Guard {
    let paused =
        (int(GL_TRANSFORM_FEEDBACK_ACTIVE) > int(GL_TRANSFORM_FEEDBACK_PAUSED)).then(|| {
            glPauseTransformFeedback();
            defer(glResumeTransformFeedback)
        });
    let (current, subroutines) = (int(GL_CURRENT_PROGRAM), program::Subroutines::current());
    let restore = defer(move || {
        glUseProgram(current);
        subroutines.choose();
    });
    together(paused.into_iter().chain([queries::suspend_counters(), restore]))
}
