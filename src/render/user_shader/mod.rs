//! The shader view: the user's fragment shader, on the current scene.

pub(super) mod rewrite;
mod tokens;

use super::build::{Build, Drawn};
use super::display::Show;
use super::stencil::{Exporter, id_heat};
use super::surfaces::{Keep, Prepass};
use super::{RenderError, Result};
use crate::gpu::{DepthTest, Format, GpuError, Pass, Shader, Source, StencilTest};
use crate::settings::{ShaderShow, StencilMethod};

/// A shader to start from.
pub struct Example {
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! example {
    ($name:literal, $file:literal) => {
        Example {
            name: $name,
            source: include_str!(concat!("../../../shaders/user/examples/", $file)),
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("Coverage", "coverage.frag"),
    example!("Post-depth coverage", "post_depth.frag"),
    example!("Selective discard", "selective_discard.frag"),
    example!("Per-sample shading", "per_sample.frag"),
    example!("Stencil from a mask", "stencil_mask.frag"),
    example!("A skipped export", "skipped_export.frag"),
];

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let own = &build.settings.shader;
    let source = own.source.as_deref().unwrap_or(EXAMPLES[0].source);
    let export = build.plan.caps.working(&crate::gpu::Extension::STENCIL_EXPORT);
    let user = rewrite::rewrite(source, &build.plan.caps).map_err(RenderError::Shader)?;
    user.notes.iter().for_each(|note| build.note(note));
    build.note_solid_glass();
    build.offer_id_mask()?;

    let draws = build.scene.everything(build.gpu)?;
    let surfaces = build.surfaces_on(
        BACKGROUND,
        Some(Format::Rgba16F),
        Keep { mask: true, owner: false },
        Some(0),
    )?;
    let shader = (user.qualifiers.iter()).fold(
        Shader::new(Source::File("user/user.vert"), Source::Text(user.text.as_str().into())),
        |shader, (name, qualifiers)| shader.define(name, qualifiers),
    );
    // Not `Build::pass`, whose macros and uniforms could collide with the user's names.
    let mut pass =
        Pass::new("your shader", shader.flag("STORE_MASK"), surfaces.targets(), draws.work());
    let offered = |(name, _): &&(&str, _)| ["uWorldToClip", "uTime", "uMaskTexture"].contains(name);
    pass.inputs.extend(build.shared_inputs.iter().filter(offered).cloned());
    pass.state.depth = own.depth_test.then_some(DepthTest::LESS);

    let write = StencilTest { on_pass: own.operation, ..StencilTest::replace(own.reference) };
    pass.state.stencil = Some(write);
    let redirected = user.exports_stencil && export.is_none();
    let exporter = redirected
        .then(|| Exporter::new(build, StencilMethod::BitPlanes, write, 0, user.early_tests))
        .transpose()?;
    if let Some(exporter) = &exporter {
        pass.state.stencil = None;
        pass = exporter.attach(pass);
    }
    build
        .draw_surfaces(pass, &draws, Prepass::None)
        .map_err(|error| blame_user(error, own.file.as_deref()))?;
    exporter.map(|exporter| exporter.finish(build, &surfaces.depth_stencil)).transpose()?;

    let colors = build.box_resolve(surfaces.color())?;
    let show = match own.show {
        ShaderShow::Auto if user.writes_color => Show::Plain(colors.resolved.clone(), None),
        ShaderShow::Color => Show::Plain(colors.resolved.clone(), None),
        ShaderShow::Auto if user.exports_stencil => Show::Heat(id_heat(build, &surfaces)),
        ShaderShow::Stencil => Show::Heat(id_heat(build, &surfaces)),
        ShaderShow::Auto | ShaderShow::Mask => Show::Heat(build.mask_heat(surfaces.mask())?),
        ShaderShow::Depth => Show::Heat(build.depth_heat(&surfaces.depth_stencil)?),
    };
    Ok(Drawn { surfaces, colors, show })
}

const BACKGROUND: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn blame_user(error: RenderError, file: Option<&std::path::Path>) -> RenderError {
    let name = file.map_or("the shader".into(), |file| file.display().to_string());
    match error {
        RenderError::Gpu(GpuError::Compile { log, .. }) => {
            RenderError::Shader(format!("{name} does not compile:\n{log}"))
        }
        RenderError::Gpu(GpuError::Unbound(input)) => RenderError::Shader(format!(
            "{name} uses `{input}`, which samplescope cannot supply. It has `sampler2D uMaskTexture` and `float uTime`"
        )),
        other => other,
    }
}
