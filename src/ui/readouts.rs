//! What is read back from a picture to be shown beside it: its counts, its legend and its notes.

use std::time::{Duration, Instant};

use egui::{Context, Ui};

use super::form;
use super::lab::Lab;
use super::pace::Pace;
use crate::figure::{self, Side, grouped};
use crate::render::{self, Feature, Frame, Legend, RenderError};
use crate::settings::{Choice, CompareMode, Settings, View};

/// A moving picture is read for one part in this many of the time, within the two intervals.
const SHARE: u32 = 25;
const QUICKEST: Duration = Duration::from_millis(250);
const SLOWEST: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Readouts {
    /// The keys that the command line set, and the view that it set them for.
    pub given: Option<(View, Vec<String>)>,
    /// The picture that these were read from.
    serial: u64,
    /// For each side, its figures by name.
    figures: Vec<Vec<(String, String)>>,
    legends: Vec<Legend>,
    notes: Vec<String>,
    emulated: Vec<Feature>,
    pace: Pace,
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

fn figures_of(frame: &Frame) -> Result<Vec<(String, String)>, RenderError> {
    let stats = frame.stats()?;
    let own = stats.figures.iter().map(|f| (form::capitalised(f.label), grouped(f.value)));
    let common = [
        ("Draw calls".to_owned(), grouped(stats.draw_calls.into())),
        ("Target memory".to_owned(), mebibytes(frame.bytes())),
    ];
    Ok(own.chain(common).collect())
}

/// A note for each setting that is off its default, has a control in this view, and does nothing.
/// What was set in another view's panel is left in peace.
fn idle_notes(lab: &Lab, given: &[String]) -> Vec<String> {
    let (caps, scene) = (lab.caps(), lab.renderer.scene());
    let reads = render::reads(&lab.settings, caps, scene);
    // Many strokes take long to write out, and never get a note.
    let mut plain = lab.settings.clone();
    plain.stencil.strokes.clear();
    let changes = plain.changes().unwrap_or_default();
    let has_control =
        |key: &str| reads.offers(key) || ["post_depth", "stencil_export"].contains(&key);
    let keys = changes.iter().map(|(key, _)| key.as_str());
    // The report is for exports, whose style is chosen when they are made.
    let keys = keys
        .filter(|&key| Settings::can_compare(key) && has_control(key) && key != "quality.report");
    let keys: Vec<_> = keys.chain(given.iter().map(String::as_str)).collect();
    let idle = render::idle(std::slice::from_ref(&plain), &keys, caps, scene);
    idle.into_iter().map(|idle| idle.note).collect()
}

impl Readouts {
    /// Whether a moving picture may be read again.
    pub fn due(&self, ctx: &Context) -> bool {
        self.pace.due(ctx)
    }

    /// Reads the picture if it is new, and says whether it was.
    pub fn read(&mut self, lab: &Lab) -> bool {
        let unread = lab.is_detailed() && self.serial != lab.serial;
        let Some(shot) = lab.shot.as_ref().filter(|_| unread) else { return false };
        let began = Instant::now();
        let sides = if lab.settings.compare.mode == CompareMode::Off { 1 } else { 2 };
        let frames = [Side::A, Side::B].map(|side| shot.frame(side));
        let frames = &frames[..sides];
        self.notes = distinct(frames.iter().flat_map(|frame| frame.notes.iter().cloned()));
        self.given.take_if(|(view, _)| *view != lab.settings.view);
        self.notes.extend(idle_notes(lab, self.given.as_ref().map_or(&[], |(_, keys)| keys)));
        self.emulated = distinct(frames.iter().flat_map(|frame| frame.emulated.iter().copied()));
        self.legends = shot.legends().to_vec();
        self.figures =
            frames.iter().map(|frame| figures_of(frame)).collect::<Result<_, _>>().unwrap_or_else(
                |error| {
                    self.notes.push(error.to_string());
                    vec![]
                },
            );
        self.serial = lab.serial;
        self.pace.rest((SHARE * began.elapsed()).clamp(QUICKEST, SLOWEST));
        true
    }

    pub fn figures(&self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let both = |a: &str, b: &str| format!("{a} {b:>8}");
        match &self.figures[..] {
            [only] => only.iter().for_each(|(name, value)| form::figure(ui, name, value)),
            [a, b] => {
                form::figure(ui, "", &both("A", "B"));
                for name in distinct(a.iter().chain(b).map(|(name, _)| name)) {
                    let [a, b] = [a, b].map(|side| side.iter().find(|(own, _)| own == name));
                    let [a, b] = [a, b].map(|found| found.map_or("-", |(_, value)| value));
                    form::figure(ui, name, &both(a, b));
                }
            }
            _ => {}
        }
    }

    /// Whether the strip under the picture has anything to say.
    pub fn has_legend(&self, settings: &Settings) -> bool {
        settings.figure.legend && !self.legends.is_empty()
            || !self.notes.is_empty()
            || !self.emulated.is_empty()
    }

    /// A column for each legend, and one for the notes.
    pub fn legends(&self, ui: &mut Ui, settings: &mut Settings) {
        let legends = if settings.figure.legend { &self.legends[..] } else { &[] };
        let emulated = self.emulated.iter().map(|feature| feature.about().to_owned());
        let notes = self.notes.iter().map(|note| form::capitalised(note).replace('`', ""));
        let notes: Vec<_> = notes.chain(emulated).collect();
        let (_, room) = ui.allocate_space(ui.available_size());
        let count = legends.len() + usize::from(!notes.is_empty());
        let mut column = |index: usize| {
            let across = |at: usize| room.left() + room.width() * at as f32 / count as f32;
            let own = room.with_min_x(across(index)).with_max_x(across(index + 1));
            ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(own))
        };
        let isolate = &mut settings.stencil.isolate;
        for (index, legend) in legends.iter().enumerate() {
            form::scrolling(&mut column(index), "legend", |ui| {
                if let Some(id) = figure::legend(ui, legend, *isolate, room.height()) {
                    *isolate = Some(id).filter(|&id| *isolate != Some(id));
                }
            });
        }
        if !notes.is_empty() {
            form::scrolling(&mut column(legends.len()), "notes", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                notes.iter().for_each(|note| form::caution(ui, note));
            });
        }
    }
}

/// In the order of their first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(vec![], |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}
