//! A captured frame as something to draw.
//!
//! `chain` draws its passes again with the program's own fragment shaders, and `record` draws the
//! explained pass a second time, for masks and owners. `changes` says what is to be different.

mod chain;
mod changes;
mod draw;
mod fidelity;
mod inputs;
mod layout;
mod loaded;
mod program;
mod record;
mod stage;
mod stored;
mod surface;

pub use fidelity::Fidelity;
pub use stored::stored_picture;

use std::rc::Rc;

use chain::{Chain, Flaw, Outcome};
use changes::Changes;
use draw::{Canvas, PlacedCapture};
use loaded::Loaded;
use stage::Cutting;
use surface::{Form, Resolve, Surface};

use super::error::{RenderError, Result};
use super::frame::SampleDisplay;
use super::frame::{Colors, Count, Detail, Display, Drawn, Heat, Recorder, Show, Stage, Surfaces};
use super::reads::Reads;
use super::stages::heatmaps;
use crate::capture::frame::Carried;
use crate::gpu::{Format, Holds, Rect, Samples, Texture};
use crate::settings::{AlphaRule, PostFilter, ShadingRate, Tests, Weighting, draw_list, keys};

/// What any view of a captured frame reads.
pub fn reads(reads: &mut Reads) {
    let raster = &reads.settings.raster;
    reads.always(keys![capture, raster.centroid, raster.shading, raster.alpha]);
    reads.always(keys![materials.minification, materials.anisotropy, shader.output]);
    reads.always(keys![
        shader.source,
        shader.file,
        shader.defines,
        shader.includes,
        shader.include_dirs
    ]);
    reads.multisampled_only(keys![raster.centroid, raster.shading, raster.alpha]);
    reads.multisampled_only(keys![capture.multisample, capture.per_pixel]);
    reads.only_if(
        raster.shading != ShadingRate::Tagged,
        keys![raster.shading],
        "a capture has no tags; `--draws` chooses",
    );
    let is_known =
        matches!(raster.alpha, AlphaRule::Test | AlphaRule::ToCoverage | AlphaRule::Sharpened);
    reads.only_if(
        is_known,
        keys![raster.alpha],
        "a captured shader can take only alpha-to-coverage",
    );
    reads.only_if(false, keys![objects.raised], "a captured draw takes `capture.depth_offset`");
    reads.only_if(raster.centroid, keys![capture.centroid_inputs], "`raster.centroid` is off");
    let is_usable = reads.settings.resolve.weighting != Weighting::ToneMapFirst;
    reads.only_if(
        is_usable,
        keys![resolve.weighting],
        "the program's tone map is its own; try `inverse-luminance`",
    );
    reads.only_if(
        false,
        keys![camera, time, import],
        "a captured frame stays as its program drew it",
    );
}

/// Compares an unchanged replay with the program's pixels: of one pass or, with `None`, of the whole chain.
pub fn fidelity(frame: &Recorder, pass: Option<usize>) -> Result<Fidelity> {
    let loaded = Loaded::of(frame.stock)?;
    let found = fidelity::of_unchanged(
        frame,
        &loaded,
        pass.unwrap_or(loaded.flow().main_pass),
        pass.is_none(),
    );
    frame.gpu.check()?;
    found
}

/// The shaded view.
pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let replayed = Replayed::of(frame)?;
    let colors = replayed.colors(frame)?;
    let surfaces = match frame.detail {
        Detail::Bare if !frame.keeps_owners => Surfaces {
            color: None,
            mask: None,
            owner: None,
            depth_stencil: far_plane(frame)?,
            uses_stencil: false,
        },
        _ => replayed.record(frame, Tests::Late)?,
    };
    Ok(Drawn { surfaces, colors, show: Show::Lit })
}

/// The stencil view: the program's own stencil buffer.
pub fn draw_stencil(frame: &mut Recorder) -> Result<Drawn> {
    let replayed = Replayed::of(frame)?;
    let (colors, surfaces) = (replayed.colors(frame)?, replayed.record(frame, Tests::Late)?);
    if !surfaces.uses_stencil {
        frame.note("No draw of this pass tests or writes the stencil buffer.");
    }
    let show = match surfaces.depth_stencil.desc().format.has_stencil() {
        true => {
            Show::Heat(heatmaps::stencil(&frame.settings.stencil, &surfaces.depth_stencil, |id| {
                id.to_string()
            }))
        }
        false => Show::Lit,
    };
    Ok(Drawn { surfaces, colors, show })
}

