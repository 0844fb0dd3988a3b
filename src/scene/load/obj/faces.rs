//! The second pass over an OBJ: its faces, lines and points.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::mtl::Library;
use super::statements::{Statement, statements};
use super::{Coordinates, LoadLog, Outcome, polygon};
use crate::scene::load::{excerpt, limits, runs};
use crate::scene::{Scene, Vertex};
use crate::settings::Import;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Normal,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Normal {
    Given(u32),
    /// The mean of the faces of this smoothing group that share the position.
    Smoothed(u32),
    Flat,
}

#[derive(Default)]
struct Builder {
    scene: Scene,
    vertices: HashMap<Corner, u32>,
    /// How many positions, texture coordinates and normals have gone by.
    seen: [usize; 3],
    /// The name of an object that has no face yet.
    new_object: Option<String>,
    material_name: Option<String>,
    /// Its index, once something has been drawn with it.
    material: Option<u32>,
    /// Zero for none.
    smoothing_group: u32,
    /// By position and smoothing group: the sum of the faces' normals, each weighted by its angle
    /// at that corner.
    smoothed: HashMap<(u32, u32), DVec3>,
    /// The present statement's corners, vertices and positions, kept to spare allocations.
    corners: (Vec<Corner>, Vec<u32>, Vec<DVec3>),
}

pub fn build(
    text: &str,
    coordinates: &Coordinates,
    library: &mut Library,
    import: &Import,
    report: &mut LoadLog,
) -> Outcome<Scene> {
    let mut builder = Builder { new_object: Some(String::new()), ..Builder::default() };
    limits::reserve(&mut builder.scene.indices, 3 * coordinates.triangles)?;
    for statement in statements(text) {
        let count = || statement.words().count();
        let draws = match statement.keyword() {
            "f" | "fo" => statement.words().nth(2).is_some(),
            "l" => report.draws("lines", import, count().saturating_sub(1)),
            "p" => report.draws("points", import, count()),
            _ => false,
        };
        let added = match draws {
            true => builder.draw(&statement, coordinates, library, report),
            false => builder.set(&statement),
        };
        added.map_err(|cause| statement.blame(&cause))?;
        statement.report_progress(report, "Reading faces", 0.3..0.6);
    }
    // A scanner's point cloud has nothing but its vertices.
    let points = coordinates.positions.len() as u32;
    if builder.scene.indices.is_empty() && report.draws("points", import, points as usize) {
        let (material, object) = builder.run(coordinates, library, report)?;
        for position in 0..points {
            let has_normal = coordinates.normals.len() == points as usize;
            let normal = if has_normal { Normal::Given(position) } else { Normal::Flat };
            let vertex = builder.vertex(Corner { position, uv: None, normal }, coordinates);
            runs::add(&mut builder.scene, &[vertex], material, object)?;
        }
    }
    Ok(builder.finish())
}

impl Builder {
    fn set(&mut self, statement: &Statement) -> Outcome {
        match statement.keyword() {
            "v" => self.seen[0] += 1,
            "vt" => self.seen[1] += 1,
            "vn" => self.seen[2] += 1,
            "o" | "g" if self.new_object.is_none() || !statement.rest().is_empty() => {
                self.new_object = Some(excerpt(statement.rest()));
            }
            "usemtl" => (self.material_name, self.material) = (Some(statement.rest().into()), None),
            "s" => {
                let word = statement.words().next().unwrap_or_default();
                self.smoothing_group =
                    word.parse().unwrap_or(word.eq_ignore_ascii_case("on").into());
            }
            _ => {}
        }
        Ok(())
    }

    /// The material and the object of what is drawn next.
    fn run(
        &mut self,
        coordinates: &Coordinates,
        library: &mut Library,
        report: &mut LoadLog,
    ) -> Outcome<(u32, u32)> {
        let colored = !coordinates.colors.is_empty();
        let material = match self.material {
            Some(known) => known,
            None => library.get(self.material_name.as_deref(), colored, report)?,
        };
        self.scene.objects.extend(self.new_object.take());
        Ok((*self.material.insert(material), self.scene.objects.len() as u32 - 1))
    }

