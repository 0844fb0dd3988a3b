//! What a draw of the user's shader came to, and why, if that is nothing to look at.

use glam::Vec3;

use super::drawing::UserDraw;
use super::language::EXPORT;
use super::report::{Binding, switches_of};
use crate::gpu::{Compare, Format, Input, Multisample, Pass, Source, State, Targets, Texture};
use crate::render::error::Result;
use crate::render::frame::palette::{self, Rgb};
use crate::render::frame::{Display, GeometryPass, Legend, Recorder, Show, Stage, histogram};
use crate::scene::linear_from_srgb;
use crate::settings::{Blending, Choice};

/// The resolved colour, and how many pixels there are of each kind in `user/resolve.frag`.
pub struct Resolved {
    pub resolved: Texture,
    /// Whether every sample has one colour.
    pub is_flat: bool,
    kinds: Texture,
    black: u32,
    only_alpha: u32,
    coloured: u32,
    infinite: u32,
    not_a_number: u32,
}

const VARIED: usize = 8;
const MARKS: [(Rgb, &str); 2] = [(palette::BLUE, "infinity"), (palette::MAGENTA, "NaN")];

impl Resolved {
    pub fn of(frame: &mut Recorder, drawing: &UserDraw) -> Result<Self> {
        let (resolved, kinds) = (frame.per_pixel(Format::Rgba32F)?, frame.per_pixel(Format::R8Ui)?);
        let targets = Targets::new(&[Some(&resolved), Some(&kinds)], None);
        let pass = (frame.screen_pass("resolve", "user/resolve.frag", targets))
            .input("uSamples", drawing.surfaces.color())
            .input("uMask", drawing.surfaces.mask());
        frame.run(Stage::Resolve, pass)?;
        let bins = histogram(frame.gpu, (&kinds).into(), &[])?.bins;
        let [black, only_alpha, coloured, infinite, not_a_number] =
            std::array::from_fn(|at| bins[at + 1] + bins[at + 1 + VARIED]);
        let is_flat = bins[VARIED..].iter().all(|&count| count == 0);
        Ok(Self { resolved, is_flat, kinds, black, only_alpha, coloured, infinite, not_a_number })
    }

    pub fn not_finite(&self) -> u32 {
        self.infinite + self.not_a_number
    }

    pub fn is_unwritten(&self) -> bool {
        self.black + self.only_alpha + self.coloured + self.not_finite() == 0
    }

    /// Whether no pixel has a finite colour above black.
    pub fn is_blank(&self) -> bool {
        self.coloured == 0
    }

    /// The colour or the alpha, with what is not finite marked.
    pub fn show(&self, frame: &mut Recorder, display: Display, shows_alpha: bool) -> Result<Show> {
        if self.not_finite() == 0 && !shows_alpha {
            return Ok(Show::Lit);
        }
        let marked = frame.per_pixel(Format::Rgba16F)?;
        let linear = |(color, _): (Rgb, _)| {
            Vec3::from(color.map(|c| linear_from_srgb(f32::from(c) / 255.0))).into()
        };
        let pass = (frame.screen_pass("mark", "user/mark.frag", Targets::color(&marked)))
            .flag_if("ENCODED", display == Display::Encoded)
            .input("uColor", &self.resolved)
            .input("uKinds", &self.kinds)
            .input("uMarks", Input::Vec3(MARKS.map(linear).into()))
            .input("uShowsAlpha", shows_alpha);
        frame.run(Stage::Display, pass)?;
        let mut legend = Legend::key(
            if shows_alpha { "Alpha, from black to white" } else { "Not finite" },
            &MARKS,
        );
        for (entry, count) in legend.entries.iter_mut().zip([self.infinite, self.not_a_number]) {
            entry.count = Some(count.into());
        }
        legend.entries.retain(|entry| entry.count > Some(0));
        Ok(Show::Plain(marked, Some(legend)))
    }

    pub fn about_not_finite(&self, frame: &Recorder) -> Option<String> {
        let counts = [
            (self.not_a_number, "a NaN (magenta)"),
            (self.infinite, "an infinity and no NaN (blue)"),
        ];
        let parts = counts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = parts
            .map(|(count, what)| format!("{count} pixels have a sample with {what}"))
            .collect();
        let range = match self.infinite > 0 && !frame.settings.shader.float32 {
            true => {
                " The target has 16-bit floats, which end at 65504; `shader.float32` widens it."
            }
            false => "",
        };
        (!parts.is_empty()).then(|| format!("{}.{range}", parts.join(", and ")))
    }

