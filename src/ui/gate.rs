//! When the user's GLSL may run.
//!
//! Each key that is typed goes straight into the settings, so that saving, undoing and quitting
//! all see it. The picture is drawn with the code that was last let through here.

use std::time::Duration;

use egui::Context;

use crate::settings::UserShader;

/// How long the typing must pause, in seconds, before the text is compiled.
const PAUSE: f64 = 0.5;

/// The text of every stage.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Code(Vec<Option<String>>);

impl Code {
    pub fn of(shader: &UserShader) -> Self {
        Self(shader.clone().stages().map(|(_, text)| text.take()).into())
    }

    pub fn put_in(&self, shader: &mut UserShader) {
        for (index, (_, text)) in shader.stages().into_iter().enumerate() {
            *text = self.0.get(index).cloned().flatten();
        }
    }
}

#[derive(Default)]
pub struct Gate {
    /// Typed code runs only on request, for a loop that would never end while half typed.
    pub on_request: bool,
    admitted: Code,
    /// The code that was last typed.
    typed: Option<Code>,
    /// When the typed code may run, by egui's clock. `None` once a run has been asked for.
    held_until: Option<f64>,
}

impl Gate {
    pub fn admitted(&self) -> &Code {
        &self.admitted
    }

    /// To be called with each edit.
    pub fn typed(&mut self, ctx: &Context, shader: &UserShader) {
        self.typed = Some(Code::of(shader));
        self.held_until = Some(ctx.input(|input| input.time) + PAUSE);
    }

    /// Keeps this code from running until it is edited, or a run is asked for.
    pub fn hold(&mut self, shader: &UserShader) {
        (self.typed, self.held_until) = (Some(Code::of(shader)), Some(f64::INFINITY));
    }

    pub fn run(&mut self) {
        self.held_until = None;
    }

    /// Whether this code was typed here, and so is in no file of the user's.
    pub fn is_typed(&self, shader: &UserShader) -> bool {
        self.typed.as_ref() == Some(&Code::of(shader))
    }

    /// Whether any stage holds typed code that has not run. The other may have been replaced since.
    fn has_untried_typing(&self, shader: &UserShader) -> bool {
        let (Some(Code(typed)), Code(now)) = (&self.typed, Code::of(shader)) else { return false };
        let mut stages = now.iter().zip(typed).zip(&self.admitted.0);
        stages.any(|((now, typed), admitted)| now == typed && now != admitted)
    }

    /// Whether the picture is still of other code.
    pub fn is_waiting(&self, shader: &UserShader) -> bool {
        self.admitted != Code::of(shader)
    }

    /// Whether waiting code may be admitted now. If only time is wanting, the window wakes then.
    pub fn is_due(&self, ctx: &Context, shader: &UserShader) -> bool {
        let until = self.held_until.filter(|_| self.has_untried_typing(shader));
        match until.map(|until| until - ctx.input(|input| input.time)) {
            _ if !self.is_waiting(shader) => false,
            None => true,
            Some(left) if self.on_request || left.is_infinite() => false,
            Some(left) => {
                ctx.request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
                left <= 0.0
            }
        }
    }

    pub fn admit(&mut self, shader: &UserShader) {
        self.admitted = Code::of(shader);
    }
}
