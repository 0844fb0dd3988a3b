//! The settings of the user's shader: its text, what feeds it, and the state that it runs under.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::{Choice, Compare, StencilOp, choice, section};

choice! {
    ShaderShow {
        Auto = "auto": "The colour if the shader writes one, or else the stencil buffer or the masks.",
        Color = "color": "The colour that the shader wrote, without tone mapping.",
        Alpha = "alpha": "The alpha that the shader wrote.",
        Mask = "mask": "The masks that the shader was given.",
        Depth = "depth": "The depth buffer.",
        Stencil = "stencil": "The stencil buffer.",
    }
}

choice! {
    Geometry {
        Auto = "auto": "The screen for a shader that reads a finished frame, and otherwise the scene.",
        Scene = "scene": "The shader runs on the scene's triangles.",
        Screen = "screen": "The shader runs once over the whole screen, as a resolve or a filter does.",
    }
}

choice! {
    Encoding {
        Auto = "auto": "As written for Shadertoy's `mainImage`, and otherwise linear.",
        Linear = "linear": "The shader writes linear colour, which is encoded as sRGB for the screen.",
        Srgb = "srgb": "The shader encodes its own gamma, so its colour is shown as written.",
    }
}

choice! {
    Blending {
        Off = "off": "The output replaces what is there.",
        Alpha = "alpha": "GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA.",
        Premultiplied = "premultiplied": "GL_ONE, GL_ONE_MINUS_SRC_ALPHA.",
        Add = "add": "GL_ONE, GL_ONE.",
    }
}

choice! {
    Culling {
        Material = "material": "Back faces are dropped, unless the material is double-sided.",
        Off = "off": "Both faces are drawn.",
        Back = "back": "Back faces are dropped.",
        Front = "front": "Front faces are dropped.",
    }
}

choice! {
    /// What can feed an `in`, besides numbers. `shaders/user/feeds.glsl` has a function for each.
    Feed {
        Position = "position": "The position in the world.",
        Normal = "normal": "The normal in the world; towards the camera where the model has none.",
        RawNormal = "raw-normal": "The normal in the world; zero where the model has none.",
        Uv = "uv": "The first texture coordinates.",
        Uv2 = "uv2": "The second texture coordinates.",
        Color = "color": "The vertex colour, times the material's.",
        Tangent = "tangent": "The tangent in the world, or some direction across the normal.",
        Bitangent = "bitangent": "The direction across the normal and the tangent.",
        Basis = "basis": "A matrix of the tangent, the bitangent and the normal.",
        ViewPosition = "view-position": "The position in the camera's space.",
        ViewNormal = "view-normal": "The normal in the camera's space.",
        ClipPosition = "clip-position": "The position in clip space.",
        Pixel = "pixel": "The position in pixels.",
        Distance = "distance": "The distance ahead of the camera.",
        ToCamera = "to-camera": "From the surface to the camera.",
        ToLight = "to-light": "The direction of the sun.",
        CameraPosition = "camera-position": "Where the camera is.",
        LightPosition = "light-position": "A place towards the sun.",
        Object = "object": "The object's number, from 1.",
    }
}

choice! {
    /// What a uniform can hold, besides numbers.
    Quantity {
        Identity = "identity": "The identity matrix. Vertices arrive in world space, so it is the model's too.",
        View = "view": "From the world to the camera's space.",
        Projection = "projection": "From the camera's space to clip space.",
        ViewProjection = "view-projection": "From the world to clip space.",
        InverseView = "inverse-view": "From the camera's space to the world.",
        InverseProjection = "inverse-projection": "From clip space to the camera's.",
        InverseViewProjection = "inverse-view-projection": "From clip space to the world.",
        Resolution = "resolution": "The frame's width and height, and then one over each.",
        Viewport = "viewport": "0, 0, and the frame's width and height.",
        TexelSize = "texel-size": "One over the frame's width and height, and then those.",
        Width = "width": "The frame's width.",
        Height = "height": "The frame's height.",
        Aspect = "aspect": "The frame's width over its height.",
        Centre = "centre": "The middle of the frame, in pixels.",
        Samples = "samples": "The number of samples in a pixel.",
        SampleWeight = "sample-weight": "One over the number of samples in a pixel.",
        FullMask = "full-mask": "A bit for each sample.",
        SamplePositions = "sample-positions": "For an array, where each sample is in its pixel.",
        AllSamples = "all-samples": "The number of samples in the frame.",
        Time = "time": "The animation's time, in seconds.",
        Frame = "frame": "The animation's time, in sixtieths of a second.",
        CameraPosition = "camera-position": "Where the camera is.",
        CameraDirection = "camera-direction": "Where the camera looks.",
        Near = "near": "The distance to the near plane, and then to the far one.",
        Far = "far": "The distance to the far plane.",
        LightPosition = "light-position": "A place towards the sun.",
        ToLight = "to-light": "The direction of the sun.",
        FromLight = "from-light": "The direction that sunlight travels in.",
        Reach = "reach": "A distance that takes in the whole scene.",
    }
}

