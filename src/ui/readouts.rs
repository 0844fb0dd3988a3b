//! What is read back from a picture to be shown beside it: its counts, its legend and its notes.

use std::time::Duration;

use egui::{Context, Ui};

use super::form;
use super::lab::Lab;
use super::pace::Pace;
use super::picture::Counts;
use crate::figure::{self, grouped};
use crate::render::{self, Feature, Legend};
use crate::settings::{Choice, Key, Settings, View, key, keys};

/// A moving picture is read again after this many times what a reading took, within the limits below.
const SHARE: u32 = 25;
const QUICKEST: Duration = Duration::from_millis(250);
const SLOWEST: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Readouts {
    /// The keys that the command line set, and the view that it set them for.
    pub given: Option<(View, Vec<Key>)>,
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

fn figures_of(Counts { stats, bytes, .. }: &Counts) -> Vec<(String, String)> {
    let own = stats.figures.iter().map(|f| (form::capitalised(f.label), grouped(f.value)));
    let common = [
        ("Draw calls".to_owned(), grouped(stats.draw_calls.into())),
        ("Target memory".to_owned(), mebibytes(*bytes)),
    ];
    own.chain(common).collect()
}

/// A note for each setting that is off its default, has a control in this view, and does nothing.
/// What was set in another view's panel is left in peace.
fn idle_notes(lab: &Lab, given: &[Key]) -> Vec<String> {
    let (caps, scene) = (&lab.caps, lab.scene());
    let reads = render::reads(&lab.settings, caps, scene);
    // Many strokes take long to write out, and never get a note.
    let mut plain = lab.settings.clone();
    plain.stencil.strokes.clear();
    let changes = plain.changes().unwrap_or_default();
    let has_control = |key| reads.offers(key) || key.is_among(keys![post_depth, stencil_export]);
    // The report is for exports, whose style is chosen when they are made.
    let is_told = |&key: &Key| key.can_compare() && has_control(key) && key != key!(quality.report);
    let keys = changes.iter().map(|&(key, _)| key).filter(is_told);
    let keys: Vec<_> = keys.chain(given.iter().copied()).collect();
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
        let Some(picture) = lab.picture.as_ref().filter(|_| self.serial != lab.serial) else {
            return false;
        };
        let Some(counts) = &picture.counts else { return false };
        let frames = counts.as_deref().unwrap_or_default();
        self.notes = distinct(frames.iter().flat_map(|frame| frame.notes.iter().cloned()));
        self.given.take_if(|(view, _)| *view != lab.settings.view);
        self.notes.extend(idle_notes(lab, self.given.as_ref().map_or(&[], |(_, keys)| keys)));
        self.emulated = distinct(frames.iter().flat_map(|frame| frame.emulated.iter().copied()));
        self.legends = picture.print.legends().to_vec();
        self.figures = frames.iter().map(figures_of).collect();
        self.notes.extend(counts.as_ref().err().map(ToString::to_string));
        self.serial = lab.serial;
        self.pace.rest((SHARE * picture.reading_time).clamp(QUICKEST, SLOWEST));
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
