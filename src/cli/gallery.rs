//! `gallery`: every picture in the manual, and every stop on the tour as a figure.

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use super::{DeviceArgs, Result, output};
use crate::figure::{self, Export, FileKind};
use crate::job::Reporter;
use crate::render::{Detail, Renderer};
use crate::settings::{Change, Settings, Style, presets};
use crate::ui;
use crate::{files, inspect};

#[derive(clap::Args)]
pub struct GalleryArgs {
    /// The folder for the pictures, which is made if it is missing
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    #[command(flatten)]
    force: output::Force,
}

pub fn run(args: &GalleryArgs, device: DeviceArgs) -> Result<ExitCode> {
    let gpu = device.open()?;
    files::create_folder(&args.folder)?;
    let file = |name| args.force.output(args.folder.join(format!("{name}.png")), files::Kind::Png);
    let pixel = args.force.output(args.folder.join("pixel.svg"), files::Kind::Svg);
    let all: Vec<_> = pictures().map(|(name, _)| file(name)).chain([pixel.clone()]).collect();
    files::check_all(&all)?;
    for (name, settings) in pictures() {
        let renderer = Renderer::new(gpu.clone(), files::load_scene(&settings, &|_| ())?)?;
        let sharing = files::Sharing { folder: args.folder.clone(), ..Default::default() };
        let export = Export { settings, kind: FileKind::Png, animation: None, sharing };
        let (png, _) = export.run(&Rc::new(renderer), &Reporter::silent(), ui::screenshot)?;
        file(name).write(&png)?;
        output::print(file(name).path.display())?;
    }
    let settings = changed("scene=triangles size=[320,180]");
    let renderer = Renderer::new(gpu, files::load_scene(&settings, &|_| ())?)?;
    let frame = renderer.render(&settings, Detail::Samples)?;
    let history = inspect::pixel(&frame, [253, 80])?;
    pixel.write(figure::svg(&frame, &history, &settings.figure).as_bytes())?;
    output::print(pixel.path.display())?;
    Ok(ExitCode::SUCCESS)
}

/// The pictures that are not presets, each as changes to the default settings.
const OTHERS: [(&str, &str); 4] = [
    (
        "window",
        "figure.style=window size=[540,360] coverage.backdrop=shaded picture.pinned=[270,147] \
         compare.mode=wipe compare.wipe=0.54 compare.b=['view=shaded']",
    ),
    (
        "frame",
        "figure.style=window scene=sparkles view=shaded capture.presented=on size=[640,360] \
         picture.pinned=[459,174]",
    ),
    (
        "quality",
        "figure.style=figure view=quality size=[320,180] quality.samples=256 figure.scale=3",
    ),
    ("barycentrics", "view=visibility visibility.show=barycentrics size=[640,360]"),
];

fn changed(changes: &str) -> Settings {
    let mut settings = Settings::default();
    for change in changes.split_whitespace() {
        Change::from(change.to_owned()).apply(&mut settings).expect("the gallery's own changes");
    }
    settings
}

fn pictures() -> impl Iterator<Item = (&'static str, Settings)> {
    let figure = |preset: &presets::Preset| {
        let mut settings = preset.settings.clone();
        settings.figure.style = Style::Figure;
        (preset.name, settings)
    };
    let others = OTHERS.map(|(name, changes)| (name, changed(changes)));
    let mut tour = ui::stop_named("missed-edges");
    tour.figure.style = Style::Window;
    presets::all().iter().map(figure).chain(others).chain([("tour", tour)])
}
