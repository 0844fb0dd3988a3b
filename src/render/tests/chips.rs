//! Everything at every count, for AMD's and Intel's drivers with no hardware behind them. Nothing
//! is drawn there, so no picture is judged: a GL error, a shader that fails or a refusal is.

use std::collections::HashMap;

use super::variants::{every_choice, mixed_scene};
use super::*;
use crate::settings::{Choice, Lighting, Oit, View, presets};

const TINY: [u32; 2] = [32, 18];
const FULL_HD: [u32; 2] = [1920, 1080];

#[derive(Default)]
struct Tally {
    frames: usize,
    failures: Vec<String>,
}

impl Tally {
    fn render(&mut self, renderer: &Renderer, what: &str, settings: &Settings, detail: Detail) {
        self.frames += 1;
        let counted = |frame: Frame| match detail {
            Detail::Bare => Ok(()),
            _ => frame.stats().and(frame.legend()).and(frame.pixels()).map(drop),
        };
        if let Err(error) = renderer.render(settings, detail).and_then(counted) {
            self.failures.push(format!("{what} at {}x, {detail:?}: {error}", settings.samples));
        }
    }
}

/// Each view, each lighting method and each way to composite.
fn techniques() -> Vec<String> {
    let views = View::ALL.iter().map(|view| format!("view={}", view.name()));
    let lighting = |method: &Lighting| format!("view=deferred deferred.lighting={}", method.name());
    let glass = |method: &Oit| format!("view=transparency transparency.method={}", method.name());
    views.chain(Lighting::ALL.iter().map(lighting)).chain(Oit::ALL.iter().map(glass)).collect()
}

#[test]
#[ignore = "`.ci/platforms chips` runs it under scripts/gpu"]
fn every_preset_and_technique_renders_at_every_count() {
    let gpu = gpu::for_test();
    let (driver, counts) = (&gpu.caps().driver, gpu.caps().counts());
    assert!(!driver.software, "this is {}, not a GPU's driver", driver.renderer);
    let most = if driver.vendor.contains("Intel") { 16 } else { 8 };
    assert!(counts.starts_with(&[1, 2, 4, 8]) && counts.contains(&most), "{counts:?}");

    let (mut tally, mut renderers) = (Tally::default(), HashMap::new());
    for preset in presets::all() {
        let scene = &preset.settings.scene;
        let renderer = renderers.entry(scene).or_insert_with(|| built_in(scene));
        let sides = [Some(preset.settings.clone()), preset.settings.side_b().unwrap()];
        for (side, &samples) in
            sides.iter().flatten().flat_map(|s| counts.iter().map(move |n| (s, n)))
        {
            let settings = Settings { samples, size: Some(TINY), ..side.clone() };
            tally.render(renderer, preset.name, &settings, Detail::Samples);
        }
    }

    let renderer = renderer(mixed_scene());
    for words in techniques() {
        for &samples in &counts {
            for detail in [Detail::Bare, Detail::Samples] {
                tally.render(&renderer, &words, &settings(TINY, samples, &words), detail);
            }
        }
        // Buffers and dispatches grow with the frame, towards the driver's limits.
        let large = settings(FULL_HD, most, &words);
        tally.render(&renderer, &format!("{words} in full HD"), &large, Detail::Bare);
    }
    for words in every_choice() {
        tally.render(&renderer, &words, &settings(TINY, most, &words), Detail::Samples);
    }

    println!("{}: {} frames at {counts:?}", driver.renderer, tally.frames);
    assert!(tally.failures.is_empty(), "{}", tally.failures.join("\n"));
}
