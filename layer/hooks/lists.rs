//! `glBegin` and display lists, whose vertices no getter tells.
//!
//! A draw is recorded by making it twice, so during a capture what follows `glBegin` is compiled
//! into a list. The program's own lists mix draws with changes of state, so each is compiled as pieces,
//! hidden lists that it calls in turn. During a capture the layer calls them itself.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{array, hooks};
use crate::context::{self, Group};
use crate::gl::{self, names::*};
use crate::record::{Call, ClearValues, primitive_of};
use crate::{control, lock};

#[derive(Clone, PartialEq)]
pub enum Piece {
    State,
    /// The calls since the last change of state, with no draw yet. A draw that follows joins this
    /// piece, since Mesa gets a list's first vertices wrong unless the colour or normal before them
    /// is in the same list.
    Open,
    /// Draws of one kind of primitive. Between them, only matrices and vertex attributes may change.
    Draw(u32),
    Clear(u32),
    /// The call, and how far from the raster position it reaches.
    Pixels(&'static str, u32),
    /// The name of a call that draws, but whose primitives cannot be recorded.
    Opaque(&'static str),
    /// Calls of other lists: their names, and whether `GL_LIST_BASE` is added to those.
    Calls(Vec<u32>, bool),
}

const LARGEST_GLYPH: u32 = 96;

/// The pieces of one of the program's lists, each with the name of the hidden list that holds its calls.
type Pieces = Vec<(Piece, u32)>;

struct Compiling {
    list: u32,
    /// The `glNewList` mode that the hidden lists are compiled with.
    mode: u32,
    /// Whether the layer is to execute each piece, so as to record it first.
    executes: bool,
    pieces: Pieces,
}

thread_local! {
    static COMPILING: Cell<Option<&'static mut Compiling>> = const { Cell::new(None) };
    /// Between `glBegin` and `glEnd`, where the layer may ask nothing. Known only when it matters.
    static INSIDE: Cell<bool> = const { Cell::new(false) };
    /// The mode and the list of the `glBegin` that is being captured.
    static WRAPPED: Cell<Option<(u32, u32)>> = const { Cell::new(None) };
}

/// How many threads are compiling, which is quicker to ask than the thread itself.
static COMPILERS: AtomicUsize = AtomicUsize::new(0);
static LISTS: Mutex<BTreeMap<(Group, u32), Arc<Pieces>>> = Mutex::new(BTreeMap::new());
/// The last name given to a hidden list, and the names that are free again. Names count down from
/// one that neither programs nor `glGenLists` come near.
static NAMES: Mutex<(u32, Vec<u32>)> = Mutex::new((1 << 24, Vec::new()));

hooks! {
    glBegin (mode: u32) |call| {
        if start(Piece::Draw(mode)) {
            INSIDE.set(true);
        } else if control::armed() && context::current().is_some() && !INSIDE.replace(true) {
            let list = hidden_list();
            WRAPPED.set(Some((mode, list)));
            COMPILERS.fetch_add(1, Relaxed);
            // Only the vertices go into it: drivers split a list's own quads in another way.
            return gl::glNewList(list, GL_COMPILE);
        }
        call()
    }
    glEnd () |call| {
        let was_inside = COMPILERS.load(Relaxed) > 0 && INSIDE.take();
        let Some((mode, list)) = was_inside.then(|| WRAPPED.take()).flatten() else { return call() };
        COMPILERS.fetch_sub(1, Relaxed);
        gl::glEndList();
        let draw = || {
            gl::glBegin(mode);
            gl::glCallList(list);
            call();
        };
        record_draw("glBegin", mode, &draw);
        draw();
        free(list);
    }

    glNewList (list: u32, mode: u32) |call| {
        let valid = list != 0 && [GL_COMPILE, GL_COMPILE_AND_EXECUTE].contains(&mode);
        if !valid || is_busy() || context::current().is_none() {
            return call();
        }
        let pieces = vec![(Piece::Open, hidden_list())];
        let executes = mode == GL_COMPILE_AND_EXECUTE && control::armed();
        let mode = if executes { GL_COMPILE } else { mode };
        gl::glNewList(pieces[0].1, mode);
        COMPILING.set(Some(Box::leak(Box::new(Compiling { list, mode, executes, pieces }))));
        COMPILERS.fetch_add(1, Relaxed);
    }
    glEndList () |call| {
        let Some(compiling) = COMPILING.take() else { return call() };
        // SAFETY: `glNewList` leaked this box, so that the thread has nothing to destroy.
        let mut compiling = unsafe { Box::from_raw(compiling) };
        COMPILERS.fetch_sub(1, Relaxed);
        if INSIDE.take() && let Some(last) = compiling.pieces.last_mut() {
            last.0 = Piece::Opaque("a list with glBegin and no glEnd");
        }
        compiling.end_piece();
        gl::glNewList(compiling.list, GL_COMPILE);
        compiling.pieces.iter().for_each(|&(_, hidden)| gl::glCallList(hidden));
        gl::glEndList();
        let key = (context::group().unwrap_or(0), compiling.list);
        let old = lock(&LISTS).insert(key, Arc::new(compiling.pieces));
        old.iter().flat_map(|pieces| pieces.iter()).for_each(|&(_, hidden)| free(hidden));
    }
    glDeleteLists (first: u32, count: i32) |call| {
        call();
        if let Some(group) = context::group().filter(|_| count > 0) {
            let names = (group, first)..(group, first.saturating_add(count as u32));
            for (_, pieces) in lock(&LISTS).extract_if(names, |_, _| true) {
                pieces.iter().for_each(|&(_, hidden)| free(hidden));
            }
        }
    }
    glCallList (list: u32) |call| {
        calls(|| Piece::Calls(vec![list], false), call)
    }
    glCallLists (count: i32, kind: u32, names: *const u8) |call| {
        // SAFETY: as the program promises the driver.
        calls(|| Piece::Calls(unsafe { offsets(count, kind, names) }, true), call)
    }

    // What may not change within a piece that draws.
    glEnable glDisable glBindTexture glBindTextureEXT glActiveTexture glActiveTextureARB
    glShadeModel glBlendFunc glBlendFuncSeparate glBlendEquation glBlendColor glAlphaFunc
    glDepthFunc glDepthMask glDepthRange glColorMask glStencilFunc glStencilOp glStencilMask
    glCullFace glFrontFace glPolygonMode glPolygonOffset glLineWidth glPointSize glLogicOp
    glViewport glScissor glTexEnvf glTexEnvi glTexEnvfv glTexEnviv glTexGeni glTexGenf
    glTexParameteri glTexParameterf glFogf glFogi glFogfv glLightModeli glLightModelf
    glLightModelfv glColorMaterial glClipPlane glPushAttrib glPopAttrib glPushMatrix glPopMatrix
    glMatrixMode glListBase glLineStipple glPolygonStipple
    glLightf glLightfv glLighti glLightiv glLightModeliv glFogiv glTexGenfv glTexGeniv
    glTexParameterfv glTexParameteriv glPixelZoom glRasterPos2f glRasterPos2i glRasterPos3f (a, b, c, d, w: f64, x: f64, y: f64, z: f64) |call| {
        change_state(call)
    }
}

pub fn is_inside() -> bool {
    INSIDE.get()
}

/// Whether calls are being compiled, not made.
pub fn is_busy() -> bool {
    let compiling = COMPILING.take();
    let busy = compiling.is_some() || INSIDE.get();
    COMPILING.set(compiling);
    busy
}

/// If a list is being compiled, makes the next call go into a piece like `piece`, and returns true.
#[inline]
pub fn start(piece: Piece) -> bool {
    COMPILERS.load(Relaxed) > 0 && start_compiled(piece)
}

#[inline]
pub fn change_state(call: impl Fn()) {
    let is_compiled = start(Piece::State);
    call();
    if is_compiled {
        start(Piece::Open);
    }
}

#[cold]
fn start_compiled(piece: Piece) -> bool {
    let Some(compiling) = COMPILING.take() else { return false };
    if let (Some((last @ Piece::Open, _)), Piece::State | Piece::Draw(_)) =
        (compiling.pieces.last_mut(), &piece)
    {
        *last = piece.clone();
    }
    let goes_on = match (compiling.pieces.last().map(|last| &last.0), &piece) {
        (Some(Piece::State), Piece::State) => true,
        (Some(Piece::Draw(old)), Piece::Draw(new)) => {
            // Quads and separate lines are each treated in a way of their own.
            let kind = |&mode| (primitive_of(mode), mode == GL_QUADS || mode == GL_LINES);
            kind(old) == kind(new)
        }
        _ => INSIDE.get(),
    };
    if !goes_on && !INSIDE.get() {
        compiling.end_piece();
        let hidden = hidden_list();
        compiling.pieces.push((piece, hidden));
        gl::glNewList(hidden, compiling.mode);
    }
    COMPILING.set(Some(compiling));
    true
}

impl Compiling {
    fn end_piece(&self) {
        gl::glEndList();
        if let Some((piece, hidden)) = self.pieces.last().filter(|_| self.executes) {
            run(piece, *hidden, 0);
        }
    }
}

pub fn hidden_list() -> u32 {
    let (next, free) = &mut *lock(&NAMES);
    free.pop().unwrap_or_else(|| {
        *next = (1..*next).rev().find(|&name| gl::glIsList(name) == 0).unwrap_or(1);
        *next
    })
}

pub fn free(hidden: u32) {
    gl::glDeleteLists(hidden, 1);
    lock(&NAMES).1.push(hidden);
}

#[inline]
fn calls(piece: impl Fn() -> Piece, call: impl Fn()) {
    if COMPILERS.load(Relaxed) > 0 && start_compiled(piece()) {
        call();
        // What follows needs a piece of its own: a capture runs the called lists, and skips this hidden one.
        start(Piece::Open);
    } else if control::armed() && !INSIDE.get() && context::current().is_some() {
        run(&piece(), 0, 0);
    } else {
        call();
    }
}

/// Records a piece, and makes its calls.
fn run(piece: &Piece, hidden: u32, depth: u32) {
    match piece {
        Piece::State | Piece::Open => {}
        &Piece::Draw(mode) => record_draw("glCallList", mode, &|| gl::glCallList(hidden)),
        &Piece::Clear(mask) => control::record(|r| r.clear(ClearValues::current(mask))),
        &Piece::Pixels(name, reach) => {
            control::record(|r| r.pixels(name, reach, &|| gl::glCallList(hidden)))
        }
        Piece::Opaque(name) => control::record(|recorder| recorder.opaque(name)),
        Piece::Calls(lists, based) => {
            let base = if *based { gl::int(GL_LIST_BASE) } else { 0 };
            if depth < gl::int(GL_MAX_LIST_NESTING) {
                lists.iter().for_each(|list| run_list(list.wrapping_add(base), depth + 1));
            }
            return;
        }
    }
    gl::glCallList(hidden);
}

fn run_list(list: u32, depth: u32) {
    let pieces = lock(&LISTS).get(&(context::group().unwrap_or(0), list)).cloned();
    match pieces {
        Some(all) => all.iter().for_each(|(piece, hidden)| run(piece, *hidden, depth)),
        None if gl::glIsList(list) == 0 => {}
        // Only `glXUseXFont` makes lists behind the layer's back, each of one glyph.
        None => run(&Piece::Pixels("glBitmap", LARGEST_GLYPH), list, depth),
    }
}

fn record_draw(name: &'static str, mode: u32, draw: &dyn Fn()) {
    let run = &|| rehearse(draw);
    control::record(|recorder| recorder.draw(&Call { name, mode, instances: None, run }));
}

/// Draws, then restores the matrix, current attributes and lighting that the draw may have changed.
fn rehearse(draw: &dyn Fn()) {
    let matrix = gl::floats(match gl::int(GL_MATRIX_MODE) {
        GL_PROJECTION => GL_PROJECTION_MATRIX,
        GL_TEXTURE => GL_TEXTURE_MATRIX,
        _ => GL_MODELVIEW_MATRIX,
    });
    gl::glPushAttrib(GL_CURRENT_BIT | GL_LIGHTING_BIT);
    // A push and a pop keep what the driver knows of the matrix, and so how it rounds.
    let pushed = gl::checked(gl::glPushMatrix).is_ok();
    draw();
    if pushed {
        gl::glPopMatrix()
    } else {
        gl::glLoadMatrixf(&matrix)
    }
    // Until it is asked, Mesa has not noticed that the current values changed, and would keep them.
    gl::float(GL_CURRENT_COLOR);
    gl::glPopAttrib();
}

/// # Safety
/// `names` points to `count` values of that kind.
unsafe fn offsets(count: i32, kind: u32, names: *const u8) -> Vec<u32> {
    let size = match kind {
        GL_BYTE | GL_UNSIGNED_BYTE => 1,
        GL_SHORT | GL_UNSIGNED_SHORT | GL_2_BYTES => 2,
        GL_3_BYTES => 3,
        GL_INT | GL_UNSIGNED_INT | GL_FLOAT | GL_4_BYTES => 4,
        _ => return vec![],
    };
    // SAFETY: the caller's promise.
    let bytes = unsafe { array(names, count.saturating_mul(size)) };
    let join = |word: u32, &byte: &u8| word << 8 | u32::from(byte);
    let offset = |bytes: &[u8]| match (kind, bytes.iter().rev().fold(0, join)) {
        (GL_2_BYTES..=GL_4_BYTES, _) => bytes.iter().fold(0, join),
        (GL_BYTE, word) => word as i8 as u32,
        (GL_SHORT, word) => word as i16 as u32,
        (GL_FLOAT, word) => f32::from_bits(word) as i32 as u32,
        (_, word) => word,
    };
    bytes.chunks(size as usize).map(offset).collect()
}
