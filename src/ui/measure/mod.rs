//! Measurements on request, of the current scene, and the window that shows them.

mod plots;

use std::cell::Cell;
use std::time::Duration;

use egui::{Context, Grid, Rect, RichText, Sense, Ui, vec2};

use super::action::Measurement;
use super::lab::Lab;
use super::names::scene_name;
use super::{form, progress, theme};
use crate::bench::{self, AlphaStep, BenchReport, Effort, Row};
use crate::job::{Reporter, Running};
use crate::render::{self, Detail, Renderer};
use crate::settings::{Choice, Settings};

enum Found {
    Passes(Vec<(String, Duration)>),
    Rows(Vec<Row>),
    Ramp(Vec<AlphaStep>),
}

enum Phase {
    Wanted,
    Running(Box<Settings>, Running<Found>),
    Done(Box<Settings>, Result<Found, String>),
}

#[derive(Default)]
pub struct Measurements(Option<(Measurement, Phase)>);

fn run(
    what: Measurement,
    renderer: &Renderer,
    settings: &Settings,
    to: &Reporter,
) -> render::Result<Found> {
    to.doing(0.0, "measuring");
    let rows = match what {
        Measurement::PassTimes => {
            let frame = renderer.render(settings, Detail::Bare)?;
            return Ok(Found::Passes(frame.pass_times()?));
        }
        Measurement::AlphaRamp => {
            return Ok(Found::Ramp(bench::alpha_ramp(renderer.gpu(), settings.samples)?));
        }
        Measurement::Tradeoffs => bench::tradeoffs,
        Measurement::ResolveErrors => bench::resolve_errors,
        Measurement::StencilMethods => bench::stencil_methods,
        Measurement::EarlyStencil => bench::early_stencil,
        Measurement::Memory => bench::memory,
        Measurement::ViewCosts => bench::view_costs,
    };
    let share = Cell::new(0.0);
    let effort = Effort {
        progress: &|name| to.doing(share.get(), format_args!("measuring: {name}")),
        advance: &|now| share.set(now),
        ..Effort::QUICK
    };
    Ok(Found::Rows(rows(renderer, settings, &effort)?))
}

impl Measurements {
    pub fn start(&mut self, what: Measurement) {
        self.0 = Some((what, Phase::Wanted));
    }

    /// Cancels what is being measured. Says whether the window was open.
    pub fn close(&mut self) -> bool {
        self.0.take().is_some()
    }

    pub fn show(&mut self, ctx: &Context, over: Rect, bounds: Rect, lab: &Lab) {
        let Some((what, phase)) = &mut self.0 else { return };
        let what = *what;
        if let Phase::Wanted = phase {
            let settings = lab.shown();
            let of = Box::new(settings.clone());
            *phase = Phase::Running(of, lab.start(ctx, move |on, to| run(what, on, &settings, to)));
        }
        if let Phase::Running(settings, job) = phase
            && let Some(found) = job.poll()
        {
            *phase = Phase::Done(settings.clone(), found);
        }
        let (mut open, mut cancelled) = (true, false);
        let window = egui::Window::new(what.name()).collapsible(false).resizable(false);
        window.default_pos(over.min + vec2(14.0, 14.0)).constrain_to(bounds).open(&mut open).show(
            ctx,
            |ui| {
                ui.set_max_width(plots::SIZE.x);
                form::sentence(ui, what.about());
                match phase {
                    Phase::Wanted => {}
                    Phase::Running(_, job) => {
                        ui.label(
                            "The window shares the GPU: leave the picture still for true times.",
                        );
                        cancelled = progress::show(ui, job);
                    }
                    Phase::Done(settings, found) => {
                        if results(ui, what, settings, found, lab, over.height() - 150.0) {
                            *phase = Phase::Wanted;
                        }
                    }
                }
            },
        );
        self.0.take_if(|_| !open || cancelled);
    }
}

/// Says whether the user wants it measured again.
fn results(
    ui: &mut Ui,
    what: Measurement,
    of: &Settings,
    found: &Result<Found, String>,
    lab: &Lab,
    height: f32,
) -> bool {
    let size @ [across, down] = of.size.unwrap_or_default();
    match found {
        Ok(Found::Ramp(steps)) => plots::alpha_ramp(ui, steps, of.samples),
        Ok(Found::Passes(passes)) => pass_table(ui, passes, height),
        Ok(Found::Rows(rows)) if what == Measurement::Tradeoffs => {
            plots::tradeoffs(ui, rows);
            row_table(ui, rows, height - plots::SIZE.y);
        }
        Ok(Found::Rows(rows)) if what == Measurement::Memory => {
            plots::memory(ui, rows);
            row_table(ui, rows, height - plots::SIZE.y);
        }
        Ok(Found::Rows(rows)) => row_table(ui, rows, height),
        Err(error) => form::caution(ui, error),
    }
    ui.separator();
    let footer = |ui: &mut Ui| {
        let again = ui.button("Measure again").clicked();
        if let Ok(Found::Rows(rows)) = found
            && ui.button("Copy as Markdown").clicked()
        {
            ui.ctx().copy_text(
                BenchReport::new(lab.caps.driver.clone(), size, rows.clone()).markdown(),
            );
        }
        ui.weak(format!("{}, {across} × {down}, {}x", scene_name(of), of.samples));
        if !lab.print().is_some_and(|print| print.is_current(of)) {
            form::badge(ui, "settings have changed", theme::WARNING);
        }
        again
    };
    ui.horizontal(footer).inner
}

fn pass_table(ui: &mut Ui, passes: &[(String, Duration)], height: f32) {
    let total = ("all".to_owned(), passes.iter().map(|(_, time)| *time).sum());
    let times = passes.iter().chain([&total]).map(|(name, time)| (name, 1e3 * time.as_secs_f64()));
    let lines = times.clone().map(|(name, ms)| vec![name.clone(), format!("{ms:8.2}")]);
    let heading = vec!["pass".to_owned(), "wall-clock ms".to_owned()];
    let lines: Vec<_> = [heading].into_iter().chain(lines).collect();
    table(ui, &lines, &times.map(|(_, ms)| ms).take(passes.len()).collect::<Vec<_>>(), height);
}

fn row_table(ui: &mut Ui, rows: &[Row], height: f32) {
    table(ui, &bench::cells(rows), &rows.iter().map(|row| row.ms).collect::<Vec<_>>(), height);
}

/// A heading, and lines that each end in a bar as long as their time.
fn table(ui: &mut Ui, lines: &[Vec<String>], times: &[f64], height: f32) {
    const BAR: egui::Vec2 = vec2(70.0, 8.0);
    let Some((heading, lines)) = lines.split_first() else { return };
    let longest = times.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let cells = |ui: &mut Ui| {
        heading.iter().for_each(|text| drop(ui.label(RichText::new(text.trim()).small().weak())));
        ui.end_row();
        for (index, line) in lines.iter().enumerate() {
            line.iter().for_each(|text| {
                drop(ui.label(RichText::new(text.trim_end()).monospace().size(11.0)))
            });
            if let Some(time) = times.get(index) {
                let (mut bar, _) = ui.allocate_exact_size(BAR, Sense::hover());
                bar.set_width((BAR.x * (time / longest) as f32).max(1.0));
                ui.painter().rect_filled(bar, 1, theme::ACCENT);
            }
            ui.end_row();
        }
    };
    let grid = Grid::new("results").striped(true).min_col_width(10.0).min_row_height(15.0);
    let height = height.max(120.0);
    let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    scroll.show(ui, |ui| grid.spacing([12.0, 2.0]).show(ui, cells));
}
