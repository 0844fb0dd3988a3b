//! Hands meshopt and Draco data to their decoders, with bounds on what they may allocate.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use meshoptimizer_rs::{Limits, Workspace, codec};

use super::{Outcome, excerpt, json};

/// Beyond what meshopt reaches on a buffer of zeros.
const BEST_MESHOPT_RATIO: usize = 2048;

pub fn decode_meshopt(view: &json::Meshopt, source: &[u8]) -> Outcome<Vec<u8>> {
    let (count, stride, size) = (view.count.0, view.byte_stride.0, source.len());
    let plausible = count.saturating_mul(stride) / BEST_MESHOPT_RATIO <= size;
    ensure!(plausible, "{size} bytes cannot hold {count} elements");
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decoded = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, source, workspace),
        other => return Err(format!("{:?} is not a mode", excerpt(other))),
    };
    let mut bytes = decoded.map_err(|error| error.to_string())?;
    let filtered = match view.filter.as_deref() {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        Some(other) => return Err(format!("{:?} is not a filter", excerpt(other))),
    };
    filtered.map(|()| bytes).map_err(|error| error.to_string())
}

/// Decodes a mesh of at most `triangles`, the count that was checked against the limit.
pub fn decode_draco(source: &[u8], triangles: usize) -> Outcome<Mesh> {
    let limits = DecodeLimits::default()
        .with_max_faces(triangles as u64)
        .with_max_points(3 * triangles as u64 + 1024);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh)
        .map_err(|error| format!("its Draco data is broken: {error}"))?;
    Ok(mesh)
}
