//! `render`: a picture, its counts and its buffers, with no display.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use bytemuck::Pod;
use clap::ValueHint;

use super::settings::{Resolved, choices};
use super::{DeviceArgs, Failure, Result, SettingsArgs, output};
use crate::figure::{self, Animation, Export, FileKind, Frames, Side, Sweep};
use crate::files::npy::{self, Element};
use crate::files::{self, Embed, Kind, Output, OwnShaders, Sharing};
use crate::gpu::Samples;
use crate::inputs::{self, identity};
use crate::job::Reporter;
use crate::render::{self, Detail, Dump, Frame, Renderer};
use crate::scene::Scene;
use crate::settings::{Change, Choice, DEFAULT_SIZE, Figure, Key, Settings, Style, View, key};
use crate::ui;

#[derive(clap::Args)]
pub struct RenderArgs {
    /// Write the picture: .png, .svg, .pdf or .gif; `-` is standard output [default, if nothing
    /// else is asked for: a new samplescope-NNN.png]
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Write the frame's counts as JSON; `-` is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    stats: Option<PathBuf>,
    /// Write the view's buffers into this folder, as NumPy files
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    dump: Option<PathBuf>,
    /// The picture's format, where its name does not say [default: png]
    #[arg(long, value_parser = choices::<FileKind>())]
    format: Option<FileKind>,
    /// A labelled picture for each value, across; given again, for each pair, down
    #[arg(long, value_name = "KEY=V,V,...")]
    grid: Vec<Change>,
    /// What the picture holds [default: bare; figure for a grid, an SVG or a PDF]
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
    /// Put the text of the shader that ran into the picture's file, and not only its name
    #[arg(long)]
    embed_shader: bool,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    settings: SettingsArgs,
}

/// The files that the flags name.
struct Outputs {
    picture: Option<Output>,
    stats: Option<Output>,
    /// One for each of [`ARRAYS`], or none.
    arrays: Vec<Output>,
}

/// The `--stats` object.
#[derive(serde::Serialize)]
struct StatsJson {
    version: u32,
    #[serde(flatten)]
    stats: crate::render::Stats,
    /// Reading the model or building the scene, without handing it to the driver.
    load_ms: f64,
    /// The keys that the user set, and that have no effect.
    ignored: Vec<Key>,
    /// What feeds the user's shader. Empty in the other views.
    bindings: Vec<render::Binding>,
    /// Pixels where the user's shader wrote a NaN or an infinity.
    not_finite: u64,
}

pub fn run(args: &RenderArgs, device: DeviceArgs) -> Result<ExitCode> {
    let Resolved { settings, scene, own_shaders, .. } =
        args.settings.resolve_whole(Settings::default())?;
    let export = export(args, settings, own_shaders)?;
    let (settings, pictures) = (&export.settings, export.pictures()?);
    let named = outputs(args, export.kind, &pictures)?;

    let (renderer, load_time) = device.renderer(settings, scene)?;
    let swept = args.sweep.iter().map(Sweep::key);
    let gridded = settings.figure.grid.iter().filter_map(Change::key);
    let given: Vec<_> = args.settings.keys().into_iter().chain(swept).chain(gridded).collect();
    let idle = idle_in_every_scene(&pictures, &given, settings, &renderer)?;
    idle.iter().for_each(|idle| output::note(&idle.note));
    // A compact G-buffer has each sample's mask, which a dump needs, only at `Detail::Samples`.
    let looked_into = args.dump.is_some() && settings.view == View::Deferred;
    let detail = if looked_into { Detail::Samples } else { Detail::Counted };
    // What is measured has a frame of its own, so that it cannot change what is drawn.
    let measured = (args.stats.is_some() || args.dump.is_some())
        .then(|| Frames::render(&renderer, settings, detail))
        .transpose()?;
    let notes = measured.as_ref().map(figure::notes_of).unwrap_or_default();
    notes.iter().for_each(output::note);
    if measured.is_some() && (args.sweep.is_some() || !settings.figure.grid.is_empty()) {
        output::note(
            "--stats and --dump cover one frame: the settings as given, without a sweep or a grid",
        );
    }
    let asked = args.out.is_some() || args.format.is_some() || args.sweep.is_some();
    let drawn = asked || !args.grid.is_empty() || measured.is_none();
    if args.embed_shader && !drawn {
        output::note("--embed-shader has no effect: no picture is written");
    }
    let measured = measured.as_ref().map(|frames| frames.frame(Side::A));
    let load_ms = load_time.as_micros() as f64 / 1000.0;
    let ignored = idle.into_iter().filter(|idle| idle.ignored).map(|idle| idle.key).collect();
    let stats = args.stats.as_ref().and(measured).map(Frame::stats).transpose()?;
    let shader = measured.and_then(|frame| frame.findings.get::<render::ShaderReport>());
    let (bindings, not_finite) =
        shader.map(|shader| (shader.bindings.clone(), shader.not_finite)).unwrap_or_default();
    let report = stats.map(|stats| {
        output::json(&StatsJson { version: 1, stats, load_ms, ignored, bindings, not_finite })
    });
    let buffers = args.dump.as_ref().and(measured).map(Frame::dump).transpose()?;
    let picture = drawn.then(|| picture(args, &export, &Rc::new(renderer), &notes)).transpose()?;

    let arrays = buffers.as_ref().map(arrays).unwrap_or_default();
    let dumped = named.arrays.into_iter().zip(&arrays);
    let dumped = dumped.filter_map(|(file, array)| Some((file, array.as_ref()?)));
    let mut outputs: Vec<_> =
        dumped.map(|(file, (head, body))| (file, vec![head, *body])).collect();
    let report = report.as_ref().map(|report| vec![report.as_bytes(), b"\n"]);
    outputs.extend(named.stats.zip(report));
    outputs.extend(named.picture.zip(picture.as_deref().map(|picture| vec![picture])));
    args.dump.as_deref().map(files::create_folder).transpose()?;
    files::write_all(&outputs)?;
    if let (Some(picture), None) = (&picture, &args.out) {
        let path = files::write_new(Path::new("."), export.kind.name(), picture)?;
        output::note(format_args!("there is no --out, so the picture is {}", path.display()));
    }
    Ok(ExitCode::SUCCESS)
}

