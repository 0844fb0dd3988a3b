//! The node hierarchy: checks that it is a forest, composes its transforms, and finds the
//! nodes and cameras of the scene to show.

use std::collections::HashSet;

use glam::{DMat4, DQuat, DVec3, DVec4, Vec3};

use super::accessor::Accessor;
use super::document::Document;
use super::json::{self, Whole};
use super::{LoadLog, Outcome, excerpt};
use crate::scene::animation::{Node, Posture};
use crate::scene::{Lens, Viewpoint};

pub struct Tree {
    /// The nodes as the file has them, before any animation.
    pub rest: Posture,
    /// The nodes of the scene to show, depth first.
    pub shown: Vec<usize>,
    /// Those whose morph weights are animated.
    pub morphing: HashSet<usize>,
}

impl Tree {
    pub fn of(root: &json::Root) -> Outcome<Self> {
        let parents = parents(&root.nodes)?;
        let tops = Vec::from_iter((0..parents.len()).filter(|&node| parents[node].is_none()));
        let order = depth_first(&root.nodes, &tops, |_| true);
        // With one parent each, a node that no top node leads to hangs from a cycle.
        let reached = HashSet::<_>::from_iter(&order);
        if let Some(node) = (0..parents.len()).find(|node| !reached.contains(node)) {
            return Err(format!("the ancestors of node {node} form a cycle"));
        }
        let nodes = root.nodes.iter().zip(&parents).map(|(json, &parent)| node(root, json, parent));
        let rest = Posture::new(nodes.collect(), order);
        let targets = root.animations.iter().flat_map(|clip| &clip.channels).map(|c| &c.target);
        let morphing = targets.filter(|target| target.path == "weights");
        let morphing = morphing.filter_map(|target| Some(target.node?.0)).collect();
        let tops = match root.scenes.is_empty() {
            true => tops,
            false => scene_tops(root.scene.of(&root.scenes, "scene")?, &parents)?,
        };
        let visible = |node: &json::Node| node.extensions.visibility.visible != Some(false);
        Ok(Self { rest, morphing, shown: depth_first(&root.nodes, &tops, visible) })
    }

    /// The shown cameras in the file's order, each with its eye in double precision.
    pub fn cameras(
        &self,
        root: &json::Root,
        report: &mut LoadLog,
    ) -> Outcome<Vec<(DVec3, Viewpoint)>> {
        let mounted = self.shown.iter().filter_map(|&node| Some((root.nodes[node].camera?, node)));
        let mut mounted = Vec::from_iter(mounted);
        mounted.sort_by_key(|&(camera, _)| camera);
        let mut cameras = Vec::new();
        for (index, node) in mounted {
            let camera = index.of(&root.cameras, "camera")?;
            let name = root.nodes[node].name.as_deref().or(camera.name.as_deref());
            let name = name.map_or_else(|| format!("camera {index}"), excerpt);
            let world = self.rest.world[node];
            match viewpoint(camera, node, world, &name) {
                Some(viewpoint) => cameras.push((world.w_axis.truncate(), viewpoint)),
                None => report.warn(format!("Camera {name:?} is left out: it has no valid view.")),
            }
        }
        Ok(cameras)
    }
}

fn parents(nodes: &[json::Node]) -> Outcome<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in &node.children {
            child.of(nodes, "node")?;
            if let Some(other) = parents[child.0].replace(parent) {
                return Err(format!(
                    "node {child} has two parents, {other} and {parent}, or is in a cycle"
                ));
            }
        }
    }
    Ok(parents)
}

fn scene_tops(scene: &json::Scene, parents: &[Option<usize>]) -> Outcome<Vec<usize>> {
    let mut listed = vec![false; parents.len()];
    for node in &scene.nodes {
        if let Some(parent) = node.of(parents, "node")? {
            return Err(format!("node {node} has two parents, the scene and node {parent}"));
        }
        ensure!(!std::mem::replace(&mut listed[node.0], true), "the scene lists node {node} twice");
    }
    Ok(scene.nodes.iter().map(|node| node.0).collect())
}

