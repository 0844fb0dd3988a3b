//! `gallery`: every stop on the tour as a figure, and one picture of the whole window.

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use super::{Device, Result, output};
use crate::files::{self, png};
use crate::render::Renderer;
use crate::settings::{Settings, Style, presets};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the PNG files, which is made if it is missing
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(args: &Args, device: Device) -> Result<ExitCode> {
    let gpu = device.open()?;
    files::create_folder(&args.folder)?;
    for (name, settings) in pictures() {
        let renderer = Renderer::new(gpu.clone(), files::load_scene(&settings, &|_| ())?)?;
        let bitmap = ui::capture(&Rc::new(renderer), &settings)?;
        let path = args.folder.join(name).with_extension("png");
        files::write(&path, &png::encode(bitmap, &settings, &gpu.caps().driver)?)?;
        output::print(path.display())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn pictures() -> impl Iterator<Item = (&'static str, Settings)> {
    let styled = |mut settings: Settings, style| {
        settings.figure.style = style;
        settings
    };
    let figures =
        presets::all().iter().map(move |p| (p.name, styled(p.settings.clone(), Style::Figure)));
    let mut window =
        styled(Settings { size: Some([520, 400]), ..Settings::default() }, Style::Window);
    window.picture.pinned = Some([260, 172]);
    figures.chain([("window", window)])
}
