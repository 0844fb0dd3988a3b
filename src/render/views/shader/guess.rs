//! What a name suggests. Every guess is text that the user could have typed.
//!
//! A rule's pattern is a list of needs, each a list of spellings between bars. A spelling of up to
//! three letters must be a whole word of the name, and a longer one may be any part of it.

use crate::gpu::{Dimension, Numeric, Opaque, Scalar};

type Suggestion = (&'static str, &'static str);

/// A name in lower case, split at marks, digits and humps.
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let letters: Vec<char> = name.chars().collect();
        let mut spaced = String::new();
        for (at, &letter) in letters.iter().enumerate() {
            let is_lower = |at: Option<usize>| {
                at.and_then(|at| letters.get(at)).is_some_and(char::is_ascii_lowercase)
            };
            let is_hump = letter.is_ascii_uppercase()
                && (is_lower(at.checked_sub(1)) || is_lower(Some(at + 1)));
            spaced.extend(is_hump.then_some(' '));
            spaced.push(if letter.is_ascii_alphabetic() {
                letter.to_ascii_lowercase()
            } else {
                ' '
            });
        }
        Self(spaced.split_whitespace().map(String::from).collect())
    }

    fn meet(&self, need: &str) -> bool {
        let joined = self.0.concat();
        // `vUV` and `uMVP` have a prefix that no hump sets apart in `vuv` and `umvp`.
        let is_word = |short: &str| {
            let prefixed = |word: &String| {
                short.len() > 1
                    && word.strip_suffix(short).is_some_and(|p| ["u", "v", "a", "i"].contains(&p))
            };
            self.0.iter().any(|word| word == short || prefixed(word))
        };
        need.split('|').any(|spelling| match spelling {
            "near" => joined.replace("linear", "").contains(spelling),
            _ if spelling.len() <= 3 => is_word(spelling),
            _ => joined.contains(spelling),
        })
    }
}

/// The value of the first rule that `name` matches. Rules with several needs are tried first, on
/// the part after the last dot alone. Then all are tried, and the whole name may meet every need
/// but the last, as `light` does in `light.position`.
fn first_match(name: &str, rules: &[Suggestion]) -> Option<&'static str> {
    let (whole, leaf) = (Words::of(name), Words::of(name.rsplit('.').next().unwrap_or(name)));
    let holds = |pattern: &str, context: &Words| {
        let mut needs = pattern.rsplit(' ');
        needs.next().is_some_and(|last| leaf.meet(last)) && needs.all(|need| context.meet(need))
    };
    let exact = rules.iter().find(|(pattern, _)| pattern.contains(' ') && holds(pattern, &leaf));
    exact.or_else(|| rules.iter().find(|(pattern, _)| holds(pattern, &whole))).map(|rule| rule.1)
}

const MATRICES: &[Suggestion] = &[
    ("inv|inverse viewproj|projview|projectionview|mvp|vp|pv", "inverse-view-projection"),
    ("inv|inverse proj|p", "inverse-projection"),
    ("inv|inverse normal|transp", "identity"),
    ("inv|inverse view|camera|mv|v", "inverse-view"),
    ("cliptoworld|screentoworld|ndctoworld|worldfromclip", "inverse-view-projection"),
    ("cliptoview|cliptoeye|viewfromclip", "inverse-projection"),
    ("viewtoworld|cameratoworld|eyetoworld|worldfromview|campos", "inverse-view"),
    ("viewtoclip|cameratoclip|clipfromview", "projection"),
    (
        "viewproj|projview|projectionview|toclip|clipfrom|mvp|wvp|vp|pv|pvm|combined",
        "view-projection",
    ),
    ("light|shadow", "view-projection"),
    ("viewport|texture|tex|uv|bone|joint|color", "identity"),
    ("proj|persp|ortho|p", "projection"),
    ("view|camera|cam|toeye|mv|v", "view"),
];

