//! `diagnose`: what is wrong in a frame, in which draw, and the cure.

use std::process::ExitCode;

use super::output::ReportFormat;
use super::settings::choices;
use super::{DeviceArgs, Result, SettingsArgs, output};
use crate::diagnose::{self, Kind};
use crate::job::Reporter;
use crate::render;
use crate::settings::{Settings, View};

#[derive(clap::Args)]
pub struct DiagnoseArgs {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Exit with 1 if there is a finding of this kind; may be repeated
    #[arg(long, value_name = "KIND", value_parser = choices::<Kind>(), value_delimiter = ',')]
    fail_on: Vec<Kind>,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &DiagnoseArgs, device: DeviceArgs) -> Result<ExitCode> {
    let (settings, scene) =
        args.settings.resolve_over(Settings { view: View::Shaded, ..Settings::default() })?;
    let (renderer, _) = device.renderer(&settings, scene)?;
    let looked_at = [diagnose::looked_at(&settings)];
    let idle =
        render::idle(&looked_at, &args.settings.keys(), renderer.gpu().caps(), renderer.scene());
    idle.iter().filter(|idle| idle.ignored).for_each(|idle| output::note(&idle.note));

    let bar = output::progress("", 100);
    let reporter = Reporter::new(|headway| {
        bar.set_position((100.0 * headway.fraction.unwrap_or(0.0)) as u64);
        bar.set_message(headway.doing);
    });
    let report = diagnose::run(&renderer, &settings, &reporter)?;
    bar.finish_and_clear();
    report.notes.iter().for_each(output::note);
    output::print(match args.format {
        ReportFormat::Text => report.text(),
        ReportFormat::Json => output::json(&report),
        ReportFormat::Markdown => report.markdown(),
    })?;
    let fails = report.findings.iter().any(|finding| args.fail_on.contains(&finding.kind));
    Ok(ExitCode::from(u8::from(fails)))
}
