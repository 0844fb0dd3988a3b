//! Material classes in the stencil buffer: one draw tags them, and each is lit by its own pass.

use super::{Exporter, id_heat};
use crate::gpu::{Compare, Format, State, StencilTest, Targets};
use crate::render::build::{Build, Drawn, SHADES};
use crate::render::display::Show;
use crate::render::surfaces::{Keep, Prepass};
use crate::render::{Result, Stage};
use crate::settings::{Settings, StencilShow, View};

/// In the order of `deferred/gbuffer.glsl`.
const CLASSES: [&str; 5] = ["sky", "dielectric", "metal", "part metal", "unlit"];

pub fn is_shown(show: StencilShow) -> bool {
    matches!(show, StencilShow::Classes | StencilShow::Tagged | StencilShow::Branching)
}

pub fn class_name(settings: &Settings, id: u8) -> Option<&'static str> {
    let tagging = settings.view == View::Stencil && is_shown(settings.stencil.show);
    CLASSES.get(usize::from(id)).copied().filter(|_| tagging)
}

pub fn draw(build: &mut Build) -> Result<Drawn> {
    let own = &build.settings.stencil;
    build.switch_lights_on()?;
    let draws = build.scene.everything(build.gpu)?;
    let surfaces = build.surfaces(Some(Format::Rgba32Ui), Keep::default(), Some(0))?;
    let exporter = Exporter::new(build, own.method, StencilTest::replace(0), 0, false)?;
    // The tests must be late for the export to count, so these masks are raster masks.
    let pass = build.surface_pass("G-buffer and tags", "deferred/gbuffer.frag", &draws, &surfaces);
    build.draw_surfaces(exporter.attach(pass), &draws, Prepass::None)?;
    exporter.finish(build, &surfaces.depth_stencil)?;

    let lit = build.per_sample(Format::Rgba16F)?;
    let targets = Targets::new(&[Some(&lit)], Some(&surfaces.depth_stencil));
    let entries = surfaces.color();
    let light = |label: &str| {
        build
            .screen_pass(label, "stencil/light_class.frag", targets.clone())
            .input("uGBuffer", entries)
    };
    let of_class = |(class, name)| {
        let only_its_own = State::with_stencil(StencilTest::read_only(Compare::Equal, class));
        light(&format!("light: {name}")).define("CLASS", class).state(only_its_own)
    };
    let passes = match own.show {
        StencilShow::Branching => vec![light("light every class")],
        _ => (0..).zip(CLASSES).map(of_class).collect(),
    };
    for pass in passes {
        let pass = build.counting(pass, &[SHADES])?;
        build.run(Stage::Lighting, pass)?;
    }
    let colors = build.box_resolve(&lit)?;
    let show = if own.show == StencilShow::Classes {
        Show::Heat(id_heat(build, &surfaces))
    } else {
        Show::Lit
    };
    Ok(Drawn { surfaces, colors, show })
}
