//! Wavefront OBJ.
//!
//! The text is read twice. The first pass gathers coordinates in double precision and counts the
//! triangles; the second builds the faces, which may name vertices further down the file.

mod definition;
mod faces;
mod mtl;
mod statements;

use std::path::Path;

use glam::{DVec3, Vec3};

use super::numbers::finite;
use super::{LoadLog, Outcome, limits, placement, polygon};
use crate::scene::{Scene, linear_from_srgb};
use crate::settings::{Framing, Import};
use statements::{Statement, statements};

/// What the first pass finds.
#[derive(Default)]
struct Coordinates {
    positions: Vec<DVec3>,
    /// As long as `positions`, or empty.
    colors: Vec<Vec3>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<Vec3>,
    triangles: usize,
    /// The first statement that OBJ does not have.
    unknown: Option<String>,
}

/// OBJ keywords that the first pass skips: the second reads them, or they only describe free-form
/// surfaces, or are hints to other programs.
const OTHER_KEYWORDS: &[&str] = &[
    "l",
    "p",
    "o",
    "g",
    "s",
    "usemtl",
    "mtllib",
    "vp",
    "cstype",
    "deg",
    "bmat",
    "step",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
    "con",
    "mg",
    "ctech",
    "stech",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
];

pub fn read(bytes: &[u8], path: &Path, import: &Import, report: &mut LoadLog) -> Outcome<Scene> {
    let text = report.text(bytes, path);
    let mut coordinates = Coordinates::default();
    let mut library = mtl::Library::default();
    for statement in statements(&text) {
        if statement.keyword() == "mtllib" {
            library.read(path, statement.rest(), report);
        }
        coordinates.add(&statement, report).map_err(|cause| statement.blame(&cause))?;
        statement.report_progress(report, "Reading vertices", 0.1..0.3);
    }
    ensure!(!coordinates.positions.is_empty(), "it has no vertices, so it is not an OBJ model");
    if let Some(first) = &coordinates.unknown {
        report.leave_out(&format!("statements that are not OBJ's, from {first}"));
    }
    if text.contains("#MRGB ") {
        report.leave_out("ZBrush's painted colours");
    }
    coordinates.settle(import.framing)?;
    let mut scene = faces::build(&text, &coordinates, &mut library, import, report)?;
    library.finish(&mut scene, report);
    Ok(scene)
}

impl Coordinates {
    fn add(&mut self, statement: &Statement, report: &mut LoadLog) -> Outcome {
        match statement.keyword() {
            "v" => self.add_position(statement)?,
            "vt" => {
                let [u, v] = statement.numbers(1)?.0.map(finite);
                self.uvs.push([u, 1.0 - v]);
            }
            "vn" => self.normals.push(Vec3::from(statement.numbers(3)?.0.map(finite))),
            "f" | "fo" => match statement.words().count() {
                0..3 if statement.is_cut_off() => return Err("the file is truncated".into()),
                0..3 => report.leave_out("faces with fewer than three corners"),
                corners => {
                    limits::POLYGON_CORNERS.check(corners)?;
                    self.triangles += corners - 2;
                    limits::TRIANGLES.check(self.triangles)?;
                }
            },
            "curv" | "curv2" | "surf" => report.leave_out("free-form curves and surfaces"),
            known if OTHER_KEYWORDS.contains(&known) => {}
            _ => self.unknown = self.unknown.take().or_else(|| Some(statement.describe())),
        }
        Ok(())
    }

    fn add_position(&mut self, statement: &Statement) -> Outcome {
        let ([x, y, z, r, g, b], count) = statement.numbers(3)?;
        let position = DVec3::new(x, y, z);
        ensure!(position.as_vec3().is_finite(), "the position is not finite");
        if count >= 6 {
            self.colors.resize(self.positions.len(), Vec3::NAN);
            self.colors.push(Vec3::from([r, g, b].map(finite)));
        }
        self.positions.push(position);
        limits::VERTICES.check(self.positions.len())
    }

    /// Brings positions within reach of `f32`, and makes colours linear.
    fn settle(&mut self, framing: Framing) -> Outcome {
        placement::settle_points(&mut self.positions, framing)?;
        if !self.colors.is_empty() {
            self.colors.resize(self.positions.len(), Vec3::NAN);
            // Scanners write colours from 0 to 255.
            let white = if self.colors.iter().any(|c| c.max_element() > 2.0) { 255.0 } else { 1.0 };
            for color in &mut self.colors {
                *color =
                    if color.is_nan() { Vec3::ONE } else { (*color / white).map(linear_from_srgb) };
            }
        }
        Ok(())
    }
}
