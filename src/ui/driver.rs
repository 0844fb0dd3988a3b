//! The Driver panel: the report of `samplescope check`, made by worker processes while the window
//! carries on.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use egui::{Align2, FontId, Grid, Label, RichText, Sense, Stroke, Ui, vec2};

use super::theme;
use crate::check::{self, Cell, CheckError, Count, Job, Progress, Report, Status, Table};
use crate::gpu::Device;

type Checker = fn(&Job, Progress) -> Result<Report, CheckError>;

enum News {
    Progress(f32),
    Done(Box<Result<Report, CheckError>>),
    Gpus(Vec<Device>),
}

pub struct DriverPanel {
    /// Tests put one here that needs no second process.
    checker: Checker,
    list_gpus: fn() -> Option<Vec<Device>>,
    /// What the last check was asked for, and where it answers. Dropping that cancels it.
    asked: Option<(Job, Receiver<News>)>,
    progress: f32,
    result: Option<Result<Report, CheckError>>,
    gpus: Vec<Device>,
    gpu: Option<usize>,
    copied: bool,
}

impl Default for DriverPanel {
    fn default() -> Self {
        Self {
            checker: |job, progress| check::run(job, check::DEFAULT_TIMEOUT, progress),
            list_gpus: check::gpus,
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
    pub fn show(&mut self, ui: &mut Ui, disabled_extensions: &[String]) {
        let disabled_extensions = disabled_extensions.to_vec();
        let job = Job { gpu: self.gpu, disabled_extensions, ..Job::default() };
        if self.asked.as_ref().is_none_or(|(asked, _)| *asked != job) {
            self.start(job, ui.ctx().clone());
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
                egui::ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .show(ui, |ui| body(ui, report));
            }
        }
    }

    fn start(&mut self, job: Job, context: egui::Context) {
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
            let result = checker(&job, &|done, all| tell(News::Progress(done as f32 / all as f32)));
            tell(News::Done(Box::new(result)))?;
            tell(News::Gpus(list_gpus().unwrap_or_default()))
        });
    }

    fn listen(&mut self) {
        for news in self.asked.iter().flat_map(|(_, receiver)| receiver.try_iter()) {
            match news {
                News::Progress(share) => self.progress = share,
                News::Done(result) => self.result = Some(*result),
                News::Gpus(gpus) => self.gpus = gpus,
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui) {
        if let Some(Ok(report)) = &self.result {
            ui.strong(report.summary());
            if ui.button("Copy as Markdown").on_hover_text("To paste into a bug report").clicked() {
                ui.ctx().copy_text(report.to_markdown());
                self.copied = true;
            }
        }
        if self.result.is_some() && ui.button("Check again").clicked() {
            self.asked = None;
            ui.ctx().request_repaint();
        }
        if self.gpus.len() > 1 {
            let name = |gpu: &Device| format!("{}: {}", gpu.index, gpu.name);
            let chosen = self.gpus.iter().find(|gpu| Some(gpu.index) == self.gpu);
            let menu = egui::ComboBox::from_label("GPU");
            menu.selected_text(chosen.map_or("The first that works".into(), name)).show_ui(
                ui,
                |ui| {
                    for gpu in &self.gpus {
                        ui.selectable_value(&mut self.gpu, Some(gpu.index), name(gpu));
                    }
                },
            );
        }
        if self.copied {
            ui.weak("Copied.");
        }
    }
}

fn body(ui: &mut Ui, report: &Report) {
    // Keeps wrapped text clear of the scroll bar, which floats.
    ui.set_max_width(ui.available_width() - 12.0);
    let [driver, extensions, formats, limits] = report.fact_tables();
    table(ui, &driver, true);
    report.finding_tables().iter().for_each(|shown| table(ui, shown, true));
    table(ui, &extensions, true);
    egui::CollapsingHeader::new("Sample positions").default_open(true).show(ui, |ui| {
        let side = vec2(PIXEL_SIDE, PIXEL_SIDE + 20.0);
        let multisampled = report.counts.iter().filter(|count| count.samples > 1);
        ui.horizontal_wrapped(|ui| {
            for count in multisampled {
                ui.allocate_ui(side, |ui| ui.vertical(|ui| positions(ui, count)));
            }
        });
    });
    table(ui, &formats, false);
    table(ui, &limits, false);
    report.probe_tables().iter().for_each(|shown| table(ui, shown, true));
    for (id, steps) in report.probes.iter().filter_map(|p| Some((&p.id, p.reproduce.as_ref()?))) {
        ui.collapsing(format!("To reproduce {id} at {}x", steps.samples), |ui| {
            ui.monospace(&steps.state);
            for (number, shader) in (1..).zip(&steps.shaders) {
                ui.strong(format!("Shader {number}"));
                ui.monospace(shader);
            }
        });
    }
}

fn table(ui: &mut Ui, table: &Table, open: bool) {
    egui::CollapsingHeader::new(table.title).default_open(open).show(ui, |ui| {
        let columns = table.rows.first().map_or(1, Vec::len);
        let grid = Grid::new(table.title).spacing([16.0, 4.0]).min_row_height(0.0);
        grid.num_columns(columns).striped(true).show(ui, |ui| {
            if !table.header.is_empty() {
                table.header.iter().for_each(|&heading| drop(ui.strong(heading)));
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
        Some(Status::Pass) => text.color(theme::ACCENT),
        Some(Status::Fail) => text.color(theme::ERROR),
        Some(Status::Unsupported) => text.color(theme::DIM),
        Some(Status::Info) | None => text,
    }
}

const PIXEL_SIDE: f32 = 160.0;

/// One pixel, with a numbered dot on each sample.
fn positions(ui: &mut Ui, count: &Count) {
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

    type State = (DriverPanel, Vec<String>);

    fn harness(checker: Checker) -> Harness<'static, State> {
        let panel = DriverPanel { checker, list_gpus: || None, ..DriverPanel::default() };
        let show = |ui: &mut Ui, (panel, disabled): &mut State| panel.show(ui, disabled);
        Harness::builder().with_size([900.0, 1400.0]).build_ui_state(show, (panel, vec![]))
    }

    fn finish(harness: &mut Harness<State>) {
        harness.step();
        while harness.state().0.result.is_none() {
            std::thread::sleep(std::time::Duration::from_millis(20));
            harness.step();
        }
        harness.run_steps(2);
    }

    #[test]
    fn it_shows_the_report_copies_it_and_follows_the_disabled_extensions() {
        let mut harness = harness(|job, _| {
            Ok(check::run_in_process(&Job { only: vec!["mask.full".into()], ..job.clone() }))
        });
        finish(&mut harness);
        // A context on this thread would keep the panel's next check from its turn.
        let renderer = std::thread::spawn(|| crate::gpu::for_test().caps().driver.renderer.clone());
        harness.get_by_label(&renderer.join().unwrap());
        harness.get_by_label("1 pass, 0 fail, 0 info, 0 unsupported");
        harness.get_by_label("mask.full");
        harness.get_by_label("4x");

        harness.get_by_label("Copy as Markdown").click();
        harness.step();
        let copied = harness.output().platform_output.commands.iter().any(|command| {
            matches!(command, egui::OutputCommand::CopyText(text) if text.contains("| mask.full |"))
        });
        assert!(copied);

        let names = crate::gpu::Extension::POST_DEPTH.map(|name| name.name().to_owned());
        harness.state_mut().1 = names.into();
        finish(&mut harness);
        let emulated = |report: &Report| report.emulated.contains(&"post-depth".into());
        assert!(matches!(&harness.state().0.result, Some(Ok(report)) if emulated(report)));
    }

    #[test]
    fn a_check_that_cannot_start_says_why_and_can_be_tried_again() {
        let mut harness = harness(|_, _| Err(CheckError::Driver("no driver here".into())));
        finish(&mut harness);
        harness.get_by_label("no driver here");
        harness.state_mut().0.checker = |_, _| Ok(Report::default());
        harness.get_by_label("Check again").click();
        harness.step();
        finish(&mut harness);
        harness.get_by_label("Copy as Markdown");
    }
}
