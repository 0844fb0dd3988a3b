//! One draw of the user's shader, with all that feeds it.

use std::rc::Rc;

use glam::{DVec4, UVec2};

use super::corners::Corners;
use super::language::{self, EXPORT, EXPORT_STAND_IN};
use super::outputs::{self, BITS_LOCATION, UserOutput};
use super::quantities::measure;
use super::remedies::Remedies;
use super::report::{Binding, BindingKind, Given, ShaderReport};
use super::sizes::OF_SAMPLER;
use super::stages::{Stages, blame};
use super::supply::Supply;
use super::textures::Samplers;
use super::uniforms::{Uniforms, Unnamed};
use super::{assemble, materials, screen, state};
use crate::glsl::{LineMap, Unit};
use crate::gpu::{
    Clear, Compare, Extension, Format, Input, Pass, Source, StencilOp, Targets, Texture,
    TextureDesc, Work,
};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{
    FragmentStage, GeometryPass, Recorder, Replay, Stage, Surfaces, Unknown, VertexStage,
};
use crate::render::plan::Footprint;
use crate::render::stages::loop_budget::LoopBudget;
use crate::render::stages::stencil_export::Exporter;
use crate::render::stages::surfaces;
use crate::settings::{Blending, Culling, Geometry, Quantity, Settings, StencilMethod, Tests};

const TARGETS: Footprint = Footprint { per_sample: 28, per_pixel: 40 };

pub fn footprint(_: &Settings) -> Footprint {
    TARGETS
}

pub struct UserDraw {
    pub surfaces: Surfaces,
    /// The shown output exactly, if it holds integers.
    pub bits: Option<Texture>,
    pub outputs: Vec<UserOutput>,
    pub shown: Option<UserOutput>,
    /// The fragment stage, as the switches left it.
    pub fragment: Unit,
    pub report: ShaderReport,
    /// Whether any uniform's name suggested nothing.
    pub has_unnamed: bool,
    pub clear: Pass,
    pub pass: GeometryPass,
}

/// Draws into an empty recording. If a loop runs out of turns, it starts again with all cut short.
pub fn draw(frame: &mut Recorder, stages: &Stages, unnamed: Unnamed) -> Result<UserDraw> {
    if stages.loops.is_empty() {
        return draw_with(frame, stages, unnamed, &[]);
    }
    let (untouched, mut budget) = (frame.another(frame.detail), LoopBudget::new(frame.gpu)?);
    let whole = draw_with(frame, stages, unnamed, &budget.inputs())?;
    let Some(endless) = budget.ran_out(frame.gpu, &stages.loops)? else { return Ok(whole) };
    drop(whole);
    *frame = untouched;
    let cut = draw_with(frame, stages, unnamed, &budget.inputs())?;
    frame.note(budget.note(endless) + &cut.report.guesses_behind(endless));
    Ok(cut)
}

