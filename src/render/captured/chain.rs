//! Drawing a captured frame's passes again: the *explained* pass, which the user has chosen to look
//! at, the passes that it depends on, and those that read the results of a change.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;

use super::changes::Changes;
use super::draw::{Canvas, Prepared};
use super::loaded::Loaded;
use super::surface::{Form, Resolve, Surface, is_upside_down, nearest_count};
use crate::capture::flow::SliceKey;
use crate::capture::frame::{self, Attachment, Carried, Contents, Slice, Step};
use crate::gpu::{Blit, Clear, Pass, State, Stored, TargetState, Targets, TextureDesc, Work};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{Recorder, Stage};
use crate::render::stages::loop_budget::LoopBudget;

/// What the explained pass did, for a recording to do again.
pub enum Event {
    Draw(Rc<Prepared>),
    Clear(frame::Clear),
    /// Of depth or stencil, from this surface.
    Blit(frame::Blit, Surface),
}

/// What a replay leaves of the explained pass.
pub struct Outcome {
    pub canvas: Canvas,
    pub colors: Vec<Option<Surface>>,
    pub depth_stencil: Option<Surface>,
    /// The depth and stencil as they were before the pass, unless it cleared all of them.
    pub first_depth_stencil: Option<Surface>,
    pub events: Vec<Event>,
}

/// Draws that are not drawn as their program drew them.
pub struct Flaw {
    pub draws: Vec<u32>,
    pub carried: Carried,
    pub reason: String,
}

pub struct Chain<'a, 'b> {
    pub frame: &'a mut Recorder<'b>,
    pub loaded: &'a Rc<Loaded>,
    pub changes: &'a Changes,
    pub budget: Option<LoopBudget>,
    pub flaws: Vec<Flaw>,
    /// The chosen draws that cannot take the edit, and why the first cannot.
    pub unedited: (Vec<u32>, Option<String>),
    /// How many chosen draws took the edit, and how many had their cut-outs turned into coverage.
    pub edited: usize,
    pub covering: usize,
    /// Whether each pass is drawn again.
    pub replayed: Vec<bool>,
    /// The textures that the present pass reads, by index and whether they were given mipmaps.
    pub assembled: HashMap<(u32, bool), Stored>,
    /// The surface that now holds each slice, and whether it is the explained pass's result, which
    /// later passes must not draw over.
    live: HashMap<SliceKey, (Surface, bool)>,
    bytes: u64,
}

/// Which passes are drawn again: the explained one and, if it is asked for, the one that makes the presented
/// picture. A pass that feeds a needed one is needed too if a change reaches it, or the file lacks its
/// result, or the presented picture is asked for and all its draws were captured whole.
fn needed(loaded: &Loaded, changes: &Changes) -> Vec<bool> {
    let (frame, links) = (loaded.frame(), &loaded.flow().links);
    let mut changed = vec![];
    for (pass, own) in links.iter().enumerate() {
        let is_fed = own.iter().any(|link| changed[link.pass]);
        changed.push(is_fed || changes.touch(loaded, pass));
    }
    let mut needed = vec![false; links.len()];
    needed[changes.pass] = true;
    let presented = frame.presented.filter(|_| changes.presented);
    presented
        .and_then(|slice| loaded.flow().link(frame, links.len(), &slice))
        .inspect(|link| needed[link.pass] = true);
    for pass in (0..links.len()).rev() {
        for link in links[pass].iter().filter(|_| needed[pass]).collect::<Vec<_>>() {
            let is_whole =
                || frame.passes[link.pass].draws().all(|draw| draw.carried == Carried::Whole);
            needed[link.pass] |=
                changed[link.pass] || !link.is_stored || changes.presented && is_whole();
        }
    }
    needed
}

impl<'a, 'b> Chain<'a, 'b> {
    pub fn new(frame: &'a mut Recorder<'b>, loaded: &'a Rc<Loaded>, changes: &'a Changes) -> Self {
        let (flaws, unedited, assembled, live) = Default::default();
        let replayed = needed(loaded, changes);
        Self {
            frame,
            loaded,
            changes,
            budget: None,
            flaws,
            unedited,
            edited: 0,
            covering: 0,
            replayed,
            assembled,
            live,
            bytes: 0,
        }
    }

    /// Gives the explained pass, and the presented picture if that is asked for.
    pub fn run(&mut self) -> Result<(Outcome, Option<Surface>)> {
        let (count, explained) = (self.replayed.len(), self.changes.pass);
        self.run_all(0..explained)?;
        let outcome = self.run_pass(explained)?;
        self.run_all(explained + 1..count)?;
        let presented = self.loaded.frame().presented.filter(|_| self.changes.presented);
        Ok((outcome, presented.map_or(Ok(None), |slice| self.contents(count, &slice))?))
    }

