//! A fragment's inputs as the driver interpolated them, beside their range over the primitive.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::gpu::Scalar;
use crate::render::{CornerValues, Exact};

/// Empty for the lab's own shaders, and for one that did not run.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Inputs {
    /// Each input's components, by name. With several invocations, those of the one with the lowest mask.
    #[serde(rename = "inputs")]
    pub values: BTreeMap<String, Vec<Exact>>,
    /// The least and the greatest of each component at the primitive's corners.
    pub ranges: BTreeMap<String, [Vec<Exact>; 2]>,
    /// The names of those that lie outside their range in some invocation.
    pub outside: Vec<String>,
}

/// Interpolation itself errs by about this share of an input's range, or of its size.
const ROUNDING: [f64; 2] = [1e-3, 1e-5];

impl Inputs {
    /// Each invocation has the words of all of `declared`, in order.
    pub(super) fn of(declared: Vec<CornerValues>, invocations: &[&[u32]]) -> Self {
        let (mut inputs, mut start) = (Self::default(), 0);
        for CornerValues { name, scalar, corners } in declared {
            let number = |word: u32| match scalar {
                Scalar::Float => f64::from(f32::from_bits(word)),
                Scalar::Int => f64::from(word as i32),
                _ => f64::from(word),
            };
            let own = start..start + corners[0].len();
            start = own.end;
            let all: Vec<_> =
                invocations.iter().filter_map(|words| words.get(own.clone())).collect();
            let Some(first) = all.first() else { break };
            let [low, high] = [f64::min, f64::max].map(|pick| {
                let extreme =
                    |at: usize| corners.iter().map(|corner| number(corner[at])).reduce(pick);
                (0..own.len()).filter_map(extreme).map(Exact).collect::<Vec<_>>()
            });
            let strays = |(&word, (&Exact(low), &Exact(high))): (&u32, (&Exact, &Exact))| {
                let slack = ROUNDING[0] * (high - low) + ROUNDING[1] * low.abs().max(high.abs());
                number(word) < low - slack || number(word) > high + slack
            };
            if all.iter().any(|words| words.iter().zip(low.iter().zip(&high)).any(strays)) {
                inputs.outside.push(name.clone());
            }
            inputs
                .values
                .insert(name.clone(), first.iter().map(|&word| Exact(number(word))).collect());
            inputs.ranges.insert(name, [low, high]);
        }
        inputs
    }

    /// For each input: its name, its value, its range, and whether it strays.
    pub fn rows(&self) -> impl Iterator<Item = (&str, String, String, bool)> {
        self.values.iter().map(|(name, value)| {
            let range = self.ranges[name].each_ref().map(|end| spelled(end)).join(" to ");
            (&name[..], spelled(value), range, self.outside.contains(name))
        })
    }
}

/// As GLSL would have them, to four decimals.
pub fn spelled(numbers: &[Exact]) -> String {
    let one = |&Exact(value): &Exact| match value.abs() {
        0.0 | 1e-3..1e6 => format!("{value:.4}").trim_end_matches('0').trim_end_matches('.').into(),
        _ => format!("{value:.3e}"),
    };
    let all = numbers.iter().map(one).collect::<Vec<String>>().join(", ");
    if numbers.len() == 1 { all } else { format!("({all})") }
}
