//! A PLY file's rows, one at a time.

use super::header::{Element, Encoding, Number};
use crate::scene::load::words::Words;
use crate::scene::load::{LoadLog, Outcome};

/// The properties that are used, of any element.
#[derive(Default)]
pub struct PlyRow {
    pub position: [f64; 3],
    pub normal: [f64; 3],
    pub uv: [f64; 2],
    /// In sRGB, from 0 to 1 or, as some files have it in floats too, from 0 to 255.
    pub color: Option<[f64; 3]>,
    pub is_see_through: bool,
    /// The indices of a face's, a strip's or an edge's vertices.
    pub corners: Vec<f64>,
    /// A pair for each corner.
    pub corner_uvs: Vec<f64>,
    pub texture: usize,
}

impl PlyRow {
    fn set(&mut self, name: &str, kind: Number, value: f64) {
        let share = match kind {
            Number::Float(_) => value,
            Number::Unsigned(2) => value / 65535.0,
            _ => value / 255.0,
        };
        match name {
            "red" | "diffuse_red" | "r" => self.color.get_or_insert_default()[0] = share,
            "green" | "diffuse_green" | "g" => self.color.get_or_insert_default()[1] = share,
            "blue" | "diffuse_blue" | "b" => self.color.get_or_insert_default()[2] = share,
            // Programs that do not use alpha write 0, so that counts as opaque.
            "alpha" | "diffuse_alpha" => self.is_see_through = share > 0.0 && share < 1.0,
            "x" => self.position[0] = value,
            "y" => self.position[1] = value,
            "z" => self.position[2] = value,
            "nx" | "normal_x" => self.normal[0] = value,
            "ny" | "normal_y" => self.normal[1] = value,
            "nz" | "normal_z" => self.normal[2] = value,
            "s" | "u" | "texture_u" | "texture_s" => self.uv[0] = value,
            "t" | "v" | "texture_v" | "texture_t" => self.uv[1] = value,
            "texnumber" => self.texture = value as usize,
            "vertex_indices" | "vertex_index" | "vertex1" | "vertex2" => self.corners.push(value),
            "texcoord" => self.corner_uvs.push(value),
            _ => {}
        }
    }
}

/// What follows the header.
#[derive(Clone)]
pub enum Rows<'a> {
    Text(Words<'a>),
    Binary(&'a [u8], Encoding),
}

impl Rows<'_> {
    fn left(&self) -> usize {
        match self {
            Self::Text(words) => words.left(),
            Self::Binary(rest, _) => rest.len(),
        }
    }

    /// Refuses a count that the rest of the file is too short for, before memory is set aside.
    pub fn check_count(&self, Element { name, count, properties }: &Element) -> Outcome {
        let least = count.saturating_mul(properties.len().max(1));
        ensure!(least <= self.left(), "the file is truncated: it cannot hold {count} of {name:?}");
        Ok(())
    }

    /// Hands each of an element's rows to `add`.
    pub fn each(
        &mut self,
        element: &Element,
        report: &mut LoadLog,
        mut add: impl FnMut(PlyRow, &mut LoadLog) -> Outcome,
    ) -> Outcome {
        self.check_count(element)?;
        (0..element.count).try_for_each(|index| {
            let added = self.next(element, report).and_then(|row| add(row, report));
            added.map_err(|cause| {
                let cause = format!("{} {index}: {cause}", element.name.escape_debug());
                if let Self::Text(words) = self { words.blame(&cause) } else { cause }
            })
        })
    }

    /// Whether more follows than line ends or padding.
    pub fn has_more(&self) -> bool {
        match self {
            Self::Text(words) => words.clone().next().is_some(),
            Self::Binary(rest, _) => rest.trim_ascii().iter().any(|&byte| byte != 0),
        }
    }

    fn next(&mut self, element: &Element, report: &mut LoadLog) -> Outcome<PlyRow> {
        let (mut row, mut first_line) = (PlyRow::default(), None);
        let mut read = |rows: &mut Self, kind| {
            let value = rows.number(kind);
            if let Self::Text(words) = rows {
                first_line.get_or_insert(words.line);
            }
            value
        };
        for property in &element.properties {
            let length = property.list.map_or(Ok(1.0), |kind| read(self, kind))?;
            ensure!(length >= 0.0 && length.fract() == 0.0, "{length} is not a list's length");
            ensure!(length <= self.left() as f64, "the file is truncated");
            for _ in 0..length as usize {
                row.set(&property.name, property.number, read(self, property.number)?);
            }
        }
        if let (Self::Text(words), Some(first)) = (self, first_line) {
            let extra = words.rest_of_line();
            if !extra.is_empty() && !extra.starts_with(['#', '{']) {
                ensure!(words.line == first, "line {first} has fewer values than the header says");
                report.leave_out("values that the header does not describe");
            }
        }
        Ok(row)
    }

    fn number(&mut self, kind: Number) -> Outcome<f64> {
        let (rest, encoding) = match self {
            Self::Text(words) => return words.number(),
            Self::Binary(rest, encoding) => (rest, *encoding),
        };
        let (Number::Signed(size) | Number::Unsigned(size) | Number::Float(size)) = kind;
        let bytes = rest.split_off(..size).ok_or("the file is truncated")?.iter();
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match encoding {
            Encoding::BigEndian => bytes.fold(0, join),
            _ => bytes.rfold(0, join),
        };
        let unused = 64 - 8 * size;
        Ok(match kind {
            Number::Signed(_) => ((bits << unused).cast_signed() >> unused) as f64,
            Number::Unsigned(_) => bits as f64,
            Number::Float(4) => f32::from_bits(bits as u32).into(),
            Number::Float(_) => f64::from_bits(bits),
        })
    }
}
