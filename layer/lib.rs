//! The capture layer: a library that `samplescope capture` preloads into a program.
//!
//! While it waits, it keeps the sources of linked programs and counts swaps. For one frame it turns
//! each draw, clear and blit into data that needs nothing of the program again. `build.rs` compiles
//! it with `rustc` alone, so it uses no crate.
//!
//! | | |
//! |---|---|
//! | `loader` | Finding the driver's functions, and handing out ours in their place |
//! | `hooks/` | The functions that the program calls |
//! | `control` | When a frame starts and ends, and what the command is told |
//! | `record/` | Turning calls into a `Frame` |
//! | `gl/` | The layer's own calls, and guards that put the program's state back |

#![cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#![allow(unsafe_code, reason = "it stands between a C program and its driver")]

mod context;
mod control;
mod gl;
mod hooks;
mod json;
mod loader;
mod record;

// The lab's own description of the file, not all of which the layer needs.
#[allow(dead_code)]
#[path = "../src/settings/compare.rs"]
mod compare;
#[path = "../src/capture/formats.rs"]
mod formats;
#[allow(dead_code)]
#[path = "../src/capture/frame.rs"]
mod frame;
#[allow(dead_code)]
#[path = "../src/capture/limits.rs"]
mod limits;
#[allow(dead_code)]
#[path = "../src/capture/state.rs"]
mod state;

use compare::{Compare, StencilOp};
use json::{choice, record, variants};

/// Ignores poisoning, so that one panic in the layer does not cause another at every later call.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