    fn run_all(&mut self, mut passes: std::ops::Range<usize>) -> Result<()> {
        passes.try_for_each(|pass| {
            if self.replayed[pass] { self.run_pass(pass).map(drop) } else { Ok(()) }
        })
    }

    /// Holds one more image against the memory budget.
    pub fn spend(&mut self, desc: TextureDesc) -> Result<()> {
        self.bytes += desc.bytes();
        let (mib, budget) = (self.bytes.div_ceil(1 << 20), self.frame.settings.memory_budget_mib);
        match mib > budget.into() {
            true => Err(RenderError::Refused(format!(
                "this frame's images take over {budget} MiB; `memory_budget_mib` raises that budget"
            ))),
            false => Ok(()),
        }
    }

    /// Whether the pass `reader` gets this slice from a replayed pass, rather than from the file.
    pub fn is_live(&self, reader: usize, slice: &Slice) -> bool {
        self.loaded
            .flow()
            .link(self.loaded.frame(), reader, slice)
            .is_some_and(|link| self.replayed[link.pass])
    }

    /// What `reader` finds in a slice, if that is defined.
    pub fn contents(&self, reader: usize, slice: &Slice) -> Result<Option<Surface>> {
        match slice.contents {
            _ if self.is_live(reader, slice) => {
                Ok(self.live.get(&slice.key()).map(|(live, _)| live.clone()))
            }
            Contents::Stored(blob) => Ok(Some(Surface::upright(self.loaded.slice(slice, blob)?))),
            _ => Ok(None),
        }
    }

    /// The surface that a pass draws into, with what the pass finds there.
    fn attach(
        &mut self,
        pass: usize,
        canvas: &Canvas,
        Attachment { before, .. }: &Attachment,
    ) -> Result<Surface> {
        let (image, is_explained) =
            (self.loaded.frame().image_of(before), pass == self.changes.pass);
        let own_size = glam::UVec2::from(image.size_at(before.level)).as_vec2();
        let size = (own_size * canvas.scale()).round().as_uvec2().into();
        let samples = self.changes.samples.filter(|_| self.changes.family[pass]);
        let samples =
            samples.unwrap_or_else(|| nearest_count(&self.frame.plan.caps, image.samples));
        let form = Form { size, samples, upside_down: canvas.upside_down, resolve: Resolve::PLAIN };
        let desc = TextureDesc::target(self.loaded.format(image.format)?, size, samples);
        let reusable =
            self.live.get(&before.key()).filter(|(_, is_kept)| !is_kept && !is_explained);
        let reusable = reusable.map(|(live, _)| live.clone()).filter(|live| live.desc() == desc);
        let surface = match (self.contents(pass, before)?, reusable) {
            (Some(_), Some(live)) if self.is_live(pass, before) => live,
            (Some(found), _) => {
                self.spend(desc)?;
                found.copied(self.frame, form, Stage::Geometry)?
            }
            (None, reusable) => {
                self.spend(desc).or_else(|error| reusable.as_ref().map(drop).ok_or(error))?;
                let surface = reusable
                    .map_or_else(|| Surface::new(self.frame, desc, form.upside_down), Ok)?;
                surface.clear(self.frame, Stage::Geometry)?;
                surface
            }
        };
        self.live.insert(before.key(), (surface.clone(), is_explained));
        Ok(surface)
    }

    /// Converts `source` so that GL can blit it to these targets: to its captured size and the
    /// canvas's way up, and resolved unless the blit can take its samples as they are.
    fn fit_for_blit(
        &mut self,
        source: &Surface,
        size: [u32; 2],
        blit: &frame::Blit,
        canvas: &Canvas,
        targets: &Targets,
    ) -> Result<Surface> {
        let into = targets.textures().next().map_or(1, |target| target.desc().samples());
        let is_straight = blit.from == blit.to
            && canvas.size == canvas.captured_size
            && size[1] == canvas.size[1];
        let is_alike =
            targets.textures().any(|target| target.desc().format == source.desc().format);
        let own = source.desc().samples();
        let resolve = self.changes.resolve(blit.unencoded);
        let is_kept = is_straight
            && !resolve.is_weighted
            && is_alike
            && (own == into || into == 1 && source.upside_down == canvas.upside_down);
        let form = Form {
            size,
            samples: if is_kept { own } else { 1 },
            upside_down: canvas.upside_down,
            resolve,
        };
        source.converted(self.frame, form, Stage::Resolve)
    }

