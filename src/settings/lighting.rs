//! The settings of the views that light a scene: deferred, transparency, visibility, and resolves.

use super::{choice, section};

choice! {
    Lighting {
        PerSample = "per-sample": "Lights every sample from its own G-buffer entry: the reference.",
        PerPixel = "per-pixel": "Lights one sample of each pixel: the least work, and no anti-aliasing.",
        EdgeBranch = "edge-branch": "One pass that lights every sample of an edge pixel, and one of any other.",
        EdgeStencil = "edge-stencil": "Tags edge pixels in the stencil buffer, then lights each kind in a pass of its own.",
        PerFragment = "per-fragment": "Lights each distinct fragment once, weighted by its samples.",
        Packed = "packed": "As per-fragment, with the extra fragments packed into a list for a compute pass.",
        Compact = "compact": "No multisampled G-buffer: one entry for each visible fragment, after a depth pre-pass. Exact.",
        ResolveFirst = "resolve-first": "The mistake: averages the G-buffer's samples and lights that once, which leaves bright fringes.",
    }
}

choice! {
    EdgeTest {
        Mask = "mask": "Samples with equal stored masks are one fragment: exact with post-depth masks, blind to intersections with raster ones.",
        Discontinuity = "discontinuity": "Samples of like depth and normal count as one, whatever their colour.",
        Merged = "merged": "Post-depth masks, with fragments of like depth, normal and material merged: a little error, for speed on dense meshes.",
    }
}

choice! {
    DeferredShow {
        Lit = "lit": "The lit picture.",
        Edges = "edges": "The pixels that the edge test picks out.",
        Missed = "missed": "Pixels that hold several fragments but are not taken for edges.",
        Wasted = "wasted": "Lighting evaluations beyond one for each fragment.",
        Shades = "shades": "Lighting evaluations in each pixel.",
        Difference = "difference": "The difference from lighting every sample.",
        Albedo = "albedo": "The G-buffer's base colour.",
        Normal = "normal": "The G-buffer's normal.",
        Material = "material": "The G-buffer's roughness and metallic.",
        Emissive = "emissive": "The G-buffer's emitted light.",
        Depth = "depth": "The G-buffer's view depth, stored once for each fragment.",
        Mask = "mask": "The G-buffer's coverage mask.",
        First = "first": "The compact G-buffer's image: the fragment that holds each pixel's sample 0.",
        Listed = "listed": "The compact G-buffer's lists: how many of their entries each pixel has.",
    }
}

section! {
    Deferred {
        /// `first` and `listed` imply `compact` lighting.
        show: DeferredShow = DeferredShow::Edges,
        lighting: Lighting = Lighting::Packed,
        edge_test: EdgeTest = EdgeTest::Mask,
        /// Depths within this share of each other are alike.
        depth_threshold: f32 = 0.01 => 0.0..=1.0,
        /// Normals within this many degrees are alike.
        normal_threshold: f32 = 10.0 => 0.0..=180.0,
    }
}

impl Deferred {
    /// `lighting`, unless the picture is one that only the compact G-buffer has.
    pub fn method(&self) -> Lighting {
        match self.show {
            DeferredShow::First | DeferredShow::Listed => Lighting::Compact,
            _ => self.lighting,
        }
    }
}

choice! {
    ResolveFilter {
        Hardware = "hardware": "glBlitFramebuffer: whatever the driver does, usually a plain average.",
        Box = "box": "The average of the pixel's own samples.",
        MaskedBox = "masked-box": "The same average, fetching one sample of each fragment; exact with post-depth masks.",
        Tent = "tent": "Weights fall in a straight line with distance.",
        Gaussian = "gaussian": "A soft bell, without ringing.",
        BlackmanHarris = "blackman-harris": "A narrow bell that keeps more detail.",
        BSpline = "b-spline": "The smoothest cubic, and the most blurred.",
        CatmullRom = "catmull-rom": "A sharp cubic with negative lobes, which ring at bright edges.",
        Mitchell = "mitchell": "A cubic halfway between blur and ringing.",
    }
}

choice! {
    Weighting {
        Linear = "linear": "Average, then tone-map: one very bright sample floods its pixel, and the edge aliases.",
        ToneMapFirst = "tone-map-first": "Tone-map each sample, then average: bright edges stay smooth.",
        InverseLuminance = "inverse-luminance": "Weigh each sample by 1 / (1 + luminance): nearly as smooth, and still linear.",
    }
}

section! {
    /// For the shaded and deferred views.
    Resolve {
        filter: ResolveFilter = ResolveFilter::Box,
        /// The whole width of a tent, bell or cubic filter, in pixels.
        width: f32 = 3.0 => 1.0..=6.0,
        weighting: Weighting = Weighting::Linear,
    }
}

choice! {
    Oit {
        Unsorted = "unsorted": "Plain blending in draw order, wrong wherever glass crosses.",
        Weighted = "weighted": "A depth-weighted average: no order needed, and none shown.",
        List = "list": "A linked list for each pixel, with a coverage mask in each node, sorted for each sample.",
        PerSampleList = "per-sample-list": "A node for every sample: the reference.",
    }
}

choice! {
    TransparencyShow {
        Lit = "lit": "The composited picture.",
        Layers = "layers": "Transparent fragments stored or blended in each pixel.",
        Difference = "difference": "The difference from a list for every sample.",
    }
}

section! {
    Transparency {
        show: TransparencyShow = TransparencyShow::Lit,
        method: Oit = Oit::List,
        /// For `list` without post-depth coverage: hidden fragments go, but edges still bleed.
        early_tests: bool = false,
        /// The most that the node pool may grow to.
        budget_mib: f32 = 512.0 => 0.001..=2047.0,
        /// Tints the pixels that ran out of nodes, or have too many layers to sort.
        mark_overflow: bool = true,
    }
}

choice! {
    VisibilityShow {
        Lit = "lit": "The picture, shaded from triangle indices alone.",
        Instances = "instances": "A colour for each stored instance.",
        Triangles = "triangles": "A colour for each stored triangle.",
        Barycentrics = "barycentrics": "The barycentric coordinates that the second pass rebuilds.",
        Fragments = "fragments": "The fragments in each pixel, each shaded once.",
    }
}

section! {
    Visibility {
        show: VisibilityShow = VisibilityShow::Lit,
    }
}
