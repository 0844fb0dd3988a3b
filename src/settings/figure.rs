//! How frames are shown: compared, zoomed, and laid out as a figure. No frame depends on these.

use super::{Settings, SettingsError, choice, section};

choice! {
    CompareMode {
        Off = "off": "One picture.",
        SideBySide = "side-by-side": "A on the left and B on the right.",
        Wipe = "wipe": "One picture: A left of a line, and B right of it.",
        Difference = "difference": "How far each pixel of B is from A.",
    }
}

section! {
    /// Side A is the settings as they stand. Side B is side A with some keys changed.
    Comparison {
        mode: CompareMode = CompareMode::Off,
        /// What side B changes, each as `KEY=VALUE`, as `--set` takes it.
        b: Vec<String> = vec!["post_depth=off".into()],
        /// Without a label, a side is named by the values that differ.
        label_a: Option<String> = None,
        label_b: Option<String> = None,
        /// Where the wipe's line stands, as a share of the picture's width.
        wipe: f32 = 0.5 => 0.0..=1.0,
    }
}

choice! {
    /// How samples are coloured when the picture is magnified.
    Dots {
        Auto = "auto": "By colour or by stencil ID in a picture of those, and otherwise by triangle.",
        Triangle = "triangle": "Each triangle has a colour for the samples that it owns, its edges and its mask.",
        Color = "color": "Each sample has the colour that it holds, tone-mapped.",
    }
}

section! {
    /// The part of the frame that the window, or a figure, shows.
    Picture {
        /// At 1, the whole frame just fits.
        zoom: f32 = 1.0 => Picture::MIN_ZOOM..=Picture::MAX_ZOOM,
        /// The point in the middle, from 0,0 at the frame's top left to 1,1.
        center: [f32; 2] = [0.5; 2],
        /// The pixel that the inspector explains, from the top left.
        pinned: Option<[u32; 2]> = None,
        dots: Dots = Dots::Auto,
    }
}

impl Picture {
    pub const MIN_ZOOM: f32 = 0.25;
    pub const MAX_ZOOM: f32 = 16384.0;
}

choice! {
    Style {
        Bare = "bare": "The frame alone, pixel for pixel.",
        Figure = "figure": "The picture with its title, legend, labels, inset and caption.",
        Window = "window": "The whole window, with its panels.",
    }
}

choice! {
    Ground {
        Light = "light": "Dark text on white, for print.",
        Dark = "dark": "Light text on near black, for slides.",
    }
}

section! {
    /// What a capture holds.
    Figure {
        style: Style = Style::Bare,
        title: String = String::new(),
        caption: String = String::new(),
        ground: Ground = Ground::Light,
        legend: bool = true,
        /// The pixel in the middle of a magnified inset, from the top left.
        inset: Option<[u32; 2]> = None,
        /// How many pixels high the inset is. With few enough, it shows their samples.
        inset_rows: u32 = 6 => 1..=256,
        /// A figure's pixels across for each pixel of the frame.
        scale: u32 = 2 => 1..=16,
    }
}

/// The keys and tables that both sides of a comparison have in common.
const SHARED: [&str; 7] = ["scene", "model", "size", "camera", "compare", "picture", "figure"];

impl Settings {
    /// Whether the two sides of a comparison can differ in this dotted key.
    pub fn can_compare(key: &str) -> bool {
        !SHARED.contains(&key.split_once('.').map_or(key, |(table, _)| table))
    }

    /// The settings of a comparison's second frame, if there is a comparison.
    pub fn side_b(&self) -> Result<Option<Self>, SettingsError> {
        if self.compare.mode == CompareMode::Off {
            return Ok(None);
        }
        let mut b = self.clone();
        for change in &self.compare.b {
            let refused = |why| SettingsError(format!("side B cannot have `{change}`: {why}"));
            let (key, text) = split_assignment(change).map_err(|error| refused(error.0))?;
            if !Self::can_compare(key) {
                return Err(refused("both sides share the scene, the size and the camera".into()));
            }
            if key == "shader.file" {
                return Err(refused("give the GLSL itself, as `shader.source`".into()));
            }
            b.set(key, text).map_err(|error| refused(error.0))?;
        }
        Ok(Some(b))
    }

    /// Changes the frame's size, and keeps the inset and the pin on the same part of the scene.
    pub fn resize(&mut self, size: [u32; 2]) {
        if let Some(old) = self.size.replace(size) {
            let moved = |pixel: [u32; 2]| {
                [0, 1].map(|k| {
                    ((f64::from(pixel[k]) + 0.5) * f64::from(size[k]) / f64::from(old[k])) as u32
                })
            };
            self.figure.inset = self.figure.inset.map(moved);
            self.picture.pinned = self.picture.pinned.map(moved);
        }
    }
}

/// The two halves of `KEY=VALUE`.
pub fn split_assignment(text: &str) -> Result<(&str, &str), SettingsError> {
    let halves = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
    halves.ok_or_else(|| SettingsError("expected KEY=VALUE, such as coverage.show=mask".into()))
}
