//! The numbers that a uniform's value stands for in one frame.

use glam::{DMat4, Mat4, UVec2, Vec3};

use super::report::numbers;
use super::sizes::{OF_SAMPLER, Sizes};
use crate::gpu::Numeric;
use crate::render::frame::Recorder;
use crate::scene::lights::sun_direction;
use crate::settings::{Choice, Quantity};

/// Goes before a matrix's name, for code that multiplies from the left.
pub const TRANSPOSED: &str = "transposed-";

/// A quantity's numbers: sixteen for a matrix, and otherwise four, or four for each element.
pub fn measure(frame: &Recorder, quantity: Quantity) -> Vec<f64> {
    measure_at(frame, frame.plan.size, quantity)
}

/// As if the frame had this size.
fn measure_at(frame: &Recorder, size: [u32; 2], quantity: Quantity) -> Vec<f64> {
    let (camera, focus, samples) = (&frame.camera, frame.scene.focus, frame.plan.samples);
    let [width, height] = UVec2::from(size).as_dvec2().to_array();
    let matrix = |matrix: Mat4| matrix.as_dmat4().to_cols_array().to_vec();
    let vector = |vector: Vec3, w| vector.extend(w).as_dvec4().to_array().to_vec();
    let all = |number: f64| vec![number; 4];
    match quantity {
        Quantity::Identity => matrix(Mat4::IDENTITY),
        Quantity::View => matrix(camera.view),
        Quantity::Projection => matrix(camera.projection),
        Quantity::ViewProjection => matrix(camera.world_to_clip()),
        Quantity::InverseView => matrix(camera.view.inverse()),
        Quantity::InverseProjection => matrix(camera.projection.inverse()),
        Quantity::InverseViewProjection => matrix(camera.world_to_clip().inverse()),
        Quantity::Resolution => vec![width, height, 1.0 / width, 1.0 / height],
        Quantity::Viewport => vec![0.0, 0.0, width, height],
        Quantity::TexelSize => vec![1.0 / width, 1.0 / height, width, height],
        Quantity::Width => all(width),
        Quantity::Height => all(height),
        Quantity::Aspect => all(width / height),
        Quantity::Centre => vec![width / 2.0, height / 2.0, 0.0, 0.0],
        Quantity::Samples => all(samples.into()),
        Quantity::SampleWeight => all(1.0 / f64::from(samples)),
        Quantity::FullMask => all((u32::MAX >> (32 - samples)).into()),
        Quantity::SamplePositions => {
            frame.plan.positions.iter().flat_map(|&[x, y]| [x.into(), y.into(), 0.0, 0.0]).collect()
        }
        Quantity::AllSamples => all(width * height * f64::from(samples)),
        Quantity::Time => all(frame.settings.time.into()),
        Quantity::Frame => all((60.0 * f64::from(frame.settings.time)).floor()),
        Quantity::CameraPosition => vector(camera.view.inverse().w_axis.truncate(), 1.0),
        Quantity::CameraDirection => vector(-camera.view.row(2).truncate(), 0.0),
        Quantity::Near => vec![camera.near.into(), camera.far.into(), 0.0, 0.0],
        Quantity::Far => all(camera.far.into()),
        Quantity::LightPosition => vector(focus.centre() + sun_direction() * focus.radius(), 1.0),
        Quantity::ToLight => vector(sun_direction(), 0.0),
        Quantity::FromLight => vector(-sun_direction(), 0.0),
        Quantity::Reach => all(4.0 * f64::from(focus.radius())),
    }
}

/// What `text` makes of an array of this length: one element for all, or several and then zeros.
pub fn evaluate(
    frame: &Recorder,
    sizes: &Sizes,
    text: &str,
    kind: Numeric,
    length: usize,
) -> Option<Vec<f64>> {
    let (text, size) = match text.split_once(OF_SAMPLER) {
        Some((text, sampler)) => (text, sizes.of(sampler)?),
        None => (text, frame.plan.size),
    };
    let (components, is_matrix) = (kind.components(), kind.columns > 1);
    let untransposed = text.strip_prefix(TRANSPOSED).filter(|_| is_matrix);
    if let Some(quantity) = Quantity::named(untransposed.unwrap_or(text)) {
        let mut measured = measure_at(frame, size, quantity);
        if untransposed.is_some() && quantity.is_matrix() {
            measured = DMat4::from_cols_slice(&measured).transpose().to_cols_array().into();
        }
        let columns = measured.chunks(4).map(|column| &column[..kind.rows]);
        let mut values = columns.take(kind.columns * length).collect::<Vec<_>>().concat();
        // Shadertoy's third number is the pixel's aspect.
        if (quantity, kind.rows) == (Quantity::Resolution, 3) {
            values[2] = 1.0;
        }
        values.truncate(if is_matrix { components } else { usize::MAX });
        return (is_matrix == quantity.is_matrix()).then_some(values);
    }
    match numbers(text)?[..] {
        [one] if is_matrix => Some(
            (0..components)
                .map(|at| if at / kind.rows == at % kind.rows { one } else { 0.0 })
                .collect(),
        ),
        [one] => Some(vec![one; components]),
        ref all => {
            (all.len() % components == 0 && all.len() <= components * length).then(|| all.to_vec())
        }
    }
}
