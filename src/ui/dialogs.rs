//! Asking for a file. The system's dialog runs on a thread, so that the window stays alive under
//! it. Where there is none, as on Linux without a portal or zenity, a [`Browser`] takes its place.

mod browser;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use egui::{Align2, Context, Event};
use rfd::FileDialog;

use super::names::file_name;
use crate::files::{FRAME_EXTENSION, MODEL_EXTENSIONS};
use browser::{Browser, Outcome, Wanted};

/// How long the system's dialog may take to appear before the browser is offered.
const PATIENCE: Duration = Duration::from_millis(1500);

static INPUT_ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    [&MODEL_EXTENSIONS[..], &SHADER_ENDINGS, &[FRAME_EXTENSION, "toml", "png", "svg", "pdf"]]
        .concat()
});

static NAMED_ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let others = [FRAME_EXTENSION, "png", "jpg", "jpeg", "bmp", "tga", "webp", "ttf", "otf", "ttc"];
    [&MODEL_EXTENSIONS[..], &SHADER_ENDINGS, &others].concat()
});

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    /// A model, a shader, or a view to restore.
    Input,
    Mask,
    Shader,
    VertexShader,
    IncludeFolder,
    /// For the sampler at this place among the shader's bindings.
    Texture(usize),
    FigureFont,
    /// A file that a saved view names, and that is missing.
    Locate,
    Save(Document),
}

/// What can be saved under a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Document {
    Figure,
    Animation,
    /// The pinned pixel's history, as a drawing.
    Pixel,
    Settings,
    /// The stage that is in the editor.
    Shader,
    /// A failed probe, as a C program.
    Reproducer,
}

impl Document {
    /// The usual one comes first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Figure => &["png", "svg", "pdf", "gif"],
            Self::Animation => &["gif", "png"],
            Self::Pixel => &["svg"],
            Self::Settings => &["toml"],
            Self::Shader => &SHADER_ENDINGS,
            Self::Reproducer => &["c"],
        }
    }
}

impl Dialog {
    /// Its title, and what it lists.
    fn request(self) -> (&'static str, Wanted) {
        use Wanted::{File, Folder, NewFile};
        match self {
            Self::Input => {
                ("Open a file", File("Models, frames, shaders and saved views", &INPUT_ENDINGS))
            }
            Self::Locate => {
                ("Locate the missing file", File("Files that a view can name", &NAMED_ENDINGS))
            }
            Self::Mask => ("Open an ID mask", File("Images", &["png", "bmp", "tga"])),
            Self::Shader => ("Open a fragment shader", File("GLSL", &SHADER_ENDINGS)),
            Self::VertexShader => {
                ("Open a vertex shader", File("GLSL", &["vert", "glsl", "vs", "vsh"]))
            }
            Self::IncludeFolder => ("Look for includes in", Folder),
            Self::Texture(_) => {
                ("Open an image", File("Images", &["png", "jpg", "jpeg", "bmp", "tga", "webp"]))
            }
            Self::Save(document) => ("Save as", NewFile(document.endings())),
            Self::FigureFont => ("Choose the figure's font", File("Fonts", &["ttf", "otf", "ttc"])),
        }
    }

    fn ask_the_system(self, suggested: &Path) -> Option<PathBuf> {
        let (title, wanted) = self.request();
        let dialog = FileDialog::new().set_title(title);
        match wanted {
            Wanted::File(kind, endings) => {
                dialog.add_filter(kind, endings).add_filter("All files", &["*"]).pick_file()
            }
            Wanted::Folder => dialog.pick_folder(),
            Wanted::NewFile(_) => dialog
                .set_directory(suggested.parent().unwrap_or(suggested))
                .set_file_name(file_name(suggested))
                .save_file(),
        }
    }
}

pub const SHADER_ENDINGS: [&str; 9] =
    ["frag", "glsl", "fs", "fsh", "fp", "vert", "vs", "vsh", "shader_test"];
pub const VERTEX_ENDINGS: [&str; 3] = ["vert", "vs", "vsh"];

enum Asking {
    System {
        answer: Receiver<Option<PathBuf>>,
        since: Instant,
        /// `rfd` answers alike when its dialog was cancelled and when there was none. Only one
        /// that was there takes the focus from the window.
        took_focus: bool,
    },
    Browser(Browser),
}

/// At most one dialog is open.
#[derive(Default)]
pub struct Dialogs {
    open: Option<(Context, Dialog, Asking)>,
    /// Where the browser was last.
    folder: Option<PathBuf>,
    /// The name that a file to be saved is offered.
    suggested: PathBuf,
}

impl Dialogs {
    pub fn ask(&mut self, ctx: &Context, dialog: Dialog) {
        if self.open.is_none() {
            let (waker, (sender, answer)) = (ctx.clone(), channel());
            let suggested = self.suggested.clone();
            std::thread::spawn(move || {
                sender.send(dialog.ask_the_system(&suggested)).map(|()| waker.request_repaint())
            });
            let asking = Asking::System { answer, since: Instant::now(), took_focus: false };
            self.open = Some((ctx.clone(), dialog, asking));
        }
    }

    pub fn ask_for_name(&mut self, ctx: &Context, document: Document, suggested: PathBuf) {
        self.suggested = std::path::absolute(&suggested).unwrap_or(suggested);
        self.ask(ctx, Dialog::Save(document));
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// The user's choice, once. Call it in every pass: it also shows the browser.
    pub fn answer(&mut self) -> Option<(Dialog, PathBuf)> {
        let (ctx, dialog, asking) = self.open.as_mut()?;
        let outcome = match asking {
            Asking::Browser(browser) => {
                self.folder = Some(browser.folder().to_owned());
                browser.show(ctx)?
            }
            Asking::System { answer, since, took_focus } => {
                *took_focus |= ctx.input(|i| i.events.contains(&Event::WindowFocused(false)));
                match answer.try_recv() {
                    Ok(Some(path)) => Outcome::Chosen(path),
                    Ok(None) if *took_focus => Outcome::Cancelled,
                    Err(TryRecvError::Empty) if !prefers_the_browser(ctx, *since) => return None,
                    _ => {
                        let folder = self.folder.clone().or_else(|| std::env::current_dir().ok());
                        let (title, wanted) = dialog.request();
                        *asking = Asking::Browser(match wanted {
                            Wanted::NewFile(_) => Browser::naming(title, wanted, &self.suggested),
                            _ => Browser::new(title, wanted, &folder.unwrap_or("/".into())),
                        });
                        ctx.request_repaint();
                        return None;
                    }
                }
            }
        };
        let (ctx, dialog, _) = self.open.take()?;
        ctx.request_repaint();
        match outcome {
            Outcome::Chosen(path) => Some((dialog, path)),
            Outcome::Cancelled => None,
        }
    }
}

/// A way out, for when the system's dialog hangs or is hidden behind the window.
fn prefers_the_browser(ctx: &Context, since: Instant) -> bool {
    if let Some(left) = PATIENCE.checked_sub(since.elapsed()) {
        ctx.request_repaint_after(left);
        return false;
    }
    let card = egui::Window::new("Waiting for the system's file dialog").collapsible(false);
    let card = card.resizable(false).anchor(Align2::CENTER_CENTER, [0.0; 2]);
    let offer = |ui: &mut egui::Ui| ui.button("Browse here instead").clicked();
    card.show(ctx, offer).is_some_and(|shown| shown.inner == Some(true))
}