const VECTORS: &[Suggestion] = &[
    (
        "inv|inverse|rcp|recip|oneover resolution|res|size|dim|dims|dimension|screen|viewport|frame",
        "texel-size",
    ),
    ("light|sun|lamp pos|position|location", "light-position"),
    ("light|spot direction", "from-light"),
    ("light|sun dir|vec|vector|direction", "to-light"),
    ("cam|camera|eye|view pos|position|origin|location", "camera-position"),
    ("cam|camera|eye|view dir|direction|forward|front", "camera-direction"),
    ("sample pos|position|offset|location", "sample-positions"),
    (FRAME_SIZE, "resolution"),
    ("texel|pixelsize|pixelstep|metrics", "texel-size"),
    ("resolution|res|dimensions|dims|extent", "resolution"),
    ("viewport", "viewport"),
    ("mouse|cursor|screencenter", "centre"),
    ("nearfar|planes|cliprange|depthrange", "near"),
    ("offsettiling", "0,0,1,1"),
    ("scaleoffset|scalebias|tilingoffset|st", "1,1,0,0"),
    ("offset|bias|jitter|shift|translat|emissi|emit|ke|add", "0"),
    ("ambient|ka|la", "0.1,0.1,0.1,1"),
    ("fog|sky|background|clear", "0.5,0.6,0.7,1"),
    ("specular|spec|ks|f0|fresnel", "0.3,0.3,0.3,1"),
    ("diffuse|albedo|basecolo|kd", "0.8,0.8,0.8,1"),
    ("atten", "1,0,0,1"),
    ("color|colour|col|tint|intensity|radiance|scale|tiling|repeat|mul|factor|gain|ld|ls|l", "1"),
    ("eye|camera|cam", "camera-position"),
    ("light|sun", "light-position"),
    ("normal|axis|up|dir|direction", "0,1,0,0"),
    ("size|screen", "resolution"),
    ("time", "time"),
];

const FRAME_SIZE: &str = "screen|viewport|window|frame|render|target|canvas|display|output|buffer|image|texture|tex|source|src|dst|input|view|fb size|res|dim|dims";

const SCALARS: &[Suggestion] = &[
    ("inv|inverse|rcp|recip|oneover sample|samples|msaa", "sample-weight"),
    ("sample|coverage|full mask", "full-mask"),
    ("sample index|idx|id", "0"),
    ("max|num|pool|count node|fragments|allocated", "all-samples"),
    ("fragment max", "all-samples"),
    ("texel|pixel width|height|size", "texel-size"),
    ("light|lamp radius|range|distance", "reach"),
    ("outer cutoff|cone|angle", "-1"),
    ("spot|light cutoff|cone|angle", "0"),
    ("alpha cutoff|thresh|ref|test|clip", "0.5"),
    ("low|min thresh", "0"),
    ("high|upper|max thresh", "1"),
    ("fog start|near|density", "0"),
    ("fog end|far", "reach"),
    ("samples|samplecount|numsample|samplenum|msaa|multisample|nsample", "samples"),
    ("linewidth|linesize|thickness|border|outline", "1"),
    ("width", "width"),
    ("heightscale", "0.05"),
    ("height", "height"),
    ("aspect", "aspect"),
    ("resolution|framebuffersize", "width"),
    ("delta|dt", "0.016"),
    ("time|seconds|elapsed|t", "time"),
    ("near|znear", "near"),
    ("far|zfar|farplane|farclip", "far"),
    (
        "offset|bias|lod|mip|index|idx|id|layer|mode|type|flag|debug|linear|quadratic|metal|emissi",
        "0",
    ),
    ("iteration|steps", "32"),
    ("count|num|number|nb|nr", "1"),
    ("frame", "frame"),
    ("gamma", "2.2"),
    ("shininess|exponent|specularpower|specpower|gloss", "32"),
    ("rough|cutoff|thresh|mix|blend|transparency|specular", "0.5"),
    ("ambient", "0.1"),
    ("ior", "1.5"),
    ("weight", "sample-weight"),
    (
        "alpha|opacity|scale|exposure|intensity|strength|bright|contrast|saturation|gain|power|factor|mul|multiplier",
        "1",
    ),
    (
        "zoom|radius|size|speed|freq|amp|amplitude|amount|constant|ao|occlusion|white|diffuse|tiling|range",
        "1",
    ),
];

