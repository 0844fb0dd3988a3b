//! `bench`: the techniques, timed against each other.

use std::process::ExitCode;
use std::time::Duration;

use super::output::ReportFormat;
use super::settings::choices;
use super::{DeviceArgs, Result, SettingsArgs, output};
use crate::bench::{self, BenchReport, Effort, Group};
use crate::settings::{Choice, DEFAULT_SIZE};

#[derive(clap::Args)]
pub struct BenchArgs {
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// What to measure; may be repeated [default: all but dense, memory, scaling and replay; for a captured frame, replay]
    #[arg(long, value_name = "NAME", value_parser = choices::<Group>())]
    group: Vec<Group>,
    /// How often to time each contender; the slowest stop early, after three
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &BenchArgs, device: DeviceArgs) -> Result<ExitCode> {
    /// What each contender may take, for each round that is asked for.
    const PATIENCE: Duration = Duration::from_millis(400);
    let (settings, scene) = args.settings.resolve_over(bench::default_settings())?;
    let (renderer, _) = device.renderer(&settings, scene)?;
    let wanted = |group: &Group| {
        args.group.contains(group) || (args.group.is_empty() && group.is_usual(renderer.scene()))
    };
    let groups: Vec<_> = Group::ALL.iter().copied().filter(wanted).collect();

    let bar = output::progress("Measuring", groups.len());
    let mut rows = vec![];
    for group in bar.wrap_iter(groups.into_iter()) {
        let progress = |name: &str| bar.set_message(format!("{:<13} {name:<16}", group.name()));
        let effort = Effort {
            rounds: args.rounds,
            patience: PATIENCE * args.rounds,
            most_bytes: 2 << 30,
            progress: &progress,
            ..Effort::QUICK
        };
        rows.extend(bench::run(group, &renderer, &settings, &effort)?);
    }
    let driver = renderer.gpu().caps().driver.clone();
    let report = BenchReport::new(driver, settings.size.unwrap_or(DEFAULT_SIZE), rows);
    output::print(match args.format {
        ReportFormat::Text => report.text(),
        ReportFormat::Json => output::json(&report),
        ReportFormat::Markdown => report.markdown(),
    })?;
    Ok(ExitCode::SUCCESS)
}
