//! Calls to the C library, which drivers make necessary.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What the process does with memory that it has freed. A software driver's images come from there.
#[derive(Clone, Copy, PartialEq)]
pub enum Thrift {
    /// For the window, which stays open: large blocks go back to the system at once. The GNU C
    /// library otherwise learns to keep blocks of up to 32 MB.
    Lean,
    /// For a command that draws hundreds of frames: it is kept, since fresh pages are slow.
    Roomy,
}

static IS_ROOMY: AtomicBool = AtomicBool::new(false);

impl Thrift {
    pub fn adopt(self) {
        IS_ROOMY.store(self == Self::Roomy, Relaxed);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        {
            use std::ffi::c_int;
            const M_TRIM_THRESHOLD: c_int = -1;
            const M_MMAP_THRESHOLD: c_int = -3;
            const M_ARENA_MAX: c_int = -8;
            // SAFETY: this is its signature, and it takes any values.
            unsafe extern "C" {
                safe fn mallopt(name: c_int, value: c_int) -> c_int;
            }
            // In MiB. With less slack, the heap would shrink and grow again in every frame.
            let [large, slack] = if self == Self::Lean { [1, 8] } else { [32, 256] };
            mallopt(M_MMAP_THRESHOLD, large << 20);
            mallopt(M_TRIM_THRESHOLD, slack << 20);
            if self == Self::Lean {
                // So that a job can fill the gaps that the other threads have left.
                mallopt(M_ARENA_MAX, 1);
            }
        }
    }

    pub fn is_roomy() -> bool {
        IS_ROOMY.load(Relaxed)
    }
}

/// Hands freed memory back to the system. The GNU C library otherwise keeps, in a heap for each
/// thread, all that a driver's compiler ever took.
pub fn trim_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if !Thrift::is_roomy() {
        // SAFETY: this is its signature, and any thread may call it at any time.
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// Ends the process without the C library's exit handlers, which would take the driver apart
/// under a thread that is still inside it.
pub fn exit_at_once(status: u8) -> ! {
    // SAFETY: this is the signature that POSIX and Microsoft's C library both give it.
    unsafe extern "C" {
        safe fn _exit(status: std::ffi::c_int) -> !;
    }
    _exit(status.into())
}

/// From now on, a crash ends the process with a message and status 3. A captured frame can hold any
/// shader and any numbers, so no check can keep it from every fault of a driver.
pub fn explain_crashes() {
    #[cfg(target_os = "linux")]
    {
        use signal_hook::consts::{SIGBUS, SIGFPE, SIGILL, SIGSEGV};
        // SAFETY: these are their signatures in POSIX.
        unsafe extern "C" {
            fn signal(number: std::ffi::c_int, handler: extern "C" fn(std::ffi::c_int)) -> usize;
            fn write(file: std::ffi::c_int, bytes: *const u8, count: usize) -> isize;
        }
        extern "C" fn crashed(_: std::ffi::c_int) {
            const WHY: &str = "error: samplescope crashed with a captured frame open, most likely \
                inside the OpenGL driver. The file may be damaged: capture it again, or try another \
                driver\n";
            // SAFETY: the bytes are counted, and a signal's handler may call `write`.
            unsafe { write(2, WHY.as_ptr(), WHY.len()) };
            exit_at_once(3);
        }
        for number in [SIGSEGV, SIGBUS, SIGFPE, SIGILL] {
            // SAFETY: the handler calls only what a handler may, and never returns.
            unsafe { signal(number, crashed) };
        }
    }
}
