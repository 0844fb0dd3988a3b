//! Decodes primitives straight into the scene's vertices and indices.

use std::collections::HashMap;

use glam::Vec3;

use super::accessor::Accessor;
use super::document::Document;
use super::json::Whole;
use super::layout::{Joining, Piece};
use super::nodes::Tree;
use super::{LoadLog, Outcome, compression, deformer};
use crate::scene::animation::Deformer;
use crate::scene::load::limits;
use crate::scene::load::numbers::finite;
use crate::scene::{Bounds, Mesh, Scene, Topology, Vertex};

/// Adds one mesh to the scene for each piece, at rest. Returns what an animation could deform.
pub fn decode(
    document: &Document,
    tree: &Tree,
    pieces: &[Piece],
    scene: &mut Scene,
    report: &mut LoadLog,
) -> Outcome<Vec<Deformer>> {
    let owners = vertex_owners(pieces);
    reserve(document, pieces, &owners, scene)?;
    let total: usize = pieces.iter().map(|piece| piece.triangles).sum();
    let (mut deformers, mut morphed) = (vec![], 0);
    let mut ranges: Vec<std::ops::Range<usize>> = Vec::new();
    for (piece, owner) in pieces.iter().zip(owners) {
        report.step("Decoding meshes", 0.2 + 0.4 * scene.indices.len() as f32 / (3 * total) as f32);
        let mut add = || {
            let source = PieceData::open(document, piece)?;
            let range = match ranges.get(owner) {
                Some(shared) => shared.clone(),
                None => {
                    let first = scene.vertices.len();
                    let deformer = deformer::of(&source, tree, first, &mut morphed, report)?;
                    source.add_vertices(tree, deformer.as_ref(), scene)?;
                    deformers.extend(deformer.filter(|_| !document.root.animations.is_empty()));
                    first..scene.vertices.len()
                }
            };
            source.add_mesh(range.clone(), scene)?;
            Outcome::Ok(range)
        };
        let range = add().map_err(|cause| format!("mesh {}: {cause}", piece.mesh))?;
        ranges.push(range);
    }
    Ok(deformers)
}

/// For each piece, the first one that has the same vertices. Exporters often give every
/// material its own indices into one large set.
fn vertex_owners(pieces: &[Piece]) -> Vec<usize> {
    let mut first = HashMap::new();
    let owners =
        pieces.iter().enumerate().map(|(index, Piece { primitive, pose, uv_sets, .. })| {
            let draco = primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view);
            *first
                .entry((&primitive.attributes, &primitive.targets, draco, pose, uv_sets))
                .or_insert(index)
        });
    owners.collect()
}

/// Sets aside memory for the counts that real data bears out. Draco's are only claims until it
/// is decoded.
fn reserve(document: &Document, pieces: &[Piece], owners: &[usize], scene: &mut Scene) -> Outcome {
    let (mut claimed, mut unbacked, mut vertices, mut triangles) = (0, 0, 0, 0);
    for (index, piece) in pieces.iter().enumerate() {
        let positions = piece.primitive.attributes["POSITION"];
        let count = positions.of(&document.root.accessors, "accessor")?.count.0;
        let own = if owners[index] == index { count } else { 0 };
        claimed += own;
        limits::VERTICES.check(claimed)?;
        if piece.primitive.extensions.draco.is_none() {
            unbacked += Accessor::open(document, positions, &["VEC3"])?.unbacked().min(own);
            limits::UNBACKED.check(unbacked)?;
            piece
                .primitive
                .indices
                .map(|index| Accessor::open_indices(document, index))
                .transpose()?;
            vertices += own;
            triangles += piece.triangles;
        }
    }
    limits::reserve(&mut scene.vertices, vertices)?;
    limits::reserve(&mut scene.indices, 3 * triangles)
}

