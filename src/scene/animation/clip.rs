//! Keyframes, and the values between them, by appendix C of the glTF 2.0 specification.

use glam::{DQuat, DVec3, DVec4};

use super::Node;

#[derive(Clone, Debug)]
pub struct Clip {
    /// It may be empty.
    pub name: String,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    /// Each key has a tangent before its value, and one after.
    CubicSpline,
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds, in order. There is at least one.
    pub times: Vec<f32>,
    /// The keys' values, one key after another, each with the same number of floats.
    pub values: Vec<f32>,
}

impl Clip {
    /// In seconds.
    pub fn length(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last()).fold(0.0, |a, &b| b.max(a))
    }

    /// It starts at 0. One that loops still shows its last pose at the very end of each round.
    pub fn time_at(&self, time: f64, loops: bool) -> f64 {
        let length = f64::from(self.length());
        match loops && length > 0.0 && time > length {
            true => length - (-time).rem_euclid(length),
            false => time.clamp(0.0, length),
        }
    }

    pub(super) fn apply(&self, time: f64, nodes: &mut [Node]) {
        for channel in &self.channels {
            let (node, value) = (&mut nodes[channel.node], channel.at(time));
            node.matrix.take_if(|_| channel.property != Property::Weights);
            match channel.property {
                Property::Translation => node.translation = DVec3::from_slice(&value),
                Property::Rotation => node.rotation = rotation(&value),
                Property::Scale => node.scale = DVec3::from_slice(&value),
                Property::Weights => node.weights = value,
            }
        }
    }
}

fn rotation(value: &[f64]) -> DQuat {
    DQuat::from_vec4(DVec4::from_slice(value).normalize_or(DVec4::W))
}

impl Channel {
    fn at(&self, time: f64) -> Vec<f64> {
        let parts = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = self.values.len() / self.times.len() / parts;
        let part = |key: usize, part: usize| {
            let values = &self.values[(key * parts + part) * width..][..width];
            Vec::from_iter(values.iter().map(|&value| f64::from(value)))
        };
        let next = self.times.partition_point(|&key| f64::from(key) <= time);
        let from = part(next.saturating_sub(1), parts / 2);
        if next == 0 || next == self.times.len() {
            return from;
        }
        let [start, end] = [next - 1, next].map(|key| f64::from(self.times[key]));
        let (to, span, t) = (part(next, parts / 2), end - start, (time - start) / (end - start));
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, Property::Rotation) => {
                rotation(&from).slerp(rotation(&to), t).to_array().into()
            }
            (Interpolation::Linear, _) => {
                from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect()
            }
            (Interpolation::CubicSpline, _) => {
                let (leaving, arriving) = (part(next - 1, 2), part(next, 0));
                let hermite = |k: usize| {
                    from[k]
                        + (to[k] - from[k]) * t * t * (3.0 - 2.0 * t)
                        + span * t * (t - 1.0) * (leaving[k] * (t - 1.0) + arriving[k] * t)
                };
                (0..width).map(hermite).collect()
            }
        }
    }
}
