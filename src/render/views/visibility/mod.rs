//! The visibility view: samples store only what was drawn there, and later passes shade it.

mod shading;

use crate::gpu::{Compare, DepthTest, Format};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{
    Count, Detail, Drawn, GeometryPass, Heat, Keep, Legend, Prepass, Recorder, Show, Surfaces,
    palette, swatch,
};
use crate::render::plan::{Footprint, Support};
use crate::render::reads::Reads;
use crate::render::scene::DrawKind;
use crate::render::stages::{emit, heatmaps, lights, materials, solids, surfaces};
use crate::settings::{Settings, ShadingRate, Tests, VisibilityShow, key, keys};

pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 64, per_pixel: 128 }
}

pub fn reads(reads: &mut Reads) {
    use VisibilityShow::{Fragments, Lit};
    let show = reads.settings.visibility.show;
    reads.always(keys![visibility]);
    solids::reads(reads);
    materials::reads_if_lit(reads, matches!(show, Lit | Fragments));
    reads.shown_if(matches!(show, Lit | Fragments), keys![lights], "the picture is not lit");
    reads.only_for(show, &[Lit, Fragments], key!(visibility.show), keys![exposure]);
    // The halves of a clipped triangle have masks, and so centroids, of their own.
    reads.shown_if(
        reads.settings.raster.centroid,
        keys![post_depth],
        "without masks, fragments are told apart by their triangles",
    );
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    refuse_large_meshes(frame)?;
    lights::switch_on(frame, frame.settings.into())?;
    let (raster, surfaces) = (&frame.settings.raster, store(frame)?);
    let bytes = Format::Rg32Ui.bytes() + Format::for_mask(frame.plan.samples).bytes();
    frame.counts.add(
        "visibility_bytes_per_sample",
        "Visibility bytes a sample",
        Count::Known(bytes.into()),
    );

    let colors = emit::light_then_resolve(frame, &surfaces, raster, None, |frame, emitter| {
        shading::shade(frame, &surfaces, emitter)
    })?;
    let show = show(frame, &surfaces)?;
    Ok(Drawn { surfaces, colors, show })
}

fn store(frame: &mut Recorder) -> Result<Surfaces> {
    // Shading has no use for raster masks, so only the lab's counts and pictures keep them.
    let mask = frame.plan.post_depth != Support::Off || frame.detail > Detail::Bare;
    let surfaces = surfaces::cleared(frame, None, Keep { mask, owner: true }, None)?;
    let (raster, label) = (&frame.settings.raster, "visibility buffer");
    let pass = solids::pass(frame, raster, label, "visibility/store.frag", &surfaces)?;
    let has_own_rules = pass.prepass_alpha.is_some() || raster.shading == ShadingRate::Tagged;
    if mask || has_own_rules || !pass.draws.has_cutouts() {
        return solids::draw(frame, raster, pass).map(|()| surfaces);
    }
    // Without masks, the cut-outs' pre-pass can store them itself. `GL_LEQUAL` gives them the ties
    // that they would win after one.
    let opaque = GeometryPass { only: Some(DrawKind::Opaque), prepass: Prepass::None, ..pass };
    let cutouts = GeometryPass {
        label: "visibility of cut-outs".into(),
        only: Some(DrawKind::Cutout),
        tests: Tests::Late,
        depth: Some(DepthTest { compare: Compare::LessEqual, write: true }),
        ..opaque.clone()
    };
    surfaces::draw_all(frame, &mut [opaque, cutouts])?;
    Ok(surfaces)
}

fn refuse_large_meshes(frame: &Recorder) -> Result<()> {
    let buffers = [&frame.scene.vertices, &frame.scene.indices, frame.scene.instances(frame.gpu)?];
    let bytes = buffers.iter().map(|buffer| buffer.bytes() as u64).max().unwrap_or(0);
    let most = frame.plan.caps.limits.storage_block_bytes;
    match bytes > most {
        true => Err(RenderError::Refused(format!(
            "the visibility view reads {} MiB of mesh from a shader, and this driver allows {} MiB",
            bytes >> 20,
            most >> 20
        ))),
        false => Ok(()),
    }
}

fn show(frame: &mut Recorder, surfaces: &Surfaces) -> Result<Show> {
    let ids = |title: &str, channel| {
        let swatches = (0..256).map(|id| {
            swatch(id, if id == 0 { palette::NOTHING } else { palette::distinct(id) }, "")
        });
        let key = vec![
            (palette::distinct(1), "the first"),
            (palette::distinct(2), "the second"),
            (palette::NOTHING, "nothing drawn"),
        ];
        let heat = Heat::new(title, surfaces.owner(), swatches.collect()).keyed(key);
        Show::Heat(Heat {
            defines: vec![("CYCLE_CHANNEL", channel)],
            ..heat.note("Colours repeat after 255.")
        })
    };
    Ok(match frame.settings.visibility.show {
        VisibilityShow::Lit => Show::Lit,
        VisibilityShow::Triangles => ids("Stored triangle", 0),
        VisibilityShow::Instances => ids("Stored instance", 1),
        VisibilityShow::Fragments => Show::Heat(heatmaps::fragments(frame, surfaces.owner())?),
        VisibilityShow::Barycentrics => {
            let color = shading::barycentrics(frame, surfaces)?;
            let key =
                [(palette::BLUE, "first corner"), (palette::ORANGE, "second"), ([0; 3], "third")];
            Show::Plain(color, Some(Legend::key("Barycentrics", &key)))
        }
    })
}