fn draw_with(
    frame: &mut Recorder,
    stages: &Stages,
    unnamed: Unnamed,
    budget: &[(&'static str, Input)],
) -> Result<UserDraw> {
    let (settings, own) = (frame.settings, &frame.settings.shader);
    let on_screen = screen::is_wanted(own, stages);
    let outputs = outputs::of(stages);
    let which = outputs::shown(&outputs, own.output)?;
    let shown = which.map(|which| outputs[which].clone());
    let is_whole = shown.as_ref().is_some_and(|output| output.kind.scalar.is_whole());
    let mut fragment = under_switches(frame, &stages.fragment);

    let mut report = ShaderReport { remarks: stages.remarks.clone(), ..ShaderReport::default() };
    let mut supply =
        Supply::new(TARGETS.bytes(frame.plan.size, frame.plan.samples), settings.memory_budget_mib);
    if is_whole || own.float32 {
        let wide = TextureDesc::target(Format::Rgba32F, frame.plan.size, frame.plan.samples);
        supply.spend(wide.bytes() << u8::from(is_whole), "a target of 32 bits")?;
    }
    let (feeding, has_unnamed) = bind(frame, stages, unnamed, on_screen, &mut supply, &mut report)?;

    if stages.units().any(|unit| unit.is_vulkan) {
        let reads_a_frame = on_screen || supply.reads_the_scene;
        language::point_y_down(&mut fragment, reads_a_frame, &mut report.remarks);
    }

    // For a full-screen shader, the remedies apply to the scene in its samplers, not to the shader.
    let mut vertex = stages.vertex.clone();
    let remedies = match on_screen {
        true => Remedies::default(),
        false => Remedies::apply(settings, vertex.as_mut(), &mut fragment, &mut report.remarks),
    };

    let (mut lines, varyings, covers) =
        (LineMap::default(), &stages.varyings, state::covers(settings));
    let vertex_text = assemble::vertex(vertex, &fragment, &feeding, varyings, &mut lines);
    let fragment_text = assemble::fragment(
        &fragment,
        &outputs,
        shown.as_ref(),
        varyings,
        covers,
        remedies.cuts,
        &mut lines,
    );

    let surfaces = Surfaces {
        color: Some(frame.per_sample(if is_whole || own.float32 {
            Format::Rgba32F
        } else {
            Format::Rgba16F
        })?),
        mask: Some(frame.per_sample(Format::for_mask(frame.plan.samples))?),
        // An emulated stencil export needs the owner's output location.
        owner: (frame.keeps_owners && !fragment.mentions(EXPORT_STAND_IN))
            .then(|| frame.per_sample(Format::Rg32Ui))
            .transpose()?,
        depth_stencil: frame.per_sample(Format::Depth24Stencil8)?,
        uses_stencil: true,
    };
    let bits = is_whole.then(|| frame.per_sample(Format::Rgba32Ui)).transpose()?;
    let with_bits = |mut targets: Targets| {
        if bits.is_some() {
            targets.colors.resize(BITS_LOCATION, None);
            targets.colors.push(bits.clone());
        }
        targets
    };
    let mut clear = Pass::fixed("clear", with_bits(surfaces.targets()), Work::Nothing)
        .clear(Clear::Colors([0.0; 4]))
        .clear(Clear::DepthStencil(own.cleared_depth(), own.clear_stencil));
    clear.clears.append(&mut supply.clears);
    frame.run_step(Stage::Geometry, clear.clone(), Replay::Clear(own.clear_stencil))?;

    let screen = on_screen.then(|| screen::scene(frame, stages)).transpose()?;
    let scene = screen.as_ref().unwrap_or(&frame.scene).clone();
    let draws = scene.everything(frame.gpu)?;
    let exporter = exporter(frame, &fragment)?;
    let mut pass = GeometryPass {
        vertex: VertexStage {
            source: Source::Text(vertex_text.into()),
            defines: vec![],
            clip_distances: stages.clip_distances,
            outputs: None,
        },
        fragment: FragmentStage::Foreign(Source::Text(fragment_text.into())),
        tests: language::tests_of(&fragment),
        unknown: unknown(settings, stages),
        inputs: [&lab_inputs(frame, on_screen), budget].concat(),
        ..state::apply(settings, remedies, GeometryPass::new("your shader", "", &draws, &surfaces))
    };
    pass = exporter.iter().fold(pass, |pass, exporter| exporter.attach(pass));
    pass.targets = with_bits(pass.targets);
    let mut pass = (pass.flag_if("STORE_BITS", is_whole))
        .input("uWhichOutput", which.unwrap_or(0) as i32)
        .input("the user's", Input::Named(supply.inputs.into()));
    let corners = Rc::new(Corners::new(
        frame.stock.gpu.clone(),
        scene,
        frame.pass_of(&pass),
        varyings.clone(),
    ));
    if stages.vertex.is_some() {
        frame.subject = Some(corners.clone());
    }
    pass.vertex.outputs = Some(Rc::new(move |primitive| corners.inputs(primitive)));
    surfaces::draw_all(frame, std::slice::from_mut(&mut pass))
        .map_err(|error| blame(error, own, &lines))?;
    exporter.map(|exporter| exporter.finish(frame, &surfaces.depth_stencil)).transpose()?;

    match screen {
        Some(screen) => frame.drawn_instead = Some(screen),
        None if own.blend == Blending::Off => surfaces::note_solid_glass(frame),
        None => {}
    }
    if on_screen && own.geometry == Geometry::Auto {
        report.remarks.push(
            "It is drawn over the whole screen; `shader.geometry=scene` draws it on the scene."
                .into(),
        );
    }
    Ok(UserDraw { surfaces, bits, outputs, shown, fragment, report, has_unnamed, clear, pass })
}

/// Gives the code that feeds the inputs, and whether any uniform's name suggested nothing.
fn bind(
    frame: &mut Recorder,
    stages: &Stages,
    unnamed: Unnamed,
    on_screen: bool,
    supply: &mut Supply,
    report: &mut ShaderReport,
) -> Result<(assemble::Feeding, bool)> {
    for (name, value) in &stages.guessed_defines {
        report.add(Binding::new(name, BindingKind::Define, value, true));
    }
    let mut inputs = Given::new(&frame.settings.shader.inputs);
    let feeding = assemble::feed(stages, &mut inputs, on_screen, report)?;
    let mut samplers = Samplers::new(frame, stages, on_screen);
    samplers.supply(stages, supply, report)?;
    let mut uniforms = Uniforms::new(frame, stages, unnamed, on_screen, supply.sizes.clone());
    uniforms.supply(supply, report)?;
    if !on_screen {
        materials::follow(&frame.scene, supply)?;
    }
    let given = frame.settings.shader.uniforms.values();
    if report
        .bindings
        .iter()
        .map(|own| &own.value)
        .chain(given)
        .any(|value| value.contains(OF_SAMPLER))
    {
        materials::follow_sizes(supply, |sizes, supply| {
            let mut again = Uniforms::new(frame, stages, unnamed, on_screen, sizes);
            again.supply_unwritten(supply, &mut ShaderReport::default())
        })?;
    }
    let (idle, has_unnamed) =
        (uniforms.given.unused().cloned().collect::<Vec<_>>(), uniforms.has_unnamed);

    let idle = (inputs.unused().map(|name| ("input", name)))
        .chain(idle.iter().map(|name| ("uniform", name)))
        .chain(samplers.given.unused().map(|name| ("sampler", name)));
    for (kind, name) in idle.filter(|(_, name)| !frame.settings.shader.guessed.contains(name)) {
        let near = |binding: &&Binding| strsim::jaro_winkler(&binding.name, name) > 0.85;
        let nearest =
            report.bindings.iter().find(near).map(|near| format!(" It has `{}`.", near.name));
        let nearest = nearest.unwrap_or_default();
        report
            .remarks
            .push(format!("The shader uses no {kind} `{name}`, so that value is idle.{nearest}"));
    }
    frame.compared_with(samplers.contents.lab);
    Ok((feeding, has_unnamed))
}

/// What the CPU reference cannot know of the draw.
fn unknown(settings: &Settings, stages: &Stages) -> Option<Unknown> {
    let (own, mentions) = (&settings.shader, |word| stages.fragment.mentions(word));
    let tests_its_export = mentions(EXPORT) && own.stencil_compare != Compare::Always;
    let drops = ["discard", "demote", "gl_SampleMask"].into_iter().any(mentions);
    if stages.vertex.is_some() {
        Some(Unknown::Positions)
    } else if own.cleared_depth() != 1.0 || own.cull != Culling::Material || tests_its_export {
        Some(Unknown::State)
    } else if mentions("gl_FragDepth") {
        Some(Unknown::Anything)
    } else {
        (drops || state::covers(settings))
            .then_some(Unknown::Discards("what your shader discards or masks"))
    }
}

/// Those of `user/feeds.glsl`.
fn lab_inputs(frame: &Recorder, on_screen: bool) -> Vec<(&'static str, Input)> {
    let camera = if on_screen { screen::CAMERA } else { frame.camera };
    let vector = |quantity| DVec4::from_slice(&measure(frame, quantity)).as_vec4();
    vec![
        ("uWorldToClip", camera.world_to_clip().into()),
        ("uWorldToView", camera.view.into()),
        ("uEye", vector(Quantity::CameraPosition).into()),
        ("uLamp", vector(Quantity::LightPosition).into()),
        ("uToSun", vector(Quantity::ToLight).truncate().into()),
        ("uFrameSize", UVec2::from(frame.plan.size).as_vec2().into()),
    ]
}

fn under_switches(frame: &Recorder, own: &Unit) -> Unit {
    let (mut unit, settings, caps) = (own.clone(), frame.settings, &frame.plan.caps);
    if !settings.shader.switches {
        return unit;
    }
    unit.post_depth = settings.post_depth;
    if settings.post_depth && !own.post_depth {
        let working = caps.working(&Extension::POST_DEPTH);
        unit.extensions.extend(working.map(|extension| extension.name().into()));
    }
    if !settings.stencil_export {
        [EXPORT, "gl_FragStencilRefAMD"]
            .into_iter()
            .for_each(|name| unit.rename(name, EXPORT_STAND_IN));
    }
    unit
}

/// What stands in for stencil export, if the shader needs that.
fn exporter(frame: &mut Recorder, fragment: &Unit) -> Result<Option<Exporter>> {
    if !fragment.tokens().any(|token| token.is(EXPORT_STAND_IN)) {
        return Ok(None);
    }
    let (own, is_early) = (&frame.settings.shader, language::tests_of(fragment) != Tests::Late);
    let test = state::stencil(own);
    // The emulation can only store each sample's last exported value, after the draw. Any other
    // stencil state must not depend on the export.
    let is_plain = test.compare == Compare::Always
        && match test.on_pass {
            StencilOp::Replace => test.on_depth_fail == StencilOp::Keep,
            _ => test.on_depth_fail != StencilOp::Replace,
        };
    if !is_plain && !is_early {
        return Err(RenderError::Refused(
            "without stencil export, a value can be stored but not tested: `shader.stencil_compare` \
             must be `always`, and `shader.on_depth_fail` `keep`"
                .into(),
        ));
    }
    Exporter::new(frame, StencilMethod::BitPlanes, test, own.clear_stencil, is_early).map(Some)
}