/// None where the name suggests nothing.
pub fn uniform(name: &str, kind: Numeric) -> Option<&'static str> {
    let is_whole = kind.scalar.is_whole();
    match (kind.columns, kind.rows) {
        (2.., _) => first_match(name, MATRICES).or(Some("identity")),
        (_, 1)
            if is_whole && first_match(name, &[("light|lamp enable|active|on", "1")]).is_some() =>
        {
            Some("1")
        }
        _ if kind.scalar == Scalar::Bool => None,
        (_, 1) => first_match(name, SCALARS).filter(|value| {
            // `useTexAlpha` and `mixMode` are switches, if they are whole numbers.
            !(is_whole
                && (value.contains('.')
                    || *value == "sample-weight"
                    || Words::of(name).meet("use|has|is|enable|disable")))
        }),
        (_, rows) => first_match(name, VECTORS).map(|value| match value {
            "viewport" if rows < 4 => "resolution",
            "texel-size" if is_whole => "1",
            value => value,
        }),
    }
}

pub fn is_normal_matrix(name: &str) -> bool {
    Words::of(name).meet("normal|n")
}

/// A matrix that takes a model straight to the camera's space.
pub fn is_model_view(name: &str) -> bool {
    uniform(name, Numeric { scalar: Scalar::Float, columns: 4, rows: 4 }) == Some("view")
        && Words::of(name).meet("model|world|mv")
}

/// Whether attributes named `stem` plus a number look like the rows or columns of a matrix.
pub fn is_part_of_a_matrix(stem: &str) -> bool {
    Words::of(stem).meet("row|column|mat|matrix|mtx|model|world|transform|xform|instance")
}

const INPUTS: &[Suggestion] = &[
    ("light|sun|lamp pos|position", "light-position"),
    ("light|sun dir|direction|vec|vector", "to-light"),
    ("cam|camera pos|position", "camera-position"),
    ("view|eye|cam|camera dir|direction|vec|vector", "to-camera"),
    ("view|eye|vs|ec normal|norm|nrm", "view-normal"),
    ("shadow|proj coord", "clip-position"),
    ("texcoord|texturecoord coord", "uv"),
    ("view|eye|vs|ec pos|position|coord", "view-position"),
    ("clip|screen|ndc|proj|shadow|light pos|position|coord|space", "clip-position"),
    ("bitangent|binormal|bitan", "bitangent"),
    ("tangent pos|position", "position"),
    ("tangent|tan", "tangent"),
    ("normal|norm|nrm|nor|n|uvw|reflect|refract|dir|direction", "normal"),
    ("texcoord|texturecoord|uv|uvs|st|tc|tex|texc", "uv"),
    ("color|colour|col|clr|tint|albedo|diffuse|rgba|rgb|intensity", "color"),
    ("position|pos|world|vertex|vert|point|p", "position"),
    ("coord|texture", "uv"),
    ("weight", "0"),
    ("alpha|opacity|scale|visib|fade|size|radius|transp|ao", "1"),
    ("rough", "0.5"),
    ("depth|dist|fog", "distance"),
];

/// For an input of either stage.
pub fn input(name: &str, kind: Numeric, on_screen: bool) -> &'static str {
    let named = first_match(name, INPUTS);
    match (kind.columns, kind.rows, named) {
        (2.., ..) if Words::of(name).meet("tbn|tangent|basis|btn") => "basis",
        (2.., ..) => "1",
        (_, 1, _) if kind.scalar.is_whole() && Words::of(name).meet("object|entity|stencil") => {
            "object"
        }
        (_, 1, _) if kind.scalar.is_whole() && Words::of(name).meet("mask") => "-1",
        (_, 2, Some("uv" | "position") | None) if kind.scalar.is_whole() && on_screen => "pixel",
        _ if kind.scalar.is_whole() => "0",
        (_, 1, Some(number @ ("0" | "1" | "0.5" | "distance"))) => number,
        (_, 1, _) if Words::of(name).meet("bias|lod|layer|index|id|offset|metal|select") => "0",
        (_, 1, _) => "1",
        (_, _, Some(named)) => named,
        (_, 2, None) => "uv",
        (_, 3, None) => "position",
        _ => "color",
    }
}

