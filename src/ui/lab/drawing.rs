//! Having the easel draw the picture, and taking in what comes back.

use std::time::{Duration, Instant};

use super::scenes::name_scene;
use super::state::{Drawing, Lab};
use crate::figure::Side;
use crate::render::{self, Detail, RenderError};
use crate::settings::{Settings, UserShader, View};
use crate::ui::gate::Code;
use crate::ui::notices::Notices;
use crate::ui::picture::{Order, Picture};

/// A frame that takes longer is not waited for, and the last picture is marked as busy meanwhile.
const SLOW_FRAME: Duration = Duration::from_millis(100);

impl Lab {
    /// Whether the picture on screen only stands in for one that is still being made.
    pub fn is_busy(&self) -> bool {
        let is_late = self.drawing.as_ref().is_some_and(|it| it.began.elapsed() >= SLOW_FRAME);
        let is_behind =
            (is_late || self.is_slow() && self.hopeless.is_none()) && self.is_out_of_date();
        self.loading.is_some() || self.unprepared().is_some() || is_behind
    }

    fn is_slow(&self) -> bool {
        self.picture.as_ref().is_some_and(|last| last.time > SLOW_FRAME)
    }

    /// Whether a frame has taken so long that it may never end.
    pub fn is_stuck(&self) -> bool {
        self.drawing.as_ref().is_some_and(|it| it.began.elapsed() > Duration::from_secs(3))
    }

    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// Whether the user's code has been handed to the GPU, and has yet to finish a frame.
    pub fn is_trying_code(&self) -> bool {
        let Some(drawing) = &self.drawing else { return false };
        let none = UserShader::default();
        let shown = self.print().map_or(&none, |print| &print.side(Side::A).settings.shader);
        Code::of(shown) != Code::of(&drawing.shader)
    }

    fn is_out_of_date(&self) -> bool {
        self.stale || !self.print().is_some_and(|it| it.is_current(&self.drawable()))
    }

    /// Has the picture drawn if it is out of date or short of `detail`, and says whether a new one
    /// has come.
    pub fn update(&mut self, ctx: &egui::Context, detail: Detail, notices: &mut Notices) -> bool {
        if self.drawing.is_none() {
            let is_enough = self.has_frames && (self.is_detailed() || detail != Detail::Samples);
            if is_enough && !self.is_out_of_date() {
                self.move_marks(None);
                self.note_working(self.settings.clone());
                return false;
            }
            // Nothing is drawn if it has already failed, before the first scene has loaded, or while a
            // new scene is being put on the easel, which an order would swap back for the old one.
            if self.hopeless == Some(self.attempt()) && self.working == self.settings
                || self
                    .loading
                    .as_ref()
                    .is_some_and(|it| self.picture.is_none() || it.is_uploading())
            {
                return false;
            }
            self.drawing = Some(self.order(ctx, self.drawable(), detail));
        }
        let outcome = self.drawing.as_ref().and_then(|drawing| drawing.answer.poll());
        let Some((outcome, drawing)) = outcome.and_then(|it| Some(it).zip(self.drawing.take()))
        else {
            if !self.is_busy() {
                ctx.request_repaint_after(SLOW_FRAME);
            }
            return false;
        };
        self.has_frames = outcome.is_ok();
        match outcome {
            Ok(picture) => {
                self.take(picture, drawing);
                return true;
            }
            Err(RenderError::Shader(message)) if self.shader_error().is_none() => {
                self.broken = Some((drawing.shader, message));
                return self.update(ctx, detail, notices);
            }
            // What failed is no longer wanted.
            Err(_)
                if !self.are_still(&drawing.settings)
                    || (drawing.edition, drawing.size) != (self.edition, self.auto_size) => {}
            Err(error) => self.fall_back(&error, notices),
        }
        ctx.request_repaint();
        false
    }

    fn order(&self, ctx: &egui::Context, settings: Settings, detail: Detail) -> Drawing {
        let (shader, own) = (settings.shader.clone(), ctx.clone());
        let order =
            Order { scene: self.loaded.clone(), truths: self.truths.clone(), settings, detail };
        let answer = self.easel.ask(ctx, move |drawer| order.draw(&own, drawer));
        let answer = if self.is_slow() { answer.unawaited() } else { answer };
        let (settings, began) = (self.settings.clone(), Instant::now());
        Drawing { answer, settings, size: self.auto_size, edition: self.edition, shader, began }
    }

    /// Waits for what is [`Self::shown`], with any truth that it needs.
    pub fn draw_now(&mut self, ctx: &egui::Context) -> render::Result<()> {
        let drawing = self.order(ctx, self.shown(), Detail::Samples);
        let picture = drawing.answer.wait()?;
        self.truths = self.easel.ask(ctx, |drawer| drawer.renderer.judge().kept()).wait();
        self.has_frames = true;
        self.take(picture, drawing);
        Ok(())
    }

    fn take(&mut self, picture: Picture, Drawing { mut settings, edition, shader, .. }: Drawing) {
        let same_pin = self.settings.picture == self.working.picture && !self.stale;
        let old = self.frame_size().filter(|_| same_pin);
        let ran_shader =
            picture.print.side(Side::A).settings.view == View::Shader || self.capture().is_some();
        self.picture = Some(picture);
        self.serial += 1;
        if edition != self.edition {
            return;
        }
        if ran_shader {
            self.good = shader;
        }
        let same_marks = (&settings.picture, &settings.figure)
            == (&self.settings.picture, &self.settings.figure);
        self.move_marks(old);
        if same_marks {
            (settings.picture, settings.figure) =
                (self.settings.picture.clone(), self.settings.figure.clone());
        }
        self.note_working(settings);
        self.stale = false;
    }

    fn note_working(&mut self, settings: Settings) {
        let loaded = std::mem::replace(&mut self.working, settings);
        name_scene(&mut self.working, &loaded);
    }

    /// What a picture depends on besides the settings.
    fn attempt(&self) -> ([u32; 2], Code) {
        (self.auto_size, self.gate.admitted().clone())
    }

    /// Keeps the pin and a figure's marks on their part of the scene as an automatic size changes.
    fn move_marks(&mut self, last_size: Option<[u32; 2]>) {
        let old = self.placed_in.take_if(|_| self.loading.is_none()).or(last_size);
        if let (Some(old), Some(new), None) = (old, self.frame_size(), self.settings.size)
            && old != new
        {
            let aspect = self.scene().aspect_of(self.settings.camera.index);
            self.settings.follow(old, new, aspect);
        }
    }

    fn fall_back(&mut self, error: &RenderError, notices: &mut Notices) {
        let mut working = self.working.clone();
        // Whatever else goes back, the user's own text stays.
        for (kept, own) in working.shader.stages().into_iter().zip(self.settings.shader.stages()) {
            (*kept.0, *kept.1) = (own.0.clone(), own.1.clone());
        }
        if working == self.settings {
            notices.fail(error);
            (self.working, self.hopeless) = (working, Some(self.attempt()));
        } else {
            let why = error.to_string();
            notices
                .fail(format!("{}. Back to the last working settings.", why.trim_end_matches('.')));
            self.settings = working;
        }
    }
}
