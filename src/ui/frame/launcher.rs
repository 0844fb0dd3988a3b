//! *Capture a program*. Its command lives only in this field: it is in no settings, is never saved,
//! and no action can start it.

use std::path::Path;

use egui::{Button, Context, Key, TextEdit, Ui};

use super::program::{self, News, Program};
use crate::capture::Launch;
use crate::ui::action::Action;
use crate::ui::form;

#[derive(Default)]
pub struct Launcher {
    command: String,
    folder: String,
    takes_first_frame: bool,
    program: Option<Program>,
    is_capturing: bool,
    /// Whether this run has given a frame, or the reason why not.
    has_answered: bool,
    trouble: Option<String>,
}

impl Launcher {
    /// Opens each frame that has been captured. Its window opens to tell of a failure, and closes
    /// when the program has ended with none.
    pub fn receive(&mut self, is_open: &mut bool, actions: &mut Vec<Action>) {
        while let Some(news) = self.program.as_ref().and_then(|own| own.news.try_recv().ok()) {
            self.is_capturing = matches!(news, News::StillWaiting(_));
            match news {
                News::StillWaiting(why) => {
                    self.trouble = Some(format!("Still waiting. So far, {why}."))
                }
                News::Saved(path) => {
                    (self.trouble, self.has_answered) = (None, true);
                    actions.push(Action::Captured(path));
                }
                News::Failed(why) => {
                    (self.trouble, self.has_answered, *is_open) = (Some(why), true, true)
                }
                News::Ended => {
                    self.program = None;
                    if !self.has_answered {
                        self.trouble =
                            Some("The program ended before a frame was asked for.".into());
                    }
                    *is_open &= self.trouble.is_some();
                }
            }
        }
    }

    /// Frames go to `destination`.
    pub fn show(&mut self, ui: &mut Ui, destination: &Path) {
        ui.set_width(380.0);
        let is_entered = ui.add_enabled_ui(self.program.is_none(), |ui| self.fields(ui)).inner;
        ui.horizontal(|ui| match &self.program {
            None => {
                if ui.add(Button::new("Start").selected(true)).clicked() || is_entered {
                    self.trouble = self.start(ui.ctx(), destination).err();
                }
            }
            Some(program) => {
                let name = if self.is_capturing { "Capturing…" } else { "Capture a frame" };
                if ui.add_enabled(!self.is_capturing, Button::new(name).selected(true)).clicked() {
                    program.request();
                    (self.is_capturing, self.trouble) = (true, None);
                }
                if ui.button("End the program").clicked() {
                    self.end();
                }
            }
        });
        self.trouble.as_deref().inspect(|why| form::caution(ui, &form::capitalised(why)));
        let place = form::fitted(ui, &destination.display().to_string(), 240.0);
        form::sentence(
            ui,
            &format!("Frames are saved in {place}. They hold the program's shaders and textures."),
        );
    }

    /// Says whether Enter was pressed in a field.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        let mut field = |label: &str, text: &mut String, hint: &str| {
            let field = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
            form::row(ui, label, |ui| ui.add(field).accessible_name(label)).lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
        };
        let is_entered = field("Command", &mut self.command, "./my-game --level 2")
            | field("In folder", &mut self.folder, "this one");
        let about = "For a program that ends at once, or never swaps buffers";
        form::check(ui, "Capture its first frame", &mut self.takes_first_frame, about);
        is_entered
    }

    fn start(&mut self, ctx: &Context, destination: &Path) -> Result<(), String> {
        let (command, ctx) = (program::command(&self.command, &self.folder)?, ctx.clone());
        let launch = Launch { command, frame: self.takes_first_frame.then_some(1) };
        self.program =
            Some(Program::start(launch, destination.into(), move || ctx.request_repaint())?);
        (self.is_capturing, self.has_answered) = (self.takes_first_frame, false);
        Ok(())
    }

    /// Returns once the program is gone.
    pub fn end(&mut self) {
        (self.program, self.is_capturing, self.trouble) = (None, false, None);
    }
}
