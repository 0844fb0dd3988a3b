//! PLY, text and binary: vertices with their normals, colours and texture coordinates, and the
//! faces, strips and edges between them.

mod header;
mod rows;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use glam::{DVec3, Vec3, Vec4};

use super::images::Images;
use super::numbers::finite;
use super::words::Words;
use super::{LoadLog, Outcome, excerpt, files, limits, placement, polygon, runs};
use crate::scene::{Material, SampledImage, Scene, TextureUse, Vertex};
use crate::settings::Import;
use header::{Element, Encoding};
use rows::{PlyRow, Rows};

pub fn read(bytes: &[u8], path: &Path, import: &Import, report: &mut LoadLog) -> Outcome<Scene> {
    // Only a text file can have a byte-order mark for UTF-16.
    let wide = matches!(bytes, [0xfe | 0xff, ..]).then(|| crate::text::decode(bytes).text);
    let (header, body) = header::split(wide.as_deref().map_or(bytes, str::as_bytes))?;
    let text;
    let mut rows = match header.encoding.ok_or("its header has no `format`")? {
        Encoding::Text => {
            text = crate::text::decode(body).text;
            Rows::Text(Words::new(&text, header.next_line))
        }
        encoding => Rows::Binary(body, encoding),
    };
    for element in &header.elements {
        match element.name.as_str() {
            "vertex" => limits::VERTICES.check(element.count)?,
            "face" | "edge" => limits::TRIANGLES.check(element.count)?,
            _ => {}
        }
    }
    let mut model = Model { plain: header.textures.len(), ..Model::default() };
    // Elements that come before the vertices are skipped at first, and read again after them.
    let mut early = vec![];
    for element in header.elements.iter().filter(|element| element.count > 0) {
        if element.name == "vertex" {
            report.step("Reading vertices", 0.1);
            model.read_vertices(&mut rows, element, import, report)?;
        } else if model.positions.is_empty() {
            early.push((rows.clone(), element));
            rows.each(element, report, |_, _| Ok(()))?;
        } else {
            model.read(&mut rows, element, import, report)?;
        }
    }
    for (mut rows, element) in early {
        model.read(&mut rows, element, import, report)?;
    }
    if rows.has_more() {
        report.leave_out("data after the rows that the header counts");
    }
    if model.scene.indices.is_empty() && report.draws("points", import, model.positions.len()) {
        (0..model.positions.len() as u32).try_for_each(|point| model.add(&[point], usize::MAX))?;
    }
    model.finish(&header.textures, path, report)
}

#[derive(Default)]
struct Model {
    scene: Scene,
    positions: Vec<DVec3>,
    colored: bool,
    /// The copies of vertices that have a face's own texture coordinates or colour.
    copies: HashMap<(u32, [u32; 2], [u16; 4]), u32>,
    /// The index of the untextured material, which follows one for each of the header's textures.
    plain: usize,
}

impl Model {
    fn read_vertices(
        &mut self,
        rows: &mut Rows,
        element: &Element,
        import: &Import,
        report: &mut LoadLog,
    ) -> Outcome {
        ensure!(self.positions.is_empty(), "its header has two `vertex` elements");
        for axis in ["x", "y", "z"] {
            ensure!(element.has(axis), "its vertices have no `{axis}`");
        }
        if element.has("f_dc_0") {
            report.leave_out("the colours and shapes of Gaussian splats");
        }
        rows.check_count(element)?;
        limits::reserve(&mut self.scene.vertices, element.count)?;
        limits::reserve(&mut self.positions, element.count)?;
        let mut colors = vec![];
        rows.each(element, report, |row, report| {
            let position = DVec3::from(row.position);
            ensure!(position.as_vec3().is_finite(), "the position is not finite");
            let ([u, v], normal) = (row.uv.map(finite), row.normal.map(finite));
            self.positions.push(position);
            self.scene.vertices.push(Vertex::new(Vec3::ZERO, normal.into(), [u, 1.0 - v]));
            colors.extend(color_of(&row, report));
            Ok(())
        })?;
        placement::settle_points(&mut self.positions, import.framing)?;
        for (vertex, position) in self.scene.vertices.iter_mut().zip(&self.positions) {
            vertex.position = position.as_vec3().into();
        }
        self.colored = !colors.is_empty();
        let white = if colors.iter().any(|c| c.max_element() > 2.0) { 255.0 } else { 1.0 };
        for (vertex, color) in self.scene.vertices.iter_mut().zip(colors) {
            vertex.color = Vertex::packed_srgb(color / white);
        }
        Ok(())
    }

    fn read(
        &mut self,
        rows: &mut Rows,
        element: &Element,
        import: &Import,
        report: &mut LoadLog,
    ) -> Outcome {
        report.step("Reading faces", 0.3);
        let indexed = ["vertex_indices", "vertex_index", "vertex2"].map(|name| element.has(name));
        let add = match (element.name.as_str(), indexed.contains(&true)) {
            ("face", false) => return Err("its faces have no `vertex_indices`".into()),
            ("face", true) => Self::add_face,
            ("tristrips", true) => Self::add_strips,
            ("edge", true) if import.lines_and_points => Self::add_edge,
            (other, _) => {
                report.leave_out(&format!("the element {other:?}"));
                |_: &mut Self, _: PlyRow, _: &mut LoadLog| Ok(())
            }
        };
        rows.each(element, report, |row, report| add(self, row, report))
    }

