//! Reads the skin and the morph targets of a piece that has a pose of its own.

use glam::Vec3;

use super::accessor::Accessor;
use super::geometry::PieceData;
use super::json::Attributes;
use super::nodes::Tree;
use super::{LoadLog, Outcome, pose};
use crate::scene::animation::Deformer;
use crate::scene::load::limits;
use crate::scene::load::numbers::finite;

/// The deformer of a piece that has a pose of its own, and whose vertices will start at `first`.
/// `morphed` counts the morph targets' vertices read so far.
pub fn of(
    data: &PieceData,
    tree: &Tree,
    first: usize,
    morphed: &mut usize,
    report: &mut LoadLog,
) -> Outcome<Option<Deformer>> {
    let (pose, count) = (data.piece.pose, data.vertex_count);
    let Some(node) = pose.owner else { return Ok(None) };
    let is_animated = tree.morphing.contains(&node);
    let has_normals = data.piece.primitive.attributes.contains_key("NORMAL");
    let mut targets = vec![];
    for (index, target) in data.piece.primitive.targets.iter().enumerate() {
        if is_animated
            && target.keys().any(|key| key.starts_with("COLOR") || key.starts_with("TEX"))
        {
            report.leave_out("the morphing of colours and texture coordinates");
        }
        let is_used = is_animated || pose.weights.get(index).is_some_and(|&weight| weight != 0.0);
        *morphed += usize::from(is_used) * count;
        limits::MORPHED.check(*morphed)?;
        targets.push(if is_used { offsets(data, target, has_normals)? } else { vec![] });
    }
    let skin = match pose.skin {
        Some(skin) => pose::skin(data.document, skin, tree.rest.world[node], &joint_sets(data)?)?,
        None => None,
    };
    let base = points(count, |name| data.attribute(name, &["VEC3"]))?;
    Ok(Some(Deformer {
        vertices: first..first + count,
        base,
        node,
        targets,
        skin,
        shift: Vec3::ZERO,
    }))
}

/// Positions and normals, which are zero where `open` finds none.
fn points<'a>(
    count: usize,
    open: impl Fn(&str) -> Outcome<Option<Accessor<'a>>>,
) -> Outcome<Vec<[Vec3; 2]>> {
    let mut points = vec![[Vec3::ZERO; 2]; count];
    if let Some(positions) = open("POSITION")? {
        positions
            .for_each(|k, position: [f64; 3]| points[k][0] = position.map(|c| c as f32).into());
    }
    if let Some(normals) = open("NORMAL")? {
        normals.for_each(|k, normal: [f64; 3]| points[k][1] = normal.map(finite).into());
    }
    Ok(points)
}

fn offsets(data: &PieceData, target: &Attributes, normals: bool) -> Outcome<Vec<(u32, [Vec3; 2])>> {
    let all = points(data.vertex_count, |name| {
        let index = target.get(name).filter(|_| normals || name == "POSITION");
        index.map(|&index| data.accessor(index, name, &["VEC3"])).transpose()
    })?;
    ensure!(all.iter().all(|[offset, _]| offset.is_finite()), "a morph target is not finite");
    Ok((0..).zip(all).filter(|(_, offsets)| *offsets != [Vec3::ZERO; 2]).collect())
}

fn joint_sets(data: &PieceData) -> Outcome<Vec<[Vec<[f64; 4]>; 2]>> {
    let mut sets = Vec::new();
    loop {
        let joints = data.attribute(&format!("JOINTS_{}", sets.len()), &["VEC4"])?;
        let weights = data.attribute(&format!("WEIGHTS_{}", sets.len()), &["VEC4"])?;
        let Some((joints, weights)) = joints.zip(weights) else { return Ok(sets) };
        sets.push([joints.to_vec(), weights.to_vec()]);
    }
}