/// Names of samplers that read a finished frame or a G-buffer, on the screen or on the scene.
const OF_A_FRAME: &[Suggestion] = &[
    ("g|gbuf|gbuffer|scene normal", "scene-normal"),
    ("g|gbuf|gbuffer|scene albedo|diffuse", "scene-albedo"),
    ("position|pos", "scene-position"),
    ("depth|zbuffer", "scene-depth"),
    (
        "screen|scene|framebuffer|backbuffer|colorbuffer|hdr|fbo|render|resolve|history|accum",
        "scene",
    ),
];

const ON_SCREEN: &[Suggestion] = &[
    ("normal|norm", "scene-normal"),
    ("albedo|basecolo", "scene-albedo"),
    ("coverage|samplemask", "scene-mask"),
    ("stencil|id|ids", "scene-object"),
];

const ON_SURFACES: &[Suggestion] = &[
    ("normal|norm|nrm|bump", "flat-normal"),
    ("emissi|emit|metal|height|displace|parallax", "black"),
    ("mask|alpha|opacity|rough|spec|gloss|lut|ramp|gradient|palette", "pattern"),
];

const ANYWHERE: &[Suggestion] =
    &[("noise|random|rand|dither|jitter", "noise"), ("shadow|ao|ssao|occlusion|lightmap", "white")];

/// Whether a sampler's name or type says that the shader reads a finished frame.
pub fn reads_a_frame(name: &str, kind: Opaque) -> bool {
    let is_flat =
        matches!(kind.dimension, Dimension::Plane | Dimension::Rectangle) && !kind.is_shadow;
    kind.dimension == Dimension::Multisample
        || (is_flat
            && first_match(name, ANYWHERE).is_none()
            && first_match(name, OF_A_FRAME).is_some())
}

pub fn content(name: &str, kind: Opaque, on_screen: bool) -> &'static str {
    let is_whole = kind.scalar.is_whole();
    let otherwise = match kind.dimension {
        _ if name == "uMaskTexture" => return "id-mask",
        _ if kind.is_shadow => return "white",
        Dimension::Buffer => return if is_whole { "black" } else { "white" },
        // A point light's shadow map holds distances, in units that only the shader knows.
        Dimension::Cube if Words::of(name).meet("shadow|depth") => return "far",
        Dimension::Line | Dimension::Volume | Dimension::Cube => {
            return first_match(name, ANYWHERE).unwrap_or(if Words::of(name).meet("depth") {
                "white"
            } else {
                "pattern"
            });
        }
        _ if !on_screen && kind.dimension != Dimension::Multisample => {
            first_match(name, ON_SURFACES).unwrap_or(if is_whole { "pattern" } else { "material" })
        }
        _ => {
            first_match(name, ON_SCREEN).unwrap_or(if is_whole { "scene-object" } else { "scene" })
        }
    };
    let of_a_frame = first_match(name, OF_A_FRAME).filter(|_| !is_whole);
    first_match(name, ANYWHERE).or(of_a_frame).unwrap_or(otherwise)
}

/// Whether an image for this sampler holds colours, which files encode as sRGB, or data.
pub fn holds_colors(name: &str) -> bool {
    !Words::of(name)
        .meet("normal|bump|height|rough|metal|noise|mask|depth|data|lut|ao|occlusion|stencil")
}

/// Whether a number of this name is the frame's size or one of the camera's.
pub fn is_of_the_camera(name: &str) -> bool {
    let words = Words::of(name);
    let is_size = words.meet("width|height") && words.meet("screen|window|viewport|frame|display");
    is_size || words.0.iter().any(|word| ["near", "far", "znear", "zfar"].contains(&&**word))
}

pub fn is_the_color_output(name: &str) -> bool {
    let words = Words::of(name);
    !name.starts_with("gl_") && words.meet("frag|out|output") && words.meet("color|colour")
}

/// For a macro that the user's program would define, if it is a count.
pub fn define(name: &str, samples: u32) -> Option<u32> {
    let words = Words::of(name);
    if words.meet("samples|samplecount|msaa") {
        Some(samples)
    } else {
        words.meet("count|num|nr|max").then_some(4)
    }
}