    fn run_pass(&mut self, index: usize) -> Result<Outcome> {
        let (loaded, changes) = (self.loaded, self.changes);
        let (pass, caps) = (&loaded.frame().passes[index], &self.frame.plan.caps);
        let captured_size = loaded.frame().size_of(pass);
        let canvas = Canvas {
            captured_size,
            size: changes.size.filter(|_| changes.family[index]).unwrap_or(captured_size),
            upside_down: pass
                .attachments()
                .any(|own| is_upside_down(loaded.frame().image_of(&own.before), caps)),
            shift: if changes.same_scene[index] { changes.shift } else { Vec2::ZERO },
        };
        let first_depth_stencil = pass.depth_stencil.filter(|_| index == changes.pass);
        let first_depth_stencil =
            first_depth_stencil.map_or(Ok(None), |own| self.contents(index, &own.before))?;
        let mut attach =
            |own: &Option<Attachment>| own.map(|own| self.attach(index, &canvas, &own)).transpose();
        let colors = pass.colors.iter().map(&mut attach).collect::<Result<Vec<_>>>()?;
        let depth_stencil = attach(&pass.depth_stencil)?;
        let texture =
            |surface: &Option<Surface>| surface.as_ref().map(|surface| surface.texture.clone());
        let targets = Targets {
            colors: colors.iter().map(texture).collect(),
            depth_stencil: texture(&depth_stencil),
            upside_down: canvas.upside_down,
            ..Targets::default()
        };
        self.assembled.clear();
        let (mut events, mut draws) = (vec![], loaded.flow().draws_of(index));
        for step in pass.steps.iter().filter(|_| targets.textures().next().is_some()) {
            match step {
                Step::Draw(_) => {
                    let Some(draw) =
                        draws.next().map_or(Ok(None), |draw| self.prepare(index, draw))?
                    else {
                        continue;
                    };
                    self.frame.run(
                        Stage::Geometry,
                        draw.pass(&draw.program.painting, &canvas, targets.clone()),
                    )?;
                    events.push(Event::Draw(Rc::new(draw)));
                }
                Step::Clear(clear) => {
                    self.frame.run(Stage::Geometry, clearing(clear, &canvas, targets.clone()))?;
                    events.push(Event::Clear(clear.clone()));
                }
                Step::Blit(blit) => {
                    for slice in [blit.color, blit.depth.or(blit.stencil)].into_iter().flatten() {
                        let Some(source) = self.contents(index, &slice)? else { continue };
                        let size = loaded.frame().image_of(&slice).size_at(slice.level);
                        let source = self.fit_for_blit(&source, size, blit, &canvas, &targets)?;
                        self.frame.run(
                            Stage::Resolve,
                            blitting(blit, &source, &canvas, targets.clone()),
                        )?;
                        events.extend(
                            (!source.is_color()).then(|| Event::Blit(blit.clone(), source)),
                        );
                    }
                }
            }
        }
        Ok(Outcome { canvas, colors, depth_stencil, first_depth_stencil, events })
    }
}

pub fn clearing(clear: &frame::Clear, canvas: &Canvas, targets: Targets) -> Pass {
    let colors =
        (0..).zip(&clear.colors).filter_map(|(at, own)| Some(Clear::Color(at, (*own)?.words)));
    let stencil = clear.stencil.map(|[value, write_mask]| Clear::Stencil { value, write_mask });
    let masked = |own: &Option<frame::ClearColor>| TargetState {
        blend: None,
        mask: own.map_or([true; 4], |own| own.mask),
    };
    let state = State {
        targets: clear.colors.iter().map(masked).collect(),
        scissor: canvas.scissor(clear.scissor),
        unencoded: clear.unencoded,
        ..State::default()
    };
    let depth_stencil = match (clear.depth, clear.stencil) {
        (Some(depth), Some([value, 0xFF])) => vec![Clear::DepthStencil(depth, value)],
        _ => clear.depth.map(Clear::Depth).into_iter().chain(stencil).collect(),
    };
    let clears = colors.chain(depth_stencil).collect();
    Pass { clears, ..Pass::fixed("clear", targets, Work::Nothing).state(state) }
}

/// `source` is the same way up as the canvas.
pub fn blitting(blit: &frame::Blit, source: &Surface, canvas: &Canvas, targets: Targets) -> Pass {
    let place = |[x0, y0, x1, y1]: [i32; 4], scale: Vec2, height: u32| {
        let [x0, x1] = [x0, x1].map(|x| (x as f32 * scale.x).round() as i32);
        let [y0, y1] = [y0, y1].map(|y| (y as f32 * scale.y).round() as i32);
        let turned = |y: i32| (height as i32).saturating_sub(y);
        if canvas.upside_down { [x0, turned(y1), x1, turned(y0)] } else { [x0, y0, x1, y1] }
    };
    let work = Work::Blit(Blit {
        source: source.texture.clone(),
        from: place(blit.from, Vec2::ONE, source.desc().size[1]),
        to: place(blit.to, canvas.scale(), canvas.size[1]),
        depth: blit.depth.is_some(),
        stencil: blit.stencil.is_some(),
        linear: blit.linear && source.is_color(),
    });
    let state = State {
        scissor: canvas.scissor(blit.scissor),
        unencoded: blit.unencoded,
        ..State::default()
    };
    Pass::fixed("blit", targets, work).state(state)
}
