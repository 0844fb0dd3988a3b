//! Turns one thread's calls into a [`Frame`]. It asks the driver for everything at each call, and
//! remembers only what it has read of images.
//!
//! A call or a piece of state is "carried" if the frame records it well enough to draw it again.

mod channels;
mod draw;
mod feedback;
mod fetch;
mod fixed;
mod images;
mod inputs;
mod passes;
mod pixels;
mod prepare;
mod read;
mod spool;
mod state;
mod targets;
mod textures;
mod transfers;
mod varyings;

pub use draw::{Call, primitive_of};
pub use images::{Kind, share_storage};
pub use transfers::{ClearValues, Corner};

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::context::{self, Api, Group};
use crate::frame::{Contents, Frame};
use crate::gl::{self, names::*};
use crate::json::Json;
use images::{Key, Known};
use spool::Spool;

/// An error is a phrase for the user.
pub type Result<T = ()> = std::result::Result<T, String>;

pub struct Recorder {
    frame: Frame,
    spool: Spool,
    process: u32,
    /// `api` and `group` are those of the context that the current call is made in.
    api: Api,
    group: Group,
    images: HashMap<Key, Known>,
    /// The last entry in the frame's images, which a texture keeps while only its texels change.
    entries: HashMap<Key, u32>,
    mipmapped: HashSet<Key>,
    open: Option<passes::OpenPass>,
    programs: HashMap<(Group, prepare::Signature), Result<Arc<prepare::Prepared>>>,
    /// The index of each state and texture in the frame, by its JSON.
    indices: HashMap<String, u32>,
    draws: usize,
    steps: usize,
}

impl Recorder {
    pub fn new(folder: &Path) -> Result<Self> {
        let (api, gl_version) = (Api::current(), gl::string(GL_VERSION));
        let able = match api {
            Api::Es => gl::version() >= (3, 1),
            _ => ["program_interface_query", "separate_shader_objects", "transform_feedback2"]
                .iter()
                .all(|name| gl::has_extension(&format!("GL_ARB_{name}"))),
        };
        if !able {
            return Err(format!(
                "it needs a driver with the features of OpenGL 4.3 or OpenGL ES 3.1, and this one \
                 gave the program {gl_version}"
            ));
        }
        let executable = std::env::current_exe().unwrap_or_default();
        let program = executable.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            frame: Frame {
                program,
                driver: gl::string(GL_RENDERER),
                gl_version,
                ..Frame::default()
            },
            spool: Spool::new(folder)?,
            process: std::process::id(),
            api,
            group: 0,
            images: HashMap::new(),
            entries: HashMap::new(),
            mipmapped: HashSet::new(),
            open: None,
            programs: HashMap::new(),
            indices: HashMap::new(),
            draws: 0,
            steps: 0,
        })
    }

    /// Comes before each call, since the thread may have changed its context.
    pub fn enter(&mut self) {
        (self.api, self.group) = (Api::current(), context::group().unwrap_or(0));
    }

    pub fn draws(&self) -> usize {
        self.draws
    }

    /// False in a forked child, which has a copy of its parent's recorder.
    pub fn is_of_this_process(&self) -> bool {
        self.process == std::process::id()
    }

    /// Just before a swap.
    pub fn present(&mut self) -> Result {
        self.close_pass()?;
        self.delete_programs();
        if context::surface() != 0 && self.draws > 0 {
            let back = self.key(Kind::Back, 0).place(0, 0);
            let blob = self.stored(back, read::Samples::Resolved)?;
            self.frame.presented = Some(self.slice(back, Contents::Stored(blob))?);
        }
        Ok(())
    }

    /// `elsewhere` counts the draws of other threads.
    pub fn finish(mut self, elsewhere: usize) -> Result<Spool> {
        if self.open.as_ref().is_some_and(|open| !open.is_settled) {
            return Err("the program ended on another thread than the one that drew".into());
        }
        self.close_pass()?;
        let mut colors =
            self.frame.passes.iter().rev().flat_map(|pass| pass.colors.iter().flatten());
        let last = colors.find_map(|color| {
            Some(crate::frame::Slice { contents: Contents::Stored(color.after?), ..color.before })
        });
        self.frame.presented = self.frame.presented.or(last);
        if elsewhere > 0 {
            self.note(format!("{elsewhere} draws of other threads are not carried."));
        }
        self.spool.finish(&self.frame.json())?;
        Ok(self.spool)
    }

    fn note(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.frame.notes.contains(&sentence) {
            self.frame.notes.push(sentence);
        }
    }

    /// The index of `item` in one of the frame's lists, to which it is added if it is new.
    fn intern<T: Json>(&mut self, item: T, list: fn(&mut Frame) -> &mut Vec<T>) -> u32 {
        let list = list(&mut self.frame);
        *self.indices.entry(item.json()).or_insert_with(|| {
            list.push(item);
            list.len() as u32 - 1
        })
    }
}
