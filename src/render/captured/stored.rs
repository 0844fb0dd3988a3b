//! What a pass left when its program ran, for a thumbnail. Nothing is drawn again.

use egui::ecolor::gamma_u8_from_linear_f32;

use super::loaded::Loaded;
use super::surface::{Resolve, Surface};
use crate::gpu::{Holds, Rect};
use crate::render::error::Result;
use crate::render::frame::{Recorder, Stage};

/// The first attachment that the file holds, as RGB at the recorder's size, top row first.
pub fn stored_picture(frame: &mut Recorder, pass: usize) -> Result<Option<Vec<u8>>> {
    let (loaded, size) = (Loaded::of(frame.stock)?, frame.plan.size);
    let mut attachments = loaded.frame().passes[pass].attachments();
    let Some((slice, blob)) = attachments.find_map(|own| Some((own.before, own.after?))) else {
        return Ok(None);
    };
    let stored = Surface::upright(loaded.slice(&slice, blob)?);
    let floats = match stored.is_color() && !stored.desc().format.is_integer() {
        true => stored.resolved(frame, size, Resolve::PLAIN, Stage::Display)?,
        false => stored.as_floats(frame, size, 1)?,
    };
    let texels: Vec<[f32; 3]> = frame.gpu.read((&floats).into(), Rect::whole(size))?.values;
    frame.gpu.check()?;
    // Depths crowd together, so they are spread over all the greys.
    let [low, high] = match stored.is_color() {
        true => [0.0, 1.0],
        false => [f32::min, f32::max]
            .map(|pick| texels.iter().map(|it| it[0]).reduce(pick).unwrap_or(0.0)),
    };
    let encode = |&value: &f32| match stored.desc().format.holds() {
        Holds::Float | Holds::Srgb => gamma_u8_from_linear_f32(value),
        _ => (255.0 * (value - low) / (high - low).max(1e-9)).round() as u8,
    };
    Ok(Some(texels.iter().flatten().map(encode).collect()))
}
