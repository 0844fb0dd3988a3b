//! One serialisable value that fully describes a picture.

mod capture;
mod choice;
mod compare;
mod coverage;
mod figure;
mod file;
mod key;
mod lighting;
mod materials;
mod migration;
pub mod objects;
pub mod presets;
mod quality;
mod raster;
#[cfg(test)]
pub(crate) mod reference;
mod section;
mod shader;
mod stencil;
#[cfg(test)]
mod tests;
mod views;

pub use capture::{CaptureSettings, draw_list};
pub use choice::Choice;
pub use compare::{Compare, StencilOp};
pub use coverage::{
    AlphaRule, Backdrop, Coverage, Heatmap, Order, Shading, StencilPattern, SubPixel,
};
pub use figure::{
    Annotation, AnnotationKind, CompareMode, Comparison, Digits, Dots, Figure, Ground, Inset, Pen,
    Picture, Style,
};
pub use file::{SettingsError, parse};
pub use key::{Change, Key, split_list};
pub use lighting::{
    Deferred, DeferredShow, EdgeTest, Lighting, Oit, Resolve, ResolveFilter, Transparency,
    TransparencyShow, Visibility, VisibilityShow, Weighting,
};
pub use materials::{Animation, CutoutMipmaps, Framing, Import, Materials, Minification, UpAxis};
pub use objects::Objects;
pub use quality::{Post, PostFilter, Quality, QualityReport, QualityShow, Technique};
pub use raster::{Raster, ShadingRate};
pub use section::{Checked, OutOfRange, dotted};
pub use shader::{
    Blending, Content, Culling, Encoding, Feed, Geometry, Included, Quantity, ShaderShow,
    UserShader,
};
pub use stencil::{
    IdSource, Mapping, SecondDraw, Stencil, StencilMethod, StencilShow, Stroke, Tests,
};
pub use views::View;

use std::path::PathBuf;

pub(crate) use choice::choice;
pub(crate) use key::{change, key, keys};
pub(crate) use section::section;
pub(crate) use views::views;

/// The frame's size where there is no window to take it from.
pub const DEFAULT_SIZE: [u32; 2] = [640, 360];
pub const MAX_LIGHTS: u32 = 1024;

section! {
    /// A move away from the scene's own viewpoint, so that it suits a model of any size.
    CameraSettings {
        /// Which of the scene's cameras to start from. Past the last, the scene is framed whole.
        index: u32 = 0,
        /// Degrees around the pivot.
        yaw: f32 = 0.0 => -1e6..=1e6,
        /// Degrees upwards.
        pitch: f32 = 0.0 => -180.0..=180.0,
        /// Multiplies the distance to the pivot.
        distance: f32 = 1.0 => 1e-4..=1e4,
        /// Moves the pivot along the scene's axes, in multiples of the viewpoint's distance.
        pan: [f32; 3] = [0.0; 3] => -1e6..=1e6,
        /// Degrees of yaw added for each second of `time`.
        turn: f32 = 4.0 => -360.0..=360.0,
    }
}

section! {
    Settings {
        /// A built-in scene, used if there is no `model`.
        scene: String = "showcase".into(),
        /// A glTF, GLB, OBJ, STL or PLY file, or a captured frame.
        model: Option<PathBuf> = None,
        view: View = View::Coverage,
        /// Width and height. Without it, half the window's viewport, or 640x360.
        size: Option<[u32; 2]> = None,
        /// 1, 2, 4, 8, 16 or 32, if the driver has that count.
        samples: u32 = 4,
        /// Post-depth coverage, emulated where the driver lacks it.
        post_depth: bool = true,
        /// Stencil export, emulated where the driver lacks it.
        stencil_export: bool = true,
        /// Point lights, besides the sun and the sky.
        lights: u32 = 3 => 0..=MAX_LIGHTS,
        /// In stops, before tone mapping.
        exposure: f32 = 0.0 => -16.0..=16.0,
        /// Seconds of animation: it moves the camera, the lights and the patterns.
        time: f32 = 0.0 => -1e6..=1e6,
        /// Extensions to act as if the driver lacked.
        disabled_extensions: Vec<String> = vec![],
        /// The most that one frame's targets may take.
        memory_budget_mib: u32 = 4096,
        camera: CameraSettings = CameraSettings::default(),
        objects: Objects = Objects::default(),
        import: Import = Import::default(),
        animation: Animation = Animation::default(),
        capture: CaptureSettings = CaptureSettings::default(),
        materials: Materials = Materials::default(),
        raster: Raster = Raster::default(),
        coverage: Coverage = Coverage::default(),
        deferred: Deferred = Deferred::default(),
        resolve: Resolve = Resolve::default(),
        post: Post = Post::default(),
        quality: Quality = Quality::default(),
        stencil: Stencil = Stencil::default(),
        second_draw: SecondDraw = SecondDraw::default(),
        transparency: Transparency = Transparency::default(),
        visibility: Visibility = Visibility::default(),
        shader: UserShader = UserShader::default(),
        compare: Comparison = Comparison::default(),
        picture: Picture = Picture::default(),
        figure: Figure = Figure::default(),
    }
}

impl Settings {
    /// Drops what suits only the scene that is about to be replaced.
    pub fn forget_scene(&mut self) {
        (self.camera, self.picture, self.objects, self.animation, self.capture) =
            Default::default();
        self.figure.forget_places();
        self.import.lines_and_points = true;
        // Together, these are what a version 1 file is given, and no choice of the user's.
        let Materials { normal_maps, occlusion_maps, minification, .. } = &mut self.materials;
        if self.import.framing == Framing::Box && !*normal_maps && !*occlusion_maps {
            (*normal_maps, *occlusion_maps, *minification) = (true, true, Minification::File);
        }
    }

    /// Refuses values that no driver could draw. What this driver can draw is for
    /// [`plan`](crate::render::plan) to say.
    pub fn validate(&self) -> Result<(), SettingsError> {
        self.capture.listed_draws()?;
        self.check(None).map_err(|OutOfRange { mut path, why }| {
            path.reverse();
            SettingsError(format!("`{}` {why}", path.join(".")))
        })
    }
}

/// The settings of the lit picture that the quality view scores.
pub fn scored(settings: &Settings) -> Settings {
    let mut lit = Settings {
        view: match settings.quality.technique {
            Technique::Forward => View::Shaded,
            Technique::Deferred => View::Deferred,
            Technique::Visibility => View::Visibility,
            Technique::Shader => View::Shader,
        },
        size: Some(settings.size.unwrap_or(DEFAULT_SIZE)),
        quality: Quality { samples: settings.quality.samples, ..Quality::default() },
        compare: Comparison::default(),
        picture: Picture::default(),
        figure: Figure::default(),
        ..settings.clone()
    };
    (lit.deferred.show, lit.visibility.show) = (DeferredShow::Lit, VisibilityShow::Lit);
    if lit.view == View::Shader {
        lit.shader.show = ShaderShow::Color;
    }
    lit
}
