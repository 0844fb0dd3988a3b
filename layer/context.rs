//! The current context, as GLX or EGL knows it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::gl::{self, names::*};
use crate::{control, lock};

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Glx,
    Egl,
}

/// Contexts of one group share their textures, buffers, programs and lists.
pub type Group = usize;

static GROUPS: Mutex<BTreeMap<usize, Group>> = Mutex::new(BTreeMap::new());
static USES: [AtomicBool; 2] = [AtomicBool::new(false), AtomicBool::new(false)];

pub fn created(system: System, context: usize, shares_with: usize) {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    if context == 0 {
        return;
    }
    if !USES[system as usize].swap(true, Relaxed) {
        control::post("context");
    }
    let mut groups = lock(&GROUPS);
    let group = groups.get(&shares_with).copied();
    groups.insert(context, group.unwrap_or_else(|| LAST.fetch_add(1, Relaxed) + 1));
}

pub fn current() -> Option<(System, usize)> {
    let ask = |system: System, getter: fn() -> usize| {
        USES[system as usize].load(Relaxed).then(getter).filter(|&c| c != 0).map(|c| (system, c))
    };
    ask(System::Glx, gl::glXGetCurrentContext)
        .or_else(|| ask(System::Egl, gl::eglGetCurrentContext))
}

pub fn group() -> Option<Group> {
    let (_, context) = current()?;
    lock(&GROUPS).get(&context).copied()
}

/// The current window or pbuffer.
pub fn surface() -> usize {
    match current() {
        Some((System::Glx, _)) => gl::glXGetCurrentDrawable(),
        Some((System::Egl, _)) => gl::eglGetCurrentSurface(EGL_DRAW),
        None => 0,
    }
}

pub fn surface_size() -> [u32; 2] {
    let (surface, is_glx) = (surface(), matches!(current(), Some((System::Glx, _))));
    [(GLX_WIDTH, EGL_WIDTH), (GLX_HEIGHT, EGL_HEIGHT)].map(|(glx, egl)| {
        let mut value = 0;
        match is_glx {
            true => gl::glXQueryDrawable(gl::glXGetCurrentDisplay(), surface, glx, &mut value),
            false => gl::eglQuerySurface(gl::eglGetCurrentDisplay(), surface, egl, &mut value),
        }
        value
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Core,
    Compatibility,
    Es,
}

impl Api {
    /// Call it only while [`gl::quiet`].
    pub fn current() -> Self {
        if gl::string(GL_VERSION).starts_with("OpenGL ES") {
            Self::Es
        } else if gl::checked(|| gl::enabled(GL_LIGHTING)).is_ok() {
            Self::Compatibility
        } else {
            Self::Core
        }
    }
}
