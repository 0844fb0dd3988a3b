//! Finds the driver's functions, and gives the program our hooks in their place, whether it links
//! to them, asks `glXGetProcAddress` or `eglGetProcAddress`, or asks `dlsym`.

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{control, hooks};

const RTLD_DEFAULT: usize = 0;
const RTLD_NEXT: usize = usize::MAX;
const RTLD_LAZY_NOLOAD: c_int = 1 | 4;

/// The system's libraries. A program's own, such as ANGLE's `libEGL.so`, have no version in their
/// names. They are left alone, since they call these in turn.
const GLX: [&CStr; 2] = [c"libGL.so.1", c"libGLX.so.0"];
const EGL: [&CStr; 1] = [c"libEGL.so.1"];
const GL: [&CStr; 2] = [c"libOpenGL.so.0", c"libGLESv2.so.2"];

unsafe extern "C" {
    fn dlvsym(handle: usize, name: *const c_char, version: *const c_char) -> usize;
    fn dlopen(name: *const c_char, flags: c_int) -> usize;
    safe fn dladdr(address: usize, info: &mut [*const c_char; 4]) -> c_int;
    safe fn dlerror() -> usize;
}

/// A function of the driver's, found when it is first needed.
pub struct Real {
    /// With a NUL at its end.
    name: &'static str,
    address: AtomicUsize,
}

impl Real {
    pub const fn new(name: &'static str) -> Self {
        Self { name, address: AtomicUsize::new(0) }
    }

    #[inline]
    pub fn address(&self) -> Option<usize> {
        match self.address.load(Relaxed) {
            0 => self.find(),
            known => Some(known),
        }
    }

    #[cold]
    fn find(&self) -> Option<usize> {
        let name = CStr::from_bytes_with_nul(self.name.as_bytes()).ok()?;
        let found = symbol(RTLD_NEXT, name).or_else(|| in_driver(name));
        dlerror();
        found.inspect(|&address| self.keep(address))
    }

    fn keep(&self, address: usize) {
        if self.address.compare_exchange(0, address, Relaxed, Relaxed).is_ok() {
            // Programs close the library and open it again, which would leave the address dangling.
            library_of(address).and_then(loaded);
        }
    }
}

/// The handle of a library, if the program has loaded it. It then stays loaded.
fn loaded(library: &CStr) -> Option<usize> {
    // SAFETY: the name ends with a NUL, and nothing new is loaded.
    let handle = unsafe { dlopen(library.as_ptr(), RTLD_LAZY_NOLOAD) };
    dlerror();
    (handle != 0).then_some(handle)
}

fn in_driver(name: &CStr) -> Option<usize> {
    let exported = |libraries: &[&CStr], name| {
        libraries.iter().find_map(|library| symbol(loaded(library)?, name))
    };
    let asked = |libraries, getter| {
        type Getter = unsafe extern "C" fn(*const c_char) -> usize;
        // SAFETY: both getters have this signature.
        let found = unsafe {
            std::mem::transmute::<usize, Getter>(exported(libraries, getter)?)(name.as_ptr())
        };
        (found != 0).then_some(found)
    };
    let glx = || exported(&GLX, name).or_else(|| asked(&GLX[..], c"glXGetProcAddressARB"));
    let egl = || exported(&EGL, name).or_else(|| asked(&EGL[..], c"eglGetProcAddress"));
    match name.to_bytes() {
        [b'g', b'l', b'X', ..] => glx(),
        [b'e', ..] => egl(),
        _ => glx().or_else(egl),
    }
}

fn library_of(address: usize) -> Option<&'static CStr> {
    let mut info = [std::ptr::null(); 4];
    // SAFETY: the first field is the name of the library's file, which lasts as long as it does.
    (dladdr(address, &mut info) != 0 && !info[0].is_null())
        .then(|| unsafe { CStr::from_ptr(info[0]) })
}

