//! GLX and EGL: handing out functions, making contexts, and swapping.

use std::ffi::{CStr, c_char};

use super::hooks;
use crate::context::{self, System};
use crate::gl::names::*;
use crate::record::Recorder;
use crate::{control, loader};

hooks! {
    glXGetProcAddress glXGetProcAddressARB eglGetProcAddress (name: *const c_char => usize) |call| {
        match call() {
            0 => 0,
            // SAFETY: the driver has just read it as a C string.
            found => loader::substitute(unsafe { CStr::from_ptr(name) }, found),
        }
    }

    glXSwapBuffers glXSwapBuffersMscOML glXCopySubBufferMESA eglSwapBuffers eglPostSubBufferNV
    eglSwapBuffersWithDamageKHR eglSwapBuffersWithDamageEXT (a, b, c, d, e, f => usize) |call| {
        control::swap(call)
    }

    glXCreateContext (display, visual, share, direct => usize) |call| {
        created(System::Glx, call(), share)
    }
    glXCreateNewContext glXCreateContextWithConfigSGIX
    (display, config, kind, share, direct => usize) |call| {
        created(System::Glx, call(), share)
    }
    glXCreateContextAttribsARB
    (display, config, share, direct, attributes: *const u32 => usize) |_call, real| {
        // SAFETY: GLX ends the list with 0.
        let attributes = unsafe { with_errors(attributes, 0) };
        created(System::Glx, real(display, config, share, direct, attributes.as_ptr()), share)
    }
    eglCreateContext (display, config, share, attributes: *const u32 => usize) |_call, real| {
        // SAFETY: EGL ends the list with `EGL_NONE`.
        let attributes = unsafe { with_errors(attributes, EGL_NONE) };
        created(System::Egl, real(display, config, share, attributes.as_ptr()), share)
    }

    // After any of these, it may be too late to read what the open pass drew.
    glXMakeCurrent glXMakeContextCurrent glXMakeCurrentReadSGI glXDestroyContext glXDestroyWindow
    glXDestroyPbuffer eglMakeCurrent eglDestroyContext eglDestroySurface eglTerminate
    eglReleaseThread glFinish glReadPixels glReadnPixels (a, b, c, d, e, f, g, h => usize) |call| {
        control::update(Recorder::settle);
        call()
    }
}

fn created(system: System, context: usize, shares_with: usize) -> usize {
    context::created(system, context, shares_with);
    context
}

/// The attributes without `KHR_no_error`, under which a question that the context does not know
/// could crash the program.
///
/// # Safety
/// `list` is null, or pairs that `end` follows.
unsafe fn with_errors(mut list: *const u32, end: u32) -> Vec<u32> {
    let mut kept = vec![];
    // SAFETY: the caller's promise.
    unsafe {
        while !list.is_null() && *list != end {
            if *list != EGL_CONTEXT_OPENGL_NO_ERROR_KHR {
                kept.extend([*list, *list.add(1)]);
            }
            list = list.add(2);
        }
    }
    kept.push(end);
    kept
}
