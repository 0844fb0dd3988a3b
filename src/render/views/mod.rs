//! A file or folder for each view, with its `footprint`, the settings that it `reads`, and its
//! `draw`. `settings/views.rs` lists them, and none imports another.

mod coverage;
mod deferred;
pub(super) mod quality;
mod shaded;
pub(super) mod shader;
mod stencil;
mod transparency;
mod visibility;

pub use deferred::{Entry, entries_at};
pub use shader::{
    Binding, BindingKind, EXAMPLES, Exact, OutputValues, ShaderReport, outputs_at, remarks,
    stage_name,
};
pub use transparency::{Node, nodes_at};

use super::captured;
use super::error::{RenderError, Result};
use super::filtered;
use super::frame::{Drawn, Recorder};
use super::plan::Footprint;
use super::reads::Reads;
use crate::gpu::Caps;
use crate::scene::Scene;
use crate::settings::{Choice, Settings, View, keys, scored, views};

pub struct Definition {
    footprint: fn(&Settings) -> Footprint,
    pub draw: fn(&mut Recorder) -> Result<Drawn>,
    reads: fn(&mut Reads),
}

macro_rules! define {
    ($($variant:ident in $module:ident = $name:literal: $about:literal,)*) => {
        pub fn of(view: View) -> Definition {
            match view {
                $(View::$variant => Definition {
                    footprint: $module::footprint,
                    draw: $module::draw,
                    reads: $module::reads,
                },)*
            }
        }
    };
}
views!(define);

/// How a view shows a captured frame, unless it needs the lab's materials.
fn of_capture(view: View) -> Option<Definition> {
    let own = of(view);
    let stencil: fn(&mut Reads) = |reads| reads.always(keys![stencil.isolate, stencil.mark_mixed]);
    Some(match view {
        View::Shaded | View::Shader => Definition { draw: captured::draw, reads: |_| {}, ..own },
        View::Stencil => Definition { draw: captured::draw_stencil, reads: stencil, ..own },
        View::Coverage => {
            Definition { draw: coverage::draw_captured, reads: coverage::reads_captured, ..own }
        }
        View::Quality => own,
        View::Deferred | View::Transparency | View::Visibility => return None,
    })
}

/// Why a view cannot show this scene, if it cannot.
pub fn view_refusal(view: View, scene: &Scene) -> Option<String> {
    (scene.capture.is_some() && of_capture(view).is_none()).then(|| {
        format!(
            "the {} view lights samplescope's own materials, and a captured frame has none",
            view.name()
        )
    })
}

fn for_scene(view: View, scene: &Scene) -> Definition {
    scene.capture.as_ref().and(of_capture(view)).unwrap_or(of(view))
}

/// Draws whichever view the frame's settings name.
pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let (view, scene) = (frame.settings.view, &frame.scene.scene);
    match view_refusal(view, scene) {
        Some(why) => Err(RenderError::Refused(why)),
        None => (for_scene(view, scene).draw)(frame),
    }
}

pub fn footprint(settings: &Settings) -> Footprint {
    let mut own = (of(settings.view).footprint)(settings);
    if settings.view == View::Quality {
        let lit = footprint(&scored(settings));
        own.per_sample += lit.per_sample;
        own.per_pixel += lit.per_pixel;
    }
    Footprint { per_pixel: own.per_pixel + filtered::bytes_per_pixel(settings), ..own }
}

/// What each setting does to the picture that these give.
pub fn reads<'a>(settings: &'a Settings, caps: &'a Caps, scene: &'a Scene) -> Reads<'a> {
    let mut reads = Reads::new(settings, caps, scene);
    (for_scene(settings.view, scene).reads)(&mut reads);
    if scene.capture.is_some() {
        captured::reads(&mut reads);
    } else if settings.view != View::Shader {
        reads.only_if(false, keys![capture], "the input is not a captured frame");
    }
    filtered::reads(&mut reads);
    if settings.view == View::Quality {
        reads.include(self::reads(&scored(settings), caps, scene), keys![compare, picture, figure]);
    }
    reads
}