/// `renderer` has the scene of `shown`. A grid's others are read only while some key seems idle.
fn idle_in_every_scene(
    pictures: &[Settings],
    given: &[Key],
    shown: &Settings,
    renderer: &Renderer,
) -> Result<Vec<render::Idle>> {
    let idle_in = |scene: &Scene| render::idle(pictures, given, renderer.gpu().caps(), scene);
    let mut scenes: Vec<&Settings> = vec![];
    for picture in pictures {
        if !scenes.iter().any(|known| files::same_scene(known, picture)) {
            scenes.push(picture);
        }
    }
    let mut idle: Option<Vec<render::Idle>> = None;
    for settings in scenes {
        let here = match files::same_scene(settings, shown) {
            true => idle_in(renderer.scene()),
            false => idle_in(&files::load_scene(settings, &|_| ())?),
        };
        let so_far = idle.get_or_insert_with(|| here.clone());
        so_far.retain(|idle| here.iter().any(|other| other.key == idle.key));
        if so_far.is_empty() {
            break;
        }
    }
    Ok(idle.unwrap_or_default())
}

/// Refuses what it can before any long work.
fn outputs(args: &RenderArgs, kind: FileKind, pictures: &[Settings]) -> Result<Outputs> {
    if args.out.as_deref().is_some_and(files::is_terminal) {
        return Err(Failure::input("standard output is a terminal; send it to a file or a pipe"));
    }
    let sides_b: Vec<_> = pictures.iter().take(1).flat_map(Settings::side_b).flatten().collect();
    for path in pictures.iter().chain(&sides_b).flat_map(files::named_by) {
        inputs::spare(&path);
    }
    let force = args.force;
    let picture = args.out.as_ref().map(|path| force.output(path, kind.into()));
    let stats = args.stats.as_ref().map(|path| force.output(path, Kind::Json));
    let arrays = args.dump.iter().flat_map(|folder| ARRAYS.map(|name| folder.join(name)));
    let arrays: Vec<_> = arrays.map(|path| force.output(path, Kind::Npy)).collect();
    let dump = args.dump.as_deref().map(identity);
    if picture.iter().chain(&stats).any(|file| Some(identity(&file.path)) == dump) {
        return Err(Failure::input("two outputs have one name: a file, and the folder of --dump"));
    }
    let dumped = arrays.iter().filter(|_| args.dump.as_ref().is_some_and(|folder| folder.is_dir()));
    files::check_all(picture.iter().chain(&stats).chain(dumped))?;
    Ok(Outputs { picture, stats, arrays })
}

