//! How frames are shown: compared, zoomed, and laid out as a figure. No frame depends on these.

use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::{Change, Key, Settings, SettingsError, choice, key, keys, section};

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
        b: Vec<Change> = vec![Change::new(key!(post_depth), "off")],
        /// Without a label, a side is named by the values that differ.
        label_a: Option<String> = None,
        /// As `label_a`, for side B. An empty label shows none.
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

choice! {
    /// Where a magnified pixel's masks or stencil IDs are written.
    Digits {
        Clear = "clear": "Between the samples, as large as fits there.",
        Off = "off": "Nowhere.",
    }
}

section! {
    /// The part of the frame that the window, or a figure, shows.
    Picture {
        /// At 1, the whole frame just fits.
        zoom: f32 = 1.0 => Picture::MIN_ZOOM..=Picture::MAX_ZOOM,
        /// The point in the middle, from 0,0 at the frame's top left to 1,1.
        center: [f32; 2] = [0.5; 2] => 0.0..=1.0,
        /// The pixel that the inspector explains, from the top left.
        pinned: Option<[u32; 2]> = None,
        dots: Dots = Dots::Auto,
        digits: Digits = Digits::Clear,
    }
}

impl Picture {
    pub const MIN_ZOOM: f32 = 0.25;
    pub const MAX_ZOOM: f32 = 16384.0;

    /// Shows the whole frame.
    pub fn fit(&mut self) {
        Self { zoom: self.zoom, center: self.center, .. } = Self::default();
    }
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
    /// A magnified part of the frame.
    Inset {
        /// The pixel in its middle, from the top left.
        at: [u32; 2] = [0; 2],
        /// How many pixels high it is. With 0, as many as leave their masks readable.
        rows: u32 = 0 => 0..=256,
    }
}

choice! {
    AnnotationKind {
        Arrow = "arrow": "Points from `from` to `to`, with any text at its tail.",
        Box = "box": "Has corners at `from` and `to`, with any text above it.",
        Label = "label": "Text, with its middle at `from`.",
    }
}

choice! {
    Pen {
        White = "white": "White, edged with black.",
        Yellow = "yellow": "Yellow, edged with black.",
        Red = "red": "Red, edged with black.",
        Cyan = "cyan": "Cyan, edged with black.",
        Black = "black": "Black, edged with white.",
    }
}

section! {
    /// An arrow, a box or a label. Its points are in the frame's pixels, from the top left.
    Annotation {
        kind: AnnotationKind = AnnotationKind::Label,
        /// An arrow's tail, a box's corner or a label's middle.
        from: [f32; 2] = [0.0; 2] => -1e6..=1e6,
        /// An arrow's head, or a box's other corner.
        to: [f32; 2] = [0.0; 2] => -1e6..=1e6,
        /// Its words.
        text: String = String::new(),
        color: Pen = Pen::White,
        /// Which inset it is drawn in, from 1. With 0, it is on the picture itself.
        inset: u32 = 0,
        /// Which picture of a comparison or a grid has it, from 1 in reading order; 0 is all.
        picture: u32 = 0,
    }
}

section! {
    /// What an exported picture holds.
    Figure {
        style: Style = Style::Bare,
        /// Above the picture.
        title: String = String::new(),
        /// Below the picture.
        caption: String = String::new(),
        ground: Ground = Ground::Light,
        /// Shows the key to a false-colour picture.
        legend: bool = true,
        /// The pixel in the middle of a magnified inset, from the top left.
        inset: Option<[u32; 2]> = None,
        /// How many pixels high the inset is. With 0, as many as leave their masks readable.
        inset_rows: u32 = 0 => 0..=256,
        /// Further insets. There may be eight in all.
        insets: Vec<Inset> = vec![],
        /// The left, top, width and height of the part of the frame that is kept.
        crop: Option<[u32; 4]> = None,
        /// `KEY=V,V,...` for the columns, and again for the rows: a picture for each value or pair.
        grid: Vec<Change> = vec![],
        /// Arrows, boxes and labels.
        annotations: Vec<Annotation> = vec![],
        /// A figure's pixels across for each pixel of the frame.
        scale: u32 = 2 => 1..=64,
        /// Whether a legend of stencil IDs names their objects or materials.
        names: bool = true,
        /// A TrueType or OpenType file, used before the fonts that samplescope has.
        font: Option<PathBuf> = None,
        /// Whether an SVG's text is left for its viewer to set, rather than drawn as outlines.
        editable_text: bool = false,
        /// The width that it is printed at. Its type is sized to be read at that width.
        width_mm: Option<f32> = None => Figure::WIDTHS_MM,
        /// Whether the ground is left unpainted. `ground` still chooses the colours of the text.
        transparent: bool = false,
        /// Whether a key says what the dots, lines and numbers of magnified pixels are.
        key: bool = false,
        /// Whether a last line names the frame's size and the driver.
        footer: bool = true,
    }
}

