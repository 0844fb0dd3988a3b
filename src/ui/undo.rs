//! Undo and redo, by whole copies of the settings. One gesture is one step: a drag, a turn of the
//! wheel, a flight, or a burst of typing.

use std::collections::VecDeque;

use egui::{Context, Event, InputState};

use crate::settings::{Change, Settings};

const MOST_STEPS: usize = 500;
const MOST_BYTES: usize = 32 << 20;
/// Wheel turns and keys that are closer together than this, in seconds, are one gesture.
const BURST: f64 = 0.7;

#[derive(Clone)]
pub struct UndoStep {
    pub settings: Settings,
    /// The frame size at which its pin and its figure's marks were placed, once it has been drawn.
    pub frame_size: Option<[u32; 2]>,
}

impl UndoStep {
    fn of(settings: &Settings) -> Self {
        Self { settings: settings.clone(), frame_size: None }
    }
}

pub struct Undo {
    /// Oldest first, and never empty.
    steps: VecDeque<UndoStep>,
    /// The index of the current step.
    at: usize,
    /// Whether the gesture that made the current step goes on, so that more changes join that step.
    open: bool,
    burst_until: f64,
}

/// What a copy takes, near enough: only strokes and code can be large.
fn bytes(UndoStep { settings, .. }: &UndoStep) -> usize {
    let strokes = settings.stencil.strokes.iter();
    let strokes: usize =
        strokes.map(|stroke| size_of_val(stroke) + size_of_val(&stroke.points[..])).sum();
    let Settings { shader, compare, .. } = settings;
    let includes = shader.includes.iter().map(|included| &included.text);
    let texts = shader.source.iter().chain(&shader.vertex_source).chain(includes);
    let texts = texts.map(String::as_str).chain(compare.b.iter().map(Change::as_str));
    size_of::<Settings>() + strokes + texts.map(str::len).sum::<usize>()
}

fn is_burst(event: &Event, typing: bool) -> bool {
    match event {
        Event::MouseWheel { .. } | Event::Key { repeat: true, .. } => true,
        Event::Text(_) | Event::Key { pressed: true, .. } => typing,
        _ => false,
    }
}

impl Undo {
    pub fn new(settings: &Settings) -> Self {
        Self { steps: [UndoStep::of(settings)].into(), at: 0, open: false, burst_until: 0.0 }
    }

    /// Takes in what the user has done in this pass. `held` says that keys are moving the camera.
    pub fn note(&mut self, ctx: &Context, settings: &Settings, held: bool) {
        let typing = ctx.text_edit_focused();
        let read = |input: &InputState| {
            let burst = input.events.iter().any(|event| is_burst(event, typing));
            let key =
                input.events.iter().any(|event| matches!(event, Event::Key { pressed: true, .. }));
            let begins = input.pointer.any_pressed() || key && !burst && !held;
            (input.time, burst, begins, input.pointer.any_down(), input.pointer.any_released())
        };
        let (now, burst, begins, down, released) = ctx.input(read);
        if begins {
            self.burst_until = 0.0;
        }
        self.open &= !begins && (down || released || held || now < self.burst_until);
        if burst {
            self.burst_until = now + BURST;
        }
        if self.steps[self.at].settings != *settings {
            self.record(settings);
        }
    }

    fn record(&mut self, settings: &Settings) {
        if std::mem::replace(&mut self.open, true) {
            return self.amend(settings);
        }
        self.steps.truncate(self.at + 1);
        self.steps.push_back(UndoStep::of(settings));
        let mut total: usize = self.steps.iter().map(bytes).sum();
        while self.steps.len() > MOST_STEPS || total > MOST_BYTES && self.steps.len() > 2 {
            total -= self.steps.pop_front().as_ref().map_or(0, bytes);
        }
        self.at = self.steps.len() - 1;
    }

    /// Takes in a change that is no step of the user's, such as the clock's.
    pub fn amend(&mut self, settings: &Settings) {
        if self.steps[self.at].settings != *settings {
            self.steps[self.at].settings.clone_from(settings);
            // A step that now equals the one before is dropped, as when its settings failed to draw.
            if self.at > 0 && self.steps[self.at - 1].settings == *settings {
                self.steps.remove(self.at);
                (self.at, self.open) = (self.at - 1, false);
            }
        }
    }

    pub fn drawn_at(&mut self, frame_size: Option<[u32; 2]>) {
        self.steps[self.at].frame_size = frame_size;
    }

    /// Whether there is a step `by` places from here: -1 to undo, and 1 to redo.
    pub fn can_step(&self, by: isize) -> bool {
        self.at.checked_add_signed(by).is_some_and(|to| to < self.steps.len())
    }

    pub fn step(&mut self, by: isize) -> Option<&UndoStep> {
        if !self.can_step(by) {
            return None;
        }
        (self.at, self.open) = (self.at.wrapping_add_signed(by), false);
        Some(&self.steps[self.at])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Key, key};

    fn steps_kept(key: Key, value: impl Into<toml::Value>) -> usize {
        let mut settings = Settings::default();
        settings.set_value(key, Some(value.into())).unwrap();
        let mut undo = Undo::new(&settings);
        for lights in 4..MOST_STEPS as u32 + 100 {
            undo.open = false;
            undo.record(&Settings { lights, ..settings.clone() });
        }
        std::iter::from_fn(|| undo.step(-1).map(drop)).count()
    }

    #[test]
    fn the_oldest_steps_go_when_there_are_too_many_or_they_take_too_much() {
        assert_eq!(steps_kept(key!(shader.source), ""), MOST_STEPS - 1);
        let text = " ".repeat(1 << 20);
        assert_eq!(steps_kept(key!(shader.source), &*text), 30);
        assert_eq!(steps_kept(key!(shader.vertex_source), &*text), 30);
        let included = crate::settings::Included { file: "a".into(), names: vec![], text };
        assert_eq!(
            steps_kept(key!(shader.includes), toml::Value::try_from([included]).unwrap()),
            30
        );
    }
}
