//! `samplescope check`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::ProgressBar;

use super::{DeviceArgs, Failure, Result, output};
use crate::check::forms::{self, Verbosity};
use crate::check::{self, CheckError, CheckJob, DriverReport, ExitGate, FailOn, Requirement};
use crate::table::{markdown_code, terminal_text};
use crate::{files, gpu};

/// The flags that mean something only in an ordinary check.
const NEED_A_REPORT: [&str; 6] =
    ["require", "known_failure", "fail_on", "against", "disable_extension", "only"];

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// List the probes that pass too, and the driver's extensions, counts and limits
    #[arg(long)]
    all: bool,
    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: output::Force,
    /// Exit with 1 unless this works: post-depth, stencil-export, sample-locations, or a count
    /// such as 8x; may be repeated
    #[arg(long, value_name = "FEATURE")]
    require: Vec<Requirement>,
    /// Do not count this probe's failure towards the exit status or --require; may be repeated
    #[arg(long, value_name = "ID")]
    known_failure: Vec<String>,
    /// Which failed probes make the exit status 1
    #[arg(long, value_enum, value_name = "WHICH", default_value_t)]
    fail_on: FailOn,
    /// Write this probe as a stand-alone C program, and no report
    #[arg(long, value_name = "ID", conflicts_with_all = NEED_A_REPORT)]
    #[arg(conflicts_with_all = ["format", "all", "list_gpus", "side_by_side"])]
    reproducer: Option<String>,
    /// Set reports saved with --format json side by side, and check no driver
    #[arg(long, value_name = "SAVED.json", num_args = 1.., conflicts_with_all = NEED_A_REPORT)]
    #[arg(conflicts_with_all = ["list_gpus", "timeout"])]
    side_by_side: Vec<PathBuf>,
    /// Show what changed from a report saved with --format json
    #[arg(long, value_name = "OLD.json")]
    against: Option<PathBuf>,
    /// Act as if the driver lacked an extension; may be repeated
    #[arg(long, value_name = "NAME")]
    disable_extension: Vec<String>,
    /// Run only the probes whose id starts with this, and print each failure's state and
    /// shaders; may be repeated
    #[arg(long, value_name = "ID", conflicts_with = "require")]
    only: Vec<String>,
    /// How long one step of a probe may take before it counts as a hang
    #[arg(long, value_name = "SECONDS", default_value_t = check::DEFAULT_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// List the GPUs that --gpu chooses from, and check none
    #[arg(long, conflicts_with_all = ["require", "against", "only"])]
    list_gpus: bool,
    /// Do this job as another process's worker
    #[arg(long, hide = true)]
    worker: Option<String>,
    /// Crash in this probe, as a driver might
    #[arg(long, hide = true)]
    crash_in: Option<String>,
    /// Hang in this probe, as a driver might
    #[arg(long, hide = true)]
    hang_in: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    #[default]
    Text,
    Json,
    Markdown,
    /// JUnit XML, for CI
    Junit,
}

pub fn run(args: CheckArgs, device: DeviceArgs) -> Result<ExitCode> {
    if let Some(job) = &args.worker {
        return work(job);
    }
    args.against.iter().chain(&args.side_by_side).for_each(|path| crate::inputs::spare(path));
    files::check_all(&args.output())?;
    let text = if args.list_gpus {
        list_gpus(args.format)?
    } else if !args.side_by_side.is_empty() {
        side_by_side(&args)?
    } else if let Some(id) = &args.reproducer {
        reproducer(id, &args, &device)?
    } else {
        return check(&args, &device);
    };
    args.deliver(&text).map(|()| ExitCode::SUCCESS)
}

impl CheckArgs {
    fn verbosity(&self) -> Verbosity {
        if self.all { Verbosity::All } else { Verbosity::Brief }
    }

    fn job(&self, device: &DeviceArgs) -> CheckJob {
        CheckJob {
            gpu: device.gpu,
            disabled_extensions: self.disable_extension.clone(),
            only: self.only.clone(),
            reproduce: self.reproducer.clone(),
            share: None,
            crash_in: self.crash_in.clone(),
            hang_in: self.hang_in.clone(),
        }
    }

    fn output(&self) -> Option<files::Output> {
        let kind = match self.format {
            _ if self.reproducer.is_some() => files::Kind::C,
            ReportFormat::Text => files::Kind::Text,
            ReportFormat::Json => files::Kind::Json,
            ReportFormat::Markdown => files::Kind::Markdown,
            ReportFormat::Junit => files::Kind::Junit,
        };
        self.out.as_ref().map(|path| self.force.output(path, kind))
    }

    fn deliver(&self, text: &str) -> Result<()> {
        let Some(file) = self.output() else { return output::print(text) };
        let plain = format!("{}\n", anstream::adapter::strip_str(text.trim_end()));
        Ok(file.write(plain.as_bytes())?)
    }
}

