//! The program's textures, renderbuffers and window buffers: what they are, and what is known of
//! their contents.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use super::channels::Legacy;
use super::read::{self, Samples};
use super::{Recorder, Result};
use crate::context::{self, Api, Group};
use crate::formats::Format;
use crate::frame::{Contents, Image, Slice};
use crate::gl::{self, names::*};
use crate::lock;
use crate::state::{GlEnum, TextureTarget};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Texture,
    Renderbuffer,
    Front,
    Back,
    WindowDepth,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// An object's context group, a window buffer's surface, or the target of a default texture (name 0).
    owner: usize,
    pub kind: Kind,
    pub name: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub key: Key,
    pub level: u32,
    pub layer: u32,
}

impl Key {
    pub fn place(self, level: u32, layer: u32) -> Place {
        Place { key: self, level, layer }
    }

    /// Of a texture of the layer's own.
    pub fn scratch(name: u32) -> Self {
        Self { owner: 0, kind: Kind::Texture, name }
    }

    /// The target of a default texture (name 0).
    pub fn default_target(self) -> u32 {
        self.owner as u32
    }

    pub fn is_window(self) -> bool {
        !matches!(self.kind, Kind::Texture | Kind::Renderbuffer)
    }
}

#[derive(Clone, Copy)]
pub struct Storage {
    pub key: Key,
    /// A texture's. Otherwise `GL_TEXTURE_2D` or `GL_TEXTURE_2D_MULTISAMPLE`.
    pub target: u32,
    pub format: Format,
    pub legacy: Option<Legacy>,
    /// Whether the program's format is one of those with no size.
    pub is_unsized: bool,
    /// At level 0, whether or not that has been given.
    pub size: [u32; 3],
    /// The first level that it has, and the one after the last.
    pub levels: [u32; 2],
    pub samples: u32,
}

pub struct Known {
    pub storage: Storage,
    /// In the frame's images.
    pub index: u32,
    /// By level and layer.
    pub slices: HashMap<(u32, u32), Held>,
}

#[derive(Clone, Copy, Default)]
pub struct Held {
    /// What it holds now, if that has been read.
    pub blob: Option<u32>,
    /// The aspects, as `glClear`'s bits, whose contents a replay of the closed passes would reproduce.
    pub drawn: u32,
}

/// Textures that are views, or have one. Any of them may change when another does.
static SHARED: Mutex<BTreeSet<(Group, u32)>> = Mutex::new(BTreeSet::new());

pub fn share_storage(view: u32, original: u32) {
    let group = context::group().unwrap_or(0);
    lock(&SHARED).extend([(group, view), (group, original)]);
}

fn is_shared(key: Key) -> bool {
    key.kind == Kind::Texture && lock(&SHARED).contains(&(key.owner, key.name))
}

impl Storage {
    pub fn is_multisampled(&self) -> bool {
        [GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY].contains(&self.target)
    }

    pub fn size_at(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|length| (length >> level).max(1));
        [width, height, if self.target == GL_TEXTURE_3D { depth } else { self.size[2] }]
    }

    /// In a full chain of mipmaps.
    pub fn most_levels(&self) -> u32 {
        let depth = if self.target == GL_TEXTURE_3D { self.size[2] } else { 1 };
        self.size[0].max(self.size[1]).max(depth).ilog2() + 1
    }

    pub fn area_at(&self, level: u32) -> [u32; 2] {
        let [width, height, _] = self.size_at(level);
        [width, height]
    }

    /// As `glClear`'s bits.
    pub fn aspects(&self) -> u32 {
        let bit = |has: bool, bit: u32| if has { bit } else { 0 };
        bit(self.format.is_color(), GL_COLOR_BUFFER_BIT)
            | bit(self.format.has_depth(), GL_DEPTH_BUFFER_BIT)
            | bit(self.format.has_stencil(), GL_STENCIL_BUFFER_BIT)
    }
}

impl Recorder {
    pub(super) fn key(&self, kind: Kind, name: u32) -> Key {
        let key = Key { owner: self.group, kind, name };
        if key.is_window() { Key { owner: context::surface(), ..key } } else { key }
    }

    /// The key of a texture that is bound. Each target has a texture 0 of its own.
    pub(super) fn bound_key(&self, target: u32) -> Key {
        match gl::bound_texture(target).unwrap_or(0) {
            0 => Key { owner: target as usize, kind: Kind::Texture, name: 0 },
            name => self.key(Kind::Texture, name),
        }
    }

    /// Fails if it has no storage.
    pub(super) fn known(&mut self, key: Key) -> Result<&mut Known> {
        if !self.images.contains_key(&key) {
            let (storage, name) = super::targets::describe(key, self.api)?;
            let index = self.entry(&storage, name);
            self.images.insert(key, Known { storage, index, slices: HashMap::new() });
        }
        Ok(self.images.get_mut(&key).expect("it was just added"))
    }

