//! The Driver panel: the report of `samplescope check`, made by worker processes while the window
//! carries on.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use egui::{Align2, FontId, Grid, Label, RichText, Sense, Stroke, Ui, vec2};

use super::theme;
use crate::check::forms::{self, ReportSection, Verbosity, sections};
use crate::check::{self, CheckError, CheckJob, CountFacts, DriverReport, OnProgress};
use crate::gpu::{Device, Driver};
use crate::table::{Cell, Tone};

type Checker = fn(&CheckJob, OnProgress) -> Result<DriverReport, CheckError>;

enum CheckNews {
    Gpus(Vec<Device>),
    Progress(f32),
    Done(Box<Result<DriverReport, CheckError>>),
}

pub struct Reproducer {
    pub probe: String,
    pub program: String,
}

pub struct DriverPanel {
    /// The probe's C program that the user last asked to save.
    pub reproducer: Option<Reproducer>,
    /// Runs the check. Tests replace it with one that needs no second process.
    checker: Checker,
    list_gpus: fn() -> Option<Vec<Device>>,
    /// What the last check was asked for, and where it answers. Dropping that cancels it.
    asked: Option<(CheckJob, Receiver<CheckNews>)>,
    progress: f32,
    result: Option<Result<DriverReport, CheckError>>,
    gpus: Vec<Device>,
    /// The user's choice. Until there is one, it is the window's GPU.
    gpu: Option<usize>,
    copied: bool,
}

impl Default for DriverPanel {
    fn default() -> Self {
        Self {
            checker: |job, progress| check::run(job, check::DEFAULT_TIMEOUT, progress),
            list_gpus: check::gpus,
            reproducer: None,
            asked: None,
            progress: 0.0,
            result: None,
            gpus: vec![],
            gpu: None,
            copied: false,
        }
    }
}

