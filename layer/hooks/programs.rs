//! Keeps the sources of linked programs, since programs detach and delete their shaders.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{array, hooks, lists, text};
use crate::context::{self, Group};
use crate::gl::program::{Source, attached_sources};
use crate::gl::{self, names::*};
use crate::{control, lock};

/// What a program was last linked from.
pub struct Linked {
    pub program: u32,
    /// Unique to each link, so that a relinked program can be told from its old self.
    pub serial: u64,
    pub sources: Vec<Source>,
}

static LINKED: Mutex<BTreeMap<(Group, u32), Arc<Linked>>> = Mutex::new(BTreeMap::new());

/// Programs that were deleted while in use. The driver would destroy such a one as soon as the
/// layer used a program of its own, so it is deleted only once it is out of use.
static RETIRED: Mutex<Vec<(Group, u32)>> = Mutex::new(Vec::new());
/// Whether `RETIRED` has any entry, so that `glUseProgram` need take no lock.
static ANY_RETIRED: AtomicBool = AtomicBool::new(false);

hooks! {
    glLinkProgram glLinkProgramARB (program: u32) |call| {
        if context::current().is_some() && !lists::is_inside() {
            let _ = control::guarded(|| {
                let _quiet = gl::quiet();
                keep(program, attached_sources(program));
                Ok(())
            });
        }
        call()
    }
    glCreateShaderProgramv glCreateShaderProgramvEXT
    (stage: u32, count: i32, texts: *const *const u8 => u32) |call| {
        let program = call();
        if program != 0 {
            // SAFETY: the driver has just read them as so many C strings.
            let text = unsafe { array(texts, count).iter().map(|&part| text(part, -1)).collect() };
            keep(program, vec![Source { stage, text }]);
        }
        program
    }

    // A binary has no source. A driver may refuse any binary, and the program must then compile.
    glProgramBinary glProgramBinaryOES (program: u32, format, binary: *const u8, length: i32)
    |_call, real| {
        keep(program, vec![]);
        real(program, format, vec![0; length.max(0) as usize].as_ptr(), length)
    }

    glDeleteProgram (program: u32) |call| {
        match context::group().filter(|_| program != 0 && !lists::is_inside()) {
            Some(group) if gl::int(GL_CURRENT_PROGRAM) == program => {
                let mut retired = lock(&RETIRED);
                if !retired.contains(&(group, program)) {
                    retired.push((group, program));
                }
                ANY_RETIRED.store(true, Relaxed);
            }
            Some(group) => {
                lock(&RETIRED).retain(|&other| other != (group, program));
                call();
                // A pipeline may still hold it.
                if gl::glIsProgram(program) == 0 {
                    lock(&LINKED).remove(&(group, program));
                }
            }
            None => call(),
        }
    }
    glUseProgram glUseProgramObjectARB (program) |call| {
        lists::change_state(call);
        if ANY_RETIRED.load(Relaxed) && !lists::is_busy() {
            delete_retired();
        }
    }
}

fn keep(program: u32, sources: Vec<Source>) {
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    if let Some(group) = context::group() {
        let serial = SERIAL.fetch_add(1, Relaxed);
        lock(&LINKED).insert((group, program), Arc::new(Linked { program, serial, sources }));
    }
}

pub fn linked(group: Group, program: u32) -> Option<Arc<Linked>> {
    lock(&LINKED).get(&(group, program)).cloned()
}

#[cold]
fn delete_retired() {
    let mut retired = lock(&RETIRED);
    let Some(current) = context::group() else { return };
    let in_use = gl::int(GL_CURRENT_PROGRAM);
    for key in retired.extract_if(.., |&mut (group, program)| group == current && program != in_use)
    {
        lock(&LINKED).remove(&key);
        gl::glDeleteProgram(key.1);
    }
    ANY_RETIRED.store(!retired.is_empty(), Relaxed);
}
