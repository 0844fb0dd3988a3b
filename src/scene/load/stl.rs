//! STL, text and binary. Its normals are not read: each only repeats its triangle's own, and is
//! often wrong.

use std::collections::HashMap;
use std::path::Path;

use glam::{DVec3, Vec3, Vec4};

use super::words::Words;
use super::{LoadLog, Outcome, excerpt, limits, numbers, placement, polygon, runs};
use crate::scene::{Material, Scene, Vertex};
use crate::settings::Import;

const HEADER: usize = 84;
const FACET: usize = 50;

pub fn read(bytes: &[u8], _: &Path, import: &Import, report: &mut LoadLog) -> Outcome<Scene> {
    let mut solids = Solids::default();
    let count = bytes.get(HEADER - 4..).and_then(<[u8]>::first_chunk);
    let count = count.map(|count| u32::from_le_bytes(*count) as usize);
    // Many binary files start with `solid` too, so only their length or their zeros tell.
    let is_binary = count.is_some_and(|count| bytes.len() == HEADER + FACET * count);
    let start = crate::text::decode(&bytes[..bytes.len().min(1024)]).text.to_lowercase();
    let is_text = (start.contains("solid") || start.contains("facet"))
        && !start.trim_end_matches('\0').contains('\0');
    report.step("Reading triangles", 0.3);
    if is_text && !is_binary {
        let text = crate::text::decode(bytes).text;
        let mut words = Words::new(&text, 1);
        solids.read_text(&mut words, report).map_err(|cause| words.blame(&cause))?;
    } else {
        let count = count.ok_or("it is not STL, or is truncated: it has no whole header")?;
        solids.read_binary(&bytes[..HEADER], facets(&bytes[HEADER..], count, report)?)?;
    }
    solids.finish(import)
}

/// Some programs write the count before they know it, and never come back to it.
fn facets<'a>(body: &'a [u8], count: usize, report: &mut LoadLog) -> Outcome<&'a [[u8; FACET]]> {
    let (all, odd) = body.as_chunks();
    limits::TRIANGLES.check(count).map_err(|cause| match all.len() < count {
        true => format!("it is not STL, or is broken: as a binary file, {cause}"),
        false => cause,
    })?;
    let found = all.len();
    ensure!(found >= count, "the file is truncated: it has {found} of its {count} facets");
    let extra = &body[FACET * count..];
    if extra.len() < FACET || extra.iter().all(|&byte| byte == extra[0]) {
        return Ok(&all[..count]);
    }
    if count > 0 && !odd.is_empty() {
        report.leave_out(&format!("{} bytes after the last facet", extra.len()));
        return Ok(&all[..count]);
    }
    limits::TRIANGLES.check(found)?;
    report.warn(format!("Its header counts {count} facets, but {found} follow. All are drawn."));
    Ok(all)
}

/// Gives the sRGB colour in a facet's last two bytes, by one of two conventions. Materialise's
/// has `COLOR=` and the object's colour in the header, red in the low bits, and the top bit set
/// for the object's colour. VisCAM's has blue there, and the top bit set where there is a colour.
fn colors(header: &[u8], facets: &[[u8; FACET]]) -> impl Fn(&[u8; FACET]) -> Option<Vec3> + use<> {
    let word = |facet: &[u8; FACET]| u16::from_le_bytes([facet[48], facet[49]]);
    let named = header[..80].windows(9).find_map(|bytes| bytes.strip_prefix(b"COLOR="));
    let whole = named.map(|rgb| Vec3::from([0, 1, 2].map(|k| f32::from(rgb[k]) / 255.0)));
    let unused = facets.iter().all(|facet| word(facet) == 0);
    move |facet| {
        let [low, green, high] = [0, 5, 10].map(|at| f32::from(word(facet) >> at & 31) / 31.0);
        match (whole, word(facet) >> 15 == 1) {
            (Some(_), false) if !unused => Some(Vec3::new(low, green, high)),
            (None, true) => Some(Vec3::new(high, green, low)),
            _ => whole,
        }
    }
}

#[derive(Default)]
struct Solids {
    scene: Scene,
    positions: Vec<DVec3>,
    /// One for each position, in sRGB.
    colors: Vec<Option<Vec3>>,
    known: HashMap<([u64; 3], Option<[u16; 4]>), u32>,
    /// The name of a solid that has no facet yet.
    new_solid: Option<String>,
}