impl Figure {
    pub const MOST_INSETS: usize = 8;
    pub const WIDTHS_MM: std::ops::RangeInclusive<f32> = 50.0..=600.0;

    /// Only a figure has a width in print, and a ground.
    pub fn printed_width_mm(&self) -> Option<f32> {
        self.width_mm.filter(|_| self.style == Style::Figure)
    }

    pub fn is_transparent(&self) -> bool {
        self.transparent && self.style == Style::Figure
    }

    /// `inset`, and then `insets`.
    pub fn all_insets(&self) -> Vec<Inset> {
        let first = self.inset.map(|at| Inset { at, rows: self.inset_rows });
        first.into_iter().chain(self.insets.iter().cloned()).collect()
    }

    /// Drops all that points at a part of the scene, for when that is replaced.
    pub fn forget_places(&mut self) {
        (self.inset, self.insets, self.crop, self.annotations) = Default::default();
    }
}

impl Key {
    /// Whether the two sides of a comparison can differ in it.
    pub fn can_compare(self) -> bool {
        !self.is_among(keys![scene, model, import, size, camera, compare, picture, figure])
    }

    /// Whether its value is the text of a shader, or of its includes.
    pub fn is_shader_text(self) -> bool {
        self.is_among(keys![shader.source, shader.vertex_source, shader.includes])
    }
}

impl Settings {
    /// The settings of a comparison's second frame, if there is a comparison.
    pub fn side_b(&self) -> Result<Option<Self>, SettingsError> {
        if self.compare.mode == CompareMode::Off {
            return Ok(None);
        }
        let mut b = self.clone();
        for change in &self.compare.b {
            let refused = |why| SettingsError(format!("side B cannot have `{change}`: {why}"));
            let (key, text) = change.parts().map_err(|error| refused(error.0))?;
            if !key.can_compare() {
                return Err(refused("both sides share the scene, the size and the camera".into()));
            }
            let stages = [
                keys![shader.file, shader.source],
                keys![shader.vertex_file, shader.vertex_source],
            ];
            let is_given = |text: Key| self.compare.b.iter().any(|other| other.key() == Some(text));
            if stages.iter().any(|stage| key == stage[0] && !is_given(stage[1])) {
                return Err(refused("that file was not found, or has not been read".into()));
            }
            b.set(key, text).map_err(|error| refused(error.0))?;
        }
        Ok(Some(b))
    }

    /// Changes the frame's size, as [`Self::follow`] describes.
    pub fn resize(&mut self, size: [u32; 2], aspect: Option<f32>) {
        if let Some(old) = self.size.replace(size).filter(|&old| old != size) {
            self.follow(old, size, aspect);
        }
    }

    /// Keeps the pin, the zoom and all that a figure marks on the same part of the scene in a frame of another
    /// size. A frame narrower than the camera's `aspect` keeps the view's width, and any other its height.
    pub fn follow(&mut self, old: [u32; 2], new: [u32; 2], aspect: Option<f32>) {
        let [old, new] = [old, new].map(|size| UVec2::from(size).as_vec2());
        let scale = |size: Vec2| aspect.map_or(size.y, |aspect| size.y.min(size.x / aspect));
        let moved = |at: Vec2| (at - old / 2.0) * (scale(new) / scale(old)) + new / 2.0;
        let centre = moved(Vec2::from(self.picture.center) * old) / new;
        self.picture.center = centre.clamp(Vec2::ZERO, Vec2::ONE).into();
        let Figure { inset, insets, crop, annotations, .. } = &mut self.figure;
        let pixels = [&mut self.picture.pinned, inset].into_iter().flatten();
        for pixel in pixels.chain(insets.iter_mut().map(|inset| &mut inset.at)) {
            *pixel = moved(UVec2::from(*pixel).as_vec2() + 0.5).min(new - 1.0).as_uvec2().into();
        }
        for point in annotations.iter_mut().flat_map(|mark| [&mut mark.from, &mut mark.to]) {
            *point = moved(Vec2::from(*point)).into();
        }
        if let Some([x, y, width, height]) = *crop {
            let (corner, size) = (UVec2::new(x, y).as_vec2(), UVec2::new(width, height).as_vec2());
            let min = moved(corner).round().min(new - 1.0).max(Vec2::ZERO);
            let size = (moved(corner + size).round().min(new) - min).max(Vec2::ONE);
            *crop = Some([min.x, min.y, size.x, size.y].map(|n| n as u32));
        }
    }

    /// Whether [`Self::follow`] has anything to move.
    pub fn is_aimed(&self) -> bool {
        let mut unaimed = self.figure.clone();
        unaimed.forget_places();
        self.picture.pinned.is_some() || self.picture.center != [0.5; 2] || unaimed != self.figure
    }
}
