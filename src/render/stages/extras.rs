//! Lighting each pixel's first fragment in place, and its others from a list: see `extras/list.glsl`.

use crate::gpu::{Buffer, Clear, Input, Pass, Shader, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::{Recorder, Stage};

const HEADER_BYTES: usize = 16;

/// Runs a pass that calls the view's lighting, with the view's macros and inputs.
pub type Light<'a> = &'a dyn Fn(&mut Recorder, Pass) -> Result<()>;

pub struct Extras {
    /// It starts with the group counts of a dispatch over its entries.
    list: Buffer,
    /// The group counts of a dispatch over the frame, which are 0 unless the list is overfull.
    spill: Buffer,
    capacity: u32,
}

impl Extras {
    fn new(frame: &Recorder, entry_bytes: u64) -> Result<Self> {
        const MOST_IN_A_DISPATCH: u64 = 65535 * 64;
        let [width, height] = frame.plan.size.map(u64::from);
        let room = frame.plan.caps.limits.storage_block_bytes - HEADER_BYTES as u64;
        // One extra fragment a pixel is ample: with more, packing has little to gain.
        let capacity = (width * height).min(MOST_IN_A_DISPATCH).min(room / entry_bytes);
        Ok(Self {
            list: frame.gpu.pooled_storage(HEADER_BYTES + (entry_bytes * capacity) as usize)?,
            spill: frame.gpu.pooled_storage(HEADER_BYTES)?,
            capacity: capacity as u32,
        })
    }

    pub fn bytes(&self) -> u64 {
        (self.list.bytes() + self.spill.bytes()) as u64
    }

    fn attach(&self, pass: Pass) -> Pass {
        pass.input("Extras", &self.list).input("uCapacity", self.capacity)
    }

    fn filled_by(&self, pass: Pass) -> Pass {
        self.attach(pass).clear(Clear::Counters(self.list.clone(), HEADER_BYTES))
    }

    fn compute(&self, frame: &Recorder, label: &str, path: &'static str, work: Work) -> Pass {
        self.attach(frame.pass(label, Shader::compute(path), Targets::default(), work))
    }

    fn over_list(&self) -> Work {
        Work::DispatchIndirect(self.list.clone(), 0)
    }

    fn sizing(&self, frame: &Recorder) -> Pass {
        let pass = self.compute(frame, "size the list", "extras/size.comp", Work::Dispatch([1, 1]));
        pass.input("Spill", &self.spill)
    }

    fn lighting(&self, frame: &Recorder, work: Work) -> Pass {
        self.compute(frame, "light extra fragments", "extras/light.comp", work)
    }

    fn adding(&self, frame: &Recorder, resolved: &Texture) -> Pass {
        let pass = self.compute(frame, "add extra fragments", "extras/add.comp", self.over_list());
        pass.input("uColor", resolved)
    }
}

/// For lighting that has the same textures everywhere.
pub fn light(frame: &mut Recorder, resolved: &Texture, light: Light) -> Result<Extras> {
    let (extras, target) = (Extras::new(frame, 16)?, Targets::color(resolved));
    let first = frame.screen_pass("light first fragments", "extras/first.frag", target);
    light(frame, extras.filled_by(first))?;
    frame.run(Stage::Lighting, extras.sizing(frame))?;
    light(frame, extras.lighting(frame, extras.over_list()))?;
    frame.run(Stage::Lighting, extras.adding(frame, resolved))?;
    let label = "light extra fragments, if the list was overfull";
    let over_frame = Work::DispatchIndirect(extras.spill.clone(), 0);
    let spill = extras.compute(frame, label, "extras/spill.comp", over_frame);
    light(frame, spill.input("uColor", resolved))?;
    Ok(extras)
}

/// The passes of a view whose fragments have several sets of textures.
pub struct BySet<'a> {
    /// Paints the sky, and fills the list.
    pub list: Pass,
    /// Adds the first fragments to `resolved`, and the others if the list was overfull.
    pub first: Pass,
    /// The sets that may be in view.
    pub seen: &'a [u32],
}

pub fn light_by_set(
    frame: &mut Recorder,
    resolved: &Texture,
    own: BySet,
    light: Light,
) -> Result<()> {
    // In `Sets` of `extras/sets.glsl`.
    let offset_of = |set: u32| 4 + 20 * set as usize;
    let (extras, count) = (Extras::new(frame, 20)?, frame.scene.textures.set_count() as u32);
    let sets = frame.gpu.pooled_storage(offset_of(count))?;
    let numbers = Input::ByBatch((0..count).map(Input::Uint).collect());
    let by_set =
        |pass: Pass| pass.flag("BY_SET").input("Sets", &sets).input("uSet", numbers.clone());
    let sorting = |path, work| extras.compute(frame, "sort the list", path, work);
    for pass in [
        extras.filled_by(own.list).clear(Clear::Buffer(sets.clone())),
        extras.sizing(frame),
        sorting("extras/place_sets.comp", Work::Dispatch([count.div_ceil(64), 1])),
        sorting("extras/sort.comp", extras.over_list()),
    ] {
        frame.run(Stage::Lighting, by_set(pass))?;
    }
    light(frame, by_set(extras.attach(own.first)))?;
    let places = own.seen.iter().map(|&set| (set, offset_of(set))).collect();
    light(frame, by_set(extras.lighting(frame, Work::DispatchBySet(sets.clone(), places))))?;
    frame.run(Stage::Lighting, by_set(extras.adding(frame, resolved)))
}
