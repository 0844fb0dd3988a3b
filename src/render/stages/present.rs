//! From what a view has drawn to the frame's picture.

use super::measure;
use crate::gpu::{Format, Pass, Targets, Texture, TextureDesc};
use crate::render::error::Result;
use crate::render::frame::{
    Count, Detail, Display, Drawn, EDGE_PIXELS, Frame, Recorder, Show, Stage,
};

/// Counts the edge pixels, unless the view has, and draws the picture.
pub fn finish(mut frame: Recorder, drawn: Drawn) -> Result<Frame> {
    let wanted = frame.detail > Detail::Bare && frame.counts.image(EDGE_PIXELS.key).is_none();
    if let Some(mask) = drawn.surfaces.mask.as_ref().filter(|_| wanted) {
        let edges = measure::run(&mut frame, "edge", &[("uMask", mask)])?;
        frame.counts.add(EDGE_PIXELS.key, EDGE_PIXELS.label, Count::Sum(edges));
    }
    let picture = displayed(&mut frame, &drawn.colors.resolved, drawn.colors.display, &drawn.show)?;
    Ok(frame.finish(drawn, picture))
}

pub fn displayed(
    frame: &mut Recorder,
    color: &Texture,
    display: Display,
    show: &Show,
) -> Result<Texture> {
    let picture = frame.per_pixel(Format::Rgba8)?;
    let pass = frame.screen_pass("show", "display/present.frag", Targets::color(&picture));
    let of_color = |pass: Pass| {
        (pass.input("uColor", color))
            .flag_if("TONE_MAP", display == Display::ToneMapped)
            .flag_if("ENCODED", display == Display::Encoded)
    };
    let pass = match show {
        Show::Lit => of_color(pass),
        Show::Plain(plain, _) => pass.input("uColor", plain),
        Show::Heat(heat) => {
            let palette = frame
                .gpu
                .upload(TextureDesc::target(Format::Srgba8, [256, 1], 1), &heat.palette())?;
            let pass =
                heat.defines.iter().fold(pass, |pass, (name, value)| pass.define(name, value));
            of_color(pass)
                .flag("FALSE_COLOR")
                .define("SAMPLES", heat.values.texture().desc().samples())
                .input("uValues", heat.values.clone())
                .input("uPalette", &palette)
                .input("uBackdrop", heat.backdrop)
        }
    };
    frame.run(Stage::Display, pass)?;
    Ok(picture)
}
