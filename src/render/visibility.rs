//! The visibility view: samples store only what was drawn there, and a second pass shades it.

use super::build::{Build, Drawn, SHADES};
use super::display::{Heat, Legend, Listing, Show, swatch};
use super::stats::Count;
use super::surfaces::{Keep, Prepass, Surfaces};
use super::{RenderError, Result, Stage, Support, palette};
use crate::gpu::{Format, Pass, Targets, Texture};
use crate::settings::{Tests, VisibilityShow};

pub fn draw(build: &mut Build) -> Result<Drawn> {
    refuse_large_meshes(build)?;
    build.switch_lights_on()?;
    let draws = build.scene.solid(build.gpu)?;
    let mut surfaces = build.surfaces(None, Keep { mask: true, owner: true }, None)?;
    let pass = build.surface_pass("visibility buffer", "visibility/store.frag", &draws, &surfaces);
    build.draw_surfaces(
        build.with_tests(pass, build.tests_or(Tests::Early)),
        &draws,
        Prepass::Cutouts,
    )?;
    build.derive_masks(&mut surfaces)?;
    let bytes = Format::Rg32Ui.bytes() + Format::for_mask(build.plan.samples).bytes();
    build.counts.add(
        "visibility_bytes_per_sample",
        "Visibility bytes a sample",
        Count::Known(bytes.into()),
    );

    let colors = build.light_then_resolve(&surfaces, false, |build, emitter| {
        let pass = emitter.attach(shading_pass(
            build,
            "shade each fragment",
            &surfaces,
            &emitter.resolved,
        )?);
        let pass = build.counting(pass, &[SHADES])?;
        build.run(Stage::Lighting, pass)
    })?;
    let show = show(build, &surfaces)?;
    Ok(Drawn { surfaces, colors, show })
}

fn refuse_large_meshes(build: &Build) -> Result<()> {
    let bytes = build.scene.vertices.bytes().max(build.scene.indices.bytes()) as u64;
    let most = build.plan.caps.limits.storage_block_bytes;
    match bytes > most {
        true => Err(RenderError::Refused(format!(
            "the visibility view reads {} MiB of mesh from a shader, and this driver allows {} MiB",
            bytes >> 20,
            most >> 20
        ))),
        false => Ok(()),
    }
}

fn shading_pass(build: &Build, label: &str, surfaces: &Surfaces, target: &Texture) -> Result<Pass> {
    let masks = surfaces.mask.as_ref().filter(|_| build.plan.post_depth != Support::Off);
    Ok(build
        .screen_pass(label, "visibility/shade.frag", Targets::color(target))
        .define("TEXTURES", build.scene.textures.slots)
        .input("uOwner", surfaces.owner())
        .input("uNames", masks.unwrap_or(surfaces.owner()))
        .input("Instances", &build.scene.everything(build.gpu)?.instances)
        .input("Indices", &build.scene.indices)
        .input("Vertices", &build.scene.vertices))
}

fn show(build: &mut Build, surfaces: &Surfaces) -> Result<Show> {
    let ids = |title: &str, channel| {
        let swatches = (0..256).map(|id| {
            swatch(id, if id == 0 { palette::NOTHING } else { palette::distinct(id) }, "")
        });
        let key = vec![
            (palette::distinct(1), "the first"),
            (palette::distinct(2), "the second"),
            (palette::NOTHING, "nothing drawn"),
        ];
        let heat =
            Heat::new(title, surfaces.owner(), swatches.collect()).listing(Listing::Instead(key));
        Show::Heat(Heat {
            defines: vec![("CYCLE_CHANNEL", channel)],
            ..heat.note("Colours repeat after 255.")
        })
    };
    Ok(match build.settings.visibility.show {
        VisibilityShow::Lit => Show::Lit,
        VisibilityShow::Triangles => ids("Stored triangle", 0),
        VisibilityShow::Instances => ids("Stored instance", 1),
        VisibilityShow::Fragments => Show::Heat(build.fragment_heat(surfaces.owner())?),
        VisibilityShow::Barycentrics => {
            let color = build.per_pixel(Format::Rgba16F)?;
            build.run(
                Stage::Analysis,
                shading_pass(build, "barycentrics", surfaces, &color)?.flag("BARYCENTRICS"),
            )?;
            let key =
                [(palette::BLUE, "first corner"), (palette::ORANGE, "second"), ([0; 3], "third")];
            Show::Plain(color, Some(Legend::key("Barycentrics", &key)))
        }
    })
}