    fn add_face(&mut self, row: PlyRow, report: &mut LoadLog) -> Outcome {
        limits::POLYGON_CORNERS.check(row.corners.len())?;
        if row.corners.len() < 3 {
            report.leave_out("faces with fewer than three corners");
            return Ok(());
        }
        let corners = self.corners(&row, &row.corners, report)?;
        let points = Vec::from_iter(row.corners.iter().map(|&k| self.positions[k as usize]));
        polygon::triangulate(&points, |three| self.add(&three.map(|k| corners[k]), row.texture))
    }

    /// An index of -1 starts another strip. Triangles that only join two strips are left out.
    fn add_strips(&mut self, row: PlyRow, report: &mut LoadLog) -> Outcome {
        for strip in row.corners.split(|&index| index == -1.0 || index == f64::from(u32::MAX)) {
            for (k, &[a, b, c]) in self.corners(&row, strip, report)?.array_windows().enumerate() {
                if a != b && b != c && a != c {
                    self.add(&if k % 2 == 0 { [a, b, c] } else { [b, a, c] }, row.texture)?;
                }
            }
        }
        Ok(())
    }

    fn add_edge(&mut self, row: PlyRow, report: &mut LoadLog) -> Outcome {
        let corners = self.corners(&row, &row.corners, report)?;
        corners.windows(2).try_for_each(|ends| self.add(ends, usize::MAX))
    }

    fn add(&mut self, corners: &[u32], texture: usize) -> Outcome {
        runs::add(&mut self.scene, corners, texture.min(self.plain) as u32, 0)
    }

    /// The vertices at these indices, or copies with the row's own colour and texture coordinates.
    fn corners(&mut self, row: &PlyRow, indices: &[f64], log: &mut LoadLog) -> Outcome<Vec<u32>> {
        let total = self.positions.len();
        let color = color_of(row, log).map(|color| {
            Vertex::packed_srgb(if color.max_element() > 2.0 { color / 255.0 } else { color })
        });
        self.colored |= color.is_some();
        let corner = |(k, &index): (usize, &f64)| {
            ensure!(
                (0.0..total as f64).contains(&index) && index.fract() == 0.0,
                "vertex index {index} is out of range: the file has {total}"
            );
            let uv = row.corner_uvs.as_chunks().0.get(k).map(|&[u, v]| [u, 1.0 - v].map(finite));
            match (uv, color) {
                (None, None) => Ok(index as u32),
                _ => self.copy(index as u32, uv, color),
            }
        };
        indices.iter().enumerate().map(corner).collect()
    }

    fn copy(&mut self, index: u32, uv: Option<[f32; 2]>, color: Option<[u16; 4]>) -> Outcome<u32> {
        let vertices = &mut self.scene.vertices;
        let own = vertices[index as usize];
        let (uv, color) = (uv.unwrap_or(own.uv[0]), color.unwrap_or(own.color));
        let copy = self.copies.entry((index, uv.map(f32::to_bits), color)).or_insert_with(|| {
            vertices.push(Vertex { uv: [uv; 2], color, ..own });
            vertices.len() as u32 - 1
        });
        limits::VERTICES.check(vertices.len()).map(|()| *copy)
    }

    /// Adds a material for each of the header's textures, and a plain one.
    fn finish(self, textures: &[String], path: &Path, report: &mut LoadLog) -> Outcome<Scene> {
        let Self { mut scene, colored, .. } = self;
        let mut images = Images::default();
        for name in textures.iter().map(String::as_str).map(Some).chain([None]) {
            let encoded = name.map(|name| {
                let bytes = files::locate(path, name).and_then(|path| files::read(&path));
                images.open(&excerpt(name), bytes.map(Cow::Owned), report)
            });
            let texture = images.want(encoded.transpose()?.flatten(), None).map(|image| {
                scene.textures.push(SampledImage::plain(image));
                TextureUse::plain(scene.textures.len() as u32 - 1)
            });
            let plain = Material::default();
            scene.materials.push(Material {
                name: excerpt(name.unwrap_or_default()),
                base_color: if colored || texture.is_some() { Vec4::ONE } else { plain.base_color },
                base_color_texture: texture,
                double_sided: true,
                ..plain
            });
        }
        scene.objects.push(String::new());
        scene.measure_meshes();
        scene.images = images.decode(report);
        Ok(scene)
    }
}

fn color_of(row: &PlyRow, report: &mut LoadLog) -> Option<Vec3> {
    if row.is_see_through {
        report.leave_out("the colours' alpha");
    }
    row.color.map(|color| color.map(finite).into())
}
