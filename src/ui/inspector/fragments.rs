//! A card for each fragment of a pixel. In a comparison, it has the fragment as each side does.

use egui::{RichText, Sense, Ui, vec2};

use super::inputs;
use super::masks::{self, OnSide};
use crate::figure::Tints;
use crate::inspect::{Fragment, History, Prediction, Reason, hex};
use crate::settings::Choice;
use crate::ui::{form, theme};

/// One fragment, on every side.
struct Card<'a> {
    /// The fragment as it is on the first side that has it.
    fragment: &'a Fragment,
    /// In that side's draw order, from 0.
    place: usize,
    sides: Vec<OnSide<'a>>,
}

/// Those that give the pixel its colour, the largest first, and then the others.
fn cards(sides: &[History]) -> (Vec<Card<'_>>, Vec<Card<'_>>) {
    let mut cards: Vec<Card> = vec![];
    for (side, history) in sides.iter().enumerate() {
        for (place, fragment) in history.fragments.iter().enumerate() {
            let awaits = |card: &Card| {
                card.fragment.triangle == fragment.triangle && card.sides[side].1.is_none()
            };
            let at = cards.iter().position(awaits).unwrap_or_else(|| {
                cards.push(Card {
                    fragment,
                    place,
                    sides: sides.iter().map(|it| (it, None)).collect(),
                });
                cards.len() - 1
            });
            cards[at].sides[side].1 = Some(fragment);
        }
    }
    let (mut seen, unseen): (Vec<_>, Vec<_>) = cards.into_iter().partition(Card::is_seen);
    seen.sort_by_key(|card| std::cmp::Reverse(card.fragment.owned_mask.count_ones()));
    (seen, unseen)
}

/// Hidden fragments are folded away. Says which triangle's card the pointer is on.
pub fn show(ui: &mut Ui, sides: &[History], tints: &Tints) -> Option<u32> {
    let ((seen, unseen), mut hovered) = (cards(sides), None);
    let mut show = |ui: &mut Ui, cards: &[Card]| {
        for card in cards.iter().filter(|card| card.show(ui, tints, true)) {
            hovered = Some(card.fragment.triangle);
        }
    };
    let disagrees = |card: &Card| card.disagreements().next().is_some();
    // First, since the card that it is about may be scrolled out of sight.
    if seen.iter().chain(&unseen).any(disagrees) {
        ui.colored_label(theme::ERROR, "The CPU reference disagrees with the driver.");
    }
    heading(ui, seen.first().or(unseen.first()));
    show(ui, &seen);
    if !unseen.is_empty() {
        // They start unfolded if there is no visible card, or if the CPU disagrees about one of them.
        let open = seen.is_empty() || unseen.iter().any(disagrees);
        let fold = egui::CollapsingHeader::new(format!("{} hidden or discarded", unseen.len()));
        let fold = fold.id_salt(("unseen", open)).default_open(open);
        fold.show_unindented(ui, |ui| show(ui, &unseen));
    }
    if let Some(more @ 1..) = sides.iter().map(|history| history.fragments_left_out).max() {
        form::caution(ui, &format!("{more} more do not fit in this list."));
    }
    hovered
}

/// Only what the shader was given, in the fragments that can be seen.
pub fn briefly(ui: &mut Ui, sides: &[History], tints: &Tints) {
    let (seen, _) = cards(sides);
    heading(ui, seen.first());
    for card in seen {
        card.show(ui, tints, false);
    }
}

/// The sides' letters over their columns, or that there is no card.
fn heading(ui: &mut Ui, first: Option<&Card>) {
    match first.map(|card| &card.sides[..]) {
        None => form::sentence(ui, "No fragment covers this pixel."),
        Some(sides @ [_, _]) => {
            let (_, line) = ui.allocate_space(vec2(ui.available_width(), 10.0));
            for (name, columns) in [("A", 2.0), ("B", 1.0)] {
                let at = line.right_center()
                    - vec2(columns * (masks::cell_width(sides) + 4.0) - 10.0, 0.0);
                let font = egui::FontId::proportional(12.0);
                ui.painter().text(at, egui::Align2::CENTER_CENTER, name, font, theme::TEXT);
            }
        }
        Some(_) => {}
    }
}

