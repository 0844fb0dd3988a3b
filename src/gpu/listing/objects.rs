//! The textures and buffers of some passes: their names, and what each pass does with them.

use crate::gpu::buffer::Buffer;
use crate::gpu::pass::{Clear, Input, Pass, Work};
use crate::gpu::program::Slot;
use crate::gpu::texture::Texture;

#[derive(Clone, PartialEq)]
pub enum Object {
    Texture(Texture),
    Buffer(Buffer),
}

/// One thing that a pass does with an object: what it calls it, and the bit of `glMemoryBarrier`
/// that lets it see a shader's earlier stores.
pub struct Use {
    pub object: Object,
    name: String,
    pub barrier: &'static str,
}

/// A name for each object of a frame, from the first uniform or block that it is given to.
pub struct Names(pub Vec<(Object, String)>);

impl Names {
    pub fn new(uses: &[Vec<Use>]) -> Self {
        let mut names: Vec<(Object, String)> = vec![];
        for Use { object, name, .. } in uses.iter().flatten() {
            if names.iter().any(|(known, _)| known == object) {
                continue;
            }
            let all = uses.iter().flatten().filter(|other| other.object == *object);
            let name =
                all.map(|other| &other.name).find(|name| !name.starts_with('_')).unwrap_or(name);
            let stem =
                name.strip_prefix(['u', '_']).filter(|rest| rest.starts_with(char::is_uppercase));
            let mut stem = stem.unwrap_or(name).to_owned();
            stem.get_mut(..1).map(str::make_ascii_lowercase);
            let mut numbered =
                (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}{n}") });
            let free = numbered.find(|name| names.iter().all(|(_, taken)| taken != name));
            names.push((object.clone(), free.unwrap_or(stem)));
        }
        Self(names)
    }

    pub fn of(&self, object: &Object) -> &str {
        self.0.iter().find(|(known, _)| known == object).map_or("unused", |(_, name)| name)
    }

    pub fn texture(&self, texture: &Texture) -> &str {
        self.of(&Object::Texture(texture.clone()))
    }

    pub fn buffer(&self, buffer: &Buffer) -> &str {
        self.of(&Object::Buffer(buffer.clone()))
    }
}

pub fn object_of(input: &Input) -> Option<Object> {
    match input {
        Input::Texture(texture) | Input::Stencil(texture) | Input::Sampled(texture, _) => {
            Some(Object::Texture(texture.clone()))
        }
        Input::Buffer(buffer) => Some(Object::Buffer(buffer.clone())),
        _ => None,
    }
}

/// A pass's inputs that its program really has, each with where it goes.
pub type Bound<'a> = Vec<(&'a str, &'a Slot, &'a Input)>;

pub fn uses_of(pass: &Pass, bound: &Bound) -> Vec<Use> {
    let texture = |texture: &Texture| Object::Texture(texture.clone());
    let buffer = |buffer: &Buffer| Object::Buffer(buffer.clone());
    let mut uses = vec![];
    let mut add =
        |object, name: &str, barrier| uses.push(Use { object, name: name.into(), barrier });
    pass.targets.colors.iter().flatten().for_each(|t| add(texture(t), "_Target", "FRAMEBUFFER"));
    pass.targets.depth_stencil.iter().for_each(|t| add(texture(t), "_DepthStencil", "FRAMEBUFFER"));
    for clear in &pass.clears {
        match clear {
            Clear::Buffer(b) | Clear::Counters(b, _) => add(buffer(b), "_Buffer", "BUFFER_UPDATE"),
            Clear::Image(image) => add(texture(image), "_Image", "TEXTURE_UPDATE"),
            _ => {}
        }
    }
    for (name, slot, input) in bound {
        let barrier = match slot {
            Slot::Sampler(_) => "TEXTURE_FETCH",
            Slot::Image(_) => "SHADER_IMAGE_ACCESS",
            Slot::StorageBlock(_) => "SHADER_STORAGE",
            _ => "UNIFORM",
        };
        let values = match input {
            Input::ByBatch(values) => values,
            _ => std::slice::from_ref(*input),
        };
        values.iter().filter_map(object_of).for_each(|object| add(object, name, barrier));
    }
    match &pass.work {
        Work::Batches { commands, .. } => add(buffer(commands), "_Commands", "COMMAND"),
        Work::DispatchIndirect(groups, _) | Work::DispatchBySet(groups, _) => {
            add(buffer(groups), "_Groups", "COMMAND")
        }
        Work::Resolve(source) => add(texture(source), "_Source", "FRAMEBUFFER"),
        _ => {}
    }
    uses
}
