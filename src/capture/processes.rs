//! The processes that a captured command has started, which Linux lists in `/proc`.

use std::fs;
use std::path::Path;

/// Those that are running: `root`, any that preloads `layer`, and all their descendants. A launcher
/// may have ended and left its child, and a child may have rewritten its environment.
pub fn family(root: Option<u32>, layer: &Path) -> Vec<u32> {
    let mark = layer.as_os_str().as_encoded_bytes();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let running = entries.filter_map(|entry| {
        let id: u32 = entry.file_name().to_str()?.parse().ok()?;
        let status =
            String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into_owned();
        let mut fields = status.rsplit_once(") ")?.1.split(' ');
        let (state, parent) = (fields.next()?, fields.next()?.parse::<u32>().ok()?);
        let preloads = || {
            let environment = fs::read(entry.path().join("environ")).unwrap_or_default();
            let mut lists = environment
                .split(|&byte| byte == 0)
                .filter_map(|entry| entry.strip_prefix(b"LD_PRELOAD="));
            lists.any(|list| list.split(|byte| b": ".contains(byte)).any(|library| library == mark))
        };
        (state != "Z").then(|| (id, parent, Some(id) == root || preloads()))
    });
    let (known, mut others): (Vec<_>, Vec<_>) = running.partition(|process| process.2);
    let mut family: Vec<_> = known.iter().map(|process| process.0).collect();
    while let Some(child) = others.iter().position(|process| family.contains(&process.1)) {
        family.push(others.swap_remove(child).0);
    }
    family
}

#[cfg(target_os = "linux")]
pub use linux::{can_load_from, end};

#[cfg(target_os = "linux")]
mod linux {
    use rustix::fs::{StatVfsMountFlags, statvfs};
    use rustix::process::{Pid, Signal, kill_process};

    pub fn end(process: u32, by_force: bool) {
        let signal = if by_force { Signal::KILL } else { Signal::TERM };
        // It may have ended by itself meanwhile.
        let _ = Pid::from_raw(process as i32).map(|process| kill_process(process, signal));
    }

    pub fn can_load_from(folder: &std::path::Path) -> bool {
        // `LD_PRELOAD` has no way to quote.
        !folder.to_string_lossy().contains([' ', ':'])
            && statvfs(folder).is_ok_and(|mount| !mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
    }
}

#[cfg(not(target_os = "linux"))]
pub fn end(_: u32, _: bool) {}

#[cfg(not(target_os = "linux"))]
pub fn can_load_from(_: &Path) -> bool {
    false
}
