//! The one frame of a picture, or the two of a comparison, and how they join into a bare picture.

use std::sync::Arc;

use crate::files::png::Bitmap;
use crate::render::{
    Detail, Frame, Legend, LegendEntry, RenderError, Renderer, Result, ShaderReport, ramp_step,
};
use crate::scene::camera::Camera;
use crate::settings::{Change, CompareMode, IdSource, Key, Settings, key};

/// The least difference that each colour of a difference picture stands for.
const STEPS: [(u8, &str); 5] =
    [(1, "1 to 3"), (4, "4 to 7"), (8, "8 to 15"), (16, "16 to 31"), (32, "32 or more")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

/// What is known of a frame without its GL objects.
pub struct FrameFacts {
    pub settings: Settings,
    pub size: [u32; 2],
    pub camera: Camera,
    pub shader: Option<Arc<ShaderReport>>,
}

impl FrameFacts {
    fn of(frame: &Frame) -> Self {
        let shader = frame.findings.get::<ShaderReport>().as_deref().cloned().map(Arc::new);
        Self {
            settings: frame.settings.clone(),
            size: frame.plan.size,
            camera: frame.camera,
            shader,
        }
    }
}

pub struct Frames {
    a: Frame,
    b: Option<Frame>,
    /// What was found in reading their scene, if it is one that only a grid names.
    pub(super) scene_notes: Vec<String>,
}

impl Frames {
    pub fn render(renderer: &Renderer, settings: &Settings, detail: Detail) -> Result<Self> {
        let b = settings.side_b().map_err(|error| RenderError::Refused(error.0))?;
        let a = renderer.render(settings, detail)?;
        let b = b.map(|b| renderer.render(&b, detail)).transpose()?;
        Ok(Self { a, b, scene_notes: vec![] })
    }

    /// Without a comparison, both sides are the one frame.
    pub fn frame(&self, side: Side) -> &Frame {
        self.b.as_ref().filter(|_| side == Side::B).unwrap_or(&self.a)
    }

    pub fn sides(&self) -> &'static [Side] {
        if self.b.is_some() { &[Side::A, Side::B] } else { &[Side::A] }
    }

    pub fn label(&self, side: Side, settings: &Settings) -> String {
        label(side, &self.frame(side).settings, settings)
    }

    pub(super) fn facts(&self) -> Vec<FrameFacts> {
        self.sides().iter().map(|&side| FrameFacts::of(self.frame(side))).collect()
    }

    pub(super) fn bitmap(&self, side: Side) -> Result<Bitmap> {
        let frame = self.frame(side);
        Ok(Bitmap { size: frame.plan.size, rgba: frame.pixels()? })
    }

    /// A side's legend, in which stencil IDs are `named` after their objects or materials.
    pub(super) fn legend(&self, side: Side, named: bool) -> Result<Option<Legend>> {
        let frame = self.frame(side);
        let mut legend = frame.legend()?;
        let has_names =
            matches!(frame.settings.stencil.source, IdSource::Object | IdSource::Material);
        for entry in legend.iter_mut().flat_map(|it| &mut it.entries).filter(|_| named && has_names)
        {
            let unnamed = entry.id.filter(|id| entry.label == id.to_string());
            if let Some(name) = unnamed.map(|id| frame.stencil_name(id)).filter(|n| !n.is_empty()) {
                entry.label = format!("{} {}", entry.label, name.replace(char::is_control, " "));
            }
        }
        Ok(legend)
    }

    /// Only the frames' own pixels in `crop`, with no line or label between them.
    pub(super) fn bare(&self, crop: [u32; 4]) -> Result<Bitmap> {
        let cropped = |side| self.bitmap(side).map(|whole| whole.cropped(crop));
        let (a, compare) = (cropped(Side::A)?, &self.a.settings.compare);
        let width = a.size[0];
        let (end_of_a, start_of_b) = match compare.mode {
            CompareMode::Off => return Ok(a),
            CompareMode::Difference => return Ok(difference(&a, &cropped(Side::B)?).0),
            CompareMode::SideBySide => (width, 0),
            CompareMode::Wipe => [(compare.wipe * width as f32).round() as u32; 2].into(),
        };
        let b = cropped(Side::B)?;
        let [row, end, start] = [width, end_of_a, start_of_b].map(|pixels| 4 * pixels as usize);
        let rows = a.rgba.chunks_exact(row).zip(b.rgba.chunks_exact(row));
        let rgba = rows.flat_map(|(a, b)| [&a[..end], &b[start..]]).collect::<Vec<_>>().concat();
        Ok(Bitmap { size: [end_of_a + width - start_of_b, a.size[1]], rgba })
    }
}

/// What to call a side that was drawn with `own`: its label in `settings`, or else the values that set
/// it apart.
pub(super) fn label(side: Side, own: &Settings, settings: &Settings) -> String {
    let compare = &settings.compare;
    let given = if side == Side::A { &compare.label_a } else { &compare.label_b };
    given.clone().unwrap_or_else(|| {
        let mut keys = vec![];
        for key in compare.b.iter().filter_map(Change::key) {
            if !keys.contains(&key) && !key.is_shader_text() {
                keys.push(key);
            }
        }
        let named = keys.into_iter().map(|key| describe(key, own));
        let label = named.collect::<Vec<_>>().join(", ");
        if label.is_empty() || label.len() > 80 || label.contains('\n') {
            format!("{side:?}")
        } else {
            label
        }
    })
}

/// A setting in a few words, such as `8x` or `post-depth off`.
pub(super) fn describe(key: Key, settings: &Settings) -> String {
    if key.is_shader_text() {
        return "other text".into();
    }
    let entries = crate::files::with_bare_names(settings).entries().unwrap_or_default();
    let value = match entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1) {
        None => "not set".into(),
        Some(toml::Value::Boolean(on)) => if *on { "on" } else { "off" }.into(),
        Some(toml::Value::String(word)) => word.clone(),
        Some(toml::Value::Integer(mask))
            if key.name().ends_with("mask") || key == key!(coverage.keep) =>
        {
            format!("{mask:#X}")
        }
        Some(other) => other.to_string(),
    };
    match key.short_name() {
        "samples" => format!("{value}x"),
        "post_depth" => format!("post-depth {value}"),
        "view" | "show" | "method" | "scene" => value,
        name => format!("{} {value}", name.replace('_', " ")),
    }
}

/// Where two pictures differ, in false colour over a dim copy of the first.
pub(super) fn difference(a: &Bitmap, b: &Bitmap) -> (Bitmap, Legend) {
    let entry = |color: Option<_>, label: &str| LegendEntry {
        color,
        is_zero: color.is_none(),
        label: label.into(),
        count: Some(0),
        id: None,
    };
    let steps = (0..).zip(STEPS).map(|(k, (_, label))| entry(Some(ramp_step(k, 5)), label));
    let mut entries: Vec<_> = [entry(None, "the same")].into_iter().chain(steps).collect();
    let mut rgba = Vec::with_capacity(a.rgba.len());
    for (a, b) in a.rgba.as_chunks::<4>().0.iter().zip(b.rgba.as_chunks::<4>().0) {
        let gap = a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]));
        let entry = &mut entries[STEPS.partition_point(|&(least, _)| least <= gap)];
        entry.count = entry.count.map(|count| count + 1);
        rgba.extend(entry.color.unwrap_or([a[0] / 6 + a[1] / 3 + a[2] / 16; 3]));
        rgba.push(u8::MAX);
    }
    let note = Some("The largest difference of any channel, in 255ths.".into());
    (Bitmap { size: a.size, rgba }, Legend { title: "Difference".into(), entries, note })
}
