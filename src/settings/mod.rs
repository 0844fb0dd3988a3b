//! One serialisable value that fully describes a picture.

mod choice;
mod coverage;
mod figure;
mod file;
mod lighting;
pub mod presets;
mod stencil;
#[cfg(test)]
mod tests;

pub use choice::Choice;
pub use coverage::{
    AlphaRule, Backdrop, Coverage, Heatmap, Order, Shading, StencilPattern, SubPixel,
};
pub use figure::{CompareMode, Comparison, Dots, Figure, Ground, Picture, Style, split_assignment};
pub use file::SettingsError;
pub use lighting::{
    Deferred, DeferredShow, EdgeTest, Lighting, Oit, Resolve, ResolveFilter, Transparency,
    TransparencyShow, Visibility, VisibilityShow, Weighting,
};
pub use stencil::{
    Compare, IdSource, Mapping, SecondDraw, ShaderShow, Stencil, StencilMethod, StencilOp,
    StencilShow, Stroke, Tests, UserShader,
};

use std::path::PathBuf;

pub(crate) use choice::{choice, section};

/// The frame's size where there is no window to take it from.
pub const DEFAULT_SIZE: [u32; 2] = [640, 360];
pub const MAX_LIGHTS: u32 = 1024;

choice! {
    View {
        Shaded = "shaded": "Forward MSAA: the picture that the other views explain.",
        Coverage = "coverage": "Heatmaps of the real gl_SampleMaskIn, and the rules that shape it.",
        Deferred = "deferred": "A multisampled G-buffer, lit more than once only where it must be.",
        Stencil = "stencil": "IDs written to the stencil buffer by the fragment shader.",
        Transparency = "transparency": "Order-independent transparency with a mask in each list node.",
        Visibility = "visibility": "A visibility buffer: store triangles, then shade each fragment once.",
        Shader = "shader": "Your own fragment shader, on the current scene.",
    }
}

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
        pan: [f32; 3] = [0.0; 3],
        /// Degrees of yaw added for each second of `time`.
        turn: f32 = 4.0 => -360.0..=360.0,
    }
}

section! {
    Settings {
        /// A built-in scene, used if there is no `model`.
        scene: String = "showcase".into(),
        /// A glTF, GLB or OBJ file.
        model: Option<PathBuf> = None,
        view: View = View::Coverage,
        /// Width and height. Without it, half the window's viewport, or 640x360.
        size: Option<[u32; 2]> = None,
        samples: u32 = 4,
        post_depth: bool = true,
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
        coverage: Coverage = Coverage::default(),
        deferred: Deferred = Deferred::default(),
        resolve: Resolve = Resolve::default(),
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
    /// Refuses values that no driver could draw. What this driver can draw is for
    /// [`plan`](crate::render::plan) to say.
    pub fn validate(&self) -> Result<(), SettingsError> {
        let in_square = |point: &[f32; 2]| point.iter().all(|v| (0.0..=1.0).contains(v));
        let unless = |fine: bool, key, why: &str| (!fine).then(|| (key, why.to_owned()));
        let (pan, positions) = (&self.camera.pan, &self.coverage.sample_positions);
        let strokes = self.stencil.strokes.iter();
        let problems = [
            ("", self.out_of_range()),
            ("camera.", self.camera.out_of_range()),
            ("camera.", unless(pan.iter().all(|v| v.abs() < 1e6), "pan", "is too far away")),
            ("coverage.", self.coverage.out_of_range()),
            (
                "coverage.",
                unless(positions.iter().all(in_square), "sample_positions", "must be from 0 to 1"),
            ),
            ("deferred.", self.deferred.out_of_range()),
            ("resolve.", self.resolve.out_of_range()),
            ("stencil.", self.stencil.out_of_range()),
            ("stencil.strokes.", strokes.clone().find_map(Stroke::out_of_range)),
            (
                "stencil.strokes.",
                unless(
                    strokes.flat_map(|s| &s.points).all(in_square),
                    "points",
                    "must be from 0 to 1",
                ),
            ),
            ("second_draw.", self.second_draw.out_of_range()),
            ("transparency.", self.transparency.out_of_range()),
            ("visibility.", self.visibility.out_of_range()),
            ("shader.", self.shader.out_of_range()),
            ("compare.", self.compare.out_of_range()),
            ("picture.", self.picture.out_of_range()),
            ("picture.", unless(in_square(&self.picture.center), "center", "must be from 0 to 1")),
            ("figure.", self.figure.out_of_range()),
        ];
        match problems.into_iter().find_map(|(table, problem)| Some((table, problem?))) {
            Some((table, (key, why))) => Err(SettingsError(format!("`{table}{key}` {why}"))),
            None => Ok(()),
        }
    }
}