impl Solids {
    fn read_binary(&mut self, header: &[u8], facets: &[[u8; FACET]]) -> Outcome {
        limits::reserve(&mut self.scene.indices, 3 * facets.len())?;
        let color_of = colors(header, facets);
        for (number, facet) in (1..).zip(facets) {
            let value = |k: usize| f64::from(f32::from_le_bytes(facet.as_chunks().0[k]));
            let corners = [3, 6, 9].map(|k| DVec3::new(value(k), value(k + 1), value(k + 2)));
            let added = self.add(&corners, color_of(facet));
            added.map_err(|cause| format!("facet {number}: {cause}"))?;
        }
        Ok(())
    }

    /// Takes `end loop` for `endloop`, and so on, in any letter case.
    fn read_text(&mut self, words: &mut Words, report: &mut LoadLog) -> Outcome {
        let (mut corners, mut in_facet, mut ended) = (vec![], false, true);
        while let Some(word) = words.next() {
            let mut keyword = word.to_ascii_lowercase();
            if keyword == "end" || keyword == "outer" {
                keyword += &words.next().unwrap_or_default().to_ascii_lowercase();
            }
            match (keyword.as_str(), in_facet) {
                ("solid", false) => {
                    (self.new_solid, ended) = (Some(excerpt(words.rest_of_line())), false);
                }
                ("endsolid" | "end", false) => (_, ended) = (words.rest_of_line(), true),
                ("facet", false) => (in_facet, ended) = (true, false),
                ("normal", true) => {
                    while words.clone().next().is_some_and(numbers::looks_like_one) {
                        words.next();
                    }
                }
                ("outerloop" | "endloop", true) => {}
                ("vertex", true) => {
                    limits::POLYGON_CORNERS.check(corners.len() + 1)?;
                    corners.push(DVec3::new(words.number()?, words.number()?, words.number()?));
                }
                ("endfacet", true) => {
                    ensure!(corners.len() >= 3, "a facet has only {} corners", corners.len());
                    self.add(&corners, None)?;
                    corners.clear();
                    in_facet = false;
                }
                ("color", _) => {
                    words.rest_of_line();
                    report.leave_out("the colours of a text STL");
                }
                _ if word.starts_with(['#', ';']) => _ = words.rest_of_line(),
                _ if words.clone().next().is_none() && !ended => {
                    return Err("the file is truncated".into());
                }
                (_, true) => return Err(format!("{:?} is out of place in a facet", excerpt(word))),
                _ => return Err(format!("{:?} is not `solid` or `facet`", excerpt(word))),
            }
        }
        ensure!(!in_facet, "the file is truncated");
        if !ended {
            report.warn("It has no `endsolid`, so it may be truncated.".into());
        }
        Ok(())
    }

    fn add(&mut self, corners: &[DVec3], color: Option<Vec3>) -> Outcome {
        ensure!(corners.iter().all(|p| p.as_vec3().is_finite()), "a position is not finite");
        if self.new_solid.is_some() || self.scene.objects.is_empty() {
            self.scene.objects.push(self.new_solid.take().unwrap_or_default());
        }
        let object = self.scene.objects.len() as u32 - 1;
        polygon::triangulate(corners, |triangle| {
            let indices = triangle.map(|k| {
                let key =
                    (corners[k].to_array().map(f64::to_bits), color.map(Vertex::packed_color));
                *self.known.entry(key).or_insert_with(|| {
                    self.positions.push(corners[k]);
                    self.colors.push(color);
                    self.positions.len() as u32 - 1
                })
            });
            runs::add(&mut self.scene, &indices, 0, object)
        })
    }

    fn finish(self, import: &Import) -> Outcome<Scene> {
        let Self { mut scene, mut positions, colors, .. } = self;
        placement::settle_points(&mut positions, import.framing)?;
        let mut material = Material { double_sided: true, ..Material::default() };
        let mut plain = Vec4::ONE;
        if colors.iter().any(Option::is_some) {
            std::mem::swap(&mut plain, &mut material.base_color);
        }
        let vertex = |(position, color): (&DVec3, Option<Vec3>)| Vertex {
            color: color.map_or(Vertex::packed_color(plain.truncate()), Vertex::packed_srgb),
            ..Vertex::new(position.as_vec3(), Vec3::ZERO, [0.0; 2])
        };
        scene.vertices = positions.iter().zip(colors).map(vertex).collect();
        scene.measure_meshes();
        scene.add_material(material);
        Ok(scene)
    }
}