impl DriverPanel {
    /// The check starts when the panel is first shown, and again when the extensions change.
    /// `window` is the driver that draws the window. Says whether a reproducer is to be saved.
    pub fn show(&mut self, ui: &mut Ui, window: &Driver, disabled_extensions: &[String]) -> bool {
        let disabled_extensions = disabled_extensions.to_vec();
        let job = CheckJob { gpu: self.gpu, disabled_extensions, ..CheckJob::default() };
        if self.asked.as_ref().is_none_or(|(asked, _)| *asked != job) {
            self.start(job, window.renderer.clone(), ui.ctx().clone());
        }
        self.listen();
        ui.horizontal_wrapped(|ui| self.controls(ui));
        match &self.result {
            None => {
                ui.add(egui::ProgressBar::new(self.progress).text("Checking the driver"));
            }
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
            }
            Some(Ok(report)) => {
                ui.weak(sections::driver_name(report));
                if report.driver.renderer != window.renderer {
                    let why = if self.gpu.is_some() { "" } else { ", which a check cannot reach" };
                    let text = format!("This window is on another GPU{why}: {}", window.renderer);
                    ui.colored_label(theme::WARNING, text);
                }
                let scroll = egui::ScrollArea::vertical().auto_shrink([false, true]);
                if let Some(wanted) = scroll.show(ui, |ui| body(ui, report)).inner {
                    self.reproducer = Some(wanted);
                    return true;
                }
            }
        }
        false
    }

    fn start(&mut self, job: CheckJob, renderer: String, context: egui::Context) {
        let (sender, receiver) = mpsc::channel();
        (self.progress, self.result, self.copied) = (0.0, None, false);
        self.asked = Some((job.clone(), receiver));
        let (checker, list_gpus) = (self.checker, self.list_gpus);
        std::thread::spawn(move || {
            let tell = |news| {
                let heard = sender.send(news).is_ok();
                context.request_repaint_after(std::time::Duration::from_millis(100));
                if heard { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            // A window's context does not tell its device, so that is found by its name.
            let gpus = list_gpus().unwrap_or_default();
            let windows = gpus.iter().find(|gpu| gpu.name == renderer).map(|gpu| gpu.index);
            let job = CheckJob { gpu: job.gpu.or(windows), ..job };
            tell(CheckNews::Gpus(gpus))?;
            let progress = |done, all| tell(CheckNews::Progress(done as f32 / all as f32));
            tell(CheckNews::Done(Box::new(checker(&job, &progress))))
        });
    }

    fn listen(&mut self) {
        for news in self.asked.iter().flat_map(|(_, receiver)| receiver.try_iter()) {
            match news {
                CheckNews::Gpus(gpus) => self.gpus = gpus,
                CheckNews::Progress(share) => self.progress = share,
                CheckNews::Done(result) => self.result = Some(*result),
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        if let Some(Ok(report)) = &self.result {
            ui.strong(report.summary());
            if ui.button("Copy as Markdown").on_hover_text("To paste into a bug report").clicked() {
                ui.ctx().copy_text(forms::markdown(report, Verbosity::Brief));
                self.copied = true;
            }
        }
        if self.result.is_some() && ui.button("Check again").clicked() {
            self.asked = None;
            ui.ctx().request_repaint();
        }
        if self.gpus.len() > 1 {
            const OWN: &str = "This window's";
            let name = |gpu: &Device| format!("{}: {}", gpu.index, gpu.name);
            let chosen = self.gpus.iter().find(|gpu| Some(gpu.index) == self.gpu);
            let menu =
                egui::ComboBox::from_label("GPU").selected_text(chosen.map_or(OWN.into(), name));
            menu.show_ui(ui, |ui| {
                ui.selectable_value(&mut self.gpu, None, OWN);
                for gpu in &self.gpus {
                    ui.selectable_value(&mut self.gpu, Some(gpu.index), name(gpu));
                }
            });
        }
        if self.copied {
            ui.weak("Copied.");
        }
    }
}

/// Gives the reproducer that the user wants saved.
fn body(ui: &mut Ui, report: &DriverReport) -> Option<Reproducer> {
    // Keeps wrapped text clear of the scroll bar, which floats.
    ui.set_max_width(ui.available_width() - 12.0);
    let mut to_save = None;
    let leading = sections::leading(report);
    let (verdict, rest) = leading.split_at(leading.len().min(1));
    verdict.iter().for_each(|shown| section(ui, shown, true));
    for (id, steps) in sections::reproductions(report) {
        ui.horizontal(|ui| {
            ui.colored_label(theme::ERROR, format!("{id} fails at {}x", steps.samples));
            let about =
                "A C program that builds with cc, and needs neither samplescope nor a display";
            if ui.button("Save reproducer").on_hover_text(about).clicked() {
                to_save = Some(Reproducer { probe: id.into(), program: steps.program.clone() });
            }
            if ui.button("Copy GL calls").clicked() {
                ui.ctx().copy_text(steps.state.clone());
            }
        });
    }
    rest.iter().for_each(|shown| section(ui, shown, true));
    ui.collapsing("Sample positions", |ui| {
        let side = vec2(PIXEL_SIDE, PIXEL_SIDE + 20.0);
        let multisampled = report.counts.iter().filter(|count| count.samples > 1);
        ui.horizontal_wrapped(|ui| {
            for count in multisampled {
                ui.allocate_ui(side, |ui| ui.vertical(|ui| positions(ui, count)));
            }
        });
    });
    let rest = sections::probes(report).into_iter().chain(sections::facts(report));
    rest.for_each(|shown| section(ui, &shown, false));
    to_save
}

fn section(ui: &mut Ui, ReportSection { title, table, stacked }: &ReportSection, open: bool) {
    egui::CollapsingHeader::new(*title).default_open(open).show(ui, |ui| {
        if *stacked {
            for row in &table.rows {
                row.iter().for_each(|cell| drop(ui.label(text_of(cell))));
                ui.add_space(6.0);
            }
            return;
        }
        let columns = table.rows.first().map_or(1, Vec::len);
        let grid = Grid::new(title).spacing([16.0, 4.0]).min_row_height(0.0);
        grid.num_columns(columns).striped(true).show(ui, |ui| {
            if !table.header.is_empty() {
                table.header.iter().for_each(|heading| drop(ui.strong(heading)));
                ui.end_row();
            }
            for row in &table.rows {
                for (column, cell) in (1..).zip(row) {
                    let label = Label::new(text_of(cell));
                    ui.add(if column == columns { label.wrap() } else { label.extend() });
                }
                ui.end_row();
            }
        });
    });
}

fn text_of(cell: &Cell) -> RichText {
    let text = RichText::new(&cell.text);
    match cell.tone {
        Tone::Plain => text,
        Tone::Good => text.color(theme::ACCENT),
        Tone::Caution => text.color(theme::WARNING),
        Tone::Bad => text.color(theme::ERROR),
        Tone::Faint => text.color(theme::DIM),
    }
}

const PIXEL_SIDE: f32 = 160.0;

/// One pixel, with a numbered dot on each sample.
fn positions(ui: &mut Ui, count: &CountFacts) {
    const RADIUS: f32 = 7.5;
    ui.add(Label::new(count.label()).wrap());
    let (whole, _) = ui.allocate_exact_size(vec2(PIXEL_SIDE, PIXEL_SIDE), Sense::hover());
    let (pixel, painter, visuals) = (whole.shrink(RADIUS), ui.painter(), ui.visuals());
    let line = Stroke::new(1.0, visuals.widgets.noninteractive.bg_stroke.color);
    painter.rect_filled(pixel, 0.0, visuals.extreme_bg_color);
    for eighth in 0..=8u8 {
        let at = pixel.min + pixel.size() * f32::from(eighth) / 8.0;
        painter.hline(pixel.x_range(), at.y, line);
        painter.vline(at.x, pixel.y_range(), line);
    }
    for (sample, [x, y]) in count.positions.iter().enumerate() {
        let at = pixel.left_bottom() + pixel.size() * vec2(*x, -y);
        painter.circle_filled(at, RADIUS, visuals.strong_text_color());
        let font = FontId::proportional(10.0);
        painter.text(at, Align2::CENTER_CENTER, sample, font, visuals.extreme_bg_color);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    /// The panel, the window's driver, and the disabled extensions.
    type Shown = (DriverPanel, Driver, Vec<String>);

    fn named(renderer: &str) -> Driver {
        Driver { renderer: renderer.into(), version: "4.6".into(), ..Driver::default() }
    }

    fn harness(checker: Checker) -> Harness<'static, Shown> {
        let list_gpus = || {
            let device =
                |(index, name): (usize, &str)| Device { index, name: name.into(), problem: None };
            Some(["first", "second"].into_iter().enumerate().map(device).collect())
        };
        let panel = DriverPanel { checker, list_gpus, ..DriverPanel::default() };
        let show = |ui: &mut Ui, (panel, window, off): &mut Shown| {
            panel.show(ui, window, off);
        };
        let state = (panel, named("second"), vec![]);
        Harness::builder().with_size([900.0, 1400.0]).build_ui_state(show, state)
    }

    fn finish(harness: &mut Harness<Shown>) {
        harness.step();
        while harness.state().0.result.is_none() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            harness.step();
        }
        harness.run_steps(2);
    }

    fn again(harness: &mut Harness<Shown>) {
        harness.get_by_label("Check again").click();
        harness.step();
        finish(harness);
    }

    #[test]
    fn it_shows_the_report_copies_it_and_follows_the_disabled_extensions() {
        let mut harness = harness(|job, _| {
            Ok(check::run_in_process(&CheckJob { only: vec!["mask.full".into()], ..job.clone() }))
        });
        finish(&mut harness);
        // A context on this thread would keep the panel's next check from its turn.
        let renderer = std::thread::spawn(|| crate::gpu::for_test().caps().driver.renderer.clone());
        harness.get_by_label_contains(&renderer.join().unwrap());
        harness.get_by_label("1 pass, 0 fail, 0 info, 0 unsupported");

        harness.get_by_label("Copy as Markdown").click();
        harness.step();
        let copied = harness.output().platform_output.commands.iter().any(|command| {
            matches!(command, egui::OutputCommand::CopyText(text) if text.contains("| mask.full |"))
        });
        assert!(copied);

        let names = crate::gpu::Extension::POST_DEPTH.map(|name| name.name().to_owned());
        harness.state_mut().2 = names.into();
        finish(&mut harness);
        let emulated = |report: &DriverReport| report.emulated.contains(&"post-depth".into());
        assert!(matches!(&harness.state().0.result, Some(Ok(report)) if emulated(report)));
    }

    #[test]
    fn it_checks_the_gpu_that_the_window_is_on_or_says_that_it_cannot() {
        let mut harness = harness(|job, _| {
            let driver = named(["first", "second"][job.gpu.unwrap_or(0)]);
            Ok(DriverReport { driver, ..DriverReport::default() })
        });
        finish(&mut harness);
        harness.get_by_label("second, 4.6");
        assert!(harness.query_by_label_contains("another GPU").is_none());

        harness.state_mut().1 = named("third");
        again(&mut harness);
        harness.get_by_label("first, 4.6");
        harness.get_by_label("This window is on another GPU, which a check cannot reach: third");
    }

    #[test]
    fn each_failed_probe_has_a_button_that_saves_its_own_reproducer() {
        let mut harness = harness(|job, _| {
            let only = vec!["mask.full".into(), "readback".into()];
            let mut report = check::run_in_process(&CheckJob { only, ..job.clone() });
            for probe in &mut report.probes[..2] {
                let steps = probe.reproduce.get_or_insert_default();
                steps.program = format!("/* {} */", probe.id);
            }
            Ok(report)
        });
        finish(&mut harness);
        assert_eq!(harness.get_all_by_label("Save reproducer").count(), 2);
        harness.get_all_by_label("Save reproducer").last().unwrap().click();
        harness.run_steps(2);
        let Reproducer { probe, program } = harness.state().0.reproducer.as_ref().unwrap();
        assert_eq!(*program, format!("/* {probe} */"));
    }

    #[test]
    fn a_check_that_cannot_start_says_why_and_can_be_tried_again() {
        let mut harness = harness(|_, _| Err(CheckError::Driver("no driver here".into())));
        finish(&mut harness);
        harness.get_by_label("no driver here");
        harness.state_mut().0.checker = |_, _| Ok(DriverReport::default());
        again(&mut harness);
        harness.get_by_label("Copy as Markdown");
    }
}
