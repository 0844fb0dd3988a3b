//! What the program could learn of the layer by asking: errors and counters. Also the state that no
//! getter tells: conditional rendering and debug groups.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{hooks, text};
use crate::gl::{self, Guard, names::*};
use crate::{context, lock};

thread_local! {
    /// The program's own error, which the layer took from the driver.
    static ERROR: Cell<Option<u32>> = const { Cell::new(None) };
    static CONDITION: Cell<Option<(u32, u32)>> = const { Cell::new(None) };
}

/// By context and query: what it had counted before the layer began it anew.
static COUNTED: Mutex<BTreeMap<(usize, u32), u64>> = Mutex::new(BTreeMap::new());
static ANY_COUNTED: AtomicBool = AtomicBool::new(false);
/// The names of the open debug groups, by context.
static GROUPS: Mutex<BTreeMap<usize, Vec<String>>> = Mutex::new(BTreeMap::new());

hooks! {
    glGetError (=> u32) |call| {
        let later = call();
        ERROR.take().unwrap_or(later)
    }

    glBeginQuery glBeginQueryARB glBeginQueryEXT (target, query: u32) |call| {
        forget(query);
        call()
    }
    glBeginQueryIndexed (target, index, query: u32) |call| {
        forget(query);
        call()
    }
    glGetQueryObjectiv glGetQueryObjectivARB glGetQueryObjectivEXT glGetQueryObjectuiv
    glGetQueryObjectuivARB glGetQueryObjectuivEXT (query: u32, key: u32, value: *mut u32)
    |call, real| {
        let Some(counted) = counted(query, key) else { return call() };
        real(query, GL_QUERY_RESULT, value);
        // SAFETY: the driver has just written there.
        unsafe { *value = (*value).wrapping_add(counted as u32) };
    }
    glGetQueryObjecti64v glGetQueryObjecti64vEXT glGetQueryObjectui64v glGetQueryObjectui64vEXT
    (query: u32, key: u32, value: *mut u64) |call, real| {
        let Some(counted) = counted(query, key) else { return call() };
        real(query, GL_QUERY_RESULT, value);
        // SAFETY: the driver has just written there.
        unsafe { *value = (*value).wrapping_add(counted) };
    }

    glBeginConditionalRender glBeginConditionalRenderNV (query: u32, mode: u32) |call| {
        CONDITION.set(Some((query, mode)));
        call()
    }
    glEndConditionalRender glEndConditionalRenderNV () |call| {
        CONDITION.set(None);
        call()
    }

    glPushDebugGroup glPushDebugGroupKHR (source, id, length: i32, message: *const u8) |call| {
        // SAFETY: as the program promises the driver.
        push(unsafe { text(message, length) });
        call()
    }
    glPushGroupMarkerEXT (length: i32, message: *const u8) |call| {
        // SAFETY: as the program promises the driver. Here it is 0 that stands for a C string.
        push(unsafe { text(message, if length == 0 { -1 } else { length }) });
        call()
    }
    glPopDebugGroup glPopDebugGroupKHR glPopGroupMarkerEXT () |call| {
        lock(&GROUPS).entry(this_context()).or_default().pop();
        call()
    }
}

fn this_context() -> usize {
    context::current().map_or(0, |(_, context)| context)
}

fn push(name: String) {
    /// The least `GL_MAX_DEBUG_GROUP_STACK_DEPTH` that a driver may have.
    const DEEPEST: usize = 64;
    let mut groups = lock(&GROUPS);
    let open = groups.entry(this_context()).or_default();
    open.extend((open.len() < DEEPEST).then_some(name));
}

pub fn open_groups() -> String {
    lock(&GROUPS).get(&this_context()).map(|open| open.join(" / ")).unwrap_or_default()
}

/// Keeps an error for the program's next `glGetError`. The first one wins, as in a driver.
pub fn hold_error(error: Option<u32>) {
    ERROR.set(ERROR.get().or(error));
}

/// The arguments of `glBeginConditionalRender`, while that is in force.
pub fn condition() -> Option<(u32, u32)> {
    CONDITION.get()
}

/// Whether conditional rendering drops what is drawn now.
pub fn is_dropped() -> bool {
    condition().is_some_and(|(query, mode)| {
        (gl::query_result(query) == 0) != (mode >= GL_QUERY_WAIT_INVERTED)
    })
}

fn forget(query: u32) {
    if ANY_COUNTED.load(Relaxed) {
        lock(&COUNTED).remove(&(this_context(), query));
    }
}

/// The count to add to a query's result, if the layer restarted it and no query buffer takes the result.
fn counted(query: u32, key: u32) -> Option<u64> {
    if !ANY_COUNTED.load(Relaxed) || ![GL_QUERY_RESULT, GL_QUERY_RESULT_NO_WAIT].contains(&key) {
        return None;
    }
    let counted = lock(&COUNTED).get(&(this_context(), query)).copied()?;
    let _quiet = gl::quiet();
    (gl::int(GL_QUERY_BUFFER_BINDING) == 0).then_some(counted)
}

/// A query cannot be paused. So each that would count the layer's work is ended, and begun anew.
pub fn suspend_counters() -> Guard {
    let statistics = GL_VERTICES_SUBMITTED..=GL_CLIPPING_OUTPUT_PRIMITIVES;
    let others = [
        GL_PRIMITIVES_GENERATED,
        GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
        GL_GEOMETRY_SHADER_INVOCATIONS,
    ];
    gl::together(statistics.chain(others).filter_map(|target| {
        let query = gl::answer(|query| gl::glGetQueryiv(target, GL_CURRENT_QUERY, query));
        (query != 0).then(|| {
            gl::glEndQuery(target);
            let so_far = u64::from(gl::query_result(query));
            *lock(&COUNTED).entry((this_context(), query)).or_default() += so_far;
            ANY_COUNTED.store(true, Relaxed);
            gl::defer(move || gl::glBeginQuery(target, query))
        })
    }))
}
