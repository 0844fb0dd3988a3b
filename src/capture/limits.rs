//! The most that a `.frame` file may hold. The capture layer includes this file too.

/// All blobs together, unpacked.
pub const BLOB_BYTES: u64 = 2 << 30;
pub const BLOBS: usize = 1 << 20;
/// `frame.json`, unpacked.
pub const JSON_BYTES: u64 = 128 << 20;
/// Draws, clears and blits.
pub const STEPS: usize = 200_000;
/// All images together, with every level, layer and sample.
pub const IMAGE_BYTES: u64 = 3 << 30;
/// An image's width or height, other than a buffer's.
pub const SIDE: u32 = 32_768;
pub const LAYERS: u32 = 16_384;
pub const SAMPLES: u32 = 32;
pub const DRAW_BUFFERS: usize = 8;
/// A stored vertex.
pub const VERTEX_WORDS: u64 = 1024;
