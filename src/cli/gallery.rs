//! `gallery`: every stop on the tour as a figure, and one picture of the whole window.

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use super::{DeviceArgs, Result, output};
use crate::figure::{Export, FileKind};
use crate::files;
use crate::job::Reporter;
use crate::render::Renderer;
use crate::settings::{Backdrop, CompareMode, Settings, Style, presets};
use crate::ui;

#[derive(clap::Args)]
pub struct GalleryArgs {
    /// The folder for the PNG files, which is made if it is missing
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    #[command(flatten)]
    force: output::Force,
}

pub fn run(args: &GalleryArgs, device: DeviceArgs) -> Result<ExitCode> {
    let gpu = device.open()?;
    files::create_folder(&args.folder)?;
    let file = |name| args.force.output(args.folder.join(format!("{name}.png")), files::Kind::Png);
    files::check_all(&pictures().map(|(name, _)| file(name)).collect::<Vec<_>>())?;
    for (name, settings) in pictures() {
        let renderer = Renderer::new(gpu.clone(), files::load_scene(&settings, &|_| ())?)?;
        let sharing = files::Sharing { folder: args.folder.clone(), ..Default::default() };
        let export = Export { settings, kind: FileKind::Png, animation: None, sharing };
        let (png, _) = export.run(&Rc::new(renderer), &Reporter::silent(), ui::screenshot)?;
        file(name).write(&png)?;
        output::print(file(name).path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn pictures() -> impl Iterator<Item = (&'static str, Settings)> {
    let figure = |preset: &presets::Preset| {
        let mut settings = preset.settings.clone();
        settings.figure.style = Style::Figure;
        (preset.name, settings)
    };
    presets::all().iter().map(figure).chain([("window", window())])
}

/// The default heatmap wiped against the picture that it explains, with a busy pixel pinned.
fn window() -> Settings {
    let mut settings = Settings { size: Some([540, 360]), ..Settings::default() };
    settings.figure.style = Style::Window;
    settings.coverage.backdrop = Backdrop::Shaded;
    settings.picture.pinned = Some([270, 147]);
    let compare = &mut settings.compare;
    (compare.mode, compare.wipe, compare.b) = (CompareMode::Wipe, 0.54, vec!["view=shaded".into()]);
    settings
}
