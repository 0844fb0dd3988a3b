//! Groups steps into passes, and stores what each pass found and left.

use super::images::{Key, Place, Storage};
use super::read::{self, Samples};
use super::targets::Targets;
use super::{Recorder, Result};
use crate::frame::{Attachment, Contents, Pass, Step};
use crate::gl::{self, names::*};
use crate::limits;

pub struct OpenPass {
    name: String,
    targets: Targets,
    uses: Vec<Use>,
    steps: Vec<Step>,
    /// Whether `Use::after` has been read since the last step.
    pub is_settled: bool,
}

/// One attachment of the open pass.
struct Use {
    place: Place,
    storage: Storage,
    /// The contents at the start of the pass. They are read only once a step needs what no clear
    /// has replaced.
    before: Contents,
    /// The aspects that a step has wholly replaced.
    replaced: u32,
    is_written: bool,
    after: Option<Vec<u8>>,
}

/// What a step does to an attachment. Aspects are `glClear`'s bits.
#[derive(Clone, Copy, Default)]
pub struct Access {
    /// The aspects whose old contents matter: the step reads them, or overwrites only a part.
    pub needs: u32,
    pub replaces: u32,
    pub writes: bool,
}

impl Recorder {
    /// Adds a step that is about to be made. `access` is asked for each attachment, with its draw
    /// buffer and its size.
    pub(super) fn step(
        &mut self,
        targets: Targets,
        step: Step,
        access: impl Fn(Option<usize>, [u32; 2]) -> Access,
    ) -> Result {
        self.steps += 1;
        if self.steps > limits::STEPS {
            return Err(format!("it has over {} draws, clears and blits", limits::STEPS));
        }
        if self.open.as_ref().is_some_and(|open| open.targets != targets) {
            self.close_pass()?;
        }
        let mut open = self.open.take().map_or_else(|| self.open_pass(targets), Ok)?;
        for used in &mut open.uses {
            let buffer = open.targets.colors.iter().position(|&color| color == Some(used.place));
            let Access { needs, replaces, writes } =
                access(buffer, used.storage.area_at(used.place.level));
            self.need(used, needs)?;
            used.replaced |= replaces;
            if writes {
                used.is_written = true;
                self.held(used.place)?.blob = None;
                self.mipmapped.remove(&used.place.key);
            }
        }
        open.steps.push(step);
        open.is_settled = false;
        self.open = Some(open);
        Ok(())
    }

    fn open_pass(&mut self, targets: Targets) -> Result<OpenPass> {
        let places = targets.colors.iter().flatten().chain(&targets.depth_stencil);
        let mut uses = vec![];
        for &place in places {
            let known = self.known(place.key)?;
            let (storage, index) = (known.storage, known.index as usize);
            if storage.samples > 1 && storage.samples == gl::int(GL_SAMPLES) {
                let position =
                    |i| gl::answer(|at| gl::glGetMultisamplefv(GL_SAMPLE_POSITION, i, at));
                let positions = gl::checked(|| (0..storage.samples).map(position).collect());
                self.frame.images[index].sample_positions = positions.unwrap_or_default();
            }
            let before = Contents::Undefined;
            uses.push(Use { place, storage, before, replaced: 0, is_written: false, after: None });
        }
        let name = gl::label(GL_FRAMEBUFFER, gl::int(GL_DRAW_FRAMEBUFFER_BINDING));
        Ok(OpenPass { name, targets, uses, steps: vec![], is_settled: false })
    }

    fn need(&mut self, used: &mut Use, aspects: u32) -> Result {
        let missing = aspects & used.storage.aspects() & !used.replaced;
        if missing != 0 && used.before == Contents::Undefined {
            // Single-sampled colour is stored, so the pass replays alone. Its blob links it to its writer.
            let may_continue = used.storage.is_multisampled() || !used.storage.format.is_color();
            used.before = match may_continue && missing & !self.held(used.place)?.drawn == 0 {
                true => Contents::Continued,
                false => Contents::Stored(self.stored(used.place, Samples::Each)?),
            };
        }
        Ok(())
    }

    pub(super) fn is_attached(&self, key: Key) -> bool {
        self.open.iter().flat_map(|open| &open.uses).any(|used| used.place.key == key)
    }

    pub(super) fn has_written(&self, place: Place) -> bool {
        self.open
            .iter()
            .flat_map(|open| &open.uses)
            .any(|used| used.place == place && used.is_written)
    }

    /// Reads what the open pass has drawn so far, while that can still be done.
    pub fn settle(&mut self) -> Result {
        let Some(mut open) = self.open.take() else { return Ok(()) };
        for used in open.uses.iter_mut().filter(|_| !open.is_settled) {
            let storage = used.storage;
            self.need(used, GL_COLOR_BUFFER_BIT)?;
            // Depth is stored only to link this pass to a later one that samples it. No replay is
            // checked against it.
            let is_sampled = storage.key.kind == super::Kind::Texture && !storage.is_multisampled();
            if storage.format.is_color() || is_sampled && used.is_written {
                used.after =
                    Some(read::slice(self.api, &storage, used.place, Samples::Resolved)?.0);
            }
        }
        open.is_settled = true;
        self.open = Some(open);
        Ok(())
    }

    pub fn close_pass(&mut self) -> Result {
        self.settle()?;
        let Some(open) = self.open.take() else { return Ok(()) };
        let mut attachments = vec![];
        for mut used in open.uses {
            let after = used.after.map(|texels| self.spool.add(&texels)).transpose()?;
            let held = self.held(used.place)?;
            // A later pass may go on from aspects that this one left alone.
            if used.before == Contents::Undefined && held.drawn & !used.replaced != 0 {
                used.before = Contents::Continued;
            }
            held.drawn = match used.before {
                Contents::Stored(_) => used.storage.aspects(),
                _ => held.drawn | used.replaced & used.storage.aspects(),
            };
            if !used.storage.is_multisampled() {
                held.blob = after.or(held.blob);
            }
            let before = self.slice(used.place, used.before)?;
            attachments.push((used.place, Attachment { before, after }));
        }
        let find = |place: &Option<Place>| {
            attachments.iter().find(|(other, _)| Some(*other) == *place).map(|found| found.1)
        };
        self.frame.passes.push(Pass {
            name: open.name,
            colors: open.targets.colors.iter().map(find).collect(),
            depth_stencil: find(&open.targets.depth_stencil),
            steps: open.steps,
        });
        if open.targets.layered {
            // The other layers have changed too.
            for (place, _) in attachments {
                self.known(place.key)?.slices.retain(|&at, _| at == (place.level, place.layer));
            }
        }
        Ok(())
    }
}