/// For a frame that has no depth buffer to show.
fn far_plane(frame: &mut Recorder) -> Result<Texture> {
    let cleared = Surface::upright(frame.per_sample(Format::Depth24Stencil8)?);
    cleared.clear(frame, Stage::Analysis).map(|()| cleared.texture)
}

/// A captured frame that has been drawn again, as the settings would have it.
pub struct Replayed {
    outcome: Outcome,
    presented: Option<Surface>,
    resolve: Resolve,
}

impl Replayed {
    pub fn of(frame: &mut Recorder) -> Result<Self> {
        let loaded = &Loaded::of(frame.stock)?;
        let changes = &Changes::of(frame, loaded)?;
        if frame.settings.post.filter == PostFilter::Taa {
            return Err(RenderError::Refused(
                "temporal AA needs earlier frames, and a capture has one".into(),
            ));
        }
        if let Some(edit) = &changes.edit {
            let files = edit.expanded.files.clone();
            frame.findings.put(crate::render::ShaderReport { files, ..Default::default() });
        }
        let mut chain = Chain::new(frame, loaded, changes);
        let (mut outcome, mut presented) = chain.run()?;
        let mut budget = chain.budget.clone();
        let endless = match &mut budget {
            Some(own) => {
                own.ran_out(chain.frame.gpu, &loaded.loops.borrow())?.map(|found| own.note(found))
            }
            None => None,
        };
        if let Some(note) = endless {
            chain = Chain::new(frame, loaded, changes);
            chain.budget = budget;
            (outcome, presented) = chain.run()?;
            chain.frame.note(note);
        }
        let Chain { flaws, unedited: (unedited, why_not), edited, covering, .. } = chain;
        let say = |draws: &[u32], what: &str| match draws {
            [draw] => format!("Draw {draw} is {what}."),
            _ => format!("Draws {} are {what}.", draw_list(draws)),
        };
        if changes.edit.is_some() && edited == 0 {
            return Err(RenderError::Shader(
                why_not.unwrap_or("no draw is left to take the edit".into()),
            ));
        }
        why_not
            .into_iter()
            .for_each(|why| frame.note(say(&unedited, &format!("drawn without the edit: {why}"))));
        for Flaw { draws, carried, reason } in &flaws {
            let fate = if *carried == Carried::Nothing { "left out" } else { "drawn in grey" };
            frame.note(say(draws, &format!("{fate}: {reason}")));
        }
        if changes.change.rewrite.cutting != Cutting::AsWritten && covering == 0 {
            frame.note(
                "`raster.alpha` changes nothing: no chosen draw discards by comparing an alpha.",
            );
        }
        if changes.presented && presented.is_none() {
            return Err(RenderError::Refused("the program presented nothing in this frame".into()));
        }

        let is_changed = (0..loaded.frame().passes.len()).any(|pass| changes.touch(loaded, pass));
        let wrong =
            loaded.kept.wrong_pixels.get((!changes.presented).then_some(changes.pass), || {
                match is_changed {
                    true => {
                        Ok(fidelity::of_unchanged(frame, loaded, changes.pass, changes.presented)?
                            .wrong_pixels)
                    }
                    false => fidelity::count(
                        &mut frame.another(Detail::Bare),
                        loaded,
                        changes,
                        &outcome,
                        presented.as_ref(),
                    ),
                }
            })?;
        if let Some(wrong) = wrong {
            frame.counts.add("wrong_pixels", "Pixels off the program's own", Count::Known(wrong));
            let note = (wrong > 0)
                .then(|| fidelity::explain(frame, loaded, changes.pass, wrong, !flaws.is_empty()));
            note.into_iter().for_each(|note| frame.note(note));
        }
        if outcome.canvas.upside_down {
            let own = &frame.plan.caps.positions[&frame.plan.samples];
            frame.plan.positions = own.iter().map(|&[x, y]| [x, 1.0 - y]).collect();
        }
        let canvas = Canvas { size: frame.plan.size, ..outcome.canvas };
        frame.subject =
            Some(Rc::new(PlacedCapture { loaded: loaded.clone(), canvas, pass: changes.pass }));
        Ok(Self { outcome, presented, resolve: changes.resolve(true) })
    }

