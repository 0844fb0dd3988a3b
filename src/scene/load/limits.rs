//! The most that a model may hold. `docs/models.md` lists the same figures.

use super::Outcome;

pub struct Limit {
    pub most: usize,
    what: &'static str,
}

pub const TRIANGLES: Limit = Limit { most: 50_000_000, what: "triangles after instancing" };
pub const VERTICES: Limit = Limit { most: 150_000_000, what: "vertices" };
pub const INSTANCES: Limit = Limit { most: 4_000_000, what: "placed meshes" };
pub const POLYGON_CORNERS: Limit = Limit { most: 20_000, what: "corners in one face" };
pub const FILE_BYTES: Limit = Limit { most: 4 << 30, what: "bytes" };
pub const BUFFER_BYTES: Limit = Limit { most: 8 << 30, what: "bytes of buffers" };
/// An accessor without a buffer view is all zeros, so no file size bounds its count.
pub const UNBACKED: Limit = Limit { most: 1_000_000, what: "elements with no data behind them" };
pub const KEYFRAMES: Limit = Limit { most: 200_000_000, what: "numbers in its keyframes" };
pub const MORPHED: Limit = Limit { most: 200_000_000, what: "vertices in its morph targets" };
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "pixels along a side" };
pub const TEXELS: Limit = Limit { most: 1 << 30, what: "pixels in all its images" };

impl Limit {
    pub fn check(&self, count: usize) -> Outcome {
        ensure!(count <= self.most, "it has {count} {}; the limit is {}", self.what, self.most);
        Ok(())
    }
}

/// Makes room for exactly `count` more items, or fails where the machine has none.
pub fn reserve<T>(items: &mut Vec<T>, count: usize) -> Outcome {
    let mebibytes = count.saturating_mul(size_of::<T>()) >> 20;
    items.try_reserve_exact(count).map_err(|_| format!("there is no memory for {mebibytes} MiB"))
}
