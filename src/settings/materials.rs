//! How a model is read, and how its materials are sampled and shaded.

use super::{choice, section};

choice! {
    Minification {
        File = "file": "Each texture's own filter, which may have no mipmaps and shimmer; trilinear where the file names none.",
        Trilinear = "trilinear": "Blends two mipmaps, whatever the file says.",
        NoMipmaps = "no-mipmaps": "The full-size image, through its magnification filter: sharp, and it shimmers.",
        Nearest = "nearest": "One texel of the full-size image: the most shimmer.",
    }
}

choice! {
    CutoutMipmaps {
        Plain = "plain": "Plain averages: distant leaves thin out, and take on the colour of their clear texels.",
        Weighted = "weighted": "Colour is weighted by alpha, so clear texels leave no dark fringe.",
        KeepCoverage = "keep-coverage": "Weighted, and each mipmap's alpha is scaled so that the same share passes the cut-off.",
    }
}

section! {
    /// How every view that lights the scene reads its materials.
    Materials {
        /// Whether normal maps are read.
        normal_maps: bool = true,
        /// They darken the light of the sky, and not that of the sun or the lamps.
        occlusion_maps: bool = true,
        minification: Minification = Minification::File,
        /// The most taps of anisotropic filtering; 1 is off.
        anisotropy: u32 = 1 => 1..=16,
        cutout_mipmaps: CutoutMipmaps = CutoutMipmaps::Plain,
        /// Widens roughness where the normal changes quickly across a pixel.
        specular_aa: bool = false,
    }
}

choice! {
    UpAxis {
        Y = "y": "Y is up, as in glTF and most OBJ files.",
        Z = "z": "Z is up, as in most CAD and scanning tools.",
        X = "x": "X is up.",
        MinusY = "-y": "Y is down, as in many photogrammetry tools.",
        MinusZ = "-z": "Z is down.",
        MinusX = "-x": "X is down.",
    }
}

choice! {
    Framing {
        Subject = "subject": "Fits the model's own outline, without stray vertices or a huge ground, and passes over a camera that sees nothing.",
        Box = "box": "Fits the box around everything, and takes the file's cameras as they are.",
    }
}

section! {
    /// How a model file becomes a scene. The built-in scenes take no notice.
    Import {
        up: UpAxis = UpAxis::Y,
        framing: Framing = Framing::Subject,
        /// Draws the model's lines and points, as well as its triangles. Off in a file of version 1 or 2.
        lines_and_points: bool = true,
    }
}

section! {
    /// How `time` moves a model.
    Animation {
        /// A clip's name, or its number from 0; if empty, the first. `all` plays all at once. `none`
        /// is the rest pose, as in a file of version 1 or 2.
        clip: String = String::new(),
        /// Plays it again and again. Otherwise its last pose holds.
        loops: bool = true,
    }
}

impl Animation {
    pub const NONE: &str = "none";
    pub const ALL: &str = "all";
}