    /// Masks, owners, depth and stencil. With [`Tests::Late`], each draw keeps its own tests.
    pub fn record(&self, frame: &mut Recorder, tests: Tests) -> Result<Surfaces> {
        self.outcome.record(frame, tests)
    }

    /// The explained pass's depth buffer, from its least value to its greatest.
    pub fn depth_heat(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Heat> {
        let depths = frame.gpu.read_depth(&surfaces.depth_stencil, Rect::whole(frame.plan.size))?;
        // Either end may be the far plane.
        let is_written = |depth: &f32| 0.0 < *depth && *depth < 1.0;
        let written = || depths.values.iter().copied().filter(is_written);
        let [low, high] = [f32::min, f32::max].map(|pick| written().reduce(pick).unwrap_or(0.0));
        let step = |samples: &[f32]| {
            let least = samples.iter().copied().filter(is_written).reduce(f32::min);
            least.map_or(0, |depth| 1 + (254.0 * (depth - low) / (high - low).max(1e-9)) as u32)
        };
        let values = depths.values.chunks_exact(depths.samples as usize).map(step).collect();
        let steps =
            frame.gpu.upload_integers(&Samples { size: depths.size, samples: 1, values })?;
        Ok(heatmaps::of_depth(
            &steps,
            [low, (low + high) / 2.0, high].map(|depth| format!("{depth:.6}")),
        ))
    }

    /// The explained pass's target: the one that `shader.output` names, or else its first.
    fn target(&self, frame: &Recorder) -> Result<&Surface> {
        let Outcome { colors, depth_stencil, .. } = &self.outcome;
        let chosen = match frame.settings.shader.output {
            Some(at) => colors.get(at as usize).and_then(Option::as_ref),
            None => colors.iter().flatten().chain(depth_stencil).next(),
        };
        chosen.ok_or_else(|| RenderError::Refused("the pass has no such attachment to show".into()))
    }

    /// The replay's colours, with no tone map: they are displayed as the target's format implies.
    pub fn colors(&self, frame: &mut Recorder) -> Result<Colors> {
        let (target, size, count) = (self.target(frame)?, frame.plan.size, frame.plan.samples);
        let shown = self.presented.as_ref().unwrap_or(target);
        let (display, note) = match shown.desc().format.holds() {
            Holds::Fraction => (Display::Encoded, None),
            Holds::Srgb => (Display::Linear, None),
            Holds::Float => (
                Display::Linear,
                Some(
                    "This target holds floats. They are shown clamped to 1 and encoded as sRGB, with no tone map.",
                ),
            ),
            Holds::Int | Holds::Uint => {
                (Display::Encoded, Some("This target holds integers. They are shown as 255ths."))
            }
            _ => (
                Display::Encoded,
                Some("This pass has no colour, so the picture is its depth or stencil."),
            ),
        };
        note.into_iter().for_each(|note| frame.note(note));
        if shown.desc().size != size {
            let [width, height] = shown.desc().size;
            frame.note(format!("The program presented {width}x{height}; that picture is resampled to the frame's size."));
        }
        let is_plain =
            |surface: &Surface| surface.is_color() && !surface.desc().format.is_integer();
        let mut resolved = shown.resolved(frame, size, self.resolve, Stage::Resolve)?;
        if !is_plain(shown) {
            resolved = Surface::upright(resolved).as_floats(frame, size, 1)?;
        }
        let form = Form { size, samples: count, upside_down: false, resolve: Resolve::PLAIN };
        let samples = match frame.detail {
            Detail::Samples if is_plain(target) => {
                Some(target.converted(frame, form, Stage::Analysis)?.texture)
            }
            Detail::Samples => Some(target.as_floats(frame, size, count)?),
            _ => None,
        };
        let is_linear = matches!(target.desc().format.holds(), Holds::Srgb | Holds::Float);
        frame.findings.put(SampleDisplay(if is_linear {
            Display::Linear
        } else {
            Display::Encoded
        }));
        Ok(Colors { resolved, samples, display })
    }
}