    fn entry(&mut self, storage: &Storage, name: String) -> u32 {
        let mut image = Image {
            name,
            target: TextureTarget::from_gl(storage.target).unwrap_or(TextureTarget::D2),
            format: storage.format.internal,
            size: storage.size,
            levels: storage.levels[1],
            samples: storage.samples,
            sample_positions: vec![],
            is_window: storage.key.is_window(),
            transfer: storage.format.transfer().filter(|_| storage.target != GL_TEXTURE_BUFFER),
        };
        if let Some(&index) = self.entries.get(&storage.key) {
            let old = &self.frame.images[index as usize];
            image.sample_positions.clone_from(&old.sample_positions);
            if image == *old {
                return index;
            }
            image.sample_positions.clear();
        }
        let index = self.frame.images.len() as u32;
        self.frame.images.push(image);
        self.entries.insert(storage.key, index);
        index
    }

    pub(super) fn held(&mut self, place: Place) -> Result<&mut Held> {
        Ok(self.known(place.key)?.slices.entry((place.level, place.layer)).or_default())
    }

    pub(super) fn slice(&mut self, place: Place, contents: Contents) -> Result<Slice> {
        let Place { key, level, layer } = place;
        Ok(Slice { image: self.known(key)?.index, level, layer, contents })
    }

    /// The blob of what a slice holds now.
    pub(super) fn stored(&mut self, place: Place, samples: Samples) -> Result<u32> {
        let storage = self.known(place.key)?.storage;
        let is_whole = samples == Samples::Each || !storage.is_multisampled();
        let is_kept = is_whole && !is_shared(place.key);
        if let Some(blob) = self.held(place)?.blob.filter(|_| is_kept) {
            return Ok(blob);
        }
        let (texels, complete) = read::slice(self.api, &storage, place, samples)?;
        if !complete {
            self.note("The driver gave only the resolve of samples that an earlier frame drew.");
        }
        let blob = self.spool.add(&texels)?;
        if is_kept {
            self.held(place)?.blob = Some(blob);
        }
        Ok(blob)
    }

    /// A slice that a step reads from.
    pub(super) fn source(&mut self, place: Place, aspects: u32) -> Result<Slice> {
        if self.has_written(place) {
            self.close_pass()?;
        }
        let continued = self.known(place.key)?.storage.is_multisampled()
            && aspects & !self.held(place)?.drawn == 0
            && !is_shared(place.key);
        let contents = match continued {
            true => Contents::Continued,
            false => Contents::Stored(self.stored(place, Samples::Each)?),
        };
        self.slice(place, contents)
    }

    /// Reads all the layers of a level in one call, where that can be done.
    pub(super) fn read_level(&mut self, key: Key, level: u32) -> Result {
        let known = self.known(key)?;
        let storage = known.storage;
        let layers = storage.size_at(level)[2];
        let is_read = |layer| known.slices.get(&(level, layer)).is_some_and(|s| s.blob.is_some());
        if (0..layers).all(is_read) || self.api == Api::Es || storage.is_multisampled() {
            return Ok(());
        }
        if (0..layers).any(|layer| self.has_written(key.place(level, layer))) {
            self.close_pass()?;
        }
        let texels = read::level(&storage, level)?;
        for (layer, texels) in (0..).zip(texels.chunks(texels.len() / layers as usize)) {
            if self.held(key.place(level, layer))?.blob.is_none() {
                self.held(key.place(level, layer))?.blob = Some(self.spool.add(texels)?);
            }
        }
        Ok(())
    }

    /// Before a call that changes an image in a way that is not carried.
    pub fn changing(&mut self, kind: Kind, name: u32) -> Result {
        if self.forget(self.key(kind, name))? {
            self.note("An image that a pass drew was then changed by other means, and is frozen.");
        }
        // Texture 0 is known by its target.
        self.images.retain(|key, _| name != 0 || key.kind != kind || key.name != 0);
        Ok(())
    }

    pub fn deleting(&mut self, kind: Kind, name: u32) -> Result {
        let key = self.key(kind, name);
        self.forget(key)?;
        self.entries.remove(&key);
        Ok(())
    }

    pub fn mipmapping(&mut self, texture: u32) -> Result {
        let key = self.key(Kind::Texture, texture);
        self.forget(key)?;
        self.mipmapped.insert(key);
        Ok(())
    }

    /// Drops what is known of an image's contents. Returns whether a pass had drawn into it.
    pub(super) fn forget(&mut self, key: Key) -> Result<bool> {
        if self.is_attached(key) {
            self.close_pass()?;
        }
        self.mipmapped.remove(&key);
        let known = self.images.remove(&key);
        Ok(known.is_some_and(|known| known.slices.values().any(|held| held.drawn != 0)))
    }
}
