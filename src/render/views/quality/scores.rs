//! FLIP, the squared error and flicker, for each scored pixel of a drawn picture.

use super::kept::Truth;
use super::motion::Motion;
use crate::gpu::{Format, Pass, Rect, Shader, Source, State, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::{Colors, Detail, Display, Heat, Recorder, Stage, palette, swatch};
use crate::render::stages::{measure, post};

const FLIP: &str = "quality/flip.frag";
/// `COLOR_RADIUS` of `techniques/flip.glsl`.
const FLIP_RADIUS: u32 = 10;

/// An analysis pass with one output, or two, of four floats a pixel.
pub fn run<const N: usize>(
    frame: &mut Recorder,
    label: &str,
    fragment: &'static str,
    finish: impl FnOnce(Pass) -> Pass,
) -> Result<[Texture; N]> {
    let images = (0..N).map(|_| frame.per_pixel(Format::Rgba32F)).collect::<Result<Vec<_>>>()?;
    let targets = Targets::new(&images.iter().map(Some).collect::<Vec<_>>(), None);
    // Without the frame's macros, one program serves every sample count.
    let pass =
        Pass::new(label, Shader::fullscreen(Source::File(fragment)), targets, Work::Fullscreen);
    frame.run(Stage::Analysis, finish(pass))?;
    Ok(images.try_into().expect("there are N"))
}

/// Colours that have been through the display transform, apart from its encoding.
pub fn as_shown(image: &Texture) -> Colors {
    Colors { resolved: image.clone(), samples: None, display: Display::Linear }
}

/// In eight bits of sRGB.
pub fn picture(frame: &mut Recorder, colors: &Colors) -> Result<Texture> {
    post::encoded(frame, Stage::Analysis, colors)
}

/// An eight-bit picture, with what FLIP's filters make of its scored pixels.
pub struct Filtered {
    picture: Texture,
    /// The two parts of a `FlipSight`.
    sight: [Texture; 2],
}

impl Filtered {
    /// It records nothing, so that each image between serves again at once. `reach` holds all that
    /// the scored pixels' filters read.
    pub fn new(
        frame: &Recorder,
        picture: Texture,
        (scored, reach): (&Texture, Rect),
    ) -> Result<Self> {
        let aside = || frame.another(Detail::Bare);
        let within = || State { scissor: Some(reach), ..State::default() };
        let [opponent] = run(&mut aside(), "FLIP", FLIP, |pass| {
            pass.define("STEP", "opponent").input("uPicture", &picture).state(within())
        })?;
        let [colors, features] = run(&mut aside(), "FLIP", FLIP, move |pass| {
            pass.define("STEP", "rows").input("uOpponent", &opponent).state(within())
        })?;
        let sight = run(&mut aside(), "FLIP", FLIP, |pass| {
            (pass.define("STEP", "columns").input("uScored", scored))
                .input("uColors", &colors)
                .input("uFeatures", &features)
        })?;
        Ok(Self { picture, sight })
    }

    /// FLIP, the mean squared difference, and the largest difference; 0 where `scored` is.
    pub fn against(&self, frame: &mut Recorder, truth: &Self, scored: &Texture) -> Result<Texture> {
        let [errors] = run(frame, "FLIP", FLIP, |pass| {
            (pass.define("STEP", "compare").input("uScored", scored))
                .input("uPicture", &self.picture)
                .input("uColors", &self.sight[0])
                .input("uFeatures", &self.sight[1])
                .input("uTruth", &truth.picture)
                .input("uTrueColors", &truth.sight[0])
                .input("uTrueFeatures", &truth.sight[1])
        })?;
        Ok(errors)
    }
}

#[derive(Clone, Copy)]
pub struct Flicker {
    /// The root mean square of the error's change between two frames, in 255ths.
    pub rms: f64,
    /// Of one of those frames, by the wall clock.
    pub frame_time: std::time::Duration,
}

/// A truth on the GPU, with all that the scores of many pictures share.
pub struct Yardstick {
    truth: Filtered,
    changes: Texture,
    pub scored: Texture,
    reach: Rect,
    pixels: usize,
}

impl Yardstick {
    pub fn new(frame: &mut Recorder, truth: &Truth) -> Result<Self> {
        let picture = picture(frame, &as_shown(&frame.gpu.upload_colors(&truth.shown)?))?;
        let scored = frame.gpu.upload_integers(&truth.scored)?;
        let reach = truth.scored.bounds(FLIP_RADIUS);
        Ok(Self {
            truth: Filtered::new(frame, picture, (&scored, reach))?,
            reach,
            changes: frame.gpu.upload_colors(&truth.changes)?,
            scored,
            pixels: truth.scored_pixels(),
        })
    }

    /// As [`Filtered::against`] gives them.
    pub fn errors(&self, frame: &mut Recorder, colors: &Colors) -> Result<Texture> {
        let picture = picture(frame, colors)?;
        let filtered = Filtered::new(frame, picture, (&self.scored, self.reach))?;
        filtered.against(frame, &self.truth, &self.scored)
    }

    pub fn flicker(&self, frame: &mut Recorder, still: &Colors, motion: Motion) -> Result<Flicker> {
        Ok(self.flicker_with(frame, still, motion, |pass| pass)?.1)
    }

    /// It gives each pixel's too, as `quality/flicker.frag` writes it.
    fn flicker_with(
        &self,
        frame: &mut Recorder,
        still: &Colors,
        motion: Motion,
        finish: impl FnOnce(Pass) -> Pass,
    ) -> Result<(Texture, Flicker)> {
        let ([before, now], frame_time) = motion.last_frames(frame, still)?;
        let squares = frame.per_pixel(Format::Rgba32F)?;
        let target = Targets::color(&squares);
        let pass = post::pass_over(frame, "flicker", "quality/flicker.frag", &now, target)
            .input("uBefore", &before.resolved)
            .input("uChanges", &self.changes)
            .input("uScored", &self.scored)
            .input("uMotion", motion as i32);
        frame.run(Stage::Analysis, finish(pass))?;
        let rms = self.means(frame, &squares)?[1].max(0.0).sqrt();
        Ok((squares, Flicker { rms, frame_time }))
    }

    /// Of an image's first two channels, over the scored pixels.
    pub fn means(&self, frame: &Recorder, image: &Texture) -> Result<[f64; 2]> {
        Ok(sums(frame, image)?.map(|sum| sum / self.pixels.max(1) as f64))
    }
}

pub fn sums(frame: &Recorder, image: &Texture) -> Result<[f64; 2]> {
    let [width, height] = frame.plan.size;
    let (stretches, shader) = (width.div_ceil(64), Shader::compute("quality/sums.comp"));
    let count = stretches as usize * height as usize;
    let sums = frame.gpu.storage(count * size_of::<[f32; 2]>())?;
    let work = Work::Dispatch([stretches, height.div_ceil(16)]);
    let pass = Pass::new("sum", shader, Targets::default(), work);
    frame.gpu.run(&pass.input("uImage", image).input("Sums", &sums))?;
    let values = sums.read::<[f32; 2]>(0..count);
    let add = |[a, b]: [f64; 2], &[x, y]: &[f32; 2]| [a + f64::from(x), b + f64::from(y)];
    Ok(values.iter().fold([0.0; 2], add))
}

/// `steps` are the least score of each colour, in units of `1 / scale`.
fn heat(
    frame: &mut Recorder,
    title: String,
    scores: &Texture,
    [scale, power]: [f32; 2],
    steps: [u32; 5],
) -> Result<Heat> {
    let (pass, values) = measure::pass(frame, "quality/levels.frag", "levels", &[])?;
    let pass = pass.input("uScores", scores).input("uScale", scale).input("uPower", power);
    frame.run(Stage::Analysis, pass)?;
    let name = |step: u32| step as f32 / scale;
    let colored = (0..steps.len()).map(|k| {
        let end = steps.get(k + 1).map_or("or more".into(), |&next| format!("to {}", name(next)));
        swatch(steps[k], palette::step(k as u32, 5), format!("{} {end}", name(steps[k])))
    });
    let plain = swatch(0, None, format!("under {}", name(steps[0])));
    Ok(Heat::new(title, &values, [plain].into_iter().chain(colored).collect()))
}

pub fn error_heat(frame: &mut Recorder, yardstick: &Yardstick, colors: &Colors) -> Result<Heat> {
    let errors = yardstick.errors(frame, colors)?;
    let title = format!("FLIP, mean {:.4}", yardstick.means(frame, &errors)?[0]);
    Ok(heat(frame, title, &errors, [100.0, 1.0], [3, 6, 10, 20, 40])?
        .note("How different from the truth it looks, from 0 to 1."))
}

pub fn flicker_heat(
    frame: &mut Recorder,
    yardstick: &Yardstick,
    colors: &Colors,
    motion: Motion,
) -> Result<Heat> {
    let errors = yardstick.errors(frame, colors)?;
    let flip = yardstick.means(frame, &errors)?[0];
    let (squares, Flicker { rms: flicker, .. }) =
        yardstick.flicker_with(frame, colors, motion, |pass| pass.flag("MAP"))?;
    let title = format!("Flicker {flicker:.2} in {} motion, with FLIP {flip:.4}", motion.name());
    Ok(heat(frame, title, &squares, [1.0, 0.5], [2, 4, 8, 16, 32])?
        .note("The error's change from one frame to the next, in 255ths."))
}
