//! What MSAA costs on this content: small triangles, idle lanes, and shades in a pixel.
//!
//! All three are worked out from the triangle that the driver left in each sample, so they are of
//! the solids that a depth pre-pass would leave to be shaded.

use glam::{UVec2, Vec2, Vec4Swizzles};

use super::owners::Sight;
use crate::gpu::{Clear, Format, Pass, Rect, Samples, Source, Targets, Texture, Work};
use crate::render::error::Result;
use crate::render::frame::{
    Count, Detail, GeometryPass, Heat, Keep, Listing, Rate, Recorder, Replay, Stage, Step, Subject,
    histogram, palette, swatch,
};
use crate::render::stages::{measure, solids, surfaces};
use crate::settings::{Tests, View};

/// The fragments in the frame, and the pixels that have any.
pub fn fragments(frame: &mut Recorder) -> Result<[u32; 2]> {
    let owners = owners(frame)?;
    let fragments = measure::run(frame, "fragments", &[("uOwner", &owners)])?;
    let counted = histogram(frame.gpu, (&fragments).into(), &[])?;
    Ok([counted.sum, counted.bins[1..].iter().sum()])
}

/// Each sample's owner. A scene is drawn unshaded for this; a user's shader or a captured frame
/// must run in full.
fn owners(frame: &Recorder) -> Result<Texture> {
    if frame.settings.view == View::Shader || frame.is_captured() {
        return Ok(Sight::of(frame)?.owner);
    }
    let (frame, raster) = (&mut frame.another(Detail::Bare), &frame.settings.raster);
    let surfaces = surfaces::cleared(frame, None, Keep { mask: false, owner: true }, None)?;
    let pass = solids::pass(frame, raster, "owners", "quality/owners.frag", &surfaces)?;
    solids::draw(frame, raster, GeometryPass { tests: Tests::Early, ..pass })?;
    Ok(surfaces.owner().clone())
}

/// Counts a finished forward frame's shades by running its geometry passes again, with a shader
/// that only counts. A pass that shades per sample counts the samples that pass its tests instead.
pub fn forward_shades(frame: &Recorder, steps: &[Step]) -> Result<u64> {
    let (gpu, counts, mut samples) = (frame.gpu, frame.per_pixel(Format::R32Ui)?, 0);
    let clear = Pass::fixed("clear a counter", Targets::default(), Work::Nothing);
    gpu.run(&clear.clear(Clear::Image(counts.clone())))?;
    for Step { pass, replay, .. } in steps {
        let targets = Targets { colors: vec![], ..pass.targets.clone() };
        match replay {
            Replay::Clear(_) => gpu.run(&Pass { targets, ..pass.clone() })?,
            Replay::Prepass(_) => gpu.run(pass)?,
            Replay::Solid(own) | Replay::Glass(own) => {
                let shader = own.shader_with(Source::File("quality/count.frag"));
                let pass = Pass { label: "count".into(), shader, targets, ..pass.clone() };
                match own.raster.rate {
                    Rate::Pixel => gpu.run(&pass.flag("COUNT").input("uShades", &counts))?,
                    _ => samples += gpu.samples_passed(&pass)?,
                }
            }
            _ => {}
        }
    }
    Ok(samples + u64::from(histogram(gpu, (&counts).into(), &[])?.sum))
}

fn ramp(title: String, values: &Texture, steps: &[(u32, &str)], rising: bool) -> Heat {
    let count = steps.len() as u32;
    let colored = (0..).zip(steps).map(|(k, &(first, label))| {
        swatch(first, palette::step(if rising { k } else { count - 1 - k }, count), label)
    });
    let swatches = [swatch(0, None, "no solid")].into_iter().chain(colored).collect();
    Heat::new(title, values, swatches).listing(Listing::Present)
}

pub fn overshading(frame: &mut Recorder) -> Result<Heat> {
    let sight = Sight::of(frame)?;
    let sources = [("uOwner", &sight.owner)];
    let kept = measure::run(frame, "fragments", &sources)?;
    let mut of_quads = |function| -> Result<_> {
        let (pass, values) = measure::pass(frame, "quality/quads.frag", function, &sources)?;
        frame.run(Stage::Analysis, pass).map(|()| values)
    };
    let (run, ratios) = (of_quads("lanes")?, of_quads("overshading")?);
    let sum = |image| histogram(frame.gpu, image, &[]).map(|counted| f64::from(counted.sum));
    let overall = sum((&run).into())? / sum((&kept).into())?.max(1.0);
    frame.counts.add("lanes_run", "Lanes run", Count::Sum(run));
    frame.counts.add("lanes_kept", "Lanes kept", Count::Sum(kept));
    let steps =
        [(10, "1"), (11, "under 1.5"), (15, "1.5 to 2"), (20, "2 to 3"), (30, "3 to 4"), (40, "4")];
    Ok(ramp(format!("Lanes run for each kept, {overall:.2} in all"), &ratios, &steps, true)
        .note("Worked out from each sample's triangle, for 2x2 quads after a depth pre-pass."))
}

pub fn triangle_size(frame: &mut Recorder) -> Result<Heat> {
    const AREAS: [f32; 5] = [1.0, 4.0, 16.0, 64.0, 256.0];
    let sight = Sight::of(frame)?;
    let owners = frame.gpu.read_uint(&sight.owner, Rect::whole(frame.plan.size))?;
    let (mut last, mut is_unknown) = ((0, 0), false);
    let class = |samples: &[u32]| {
        let owner = samples.iter().copied().find(|&owner| owner != 0).unwrap_or(0);
        if owner != last.0 {
            let area =
                owner.checked_sub(1).and_then(|id| area(&*sight.subject, id, frame.plan.size));
            is_unknown |= owner != 0 && area.is_none();
            last = (
                owner,
                area.map_or(0, |area| 1 + AREAS.partition_point(|&most| most <= area) as u32),
            );
        }
        last.1
    };
    let classes = Samples {
        size: owners.size,
        samples: 1,
        values: owners.values.chunks_exact(owners.samples as usize).map(class).collect(),
    };
    if is_unknown {
        frame.note(
            "Where a vertex shader puts its triangles is not known, so they have no size here.",
        );
    }
    let labels = ["under 1", "1 to 4", "4 to 16", "16 to 64", "64 to 256", "256 or more"];
    let steps: Vec<_> = (1..).zip(labels).collect();
    let values = frame.gpu.upload_integers(&classes)?;
    Ok(ramp("Triangle size, in pixels".into(), &values, &steps, false)
        .note("The whole projected area of the triangle in the pixel's first covered sample."))
}

/// A triangle's projected area in pixels; infinite if it reaches behind the eye.
fn area(subject: &dyn Subject, triangle: u32, size: [u32; 2]) -> Option<f32> {
    let corners = subject.has(triangle).then(|| subject.corners(triangle))??;
    if corners.iter().any(|corner| corner.w <= 0.0) {
        return Some(f32::INFINITY);
    }
    let half_size: Vec2 = UVec2::from(size).as_vec2() / 2.0;
    let [a, b, c] = corners.map(|corner| corner.xy() / corner.w * half_size);
    Some((b - a).perp_dot(c - a).abs() / 2.0)
}