    fn draw(
        &mut self,
        statement: &Statement,
        coordinates: &Coordinates,
        library: &mut Library,
        report: &mut LoadLog,
    ) -> Outcome {
        let (material, object) = self.run(coordinates, library, report)?;
        let is_face = statement.keyword().starts_with('f');
        let (mut corners, mut vertices, mut points) = std::mem::take(&mut self.corners);
        for word in statement.words() {
            let mut corner = self.corner(word, coordinates)?;
            if is_face && corner.normal == Normal::Flat && self.smoothing_group != 0 {
                corner.normal = Normal::Smoothed(self.smoothing_group);
            }
            corners.push(corner);
            vertices.push(self.vertex(corner, coordinates));
            points.push(coordinates.positions[corner.position as usize]);
        }
        let mut add = |corners: &[u32]| runs::add(&mut self.scene, corners, material, object);
        match statement.keyword() {
            "p" => vertices.chunks(1).try_for_each(add)?,
            "l" => vertices.windows(2).try_for_each(add)?,
            _ => polygon::triangulate(&points, |triangle| {
                for turn in 0..3 {
                    let [here, next, last] = [0, 1, 2].map(|k| triangle[(turn + k) % 3]);
                    let Normal::Smoothed(group) = corners[here].normal else { continue };
                    let [a, b] = [next, last].map(|k| points[k] - points[here]);
                    let angle = a.cross(b).length().atan2(a.dot(b));
                    *self.smoothed.entry((corners[here].position, group)).or_default() +=
                        a.cross(b).normalize_or_zero() * angle;
                }
                add(&triangle.map(|k| vertices[k]))
            })?,
        }
        corners.clear();
        vertices.clear();
        points.clear();
        self.corners = (corners, vertices, points);
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: &str, coordinates: &Coordinates) -> Outcome<Corner> {
        let Coordinates { positions, uvs, normals, .. } = coordinates;
        let mut parts = word.split('/');
        let position =
            resolve(parts.next().unwrap_or_default(), self.seen[0], positions.len(), "vertex")?;
        // Some exporters write all three numbers even when the file has nothing for them to name.
        let mut optional = |seen, total, what| {
            let part = parts.next().filter(|part| !part.is_empty() && total > 0);
            part.map(|part| resolve(part, seen, total, what)).transpose()
        };
        let uv = optional(self.seen[1], uvs.len(), "texture coordinate")?;
        let normal = optional(self.seen[2], normals.len(), "normal")?;
        Ok(Corner { position, uv, normal: normal.map_or(Normal::Flat, Normal::Given) })
    }

    fn vertex(&mut self, corner: Corner, coordinates: &Coordinates) -> u32 {
        *self.vertices.entry(corner).or_insert_with(|| {
            let Coordinates { positions, colors, uvs, normals, .. } = coordinates;
            let Corner { position, uv, normal } = corner;
            let mut vertex = Vertex::new(
                positions[position as usize].as_vec3(),
                if let Normal::Given(k) = normal { normals[k as usize] } else { Vec3::ZERO },
                uv.map_or([0.0; 2], |k| uvs[k as usize]),
            );
            if let Some(color) = colors.get(position as usize) {
                vertex.color = Vertex::packed_color(*color);
            }
            self.scene.vertices.push(vertex);
            self.scene.vertices.len() as u32 - 1
        })
    }

    fn finish(self) -> Scene {
        let Self { mut scene, vertices, smoothed, .. } = self;
        for (corner, vertex) in vertices {
            if let Normal::Smoothed(group) = corner.normal
                && let Some(sum) = smoothed.get(&(corner.position, group))
            {
                // Faces that are back to back cancel, and stay flat.
                let normal = if sum.length() > 1e-6 { sum.normalize() } else { DVec3::ZERO };
                scene.vertices[vertex as usize].normal = normal.as_vec3().into();
            }
        }
        scene.vertices.shrink_to_fit();
        scene.measure_meshes();
        scene
    }
}

/// Indices count from 1, or backwards from the last item seen.
fn resolve(text: &str, seen: usize, total: usize, what: &str) -> Outcome<u32> {
    let number: i64 =
        text.parse().map_err(|_| format!("{:?} is not a {what} index", excerpt(text)))?;
    let index = if number < 0 { seen as i64 + number } else { number - 1 };
    ensure!(
        (0..total as i64).contains(&index),
        "{what} index {number} is out of range: the file has {total}"
    );
    Ok(index as u32)
}