/// A piece's data, in accessors or in a Draco mesh.
pub struct PieceData<'a> {
    pub document: &'a Document<'a>,
    pub piece: &'a Piece<'a>,
    draco: Option<draco_core::Mesh>,
    pub vertex_count: usize,
}

impl<'a> PieceData<'a> {
    fn open(document: &'a Document, piece: &'a Piece) -> Outcome<Self> {
        let draco = match &piece.primitive.extensions.draco {
            Some(draco) => {
                Some(compression::decode_draco(document.view(draco.buffer_view)?, piece.triangles)?)
            }
            None => None,
        };
        let declared = document.root.accessors[piece.primitive.attributes["POSITION"].0].count.0;
        let vertex_count = draco.as_ref().map_or(declared, |mesh| mesh.num_points());
        Ok(Self { document, piece, draco, vertex_count })
    }

    pub fn accessor(&self, index: Whole, name: &str, types: &[&str]) -> Outcome<Accessor<'a>> {
        let accessor = Accessor::open(self.document, index, types)?;
        let (count, vertices) = (accessor.count, self.vertex_count);
        ensure!(count == vertices, "{name} has {count} elements for {vertices} vertices");
        Ok(accessor)
    }

    pub fn attribute(&self, name: &str, types: &[&str]) -> Outcome<Option<Accessor<'a>>> {
        let primitive = self.piece.primitive;
        let Some(&index) = primitive.attributes.get(name) else { return Ok(None) };
        let id = primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let (Some(mesh), Some(id)) = (&self.draco, id) else {
            return self.accessor(index, name, types).map(Some);
        };
        let values = mesh.attribute_by_unique_id(id.0 as u32);
        let values = values.ok_or_else(|| format!("its Draco data has no {name}"))?;
        let json = index.of(&self.document.root.accessors, "accessor")?;
        Accessor::over_values(json, types, |width| values.read_f32s(self.vertex_count, width))
            .map(Some)
    }

    /// Passes on each vertex's value of an attribute, with the morph targets added.
    fn read<const N: usize>(
        &self,
        name: &str,
        types: &[&str],
        mut put: impl FnMut(usize, [f64; N]),
    ) -> Outcome {
        let Some(accessor) = self.attribute(name, types)? else { return Ok(()) };
        let targets = self.piece.primitive.targets.iter().zip(self.piece.pose.weights);
        let targets = targets.filter_map(|(target, &weight)| Some((*target.get(name)?, weight)));
        let targets = Vec::from_iter(targets.filter(|&(_, weight)| weight != 0.0));
        if targets.is_empty() {
            accessor.for_each(put);
            return Ok(());
        }
        let mut values = accessor.to_vec::<N>();
        for (index, weight) in targets {
            let offsets = self.accessor(index, name, types)?.to_vec::<N>();
            // A colour's alpha is left alone, since a VEC3 target has none.
            for (value, offset) in values.iter_mut().zip(offsets) {
                value.iter_mut().zip(offset).take(3).for_each(|(v, o)| *v += weight * o);
            }
        }
        values.into_iter().enumerate().for_each(|(index, value)| put(index, value));
        Ok(())
    }

    fn add_vertices(&self, tree: &Tree, deformer: Option<&Deformer>, scene: &mut Scene) -> Outcome {
        let all = &mut scene.vertices;
        let first = all.len();
        limits::VERTICES.check(first + self.vertex_count)?;
        all.resize(first + self.vertex_count, Vertex::new(Vec3::ZERO, Vec3::ZERO, [0.0; 2]));
        let vertices = &mut all[first..];
        self.read("POSITION", &["VEC3"], |k, p| vertices[k].position = p.map(|c| c as f32))?;
        self.read("NORMAL", &["VEC3"], |k, n| vertices[k].normal = n.map(finite))?;
        for (slot, set) in self.piece.uv_sets.into_iter().enumerate() {
            self.read(&format!("TEXCOORD_{set}"), &["VEC2"], |k, uv| {
                vertices[k].uv[slot] = uv.map(finite)
            })?;
        }
        self.read("COLOR_0", &["VEC3", "VEC4"], |k, color| {
            vertices[k].color = color.map(|c| (c * 65535.0).round() as u16);
        })?;
        let mut tangents = self.tangents();
        if let Some(deformer) = deformer {
            deformer.apply(&tree.rest, vertices);
            deformer.skin_tangents(&tree.rest, &mut tangents);
        }
        if !tangents.is_empty() {
            scene.tangents.resize(first, [0.0; 4]);
            scene.tangents.append(&mut tangents);
        }
        match vertices.iter().position(|vertex| !Vec3::from(vertex.position).is_finite()) {
            Some(index) => Err(format!("the position of vertex {index} is not finite")),
            None => Ok(()),
        }
    }

    /// The file's own tangents. Empty without normals, as glTF says, or if they are broken and must
    /// be made anew.
    fn tangents(&self) -> Vec<[f32; 4]> {
        let has = |name| self.piece.primitive.attributes.contains_key(name);
        if !has("TANGENT") || !has("NORMAL") {
            return Vec::new();
        }
        let mut tangents = vec![[0.0; 4]; self.vertex_count];
        let read = self.read("TANGENT", &["VEC4", "VEC3"], |k, [x, y, z, w]| {
            if let Some(along) = Vec3::from([x, y, z].map(finite)).try_normalize() {
                tangents[k] = along.extend(if w < 0.0 { -1.0 } else { 1.0 }).into();
            }
        });
        read.map_or(Vec::new(), |()| tangents)
    }

    fn add_mesh(&self, range: std::ops::Range<usize>, scene: &mut Scene) -> Outcome {
        let first = scene.indices.len();
        self.add_indices(&mut scene.indices)?;
        let (indices, vertices) = (&scene.indices[first..], &scene.vertices[range.clone()]);
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(format!(
                "index {index} is out of range: it has {} vertices",
                vertices.len()
            ));
        }
        ensure!(!indices.is_empty(), "its Draco data has no triangles");
        scene.meshes.push(Mesh {
            topology: self.piece.topology,
            first_index: first as u32,
            triangles: (indices.len() / 3) as u32,
            first_vertex: range.start as u32,
            bounds: Bounds::around(indices.iter().map(|&k| vertices[k as usize].position.into())),
        });
        Ok(())
    }

    fn add_indices(&self, all: &mut Vec<u32>) -> Outcome {
        if let Some(mesh) = &self.draco {
            ensure!(self.piece.topology == Topology::Triangles, "Draco holds only triangles");
            all.extend(mesh.faces().iter().flatten().map(|point| point.0));
            return Ok(());
        }
        let Piece { primitive, topology, joining, triangles, .. } = *self.piece;
        let first = all.len();
        let each = topology as usize;
        let corners = match joining {
            Joining::List => each * triangles,
            Joining::Loop => triangles,
            Joining::Strip | Joining::Fan => triangles + each - 1,
        };
        all.extend(0..corners as u32);
        if let Some(index) = primitive.indices {
            Accessor::open_indices(self.document, index)?.for_each(|k, [value]| {
                if let Some(corner) = all.get_mut(first + k) {
                    *corner = value as u32;
                }
            });
        }
        if (topology, joining) != (Topology::Triangles, Joining::List) {
            let run = Vec::from_iter(all.drain(first..));
            all.extend((0..triangles).flat_map(|k| match (topology, joining) {
                (_, Joining::List) => Topology::padded(&run[each * k..][..each]),
                (Topology::Lines, _) => Topology::padded(&[run[k], run[(k + 1) % corners]]),
                (_, Joining::Fan) => [run[k + 1], run[k + 2], run[0]],
                _ => [run[k], run[k + 1 + k % 2], run[k + 2 - k % 2]],
            }));
        }
        Ok(())
    }
}
