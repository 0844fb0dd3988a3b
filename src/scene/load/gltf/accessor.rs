//! Typed arrays over buffer views: interleaved, quantized or sparse.

use std::borrow::Cow;

use super::Outcome;
use super::document::Document;
use super::json::{self, Whole};
use crate::scene::load::{excerpt, limits};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Whole) -> Outcome<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a component type")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The stored value that stands for 1 when normalised.
    fn unit(self) -> Option<f64> {
        match self {
            Self::I8 => Some(127.0),
            Self::U8 => Some(255.0),
            Self::I16 => Some(32767.0),
            Self::U16 => Some(65535.0),
            Self::U32 | Self::F32 => None,
        }
    }

    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => b[0].cast_signed().into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

/// An accessor whose every element is known to lie inside its data.
pub struct Accessor<'a> {
    pub count: usize,
    width: usize,
    component: Component,
    unit: Option<f64>,
    /// With none, every element is zero.
    data: Option<Cow<'a, [u8]>>,
    stride: usize,
    /// The elements to replace, and their packed values.
    sparse: (Vec<usize>, &'a [u8]),
}

impl<'a> Accessor<'a> {
    /// Opens an accessor, which must have one of the given types.
    pub fn open(document: &'a Document, index: Whole, types: &[&str]) -> Outcome<Self> {
        let json = index.of(&document.root.accessors, "accessor")?;
        Self::over_views(document, json, types)
            .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// Opens an accessor whose count nothing else bounds, and limits its elements that have no data.
    pub fn open_counted(document: &'a Document, index: Whole, types: &[&str]) -> Outcome<Self> {
        let accessor = Self::open(document, index, types)?;
        limits::UNBACKED.check(accessor.unbacked())?;
        Ok(accessor)
    }

    /// How many elements are zeros that take no room in the file.
    pub fn unbacked(&self) -> usize {
        if self.data.is_some() { 0 } else { self.count.saturating_sub(self.sparse.0.len()) }
    }

    pub fn open_indices(document: &'a Document, index: Whole) -> Outcome<Self> {
        let accessor = Self::open_counted(document, index, &["SCALAR"])?;
        ensure!(
            accessor.component.is_unsigned(),
            "accessor {index}: indices must be unsigned integers"
        );
        Ok(Self { unit: None, ..accessor })
    }

    /// An accessor over `values(width)`, which a decompressor gives in the stored type's range.
    pub fn over_values(
        json: &json::Accessor,
        types: &[&str],
        values: impl FnOnce(usize) -> Vec<f32>,
    ) -> Outcome<Self> {
        let layout = Self::zeros(json, types)?;
        let values = values(layout.width);
        Ok(Self {
            count: values.len() / layout.width,
            component: Component::F32,
            stride: 4 * layout.width,
            data: Some(values.into_iter().flat_map(f32::to_le_bytes).collect()),
            ..layout
        })
    }

    fn zeros(json: &json::Accessor, types: &[&str]) -> Outcome<Self> {
        let kind = json.r#type.as_str();
        ensure!(
            types.contains(&kind),
            "its type is {:?}, not {}",
            excerpt(kind),
            types.join(" or ")
        );
        let width = match kind {
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 1,
        };
        let component = Component::from_code(json.component_type)?;
        Ok(Self {
            count: json.count.0,
            width,
            component,
            unit: component.unit().filter(|_| json.normalized),
            data: None,
            stride: width * component.size(),
            sparse: (Vec::new(), &[]),
        })
    }

    fn over_views(document: &'a Document, json: &json::Accessor, types: &[&str]) -> Outcome<Self> {
        let mut accessor = Self::zeros(json, types)?;
        let (count, size) = (accessor.count, accessor.stride);
        if let Some(view) = json.buffer_view {
            let stride = view.of(&document.root.buffer_views, "buffer view")?.byte_stride.0;
            ensure!(
                stride == 0 || (size..=256).contains(&stride),
                "a stride of {stride} is out of range"
            );
            accessor.stride = stride.max(size);
            let length = count.checked_sub(1).map_or(0, |last| last * accessor.stride + size);
            accessor.data = Some(part(document, view, json.byte_offset, length)?.into());
        }
        if let Some(json::Sparse { count: replaced, indices, values }) = &json.sparse {
            let index = Component::from_code(indices.component_type)?;
            ensure!(index.is_unsigned(), "sparse indices must be unsigned integers");
            let bytes = part(
                document,
                indices.buffer_view,
                indices.byte_offset,
                replaced.0 * index.size(),
            )?;
            let places = Vec::from_iter(bytes.chunks(index.size()).map(|b| index.read(b) as usize));
            ensure!(places.iter().all(|&place| place < count), "a sparse index is out of range");
            accessor.sparse = (
                places,
                part(document, values.buffer_view, values.byte_offset, replaced.0 * size)?,
            );
        }
        Ok(accessor)
    }

    /// Calls `put` with each element's index and value, padded with ones. A sparse element comes
    /// a second time, with the value that replaces the first.
    pub fn for_each<const N: usize>(&self, mut put: impl FnMut(usize, [f64; N])) {
        let data = self.data.as_deref();
        for index in 0..self.count {
            put(index, self.element(data.map_or(&[0; 64], |data| &data[index * self.stride..])));
        }
        let (places, values) = &self.sparse;
        for (&index, bytes) in places.iter().zip(values.chunks(self.width * self.component.size()))
        {
            put(index, self.element(bytes));
        }
    }

    pub fn to_vec<const N: usize>(&self) -> Vec<[f64; N]> {
        let mut values = vec![[0.0; N]; self.count];
        self.for_each(|index, value| values[index] = value);
        values
    }

    fn element<const N: usize>(&self, bytes: &[u8]) -> [f64; N] {
        let mut values = [1.0; N];
        for (k, value) in values.iter_mut().enumerate().take(self.width) {
            let stored = self.component.read(&bytes[k * self.component.size()..]);
            *value = self.unit.map_or(stored, |unit| (stored / unit).max(-1.0));
        }
        values
    }
}

fn part<'a>(
    document: &'a Document,
    view: Whole,
    offset: Whole,
    length: usize,
) -> Outcome<&'a [u8]> {
    let (bytes, end) = (document.view(view)?, offset.0 + length);
    bytes.get(offset.0..end).ok_or_else(|| {
        format!(
            "it is out of range: it ends at byte {end}, and buffer view {view} has {}",
            bytes.len()
        )
    })
}