choice! {
    /// What a sampler can hold, besides a file.
    Content {
        Material = "material": "The material's colour texture, or the test pattern where it has none.",
        Pattern = "pattern": "A test pattern of coloured squares, with soft holes in its alpha.",
        Noise = "noise": "White noise in each channel.",
        White = "white": "1 in each channel. As a shadow map, it lights everything.",
        Far = "far": "10,000 in each channel. As a point light's map of distances, it lights everything.",
        Black = "black": "0 in each channel. An image that the shader writes starts so.",
        FlatNormal = "flat-normal": "A normal map that changes nothing.",
        IdMask = "id-mask": "The stencil view's ID mask, in red.",
        Scene = "scene": "The scene as the shaded view draws it, in linear colour.",
        SceneAlbedo = "scene-albedo": "The scene's unlit colour.",
        SceneNormal = "scene-normal": "The scene's normals in the world.",
        ScenePosition = "scene-position": "The scene's positions in the world.",
        SceneDepth = "scene-depth": "The scene's depth buffer.",
        SceneObject = "scene-object": "The number of each sample's object, from 1.",
        SceneMask = "scene-mask": "The post-depth mask of each sample's fragment.",
    }
}

section! {
    /// A file that the stages may include, kept so that a saved view is whole.
    Included {
        /// Where it was read from.
        file: PathBuf = PathBuf::new(),
        /// How `#include` lines have named it.
        names: Vec<String> = vec![],
        /// Its GLSL.
        text: String = String::new(),
    }
}

section! {
    UserShader {
        show: ShaderShow = ShaderShow::Auto,
        /// The location of the output that is shown and dumped. Without it, the lowest.
        output: Option<u32> = None => 0..=7,
        encoding: Encoding = Encoding::Auto,
        /// The GLSL itself. Without it, the first example.
        source: Option<String> = None,
        /// Where `source` was read from, or `example:NAME`. The window reads a file again when it
        /// is saved.
        file: Option<PathBuf> = None,
        /// Without it, the stage that `source` marks, or else one made to fit its inputs.
        vertex_source: Option<String> = None,
        /// Where `vertex_source` was read from.
        vertex_file: Option<PathBuf> = None,
        /// Each is NAME or NAME=VALUE.
        defines: Vec<String> = vec![],
        /// Folders to look for includes in.
        include_dirs: Vec<PathBuf> = vec![],
        /// Off, only `uTime` and `uWorldToClip` are given a value that the user did not set.
        guess: bool = true,
        geometry: Geometry = Geometry::Auto,
        /// Lets `post_depth` and `stencil_export` override the shader's own text.
        switches: bool = false,
        /// A target of 32-bit floats, and not of 16-bit ones.
        float32: bool = false,
        blend: Blending = Blending::Off,
        cull: Culling = Culling::Material,
        /// The depth test.
        depth_test: bool = true,
        depth_compare: Compare = Compare::Less,
        /// Depth writes.
        depth_write: bool = true,
        /// Without it, 0 under `greater` and `greater-equal`, and otherwise 1.
        clear_depth: Option<f32> = None => 0.0..=1.0,
        stencil_compare: Compare = Compare::Always,
        /// Where both tests pass.
        operation: StencilOp = StencilOp::Replace,
        on_fail: StencilOp = StencilOp::Keep,
        on_depth_fail: StencilOp = StencilOp::Keep,
        /// The fixed reference, for a shader that exports none.
        reference: u8 = 1,
        /// The bits that the stencil test compares.
        read_mask: u8 = 0xFF,
        /// The bits that the stencil operations write.
        write_mask: u8 = 0xFF,
        /// What the stencil buffer holds before the draw.
        clear_stencil: u8 = 0,
        /// By name: a [`Feed`], or numbers.
        inputs: BTreeMap<String, String> = BTreeMap::new(),
        /// By name: a [`Quantity`], or numbers.
        uniforms: BTreeMap<String, String> = BTreeMap::new(),
        /// By name: a [`Content`], or an image's file.
        textures: BTreeMap<String, PathBuf> = BTreeMap::new(),
        /// The names among `inputs`, `uniforms`, `textures` and `defines` whose values were guessed, and stored by an export.
        guessed: Vec<String> = vec![],
        /// The included files, which samplescope fills in.
        includes: Vec<Included> = vec![],
    }
}