fn check(args: &CheckArgs, device: &DeviceArgs) -> Result<ExitCode> {
    if let Some(id) = args.only.iter().find(|start| !check::ids().any(|id| id.starts_with(*start)))
    {
        return Err(Failure::input(format_args!("no probe's id starts with `{id}`")));
    }
    args.known_failure.iter().try_for_each(|id| must_be_an_id(id))?;
    let old = args.against.as_deref().map(saved_report).transpose()?;
    let mut report = probe(args, device)?;
    if let Some(mut old) = old {
        let job = args.job(device);
        old.probes.retain(|probe| job.selects(&probe.id));
        check::judge(&mut old);
        report.changes = Some(forms::changes(&old, &report));
    }
    let gate = ExitGate {
        requirements: args.require.clone(),
        known_failures: args.known_failure.clone(),
        fail_on: args.fail_on,
    };
    args.deliver(&match args.format {
        ReportFormat::Text => forms::text(&report, args.verbosity()),
        ReportFormat::Json => output::json(&report),
        ReportFormat::Markdown => forms::markdown(&report, args.verbosity()),
        ReportFormat::Junit => forms::junit(&report, &gate),
    })?;
    for name in args.disable_extension.iter().filter(|name| !report.has_disabled(name)) {
        output::note(format_args!("the driver has no extension {name} to disable"));
    }
    let unmet: Vec<_> = args.require.iter().filter_map(|need| gate.unmet(&report, need)).collect();
    unmet.iter().for_each(output::error);
    let stopped = report.probes.iter().any(|probe| gate.stops_at(probe));
    if stopped && unmet.is_empty() && !args.require.is_empty() {
        output::note(
            "all that is required works, but other probes fail; `--fail-on required` overlooks \
             them, and `--fail-on new` the known ones",
        );
    }
    Ok(u8::from(stopped || !unmet.is_empty()).into())
}

fn must_be_an_id(wanted: &str) -> Result<()> {
    if check::ids().any(|id| id == wanted) {
        return Ok(());
    }
    let nearest = check::ids().min_by_key(|id| strsim::levenshtein(id, wanted)).unwrap_or_default();
    Err(Failure::input(format_args!("no probe has the id `{wanted}`; the nearest is `{nearest}`")))
}

fn probe(args: &CheckArgs, device: &DeviceArgs) -> Result<DriverReport> {
    let bar = ProgressBar::no_length();
    let report = check::run(&args.job(device), Duration::from_secs(args.timeout), &|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    let report = report.map_err(|error| match error {
        CheckError::NoSuchGpu(why) => Failure::Input(why),
        other => Failure::Driver(other.to_string()),
    })?;
    device.explain(&report.driver);
    Ok(report)
}

fn reproducer(id: &str, args: &CheckArgs, device: &DeviceArgs) -> Result<String> {
    must_be_an_id(id)?;
    let result = probe(args, device)?.probes.remove(0);
    if result.cases.is_empty() {
        output::note(format_args!("{id} cannot run on this driver: {}", result.observed));
    }
    let why = || Failure::Driver(format!("{id} has no count to run at: {}", result.observed));
    result.reproduce.map(|steps| steps.program).ok_or_else(why)
}

fn side_by_side(args: &CheckArgs) -> Result<String> {
    let read = |path: &PathBuf| {
        let mut report = saved_report(path)?;
        check::judge(&mut report);
        Ok((path.display().to_string(), report))
    };
    let reports = args.side_by_side.iter().map(read).collect::<Result<Vec<_>>>()?;
    let table = forms::side_by_side(&reports, args.verbosity());
    match args.format {
        ReportFormat::Text => Ok(table.text()),
        ReportFormat::Markdown => Ok(table.markdown()),
        ReportFormat::Json | ReportFormat::Junit => {
            Err(Failure::input("--side-by-side is a table: use --format text or markdown"))
        }
    }
}

fn saved_report(path: &Path) -> Result<DriverReport> {
    DriverReport::from_json(&files::read_text(path)?)
        .map_err(|why| Failure::input(format_args!("cannot use {}: {why}", path.display())))
}

fn work(job: &str) -> Result<ExitCode> {
    check::serve(&serde_json::from_str(job).map_err(Failure::input)?, &mut |line| {
        // The first break ends any line that the driver has left unfinished.
        if write!(std::io::stdout(), "\n{line}\n").is_err() {
            std::process::exit(0);
        }
    });
    Ok(ExitCode::SUCCESS)
}

fn list_gpus(format: ReportFormat) -> Result<String> {
    let devices = gpu::devices()?;
    let line = |gpu: &gpu::Device| match &gpu.problem {
        Some(problem) => format!("{}  {}: {problem}", gpu.index, gpu.name),
        None => format!("{}  {}", gpu.index, gpu.name),
    };
    let lines: String = devices.iter().map(|gpu| terminal_text(&line(gpu)) + "\n").collect();
    match format {
        ReportFormat::Text => Ok(lines),
        ReportFormat::Json => Ok(output::json(&devices)),
        ReportFormat::Markdown => Ok(markdown_code("text", &lines)),
        ReportFormat::Junit => Err(Failure::input("--list-gpus has no JUnit form")),
    }
}
