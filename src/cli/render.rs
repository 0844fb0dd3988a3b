//! `render`: a picture, its counts and its buffers, with no display.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use clap::ValueHint;

use super::settings::choices;
use super::{Device, Failure, Result, SettingsArgs, output};
use crate::figure::{self, Frames, Side, Sweep};
use crate::files::npy::{self, Element};
use crate::files::png::{self, Bitmap};
use crate::files::{self, Pending};
use crate::render::{Detail, Frame, Renderer};
use crate::settings::{Choice, Figure, Settings, Style};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Write the picture as a PNG that carries its settings [default, if nothing else is asked
    /// for: a new samplescope-NNN.png]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Write the frame's counts as JSON; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    stats: Option<PathBuf>,
    /// Write the view's buffers into this folder, as NumPy files
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    dump: Option<PathBuf>,
    /// What the picture holds [default: bare]
    #[arg(long, value_parser = choices::<Style>())]
    style: Option<Style>,
    /// Animate one setting: camera.yaw=0..360, compare.wipe=0..=1 or samples=1,4
    #[arg(long, value_name = "KEY=VALUES")]
    sweep: Option<Sweep>,
    /// How many frames a swept range has
    #[arg(long, value_name = "N", default_value_t = 36, requires = "sweep")]
    frames: u32,
    /// How long each frame of an animation shows [default: 80 for a range, 1000 for a list]
    #[arg(long, value_name = "MS", requires = "sweep")]
    delay: Option<u16>,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// The `--stats` object.
#[derive(serde::Serialize)]
struct Report {
    version: u32,
    #[serde(flatten)]
    stats: crate::render::Stats,
    /// Reading the model or building the scene, without handing it to the driver.
    load_ms: f64,
}

pub fn run(args: &Args, device: Device) -> Result<ExitCode> {
    let mut settings = args.settings.resolve()?;
    settings.figure.style = args.style.unwrap_or(settings.figure.style);
    settings.size.get_or_insert(crate::settings::DEFAULT_SIZE);
    let animation = args.sweep.as_ref().map(|sweep| sweep.frames(&settings, args.frames));
    let animation = animation.transpose()?;
    // Every file is opened before the work and named after it, so a failure leaves none behind.
    let mut out = args.out.as_deref().map(create_png).transpose()?;
    let stats_path = args.stats.as_deref().filter(|&path| path != "-");
    let mut stats_file = stats_path.map(Pending::create).transpose()?;
    let only_data = args.stats.is_some() || args.dump.is_some();
    let wants_picture = out.is_some() || animation.is_some() || !only_data;

    let (renderer, load_time) = device.renderer(&settings)?;
    let renderer = Rc::new(renderer);
    let counted = if args.stats.is_some() { Detail::Counted } else { Detail::Bare };
    let frames = Frames::render(&renderer, &settings, counted.max(figure::detail_for(&settings)))?;
    report_notes(&frames);
    let frame = frames.frame(Side::A);
    let load_ms = load_time.as_micros() as f64 / 1000.0;
    let stats = args.stats.as_ref().map(|_| frame.stats()).transpose()?;
    let report = stats.map(|stats| output::json(&Report { version: 1, stats, load_ms }));
    let dumps = args.dump.as_deref().map(|folder| dump(frame, folder)).transpose()?;

    if wants_picture {
        let Figure { style, title, caption, inset, .. } = &settings.figure;
        let dressed = inset.is_some() || !title.is_empty() || !caption.is_empty();
        if dressed && *style == Style::Bare && args.style.is_none() {
            output::note("this is the bare frame; `--style figure` adds its title, inset and text");
        }
        let bitmaps = match (animation, settings.figure.style) {
            (Some(each), _) => animate(&renderer, &each)?,
            (None, Style::Window) => vec![ui::capture(&renderer, &settings)?],
            (None, _) => vec![frames.capture()?],
        };
        let listed = args.sweep.as_ref().is_some_and(Sweep::is_list);
        let delay = args.delay.unwrap_or(if listed { 1000 } else { 80 });
        let bytes = png::encode_frames(&bitmaps, delay, &settings, &renderer.gpu().caps().driver)?;
        match &mut out {
            Some(file) => file.write(&bytes)?,
            None => {
                let path = files::write_new(Path::new("."), "png", &bytes)?;
                output::note(format_args!(
                    "there is no --out, so the picture is {}",
                    path.display()
                ));
            }
        }
    }
    match (report, &mut stats_file) {
        (Some(report), Some(file)) => file.write(format!("{report}\n").as_bytes())?,
        (Some(report), None) => output::print(report)?,
        (None, _) => {}
    }
    out.into_iter()
        .chain(stats_file)
        .chain(dumps.into_iter().flatten())
        .try_for_each(Pending::commit)?;
    Ok(ExitCode::SUCCESS)
}

fn animate(renderer: &Rc<Renderer>, frames: &[Settings]) -> Result<Vec<Bitmap>> {
    let progress = output::progress("Rendering", frames.len());
    progress.wrap_iter(frames.iter()).map(|settings| Ok(ui::capture(renderer, settings)?)).collect()
}

/// A slip such as `--out model.glb` must not cost the model.
fn create_png(path: &Path) -> Result<Pending> {
    match path.extension() {
        Some(extension) if !extension.eq_ignore_ascii_case("png") && extension != "apng" => {
            Err(Failure::input(format_args!(
                "cannot write {}: the picture is a PNG, so its name should end in .png",
                path.display()
            )))
        }
        _ => Ok(Pending::create(path)?),
    }
}

fn report_notes(frames: &Frames) {
    let mut notes: Vec<&str> = vec![];
    for frame in frames.sides().iter().map(|&side| frames.frame(side)) {
        let emulated = frame.emulated.iter().map(|feature| feature.about());
        for note in emulated.chain(frame.notes.iter().map(String::as_str)) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
    notes.into_iter().for_each(output::note);
}

fn dump(frame: &Frame, folder: &Path) -> Result<Vec<Pending>> {
    fn array<T: Element>(path: PathBuf, shape: [u32; 3], values: &[T]) -> Result<Pending> {
        let mut file = Pending::create(&path)?;
        file.write(&npy::header::<T>(shape))?;
        file.write(bytemuck::cast_slice(values))?;
        Ok(file)
    }
    let buffers = frame.dump()?;
    files::create_folder(folder)?;
    let [width, height] = frame.plan.size;
    let (samples, colors) = ([height, width, frame.plan.samples], [height, width, 3]);
    let path = |name| folder.join(name);
    let files = [
        buffers.mask.map(|mask| array(path("mask.npy"), samples, &mask.values)),
        buffers.stencil.map(|stencil| array(path("stencil.npy"), samples, &stencil.values)),
        buffers.depth.map(|depth| array(path("depth.npy"), samples, &depth.values)),
        buffers.color.map(|color| array(path("color.npy"), colors, color.values.as_flattened())),
    ];
    files.into_iter().flatten().collect()
}
