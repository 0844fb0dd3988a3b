//! Where a frame lies on a surface, given its zoom and pan.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::settings::Picture;

/// Maps between a frame's pixels, from its top left, and a painter's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Where the frame's top left corner is.
    pub origin: Pos2,
    /// The side of one of the frame's pixels, in points.
    pub pixel: f32,
    pub size: [u32; 2],
}

impl Placement {
    /// A frame of `size` in `area`, zoomed and panned as `picture` says.
    pub fn new(area: Rect, size: [u32; 2], picture: &Picture) -> Self {
        let pixel = (area.size() / extent(size)).min_elem() * picture.zoom;
        Self::around(area, size, (Vec2::from(picture.center) * extent(size)).to_pos2(), pixel)
    }

    /// With the frame's point `center` in the middle of `area`.
    pub fn around(area: Rect, size: [u32; 2], center: Pos2, pixel: f32) -> Self {
        Self { origin: area.center() - center.to_vec2() * pixel, pixel, size }
    }

    pub fn to_screen(self, point: Pos2) -> Pos2 {
        self.origin + point.to_vec2() * self.pixel
    }

    pub fn to_frame(self, point: Pos2) -> Pos2 {
        ((point - self.origin) / self.pixel).to_pos2()
    }

    /// The whole frame.
    pub fn rect(self) -> Rect {
        Rect::from_min_size(self.origin, extent(self.size) * self.pixel)
    }

    /// One pixel's square.
    pub fn cell(self, [x, y]: [u32; 2]) -> Rect {
        Rect::from_min_size(self.to_screen(pos2(x as f32, y as f32)), Vec2::splat(self.pixel))
    }

    /// The pixel under a point, if the frame is there.
    pub fn pixel_at(self, point: Pos2) -> Option<[u32; 2]> {
        let Pos2 { x, y } = self.to_frame(point).floor();
        let inside = |at: f32, size: u32| (0.0..size as f32).contains(&at).then_some(at as u32);
        Some([inside(x, self.size[0])?, inside(y, self.size[1])?])
    }

    /// The pixels that show in `area`, if any do, counting from the top left.
    pub fn visible(self, area: Rect) -> Option<crate::gpu::Rect> {
        // A sliver that only rounding lets in does not count.
        let area = area.shrink(self.pixel / 1000.0);
        let within = |point: Pos2| point.clamp(Pos2::ZERO, extent(self.size).to_pos2());
        let (min, max) = (self.to_frame(area.min).floor(), self.to_frame(area.max).ceil());
        let (min, size) = (within(min), within(max) - within(min));
        let [x, y, width, height] = [min.x, min.y, size.x, size.y].map(|n| n as u32);
        (width > 0 && height > 0).then_some(crate::gpu::Rect { x, y, width, height })
    }
}

pub(super) fn extent([width, height]: [u32; 2]) -> Vec2 {
    vec2(width as f32, height as f32)
}

/// Where a sample lies in its pixel's square. `position` counts from the lower left.
pub(super) fn place(cell: Rect, [x, y]: [f32; 2]) -> Pos2 {
    cell.lerp_inside([x, 1.0 - y])
}

/// As a share of the pixel's side, small enough for the standard patterns not to touch.
pub(super) fn dot_radius(samples: usize) -> f32 {
    0.17 / (samples.max(4) as f32).sqrt()
}
