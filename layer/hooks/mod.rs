//! The functions that the program calls in place of the driver's.

mod draws;
mod images;
pub mod lists;
pub mod programs;
pub mod queries;
mod windows;

use crate::loader::Real;

/// Declares hooks, as `names (arguments => result) |call, real| body`. `call()` passes the call on
/// as it came; `real` is the driver's function.
///
/// An argument with no type is an integer or a pointer that is only passed on. On both of the
/// layer's architectures, each of those has a register or a stack slot to itself, and a function
/// ignores any that it does not take. So one hook serves functions that begin alike, if it lists as
/// many arguments as the longest.
macro_rules! hooks {
    ($($($name:ident)+ ($($signature:tt)*) |$($given:ident),+| $body:block)*) => {
        hooks!(@all $([$($name)+] ($($signature)*) [$($given)+] $body)*);
    };
    (@all $([$($name:ident)+] $signature:tt $given:tt $body:block)*) => {
        $($(hooks!(@one $name $signature $given $body);)+)*

        pub(super) fn find(name: &[u8]) -> Option<(usize, &'static $crate::loader::Real)> {
            $($(if name == stringify!($name).as_bytes() {
                return Some(($name::hook as *const () as usize, &$name::REAL));
            })+)*
            None
        }
    };
    (@one $name:ident ($($argument:ident $(: $kind:ty)?),* $(=> $result:ty)?)
        [$call:ident $($real:ident)?] $body:block
    ) => {
        #[allow(non_snake_case)]
        mod $name {
            use super::*;

            pub static REAL: $crate::loader::Real =
                $crate::loader::Real::new(concat!(stringify!($name), "\0"));

            #[unsafe(export_name = stringify!($name))]
            pub unsafe extern "C" fn hook($($argument: hooks!(@kind $($kind)?)),*) $(-> $result)? {
                #[allow(dead_code)]
                const NAME: &str = stringify!($name);
                let Some(address) = REAL.address() else { return Default::default() };
                type Function = extern "C" fn($(hooks!(@kind $($kind)?)),*) $(-> $result)?;
                // SAFETY: the driver's function takes what the program passed to the hook.
                let real = unsafe { std::mem::transmute::<usize, Function>(address) };
                let $call = || real($($argument),*);
                $(let $real = real;)?
                $body
            }
        }
    };
    (@kind) => { usize };
    (@kind $kind:ty) => { $kind };
}
use hooks;

/// The address of the hook of that name, and the function behind it.
pub fn find(name: &[u8]) -> Option<(usize, &'static Real)> {
    if !name.starts_with(b"gl") && !name.starts_with(b"egl") {
        return None;
    }
    [draws::find, images::find, lists::find, programs::find, queries::find, windows::find]
        .iter()
        .find_map(|find| find(name))
}

/// An array that the program passed.
///
/// # Safety
/// Unless it is null, `start` points to `count` values.
unsafe fn array<'a, T>(start: *const T, count: i32) -> &'a [T] {
    match usize::try_from(count) {
        // SAFETY: the caller's promise.
        Ok(count) if !start.is_null() => unsafe { std::slice::from_raw_parts(start, count) },
        _ => &[],
    }
}

/// A text that the program passed.
///
/// # Safety
/// Unless it is null, `start` points to `length` bytes or, if that is negative, to a C string.
unsafe fn text(start: *const u8, length: i32) -> String {
    // SAFETY: the caller's promise.
    let bytes = unsafe {
        match length < 0 && !start.is_null() {
            true => std::ffi::CStr::from_ptr(start.cast()).to_bytes(),
            false => array(start, length),
        }
    };
    String::from_utf8_lossy(bytes).into_owned()
}