fn path_of(address: usize) -> Option<&'static Path> {
    library_of(address).map(|name| Path::new(OsStr::from_bytes(name.to_bytes())))
}

/// The folder that the layer was loaded from.
pub fn own_folder() -> Option<PathBuf> {
    Some(path_of(own_folder as *const () as usize)?.parent()?.to_owned())
}

fn is_the_drivers(address: usize) -> bool {
    path_of(address).and_then(|path| path.canonicalize().ok()).is_some_and(|path| {
        let file = path.file_name().unwrap_or_default().as_bytes();
        GLX.iter().chain(&EGL).chain(&GL).any(|library| file.starts_with(library.to_bytes()))
    })
}

/// What to give a program that asked the driver for `name`, and would have got `found`.
pub fn substitute(name: &CStr, found: usize) -> usize {
    match hooks::find(name.to_bytes()) {
        Some((hook, real)) if found != 0 && found != hook => {
            real.keep(found);
            hook
        }
        _ => found,
    }
}

extern "C" fn real_dlsym() -> usize {
    static ADDRESS: AtomicUsize = AtomicUsize::new(0);
    if ADDRESS.load(Relaxed) == 0 {
        let first = if cfg!(target_arch = "x86_64") { c"GLIBC_2.2.5" } else { c"GLIBC_2.17" };
        // SAFETY: both strings end with a NUL.
        ADDRESS.store(unsafe { dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), first.as_ptr()) }, Relaxed);
    }
    ADDRESS.load(Relaxed)
}

/// Calls the real `dlsym`, never as a tail call: it must see the layer as its caller, so that
/// `RTLD_NEXT` means "after the layer".
#[inline(never)]
fn symbol(handle: usize, name: &CStr) -> Option<usize> {
    type Dlsym = unsafe extern "C" fn(usize, *const c_char) -> usize;
    // SAFETY: that is `dlsym`'s signature, and the handle is one that it takes.
    let found = unsafe { std::mem::transmute::<usize, Dlsym>(real_dlsym())(handle, name.as_ptr()) };
    (found != 0).then_some(found)
}

/// The function that is to answer a call of `dlsym`. It allocates nothing for other libraries'
/// names, since allocators call `dlsym` as they start.
unsafe extern "C" fn route(handle: usize, name: *const c_char) -> usize {
    // SAFETY: `dlsym`'s caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    // Vulkan's loader asks each driver for this.
    if name == c"vk_icdGetInstanceProcAddr" {
        control::post("vulkan");
    }
    let ours = match hooks::find(name.to_bytes()) {
        None => false,
        Some(_) if handle == RTLD_NEXT => false,
        // The search would find our hook even where there is no driver behind it.
        Some((_, real)) if handle == RTLD_DEFAULT => real.address().is_none(),
        Some(_) => true,
    };
    if ours { answer as *const () as usize } else { real_dlsym() }
}

unsafe extern "C" fn answer(handle: usize, name: *const c_char) -> usize {
    // SAFETY: as in `route`.
    let name = unsafe { CStr::from_ptr(name) };
    match symbol(if handle == RTLD_DEFAULT { RTLD_NEXT } else { handle }, name) {
        Some(found) if is_the_drivers(found) => substitute(name, found),
        found => found.unwrap_or(0),
    }
}

/// The real `dlsym` identifies its caller by the return address, for `RTLD_NEXT` and
/// `RTLD_DEFAULT`. So this jumps to it, since a call would make the layer the caller.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: usize, name: *const c_char) -> usize {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        "push rdi", "push rsi", "push rax", "call {}", "pop rsi", "pop rsi", "pop rdi", "jmp rax",
        sym route,
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        "stp x29, x30, [sp, #-32]!", "stp x0, x1, [sp, #16]", "bl {}", "mov x16, x0",
        "ldp x0, x1, [sp, #16]", "ldp x29, x30, [sp], #32", "br x16",
        sym route,
    );
}
