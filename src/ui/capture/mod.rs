//! Saving and copying: pictures, figures, a pixel's SVG, animations, settings and the command.

mod panel;

use std::error::Error;
use std::path::PathBuf;

use egui::Context;

use super::lab::Lab;
use super::notices::Notices;
use super::screenshot::capture;
use crate::figure::{self, Side, Sweep};
use crate::files::{self, png::Bitmap};
use crate::inspect;
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Png,
    Clipboard,
    /// Of the pinned pixel.
    Svg,
    Animation,
    Settings,
    Command,
}

type Outcome<T> = Result<T, Box<dyn Error>>;

pub struct Capture {
    pub folder: PathBuf,
    /// The frame's size in captures, if not that on screen.
    size: Option<[u32; 2]>,
    sweep: String,
    frames: u32,
    delay_ms: u16,
    /// The settings that the preview is of, and its picture.
    preview: Option<(Settings, Result<egui::TextureHandle, String>)>,
    recording: Option<Recording>,
    /// On X11, what was copied lasts only as long as this.
    clipboard: Option<arboard::Clipboard>,
}

/// An animation that gains one frame in each pass, so that it shows progress and can be stopped.
struct Recording {
    settings: Settings,
    frames: Vec<Settings>,
    done: Vec<Bitmap>,
}

impl Default for Capture {
    fn default() -> Self {
        Self {
            folder: std::env::current_dir().unwrap_or_default(),
            size: None,
            sweep: "camera.yaw=0..360".into(),
            frames: 36,
            delay_ms: 80,
            preview: None,
            recording: None,
            clipboard: None,
        }
    }
}

impl Capture {
    fn settings(&self, lab: &Lab) -> Settings {
        let mut settings = lab.shown();
        if let Some(size) = self.size {
            settings.resize(size, lab.renderer.scene().aspect_of(settings.camera.index));
        }
        settings
    }

    pub fn perform(
        &mut self,
        ctx: &Context,
        output: Output,
        lab: &Lab,
        side: Side,
        notices: &mut Notices,
    ) {
        let outcome = match output {
            Output::Png => self.save_png(lab),
            Output::Clipboard => self.copy_picture(lab),
            Output::Svg => self.save_svg(lab, side),
            Output::Settings => self.save_settings(lab).map(saved),
            Output::Command => self.copy_command(ctx, lab),
            Output::Animation => match self.start_recording(lab) {
                Ok(()) => return,
                Err(error) => Err(error),
            },
        };
        report(outcome, notices);
    }

    fn save_png(&self, lab: &Lab) -> Outcome<String> {
        let settings = self.settings(lab);
        let bytes =
            files::png::encode(capture(&lab.renderer, &settings)?, &settings, &lab.caps().driver)?;
        Ok(saved(files::write_new(&self.folder, "png", &bytes)?))
    }

    fn copy_picture(&mut self, lab: &Lab) -> Outcome<String> {
        let Bitmap { size: [width, height], rgba } = capture(&lab.renderer, &self.settings(lab))?;
        let image = arboard::ImageData {
            width: width as usize,
            height: height as usize,
            bytes: rgba.into(),
        };
        let clipboard = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok)?;
        self.clipboard.insert(clipboard).set_image(image)?;
        Ok(format!("Copied the picture, {width} × {height}"))
    }

    fn save_svg(&self, lab: &Lab, side: Side) -> Outcome<String> {
        let pixel = lab.shown().picture.pinned.ok_or("click a pixel to pin it first")?;
        let frame = lab.shot.as_ref().ok_or("there is no picture yet")?.frame(side);
        let svg = figure::svg(frame, &inspect::pixel(frame, pixel)?, &lab.settings.figure);
        Ok(saved(files::write_new(&self.folder, "svg", svg.as_bytes())?))
    }

    /// With the shader as it was typed, even if it does not compile yet.
    fn save_settings(&self, lab: &Lab) -> Outcome<PathBuf> {
        let settings = Settings { shader: lab.settings.shader.clone(), ..self.settings(lab) };
        Ok(files::write_new(&self.folder, "toml", files::settings_text(&settings)?.as_bytes())?)
    }

    fn copy_command(&self, ctx: &Context, lab: &Lab) -> Outcome<String> {
        let (command, message) = match figure::command_line(&self.settings(lab)) {
            Some(command) => (command, "Copied the command".to_owned()),
            None => {
                let file = self.save_settings(lab)?;
                let message =
                    format!("Copied the command. It reads {}, just saved.", file.display());
                (figure::command_line_for(&file), message)
            }
        };
        ctx.copy_text(command);
        Ok(message)
    }

    fn start_recording(&mut self, lab: &Lab) -> Outcome<()> {
        let settings = self.settings(lab);
        let frames = self.sweep.parse::<Sweep>()?.frames(&settings, self.frames)?;
        self.recording = Some(Recording { settings, frames, done: vec![] });
        Ok(())
    }

    /// Adds a frame to the animation being recorded, and saves it after the last.
    pub fn record(&mut self, ctx: &Context, lab: &Lab, notices: &mut Notices) {
        let Some(mut recording) = self.recording.take() else { return };
        ctx.request_repaint();
        let Some(next) = recording.frames.get(recording.done.len()) else {
            return report(self.save_animation(&recording, lab), notices);
        };
        if (&next.scene, &next.model) != (&lab.settings.scene, &lab.settings.model) {
            return notices.fail("The scene has changed, so the animation was not saved.");
        }
        match capture(&lab.renderer, next) {
            Ok(bitmap) => {
                recording.done.push(bitmap);
                self.recording = Some(recording);
            }
            Err(error) => notices.fail(error),
        }
    }

    fn save_animation(&self, recording: &Recording, lab: &Lab) -> Outcome<String> {
        let Recording { settings, done, .. } = recording;
        let bytes = files::png::encode_frames(done, self.delay_ms, settings, &lab.caps().driver)?;
        Ok(saved(files::write_new(&self.folder, "png", &bytes)?))
    }
}

fn saved(path: PathBuf) -> String {
    format!("Saved {}", path.display())
}

fn report(outcome: Outcome<String>, notices: &mut Notices) {
    match outcome {
        Ok(message) => notices.done(message),
        Err(error) => notices.fail(error),
    }
}
