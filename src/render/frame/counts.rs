//! A frame's numbers. Shaders count into images, which are added up only when someone asks.

use serde::Serialize;

use crate::gpu::{Clear, Gpu, Input, Pass, Rect, Shader, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::plan::Feature;

/// A count that shaders keep for each pixel, in the image that `uniform` names.
#[derive(Clone, Copy)]
pub struct Tally {
    pub uniform: &'static str,
    pub key: &'static str,
    pub label: &'static str,
}

pub const SHADES: Tally =
    Tally { uniform: "uShades", key: "shades", label: "Lighting evaluations" };

pub const INVOCATIONS: Tally =
    Tally { uniform: "uInvocations", key: "invocations", label: "Shader invocations" };

pub const EDGE_PIXELS: Tally = Tally { uniform: "", key: "edge_pixels", label: "Edge pixels" };

pub enum Count {
    Known(u64),
    /// The sum of an image's values.
    Sum(Texture),
    /// How many of an image's values are at least this.
    AtLeast(Texture, u8),
    /// The first image's sum less the second's.
    Excess(Texture, Texture),
}

#[derive(Default)]
pub struct Counts(Vec<(&'static str, &'static str, Count)>);

impl Counts {
    pub fn add(&mut self, key: &'static str, label: &'static str, count: Count) {
        self.0.retain(|(known, ..)| *known != key);
        self.0.push((key, label, count));
    }

    pub fn append(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, label, count)| self.add(key, label, count));
    }

    pub fn image(&self, key: &str) -> Option<&Texture> {
        self.0.iter().find_map(|entry| match entry {
            (known, _, Count::Sum(image)) if *known == key => Some(image),
            _ => None,
        })
    }

    /// Adds them all up.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<Reading>> {
        let count = |image: &Texture| histogram(gpu, image.into(), &[]);
        let value = |wanted: &Count| -> Result<u64> {
            Ok(match wanted {
                Count::Known(value) => *value,
                Count::Sum(image) => count(image)?.sum.into(),
                Count::AtLeast(image, least) => {
                    count(image)?.bins[usize::from(*least)..].iter().sum::<u32>().into()
                }
                Count::Excess(more, less) => {
                    count(more)?.sum.saturating_sub(count(less)?.sum).into()
                }
            })
        };
        let counts = self.0.iter();
        counts
            .map(|&(key, label, ref count)| Ok(Reading { key, label, value: value(count)? }))
            .collect()
    }
}

/// One of a view's counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub key: &'static str,
    pub label: &'static str,
    pub value: u64,
}

/// The `--stats` object. In a bare frame, the counts that need counters are 0 or absent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stats {
    pub renderer: String,
    pub samples: u32,
    pub sample_positions: Vec<[f32; 2]>,
    pub triangles: u64,
    pub edge_pixels: u64,
    pub shades: u64,
    /// The technique's own draw calls, without those that only measure or display the frame.
    pub draw_calls: u32,
    pub emulated: Vec<Feature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gbuffer_bytes: Option<u64>,
    #[serde(serialize_with = "by_key")]
    pub figures: Vec<Reading>,
}

fn by_key<S: serde::Serializer>(figures: &[Reading], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|figure| (figure.key, figure.value)))
}

impl Stats {
    /// Nothing, for a count that this frame does not have.
    pub fn figure(&self, key: &str) -> Option<u64> {
        self.figures.iter().find(|figure| figure.key == key).map(|figure| figure.value)
    }
}

pub struct Histogram {
    /// How many samples hold each value; the last bin takes all above it too.
    pub bins: Vec<u32>,
    pub sum: u32,
}

/// `defines` choose how `display/histogram.comp` reads a value.
pub fn histogram(gpu: &Gpu, values: Input, defines: &[(&'static str, u32)]) -> Result<Histogram> {
    const STRETCH: u32 = 64;
    let desc = values.texture().desc();
    let counts = gpu.storage(257 * 4)?;
    let shader = Shader::compute("display/histogram.comp").define("SAMPLES", desc.samples());
    let shader = defines.iter().fold(shader, |shader, (name, value)| shader.define(name, value));
    let groups = [desc.size[0].div_ceil(STRETCH), desc.size[1].div_ceil(16)];
    let pass = Pass::new("histogram", shader, Targets::default(), Work::Dispatch(groups))
        .input("uValues", values)
        .input("uRect", Rect::whole(desc.size))
        .input("Histogram", &counts)
        .clear(Clear::Buffer(counts.clone()));
    gpu.run(&pass)?;
    let mut bins = counts.read::<u32>(0..257);
    Ok(Histogram { sum: bins.remove(256), bins })
}
