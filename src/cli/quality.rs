//! `quality`: every anti-aliasing method against the truth, and the causes of the error.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueHint;
use indicatif::ProgressStyle;

use super::output::ReportFormat;
use super::{DeviceArgs, Result, SettingsArgs, output};
use crate::files::png::{self, Bitmap};
use crate::files::{self, Kind, npy};
use crate::gpu::Thrift;
use crate::job::Reporter;
use crate::quality::{self, Partial, Plate, Scope};
use crate::render::{self, Renderer};
use crate::settings::{
    Choice, CompareMode, Key, PostFilter, Quality, QualityShow, Settings, Technique, View, keys,
};

#[derive(clap::Args)]
pub struct QualityArgs {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// A folder for truth.png, truth.npy, scored.png, and each row's picture as it was scored
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    images: Option<PathBuf>,
    #[command(flatten)]
    force: output::Force,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &QualityArgs, device: DeviceArgs) -> Result<ExitCode> {
    const STEPS: usize = 1000;
    let defaults = Settings { view: View::Quality, ..Settings::default() };
    let (given, scene) = args.settings.resolve_over(defaults)?;
    let settings = to_score(given);
    Thrift::Roomy.adopt();
    let (renderer, _) = device.renderer(&settings, scene)?;
    if let Some(folder) = &args.images {
        files::create_folder(folder)?;
        files::check_all([&args.force.output(folder.join("truth.png"), Kind::Png)])?;
    }
    note_idle(args, &settings, &renderer);

    let bar = output::progress("Measuring", STEPS);
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%\n{prefix}");
    bar.set_style(style.expect("the template is valid"));
    let reporter = Reporter::new(|headway| {
        bar.set_message(format!("{:<24}", headway.doing));
        bar.set_position((headway.fraction.unwrap_or(0.0) * STEPS as f32) as u64);
    });
    let reporter = reporter.with_partials(|Partial { report, .. }| {
        let rows = report.rows().map(|row| format!("{} {:.3}", row.method.name, row.flip));
        bar.set_prefix(format!("FLIP so far: {}", Vec::from_iter(rows).join(", ")));
    });
    let scope = if bar.is_hidden() { Scope::Everything } else { Scope::EstimateFirst };
    let mut plates = vec![];
    let mut keep = |plate| plates.extend(args.images.is_some().then_some(plate));
    let report = quality::measure(&renderer, &settings, scope, &reporter, &mut keep)?;
    bar.finish_and_clear();
    if let Some(folder) = &args.images {
        write_images(folder, args.force, &renderer, &settings, plates)?;
    }
    report.notes.iter().for_each(output::note);
    output::print(match args.format {
        ReportFormat::Text => quality::text(&report),
        ReportFormat::Json => output::json(&report),
        ReportFormat::Markdown => quality::markdown(&report),
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The quality view of whichever lit view was named.
fn to_score(given: Settings) -> Settings {
    let technique = match given.view {
        View::Quality => given.quality.technique,
        View::Shaded => Technique::Forward,
        View::Deferred => Technique::Deferred,
        View::Visibility => Technique::Visibility,
        View::Shader => Technique::Shader,
        other => {
            let name = other.name();
            output::note(format_args!("the {name} view is not scored; the shaded view is."));
            Technique::Forward
        }
    };
    if given.compare.mode != CompareMode::Off {
        output::note("of the comparison, only side A is scored.");
    }
    if given.quality.samples < Quality::ENOUGH_SAMPLES {
        output::note("with so few samples, the truth and every score are only estimates.");
    }
    Settings {
        view: View::Quality,
        quality: Quality { technique, samples: given.quality.samples, ..Quality::default() },
        compare: Default::default(),
        picture: Default::default(),
        figure: Default::default(),
        ..given
    }
}

fn note_idle(args: &QualityArgs, settings: &Settings, renderer: &Renderer) {
    let of_pictures = |key: &Key| {
        key.is_among(keys![
            figure,
            picture,
            quality.show,
            quality.material,
            quality.object,
            quality.report
        ])
    };
    let (unread, keys): (Vec<_>, Vec<_>) = args.settings.keys().into_iter().partition(of_pictures);
    for key in unread {
        output::note(format_args!("`{key}` has no effect here: it is for the view's picture."));
    }
    // Each row reads the keys of its own method.
    let filters = PostFilter::ALL.iter().map(|&filter| {
        let mut row = settings.clone();
        row.post.filter = filter;
        row
    });
    let idle =
        render::idle(&Vec::from_iter(filters), &keys, renderer.gpu().caps(), renderer.scene());
    idle.iter().for_each(|idle| output::note(&idle.note));
}

fn write_images(
    folder: &Path,
    force: output::Force,
    renderer: &Renderer,
    settings: &Settings,
    mut plates: Vec<Plate>,
) -> Result<()> {
    let truth = renderer.judge().truth(settings, &|_, _| Ok(()))?;
    let size @ [width, height] = truth.linear.size;
    let mut of_truth = settings.clone();
    (of_truth.quality.show, of_truth.size) = (QualityShow::Truth, Some(size));
    let bitmap = Bitmap { size, rgba: renderer.judge().pixels(&truth)? };
    plates.push(Plate { name: "truth".into(), bitmap, settings: of_truth.clone() });
    let white = |&scored: &u32| if scored == 0 { [0, 0, 0, 255] } else { [255; 4] };
    let bitmap = Bitmap { size, rgba: truth.scored.values.iter().flat_map(white).collect() };
    plates.push(Plate { name: "scored".into(), bitmap, settings: of_truth });

    let driver = &renderer.gpu().caps().driver;
    let encode = |Plate { name, bitmap, settings }| {
        let file = force.output(folder.join(name + ".png"), Kind::Png);
        let sharing = files::Sharing { folder: folder.into(), ..Default::default() };
        let view = crate::figure::saved_view(renderer, &settings, &sharing)?;
        Ok((file, png::encode(bitmap, &view.text, driver)?))
    };
    let pngs = plates.into_iter().map(encode).collect::<Result<Vec<_>>>()?;
    let header = npy::header::<f32>([height, width, 3]);
    let array = vec![&header[..], bytemuck::cast_slice(&truth.linear.values)];
    let mut outputs = vec![(force.output(folder.join("truth.npy"), Kind::Npy), array)];
    outputs.extend(pngs.iter().map(|(file, bytes)| (file.clone(), vec![&bytes[..]])));
    Ok(files::write_all(&outputs)?)
}
