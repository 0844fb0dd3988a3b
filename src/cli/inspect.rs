//! `inspect`: one pixel's history.

use std::process::ExitCode;

use super::settings::pair;
use super::{DeviceArgs, Result, SettingsArgs, output};
use crate::inspect::{self, History};
use crate::render::{self, Detail};
use crate::settings::keys;

#[derive(Clone, Copy, clap::ValueEnum)]
enum InspectFormat {
    Text,
    Json,
    Svg,
}

#[derive(clap::Args)]
pub struct InspectArgs {
    /// Counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pixel: [u32; 2],
    #[arg(long, value_enum, default_value = "text")]
    format: InspectFormat,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(serde::Serialize)]
struct InspectJson {
    version: u32,
    #[serde(flatten)]
    history: History,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &[',']).ok_or("expected two whole numbers, such as 320,180")
}

pub fn run(args: &InspectArgs, device: DeviceArgs) -> Result<ExitCode> {
    let (settings, scene) = args.settings.resolve()?;
    let (renderer, _) = device.renderer(&settings, scene)?;
    let (caps, given) = (renderer.gpu().caps(), args.settings.keys());
    let idle = render::idle(std::slice::from_ref(&settings), &given, caps, renderer.scene());
    // A diagram has a title and a caption in any style.
    let reported = |idle: &&render::Idle| idle.ignored && !idle.key.is_among(keys![figure]);
    idle.iter().filter(reported).for_each(|idle| output::note(&idle.note));
    let frame = renderer.render(&settings, Detail::Samples)?;
    let history = inspect::pixel(&frame, args.pixel)?;
    frame.cautions().chain(render::remarks(&frame)).for_each(output::note);
    output::print(match args.format {
        InspectFormat::Text => history.to_string(),
        InspectFormat::Svg => crate::figure::svg(&frame, &history, &settings.figure),
        InspectFormat::Json => output::json(&InspectJson { version: 1, history }),
    })?;
    Ok(ExitCode::SUCCESS)
}
