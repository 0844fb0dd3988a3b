//! What the deferred view shows.

use super::GBuffer;
use crate::gpu::{Format, Targets, Texture};
use crate::render::build::{Build, Colors, SHADES};
use crate::render::display::{EDGE_PIXELS, Heat, Legend, Show, swatch};
use crate::render::palette::{self, Rgb};
use crate::render::stats::Count;
use crate::render::{Result, Stage, heatmaps};
use crate::settings::{DeferredShow, Lighting};

const NORMAL_KEY: [(Rgb, &str); 3] =
    [([255, 128, 128], "+x"), ([128, 255, 128], "+y"), ([128, 128, 255], "+z")];
const DEPTH_KEY: [(Rgb, &str); 2] = [([255; 3], "near"), ([25; 3], "far")];
const MATERIAL_KEY: [(Rgb, &str); 3] =
    [([0, 128, 255], "rough"), ([255, 128, 0], "smooth metal"), ([255; 3], "rough metal")];

pub fn show(build: &mut Build, gbuffer: &GBuffer, colors: &Colors) -> Result<Show> {
    let most = build.plan.samples.min(8);
    Ok(Show::Heat(match build.settings.deferred.show {
        DeferredShow::Lit => return Ok(Show::Lit),
        DeferredShow::Albedo => return channel(build, gbuffer, "albedo", "base colour", &[]),
        DeferredShow::Normal => {
            return channel(build, gbuffer, "normal", "world normal", &NORMAL_KEY);
        }
        DeferredShow::Material => {
            return channel(build, gbuffer, "material", "material", &MATERIAL_KEY);
        }
        DeferredShow::Emissive => return channel(build, gbuffer, "emissive", "emitted light", &[]),
        DeferredShow::Depth => return channel(build, gbuffer, "depth", "view depth", &DEPTH_KEY),
        DeferredShow::Mask => build.mask_heat(&gbuffer.mask)?,
        DeferredShow::Shades => {
            Heat::of_counts("Lighting evaluations", &build.tallied(SHADES), 1, most)
        }
        DeferredShow::Difference => heatmaps::of_difference(
            "Difference from per-sample lighting",
            &difference(build, gbuffer, colors)?,
        ),
        DeferredShow::Edges => {
            let swatches =
                vec![swatch(0, None, "one fragment"), swatch(1, palette::ORANGE, "edge")];
            let heat = Heat::new("Edge pixels", &build.tallied(EDGE_PIXELS), swatches);
            Heat { backdrop: glam::Vec2::new(0.8, 0.55), ..heat }
        }
        DeferredShow::Missed => {
            let difference = difference(build, gbuffer, colors)?;
            let values = gbuffer.judge(
                build,
                "missed",
                &[("uOwner", gbuffer.surfaces.owner()), ("uDifference", &difference)],
            )?;
            build.counts.add(
                "missed_edges",
                "Edge pixels missed",
                Count::AtLeast(values.clone(), 2),
            );
            let swatches = vec![
                swatch(0, None, "no edge"),
                swatch(1, [70, 110, 170], "edge, found"),
                swatch(2, palette::MAGENTA, "missed, but looks the same"),
                swatch(3, palette::YELLOW, "missed, and looks wrong"),
            ];
            Heat::new("Missed edges", &values, swatches)
        }
        DeferredShow::Wasted => {
            let shades = build.tallied(SHADES);
            let values = gbuffer.judge(
                build,
                "wasted",
                &[("uOwner", gbuffer.surfaces.owner()), ("uShadeCounts", &shades)],
            )?;
            build.counts.add("wasted_shades", "Evaluations wasted", Count::Sum(values.clone()));
            Heat::of_counts("Wasted evaluations", &values, 0, most - 1)
                .note("Those beyond one for each opaque fragment.")
        }
    }))
}

fn difference(build: &mut Build, gbuffer: &GBuffer, colors: &Colors) -> Result<Texture> {
    let reference = build.aside(|build| gbuffer.light(build, Lighting::PerSample))?;
    build.difference(&colors.resolved, &reference.resolved)
}

fn channel(
    build: &mut Build,
    gbuffer: &GBuffer,
    function: &str,
    title: &str,
    key: &[(Rgb, &str)],
) -> Result<Show> {
    let color = build.per_pixel(Format::Rgba16F)?;
    let pass =
        build.screen_pass("G-buffer channel", "deferred/channel.frag", Targets::color(&color));
    build.run(Stage::Analysis, gbuffer.attach(build, pass.define("CHANNEL", function)))?;
    Ok(Show::Plain(color, Some(Legend::key(&format!("G-buffer: {title}"), key))))
}