impl Included {
    /// The file that `name` means in `folder`, with no `.` in it, and no `..` that can be taken out.
    pub fn path_of(folder: &Path, name: &str) -> PathBuf {
        let mut path = PathBuf::new();
        for part in folder.join(name.replace('\\', "/")).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
                part => path.push(part),
            }
        }
        path
    }
}

impl Quantity {
    pub fn is_matrix(self) -> bool {
        self.index() <= Self::InverseViewProjection.index()
    }
}

impl UserShader {
    /// Each of `defines`, as it would follow `#define`.
    pub fn macros(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|define| match define.split_once('=') {
            Some((name, value)) => format!("{name} {value}"),
            None => format!("{define} 1"),
        })
    }

    pub fn cleared_depth(&self) -> f32 {
        let is_reversed = matches!(self.depth_compare, Compare::Greater | Compare::GreaterEqual);
        self.clear_depth.unwrap_or(if is_reversed { 0.0 } else { 1.0 })
    }

    /// Drops what belongs to one shader's text, and keeps the state that it ran under.
    pub fn forget_text(&mut self) {
        self.forget_guesses(|_| true);
        (self.source, self.file, self.vertex_source, self.vertex_file) = Default::default();
        (self.inputs, self.uniforms, self.textures, self.includes) = Default::default();
        (self.output, self.geometry, self.encoding) = (None, Geometry::Auto, Encoding::Auto);
        self.guess = true;
    }

    /// Fails if a saved view names a stage's file, and that was not found.
    pub fn check_read(&self) -> Result<(), super::SettingsError> {
        let stages = [
            ("file", &self.file, &self.source),
            ("vertex_file", &self.vertex_file, &self.vertex_source),
        ];
        match stages.into_iter().find(|(_, file, text)| file.is_some() && text.is_none()) {
            Some((key, Some(file), _)) => Err(super::SettingsError(format!(
                "the shader {} was not found, and the view does not hold its text. Add \
                 --set shader.{key}=PATH, or put it beside the view",
                file.display()
            ))),
            _ => Ok(()),
        }
    }

    /// Drops stored guesses, so that they are made again if they are still needed.
    pub fn forget_guesses(&mut self, goes: impl Fn(&str) -> bool) {
        for name in self.guessed.extract_if(.., |name| goes(name)) {
            self.inputs.remove(&name);
            self.uniforms.remove(&name);
            self.textures.remove(&name);
            self.defines.retain(|define| define.split('=').next() != Some(&name));
        }
    }

    /// The file and the text of each stage.
    pub fn stages(&mut self) -> [(&mut Option<PathBuf>, &mut Option<String>); 2] {
        [(&mut self.file, &mut self.source), (&mut self.vertex_file, &mut self.vertex_source)]
    }

    /// Every file and folder that it names.
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let is_file = |value: &&mut PathBuf| value.to_str().and_then(Content::named).is_none();
        (self.file.iter_mut().chain(&mut self.vertex_file).chain(&mut self.include_dirs))
            .chain(self.includes.iter_mut().map(|included| &mut included.file))
            .chain(self.textures.values_mut().filter(is_file))
    }
}
