//! A fragment's masks, from the one that its shader was given to the samples that it keeps. Those
//! that are equal share a row.

use egui::{Align, Color32, Label, Layout, RichText, Ui, UiBuilder, vec2};

use crate::inspect::{Fragment, History, hex};
use crate::render::Feature;
use crate::ui::{dots, theme};

/// A fragment as one side has it.
pub type OnSide<'a> = (&'a History, Option<&'a Fragment>);

/// A mask's name, its explanation, and its getter. The first mask is `None` where the shader did not run.
type Stage = (&'static str, &'static str, fn(&Fragment) -> Option<u32>);

const STAGES: [Stage; 5] = [
    ("gl_SampleMaskIn", "what the shader was given; bit 0 is on the right", |fragment| {
        fragment.given_masks.iter().copied().reduce(|all, mask| all | mask)
    }),
    ("raster", "the samples that the triangle covers", |it| Some(it.raster_mask)),
    ("post-depth", "those that passed the depth and stencil tests", |it| Some(it.post_depth_mask)),
    ("written", "those that the fragment wrote", |it| Some(it.written_mask)),
    ("owned", "those that it still holds at the end", |it| Some(it.owned_mask)),
];

/// The first row, and with `all`, the others.
pub fn show(ui: &mut Ui, sides: &[OnSide], color: Color32, all: bool) {
    let values = |stage: &Stage| sides.iter().map(|(_, it)| it.map(stage.2)).collect::<Vec<_>>();
    let runs = |(_, it): &OnSide| it.map_or(0, |it| it.given_masks.len());
    // Several invocations had a mask each, so no other row is the same as theirs.
    let split = sides.iter().any(|side| runs(side) > 1);
    let mut rows: Vec<Vec<&Stage>> = vec![];
    for stage in &STAGES[..if all { STAGES.len() } else { 1 }] {
        let mut earlier = rows.iter_mut().skip(usize::from(split));
        match earlier.find(|row| values(row[0]) == values(stage)) {
            Some(row) => row.push(stage),
            None => rows.push(vec![stage]),
        }
    }
    for (index, row) in rows.iter().enumerate() {
        let is_given = index == 0;
        let texts = sides.iter().zip(values(row[0])).map(|((history, fragment), value)| {
            let hex = |&mask: &u32| hex(mask, history.samples.len() as u32);
            match (fragment, value.flatten()) {
                (None, _) => "none".into(),
                (_, None) => "not run".into(),
                (Some(it), _) if is_given && it.given_masks.len() > 1 => {
                    format!("{} runs", it.given_masks.len())
                }
                (_, Some(mask)) => hex(&mask),
            }
        });
        let texts: Vec<String> = texts.collect();
        let differs = texts.first() != texts.last();
        ui.horizontal_top(|ui| {
            let width = cell_width(sides);
            let room = ui.available_width() - (width + 4.0) * sides.len() as f32;
            ui.allocate_ui_with_layout(vec2(room, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.set_width(room);
                names(ui, row, is_given, sides);
            });
            for ((side, text), value) in sides.iter().zip(texts).zip(values(row[0])) {
                let mask = value.flatten().filter(|_| !is_given || runs(side) == 1);
                let cell = Cell { text, mask, color, differs, width };
                cell.show(ui, side.0, value.flatten().unwrap_or(0));
            }
        });
    }
}

fn names(ui: &mut Ui, row: &[&Stage], is_given: bool, sides: &[OnSide]) {
    let emulated = sides.iter().any(|(history, _)| history.emulated.contains(&Feature::PostDepth));
    let name = |stage: &&Stage| match stage.0 {
        "post-depth" if emulated => "post-depth (emulated)",
        name => name,
    };
    let about: Vec<_> = row.iter().map(|(name, about, _)| format!("{name}: {about}")).collect();
    let (about, mut names) = (about.join("\n"), row.iter().map(name));
    if is_given {
        let first = RichText::new(names.next().unwrap_or_default()).small().color(Color32::WHITE);
        ui.add(Label::new(first).truncate()).on_hover_text(&about);
    }
    let rest = names.collect::<Vec<_>>().join(" = ");
    if !rest.is_empty() {
        let rest = if is_given { format!("= {rest}") } else { rest };
        ui.add(Label::new(RichText::new(rest).small().weak()).wrap()).on_hover_text(about);
    }
}

pub fn cell_width(sides: &[OnSide]) -> f32 {
    let samples = sides.iter().map(|(history, _)| history.samples.len()).max();
    if sides.len() == 1 && samples > Some(4) { 92.0 } else { 69.0 }
}

struct Cell {
    text: String,
    /// The mask that `text` spells, if it spells one.
    mask: Option<u32>,
    color: Color32,
    /// Whether the other side of a comparison has another value.
    differs: bool,
    width: f32,
}

impl Cell {
    fn show(self, ui: &mut Ui, history: &History, dots: u32) {
        let positions: Vec<_> = history.samples.iter().map(|sample| sample.position).collect();
        let stacked = positions.len() > 8;
        let (_, rect) = ui.allocate_space(vec2(self.width, if stacked { 56.0 } else { 29.0 }));
        let ink = if self.differs { theme::WARNING } else { theme::TEXT };
        if self.differs {
            ui.painter().rect_filled(rect.expand(1.0), 3, theme::WARNING.gamma_multiply(0.14));
        }
        let layout = if stacked {
            Layout::top_down(Align::Min)
        } else {
            Layout::left_to_right(Align::Center)
        };
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        ui.spacing_mut().item_spacing = vec2(3.0, 0.0);
        let pixel = dots::mask(ui, &positions, dots, self.color);
        if self.differs {
            let name = format!("{}, unlike the other side", self.text);
            pixel.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, &name)
            });
        }
        let binary = self.mask.map(|mask| dots::binary_lines(mask, positions.len() as u32));
        binary.as_ref().map(|binary| pixel.on_hover_text(RichText::new(binary).monospace()));
        let fits = !stacked && 6.7 * positions.len() as f32 <= ui.available_width();
        ui.vertical(|ui| {
            let text = RichText::new(&self.text).color(ink);
            let text = if self.mask.is_some() { text.monospace().size(11.0) } else { text.small() };
            ui.add(Label::new(text).extend());
            if let Some(binary) = binary.filter(|_| fits) {
                ui.add(Label::new(RichText::new(binary).monospace().size(11.0).weak()).extend());
            }
        });
    }
}