impl Card<'_> {
    fn fragments(&self) -> impl Iterator<Item = &Fragment> {
        self.sides.iter().filter_map(|(_, fragment)| *fragment)
    }

    fn is_seen(&self) -> bool {
        self.fragments().any(|it| it.owned_mask != 0 || it.blended && it.written_mask != 0)
    }

    /// Says whether the pointer is on it.
    fn show(&self, ui: &mut Ui, tints: &Tints, whole: bool) -> bool {
        let color = tints.of(self.fragment.triangle);
        let card = theme::card().inner_margin(5).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
            ui.spacing_mut().interact_size.y = 14.0;
            self.name(ui, color);
            masks::show(ui, &self.sides, color, whole);
            let runs = |it: &Fragment, samples| match it.given_masks.len() {
                2.. => vec![it.about_given(samples)],
                _ => vec![],
            };
            self.remarks(ui, runs);
            inputs::show(ui, &self.sides, whole.then_some((self.fragment.triangle, self.place)));
            if whole {
                self.remarks(ui, losses);
                for (side, samples, predicted) in self.disagreements() {
                    disagreement(ui, side, predicted, samples);
                }
            }
        });
        card.response.contains_pointer()
    }

    fn name(&self, ui: &mut Ui, color: egui::Color32) {
        let Fragment { triangle, object, material, blended, pieces, lost, .. } = self.fragment;
        let discarded = lost.iter().any(|loss| loss.reason == Reason::Discard);
        let remarks = [
            (*blended, "blended".to_owned()),
            (*pieces > 1, format!("{pieces} pieces")),
            (!self.is_seen(), if discarded { "discarded" } else { "hidden" }.into()),
        ];
        let badges = |ui: &mut Ui| {
            let number = RichText::new(format!("#{triangle}")).small().weak();
            let about = format!("Triangle {triangle}, number {} to be drawn here", self.place + 1);
            ui.label(number).on_hover_text(about);
            for (_, remark) in remarks.iter().filter(|(applies, _)| *applies) {
                form::badge(ui, remark, theme::DIM);
            }
        };
        let name = |ui: &mut Ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(11.0, 11.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2, color);
            let name = form::name(ui, if object.is_empty() { "a triangle" } else { object });
            if !material.is_empty() {
                name.on_hover_text(format!("Material: {material}"));
            }
        };
        egui::Sides::new().height(16.0).shrink_left().show(ui, name, badges);
    }

    /// The lines that `of` gives for each side: once if both have them, and otherwise by side.
    fn remarks(&self, ui: &mut Ui, of: fn(&Fragment, u32) -> Vec<String>) {
        let lines = |(history, it): &OnSide| it.map(|it| of(it, history.samples.len() as u32));
        let lines: Vec<_> = self.sides.iter().map(|side| lines(side).unwrap_or_default()).collect();
        for (index, (own, side)) in lines.iter().zip(["A: ", "B: "]).enumerate() {
            for line in own {
                match lines.iter().all(|others| others.contains(line)) {
                    true if index > 0 => {}
                    true => drop(ui.small(line)),
                    false => drop(ui.small(format!("{side}{line}"))),
                }
            }
        }
    }

    /// Each with the name of its side, if there are two, and that side's count.
    fn disagreements(&self) -> impl Iterator<Item = (&str, u32, &Prediction)> {
        let names: &[&str] = if self.sides.len() > 1 { &["A: ", "B: "] } else { &[""] };
        self.sides.iter().zip(names).filter_map(|(&(history, fragment), &name)| {
            let fragment = fragment?;
            let index = history.fragments.iter().position(|it| std::ptr::eq(it, fragment))?;
            let predicted = history.opinion.predictions.get(index)?.as_ref()?;
            let samples = history.samples.len() as u32;
            (predicted.disagreeing_mask != 0).then_some((name, samples, predicted))
        })
    }
}

fn losses(fragment: &Fragment, samples: u32) -> Vec<String> {
    let lost = fragment.lost.iter();
    lost.map(|loss| format!("Lost {} to {}", hex(loss.mask, samples), loss.reason.name())).collect()
}

fn disagreement(ui: &mut Ui, side: &str, predicted: &Prediction, samples: u32) {
    let [raster, post_depth, wrong] =
        [predicted.raster_mask, predicted.post_depth_mask, predicted.disagreeing_mask]
            .map(|mask| hex(mask, samples));
    let text = format!(
        "{side}The CPU reference predicts raster {raster} and post-depth {post_depth}: it \
         disagrees on {wrong}."
    );
    ui.label(RichText::new(text).small().color(theme::ERROR));
}
