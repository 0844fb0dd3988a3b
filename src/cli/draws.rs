//! `draws`: a captured frame's passes and draws, and how well each pass is replayed.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use serde::Serialize;

use super::scene::LazyScene;
use super::{DeviceArgs, Failure, Result, output};
use crate::capture::Capture;
use crate::capture::frame::Carried;
use crate::render::{Fidelity, Renderer};
use crate::settings::Settings;
use crate::table::{Table, terminal_text};

#[derive(Clone, Copy, clap::ValueEnum)]
enum DrawsFormat {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct DrawsArgs {
    /// A frame that `capture` wrote
    #[arg(value_name = "F.frame", value_hint = ValueHint::FilePath)]
    input: PathBuf,
    #[arg(long, value_enum, default_value = "text")]
    format: DrawsFormat,
}

#[derive(Serialize)]
struct Listing<'a> {
    version: u32,
    program: &'a str,
    /// The driver that the frame was captured on.
    driver: &'a str,
    /// The driver that the wrong pixels were counted on.
    replayed_on: String,
    main_pass: usize,
    passes: Vec<PassRow<'a>>,
    /// Of the presented picture, through the whole chain.
    final_wrong_pixels: Option<u64>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct PassRow<'a> {
    index: usize,
    name: &'a str,
    size: [u32; 2],
    samples: u32,
    wrong_pixels: Option<u64>,
    draws: Vec<DrawRow<'a>>,
}

#[derive(Serialize)]
struct DrawRow<'a> {
    index: u32,
    name: &'a str,
    call: &'a str,
    shader: Option<u32>,
    shader_name: String,
    primitives: u32,
    carried: &'static str,
    reason: String,
}

pub fn run(args: &DrawsArgs, device: DeviceArgs) -> Result<ExitCode> {
    let settings = Settings { model: Some(args.input.clone()), samples: 1, ..Settings::default() };
    let mut scene = LazyScene::default();
    let not_one = || Failure::input(format_args!("{} is not a .frame file", args.input.display()));
    let capture = scene.get(&settings)?.capture.clone().ok_or_else(not_one)?;
    let (renderer, _) = device.renderer(&settings, scene)?;
    let listing = Listing::of(&capture, &renderer, &settings)?;
    output::print(match args.format {
        DrawsFormat::Text => listing.text(),
        DrawsFormat::Json => output::json(&listing),
    })?;
    Ok(ExitCode::SUCCESS)
}

impl<'a> Listing<'a> {
    fn of(capture: &'a Capture, renderer: &Renderer, settings: &Settings) -> Result<Self> {
        let Capture { frame, flow, .. } = capture;
        let mut notes = frame.notes.clone();
        let mut replay = |pass: Option<usize>| match renderer.fidelity(settings, pass) {
            Err(error) if !renderer.gpu().was_reset() => {
                let subject =
                    pass.map_or("The presented picture".into(), |pass| format!("Pass {pass}"));
                notes.push(format!("{subject} cannot be drawn again: {error}."));
                Ok(Fidelity { wrong_pixels: None, flaws: vec![] })
            }
            other => other,
        };
        let mut passes = vec![];
        for (index, pass) in frame.passes.iter().enumerate() {
            let Fidelity { wrong_pixels, flaws } = replay(Some(index))?;
            let row = |index: u32| {
                let draw = flow.draw(frame, index);
                let flaw = flaws.iter().find(|flaw| flaw.draws.contains(&index));
                let (carried, reason) =
                    flaw.map_or((draw.carried, &draw.reason), |flaw| (flaw.carried, &flaw.reason));
                let carried = match carried {
                    Carried::Whole => "whole",
                    Carried::Geometry => "geometry",
                    Carried::Nothing => "nothing",
                };
                let (name, call, shader_name) = (&draw.name, &draw.call, frame.shader_name(draw));
                let (shader, primitives, reason) = (draw.shader, draw.primitives, reason.clone());
                DrawRow { index, name, call, shader, shader_name, primitives, carried, reason }
            };
            let (size, samples, draws) =
                (frame.size_of(pass), frame.samples_of(pass), flow.draws_of(index));
            passes.push(PassRow {
                index,
                name: &pass.name,
                size,
                samples,
                wrong_pixels,
                draws: draws.map(row).collect(),
            });
        }
        Ok(Self {
            version: 1,
            program: &frame.program,
            driver: &frame.driver,
            replayed_on: renderer.gpu().caps().driver.renderer.clone(),
            main_pass: flow.main_pass,
            passes,
            final_wrong_pixels: replay(None)?.wrong_pixels,
            notes,
        })
    }

    fn text(&self) -> String {
        let wrong = |count: Option<u64>| {
            count.map_or("nothing to compare with".into(), |n| format!("{n} wrong pixels"))
        };
        let [program, driver, ours] =
            [self.program, self.driver, &self.replayed_on].map(terminal_text);
        let mut text =
            format!("A frame of {program}, captured on {driver}, and drawn again on {ours}\n");
        for pass in &self.passes {
            let PassRow { index, size: [width, height], samples, .. } = *pass;
            let name =
                if pass.name.is_empty() { String::new() } else { format!(" {:?}", pass.name) };
            let main = if index == self.main_pass { ", the main one" } else { "" };
            text += &format!(
                "\nPass {index}{name}{main}: {width}x{height} at {samples}x, {}\n",
                wrong(pass.wrong_pixels)
            );
            let row = |draw: &DrawRow| {
                let carried =
                    format!("{}: {}", draw.carried, draw.reason).trim_end_matches(": ").into();
                let name = if draw.name.is_empty() { draw.call } else { draw.name };
                [
                    draw.index.to_string(),
                    name.into(),
                    draw.shader_name.clone(),
                    draw.primitives.to_string(),
                    carried,
                ]
            };
            if !pass.draws.is_empty() {
                text += &Table::new(
                    &["draw", "name", "shader", "primitives", "carried"],
                    pass.draws.iter().map(row),
                )
                .text();
            }
        }
        text + &format!("\nPresented, through all the passes: {}\n", wrong(self.final_wrong_pixels))
            + &self
                .notes
                .iter()
                .map(|note| format!("{}\n", terminal_text(note)))
                .collect::<String>()
    }
}
