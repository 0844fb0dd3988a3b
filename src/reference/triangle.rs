//! From a triangle in clip space to the samples that it covers (OpenGL 4.5, 14.6).

use glam::{DMat3, DVec2, DVec3, DVec4, I64Vec2, UVec2, Vec4};

use super::bits::Bit;
use super::clip::{self, NEAR_AND_FAR, SIDES};
use super::{Bits, SampleGrid};

/// How far a driver's depth may be from the true one on a surface that faces the camera: 16 steps
/// of a 24-bit buffer. A slanted surface adds its change of depth over one sub-pixel step.
pub const DEPTH_TOLERANCE: f64 = 1.0 / (1 << 20) as f64;

/// Window coordinates are integers with this many bits after the point. With frames of up to 2^16
/// pixels, edge functions then fit in 64 bits.
const FRACTION_BITS: u32 = 12;
const ONE: i64 = 1 << FRACTION_BITS;

/// The winding, in the window, of the triangles that are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    Nothing,
    Clockwise,
    CounterClockwise,
}

/// A triangle, clipped and snapped to the sub-pixel grid.
#[derive(Clone, Debug)]
pub struct Triangle {
    outline: Vec<I64Vec2>,
    seams: Vec<(DVec2, DVec2)>,
    /// The size of a sub-pixel step, in the units of `outline`.
    step: i64,
    /// A sliver that faces away. It is kept since snapping may flip its winding, so its bits are open.
    culled: bool,
    /// Depth is this, dotted with a window position and 1.
    plane: DVec3,
}

/// What one triangle gives one pixel, before any test.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    pub mask: Bits,
    /// At each sample.
    pub depths: Vec<f64>,
    /// How far a driver's depths may be from those.
    pub tolerance: f64,
    /// Whether clipping may have split the fragment in two.
    pub seam: bool,
}

impl Triangle {
    /// Nothing, if it is culled, clipped away or without area.
    pub fn new(corners: [Vec4; 3], cull: Dropped, grid: &SampleGrid) -> Option<Self> {
        let corners = corners.map(|corner| corner.as_dvec4());
        let half = UVec2::from(grid.size).as_dvec2() / 2.0;
        // Rows of homogeneous window positions: valid on both sides of the eye.
        let [a, b, c] = corners.map(|p| ((p.truncate().truncate() + p.w) * half).extend(p.w));
        let rows = DMat3::from_cols(a, b, c).transpose();
        let winding = rows.determinant();
        if !winding.is_normal() {
            return None;
        }
        let to_window = |polygon: &[DVec4]| -> Vec<DVec2> {
            polygon.iter().map(|p| (p.truncate().truncate() / p.w + 1.0) * half).collect()
        };
        let between = clip::clip(&corners, &NEAR_AND_FAR);
        let visible = to_window(&clip::clip(&between, &SIDES));
        if visible.len() < 3 || !visible.iter().all(|corner| corner.is_finite()) {
            return None;
        }
        let step = ONE >> grid.subpixel_bits.min(FRACTION_BITS);
        let culled =
            cull == if winding > 0.0 { Dropped::CounterClockwise } else { Dropped::Clockwise };
        if culled && !is_sliver(&visible, step as f64 / ONE as f64) {
            return None;
        }
        let snap = |corner: &DVec2| (corner * (ONE / step) as f64).round().as_i64vec2() * step;
        // A driver with a guard band clips only to the near and far planes.
        let between = to_window(&between);
        Some(Self {
            outline: visible.iter().map(snap).collect(),
            seams: clip::diagonals(&visible).chain(clip::diagonals(&between)).collect(),
            step,
            culled,
            plane: rows.inverse() * DVec3::from(corners.map(|p| (p.z + p.w) / 2.0)),
        })
    }

    /// The pixels that it may touch.
    pub fn pixels(&self, grid: &SampleGrid) -> impl Iterator<Item = [u32; 2]> + use<> {
        let (low, high) = self.bounds();
        let last = UVec2::from(grid.size).as_i64vec2() - 1;
        let [low, high] = [low, high].map(|p| (p / ONE).clamp(I64Vec2::ZERO, last).as_uvec2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| [x, y]))
    }

    /// Whether it may cover a sample of the pixel, wherever the samples are.
    pub fn touches(&self, pixel: [u32; 2]) -> bool {
        let centre = UVec2::from(pixel).as_i64vec2() * ONE + ONE / 2;
        let Bit { value, open } = self.contains(centre, ONE / 2 + self.step);
        value || open
    }

    fn bounds(&self) -> (I64Vec2, I64Vec2) {
        let corners = self.outline.iter().copied();
        let low = corners.clone().fold(I64Vec2::MAX, I64Vec2::min);
        (low - self.step - 1, corners.fold(I64Vec2::MIN, I64Vec2::max) + self.step)
    }

    /// Nothing, if it surely covers no sample there.
    pub fn cover(&self, pixel: [u32; 2], grid: &SampleGrid) -> Option<Cover> {
        let corner = UVec2::from(pixel).as_dvec2();
        let places = grid.positions.iter().map(|&[x, y]| corner + DVec2::new(x.into(), y.into()));
        let mut mask = Bits::default();
        for (sample, place) in places.clone().enumerate() {
            mask.add(sample, self.contains((place * ONE as f64).round().as_i64vec2(), self.step));
        }
        let slope = self.plane.truncate().abs().element_sum();
        (mask.possible() != 0).then(|| Cover {
            mask,
            depths: places.map(|place| self.plane.dot(place.extend(1.0)).clamp(0.0, 1.0)).collect(),
            tolerance: DEPTH_TOLERANCE + slope * self.step as f64 / ONE as f64,
            seam: self.seams.iter().any(|&(from, to)| {
                let along = to - from;
                let reach = (0.5 + self.step as f64 / ONE as f64) * along.abs().element_sum();
                along.perp_dot(corner + 0.5 - from).abs() <= reach
            }),
        })
    }

    /// Counts the edges that pass to the right of the point. Unlike a test against each edge's
    /// half-plane, this holds when snapping has dented a clipped outline. A point on an edge goes
    /// to one side only, so neighbours never share it. It is open within `margin` of an edge.
    fn contains(&self, point: I64Vec2, margin: i64) -> Bit {
        let (mut inside, mut open) = (false, false);
        let (x, y) = (point.x, point.y);
        for (from, to) in clip::edges(&self.outline) {
            let (dx, dy) = (to.x - from.x, to.y - from.y);
            let side = dx * (y - from.y) - dy * (x - from.x);
            inside ^= (from.y <= y) != (to.y <= y) && side * dy.signum() > 0;
            open |= side.abs() <= margin * (dx.abs() + dy.abs())
                && point.cmpge(from.min(to) - margin).all()
                && point.cmple(from.max(to) + margin).all();
        }
        Bit { value: inside && !self.culled, open }
    }
}

/// Whether moving each corner by a step could change the sign of the area.
fn is_sliver(polygon: &[DVec2], step: f64) -> bool {
    let twice_area: f64 = clip::edges(polygon).map(|(from, to)| from.perp_dot(to)).sum();
    let length: f64 = clip::edges(polygon).map(|(from, to)| (to - from).abs().element_sum()).sum();
    twice_area.abs() <= 2.0 * step * length
}
