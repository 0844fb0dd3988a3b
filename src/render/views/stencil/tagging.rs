//! Material classes in the stencil buffer: one draw tags them, and each is lit by its own pass.

use crate::gpu::{Compare, Format, State, StencilTest, Targets};
use crate::render::error::Result;
use crate::render::frame::{Drawn, GeometryPass, Keep, Recorder, SHADES, Show, Stage};
use crate::render::stages::stencil_export::Exporter;
use crate::render::stages::{heatmaps, lights, resolve, surfaces};
use crate::settings::StencilShow;

/// In the order of `deferred/gbuffer.glsl`.
const CLASSES: [&str; 5] = ["sky", "dielectric", "metal", "part metal", "unlit"];

pub fn is_shown(show: StencilShow) -> bool {
    matches!(show, StencilShow::Classes | StencilShow::Tagged | StencilShow::Branching)
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let own = &frame.settings.stencil;
    frame.id_names = CLASSES.map(String::from).into();
    lights::switch_on(frame, frame.settings.into())?;
    let draws = frame.scene.everything(frame.gpu)?;
    let surfaces = surfaces::cleared(frame, Some(Format::Rgba32Ui), Keep::default(), Some(0))?;
    let exporter = Exporter::new(frame, own.method, StencilTest::replace(0), 0, false)?;
    // The tests must be late for the export to count, so these masks are raster masks.
    let pass = GeometryPass::new("G-buffer and tags", "deferred/gbuffer.frag", &draws, &surfaces);
    surfaces::draw(frame, exporter.attach(pass))?;
    exporter.finish(frame, &surfaces.depth_stencil)?;

    let lit = frame.per_sample(Format::Rgba16F)?;
    let targets = Targets::new(&[Some(&lit)], Some(&surfaces.depth_stencil));
    let entries = surfaces.color();
    let light = |label: &str| {
        frame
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
        let pass = frame.counting(pass, &[SHADES])?;
        frame.run(Stage::Lighting, pass)?;
    }
    let colors = resolve::plain(frame, &lit)?;
    let show = if own.show == StencilShow::Classes {
        let name = |id: u8| match CLASSES.get(usize::from(id)) {
            Some(class) => format!("{id} {class}"),
            None => id.to_string(),
        };
        Show::Heat(heatmaps::stencil(&frame.settings.stencil, &surfaces.depth_stencil, name))
    } else {
        Show::Lit
    };
    Ok(Drawn { surfaces, colors, show })
}