    /// Says why the colour is black, if it is, for a draw that wrote some samples.
    pub fn why_black(&self, frame: &Recorder, drawing: &UserDraw) -> Option<String> {
        let shown = drawing.shown.as_ref().filter(|_| self.is_blank() && self.not_finite() == 0)?;
        let name = shown.label();
        let mut why = match frame.settings.shader.blend {
            Blending::Alpha => format!(
                "The colour is black: `{name}` is blended by its alpha, and its alpha or its colour is zero everywhere."
            ),
            _ => format!("The colour is black: `{name}` is zero or less at every sample."),
        };
        if self.only_alpha > 0 {
            why += " Its alpha is not, and `shader.show=alpha` shows that.";
        }
        let others = drawing.outputs.iter().filter(|other| other.location != shown.location);
        let others: Vec<_> =
            others.map(|other| format!("`{}` at {}", other.label(), other.location)).collect();
        if !others.is_empty() {
            why += &format!(" Not shown: {}; `shader.output` chooses.", others.join(", "));
        }
        let is_zero = |binding: &&Binding| binding.guessed && binding.is_zero();
        let zeros: Vec<_> = drawing
            .report
            .bindings
            .iter()
            .filter(is_zero)
            .take(4)
            .map(|zero| format!("`{}`", zero.name))
            .collect();
        if !zeros.is_empty() {
            why += &format!(" Guessed to be zero: {}.", zeros.join(", "));
        }
        let switches = switches_of([&drawing.fragment]).into_iter().take(4);
        let switches: Vec<_> = switches.map(|name| format!("`{name}`")).collect();
        if !switches.is_empty() {
            why += &format!(" It asks about {}, which --define can set.", switches.join(", "));
        }
        Some(why)
    }
}

/// Draws again, with one stage after another switched off, until some sample is written.
pub fn why_unwritten(frame: &Recorder, drawing: &UserDraw) -> Result<String> {
    let (color, mask) = (
        frame.per_sample(Format::Rgba16F)?,
        frame.per_sample(drawing.surfaces.mask().desc().format)?,
    );
    let targets = Targets::new(
        &[Some(&color), Some(&mask)],
        Some(&frame.per_sample(Format::Depth24Stencil8)?),
    );
    let writes = |change: &dyn Fn(&GeometryPass, &mut Pass)| -> Result<bool> {
        frame.gpu.run(&Pass { targets: targets.clone(), ..drawing.clear.clone() })?;
        let mut pass = Pass { targets: targets.clone(), ..frame.pass_of(&drawing.pass) };
        change(&drawing.pass, &mut pass);
        frame.gpu.run(&pass)?;
        let samples =
            frame.plan.size.map(u64::from).iter().product::<u64>() * u64::from(frame.plan.samples);
        Ok(u64::from(histogram(frame.gpu, (&mask).into(), &[])?.bins[0]) < samples)
    };
    let untested = |pass: &mut Pass, multisample| {
        let State { cull, rasterizer, .. } = pass.state;
        pass.state = State { multisample, cull, rasterizer, ..State::default() }
    };
    let (own, unit) = (&frame.settings.shader, &drawing.fragment);
    let why = if own.depth_test && writes(&|_, pass| pass.state.depth = None)? {
        let test = format!("every sample failed the depth test, GL_{}", gl_name(own.depth_compare));
        match unit.mentions("gl_FragDepth")
            && own.depth_compare == Compare::Less
            && own.clear_depth.is_none()
        {
            true => format!(
                "the shader writes depth at the far plane, so {test}. Set `shader.depth_compare=less-equal`, or `shader.depth_test=off`"
            ),
            false => test,
        }
    } else if writes(&|_, pass| untested(pass, pass.state.multisample))? {
        let from =
            if unit.mentions(EXPORT) { "its export".into() } else { own.reference.to_string() };
        format!(
            "every sample failed the stencil test, GL_{} of {from} against {}",
            gl_name(own.stencil_compare),
            own.clear_stencil
        )
    } else if writes(&|_, pass| {
        untested(pass, Multisample { alpha_to_coverage: false, ..pass.state.multisample })
    })? {
        "alpha is zero, or too low for alpha-to-coverage to keep a sample".into()
    } else if writes(&|_, pass| untested(pass, Multisample::default()))? {
        "the sample mask or the sample coverage leaves no sample".into()
    } else if writes(&|geometry, pass| {
        untested(pass, Multisample::default());
        pass.shader = geometry.shader_with(Source::File("inspect/probe.frag")).flag("STORE_MASK");
    })? {
        match (unit.mentions("discard") || unit.mentions("demote"), unit.mentions("gl_SampleMask")) {
            (true, false) => "the shader discarded every fragment",
            (false, true) => "the shader's `gl_SampleMask` dropped every sample",
            _ => "the shader discarded every fragment, or dropped its samples through `gl_SampleMask`",
        }
        .into()
    } else if drawing.pass.moves_vertices() {
        "the vertex shader puts no triangle on the screen, or only culled or clipped ones. Look at its matrices, `shader.geometry` and `shader.cull`".into()
    } else {
        "no triangle is in view, or only culled ones".into()
    };
    Ok(format!("Nothing was drawn: {why}."))
}

fn gl_name(compare: Compare) -> String {
    compare.name().replace("less-", "l").replace("greater-", "g").replace('-', "").to_uppercase()
}