/// Uses a stack of its own, since a chain of nodes can be deeper than the thread's.
fn depth_first(nodes: &[json::Node], tops: &[usize], enter: fn(&json::Node) -> bool) -> Vec<usize> {
    let mut pending = Vec::from_iter(tops.iter().rev().copied());
    let mut order = Vec::new();
    while let Some(node) = pending.pop() {
        if enter(&nodes[node]) {
            order.push(node);
            pending.extend(nodes[node].children.iter().rev().map(|child| child.0));
        }
    }
    order
}

fn node(root: &json::Root, json: &json::Node, parent: Option<usize>) -> Node {
    let matrix = json.matrix.as_deref().map(affine);
    let own =
        (json.scale.map_or(DVec3::ONE, DVec3::from), unit(json.rotation), json.translation.into());
    let (scale, rotation, translation) = matrix.map_or(own, |m| m.to_scale_rotation_translation());
    let mesh = json.mesh.and_then(|mesh| root.meshes.get(mesh.0));
    let weights = json.weights.as_ref().or(mesh.map(|mesh| &mesh.weights));
    Node {
        parent,
        matrix,
        translation,
        rotation,
        scale,
        weights: weights.cloned().unwrap_or_default(),
    }
}

/// glTF's matrices have no perspective, whatever rounding left in their last row.
pub fn affine(columns: &[f64; 16]) -> DMat4 {
    let mut columns = *columns;
    [columns[3], columns[7], columns[11], columns[15]] = [0.0, 0.0, 0.0, 1.0];
    DMat4::from_cols_array(&columns)
}

fn compose(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> DMat4 {
    DMat4::from_scale_rotation_translation(scale.into(), unit(rotation), translation.into())
}

fn unit(rotation: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from(rotation).normalize_or(DVec4::W))
}

/// How many times a node draws its mesh.
pub fn copy_count(root: &json::Root, node: &json::Node) -> Outcome<usize> {
    let first = node.extensions.instancing.attributes.values().next();
    first.map_or(Ok(1), |index| Ok(index.of(&root.accessors, "accessor")?.count.0))
}

/// The transform of each of a node's copies, within the node.
pub fn copies(document: &Document, node: &json::Node) -> Outcome<Vec<DMat4>> {
    fn read<const N: usize>(
        document: &Document,
        index: Option<&Whole>,
        count: usize,
        default: [f64; N],
    ) -> Outcome<Vec<[f64; N]>> {
        let Some(&index) = index else { return Ok(vec![default; count]) };
        let accessor = Accessor::open_counted(document, index, &[&format!("VEC{N}")])?;
        ensure!(accessor.count == count, "its instance attributes differ in count");
        Ok(accessor.to_vec())
    }
    let attributes = &node.extensions.instancing.attributes;
    let count = copy_count(&document.root, node)?;
    let translations = read(document, attributes.get("TRANSLATION"), count, [0.0; 3])?;
    let rotations = read(document, attributes.get("ROTATION"), count, [0.0; 4])?;
    let scales = read(document, attributes.get("SCALE"), count, [1.0; 3])?;
    Ok((0..count).map(|k| compose(translations[k], rotations[k], scales[k])).collect())
}

fn viewpoint(camera: &json::Camera, node: usize, world: DMat4, name: &str) -> Option<Viewpoint> {
    let positive = |value: &f32| value.is_normal() && *value > 0.0;
    let (lens, aspect, near, far) = match (&camera.perspective, &camera.orthographic) {
        (Some(p), _) if positive(&p.yfov) && p.yfov < std::f32::consts::PI => {
            (Lens::Perspective { fov_y: p.yfov }, p.aspect_ratio, p.znear.filter(positive), p.zfar)
        }
        (_, Some(o)) if o.ymag.is_normal() => {
            let lens = Lens::Orthographic { half_height: o.ymag.abs() };
            (lens, Some((o.xmag / o.ymag).abs()), o.znear.filter(|z| z.is_finite()), o.zfar)
        }
        _ => return None,
    };
    let mut viewpoint = Viewpoint {
        name: name.to_owned(),
        lens,
        aspect: aspect.filter(positive),
        near,
        far: far.filter(positive),
        pivot: None,
        node: Some(node),
        ..Viewpoint::looking_at(Vec3::ZERO, Vec3::NEG_Z, 1.0)
    };
    viewpoint.mount(world).map(|()| viewpoint)
}