fn export(args: &RenderArgs, mut settings: Settings, mut own: OwnShaders) -> Result<Export> {
    let (kind, figure) = (kind(args)?, &mut settings.figure);
    if !args.grid.is_empty() {
        figure.grid.clone_from(&args.grid);
    }
    // An SVG or a PDF that is the input keeps its style: if that is bare, the user chose so.
    let ending = args.settings.input.as_deref().and_then(Path::extension).unwrap_or_default();
    let chosen = figure.style != Style::Bare
        || args.settings.keys().contains(&key!(figure.style))
        || ["svg", "pdf"].iter().any(|vector| ending.eq_ignore_ascii_case(vector));
    let implied = (!chosen && (kind.is_vector() || !args.grid.is_empty())).then_some(Style::Figure);
    figure.style = args.style.or(implied).unwrap_or(figure.style);
    settings.size.get_or_insert(DEFAULT_SIZE);
    let animation = (args.sweep.clone()).map(|sweep| Animation {
        sweep,
        frames: args.frames,
        delay_ms: args.delay,
    });
    let mut typed = Settings::default();
    typed.figure.grid.clone_from(&args.grid);
    files::named_by(&typed).iter().for_each(|file| own.add(file));
    let out = args.out.as_ref().map(|path| args.force.output(path, kind.into()));
    let embed = if args.embed_shader { Embed::WhatRan } else { Embed::Nothing };
    let sharing = Sharing { folder: out.map(|out| out.folder()).unwrap_or_default(), embed, own };
    Ok(Export { settings, kind, animation, sharing })
}

/// A slip such as `--out model.glb` must not cost the model.
fn kind(args: &RenderArgs) -> Result<FileKind> {
    let Some((path, ending)) = args.out.as_ref().and_then(|path| Some((path, path.extension()?)))
    else {
        return Ok(args.format.unwrap_or(FileKind::Png));
    };
    let ending = ending.to_string_lossy().to_lowercase().replace("apng", "png");
    let why = match FileKind::ALL.iter().find(|kind| kind.name() == ending) {
        Some(&kind) if args.format.is_none_or(|format| format == kind) => return Ok(kind),
        Some(_) => "--format names another format than its ending does",
        None => "a picture's name ends in .png, .svg, .pdf or .gif",
    };
    Err(Failure::input(format_args!("cannot write {}: {why}", path.display())))
}

/// The picture's bytes. It prints those of the picture's notes that are not in `told`.
fn picture(
    args: &RenderArgs,
    export: &Export,
    renderer: &Rc<Renderer>,
    told: &[String],
) -> Result<Vec<u8>> {
    let figure @ Figure { style, title, caption, annotations, .. } = &export.settings.figure;
    let parts = figure.all_insets().len() + annotations.len() + title.len() + caption.len();
    if parts > 0 && *style == Style::Bare && args.style.is_none() {
        output::note("this is the bare frame; `--style figure` adds its title, inset and text");
    }
    let bar = output::progress("", 100);
    let reporter = Reporter::new(move |headway| {
        bar.set_position((100.0 * headway.fraction.unwrap_or(0.0)) as u64);
        bar.set_message(headway.doing);
    });
    let (bytes, notes) = export.run(renderer, &reporter, ui::screenshot)?;
    drop(reporter);
    notes.iter().filter(|note| !told.contains(note)).for_each(output::note);
    Ok(bytes)
}

const ARRAYS: [&str; 4] = ["mask.npy", "stencil.npy", "depth.npy", "color.npy"];

/// The header and the values of each of [`ARRAYS`] that the view has.
fn arrays(Dump { mask, stencil, depth, color }: &Dump) -> [Option<(Vec<u8>, &[u8])>; 4] {
    /// `E` is the type of the numbers in a `T`, which is one of them or an array.
    fn array<T: Pod, E: Element>(buffer: &Samples<T>) -> (Vec<u8>, &[u8]) {
        let depth = buffer.samples * (size_of::<T>() / size_of::<E>()) as u32;
        let header = npy::header::<E>([buffer.size[1], buffer.size[0], depth]);
        (header, bytemuck::cast_slice(&buffer.values))
    }
    [
        mask.as_ref().map(array::<_, u32>),
        stencil.as_ref().map(array::<_, u8>),
        depth.as_ref().map(array::<_, f32>),
        color.as_ref().map(array::<_, f32>),
    ]
}
