//! The system's file dialogs, each on a thread so that the window stays alive under it.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use rfd::FileDialog;

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    /// A model, or a view to restore.
    Input,
    Mask,
    Shader,
    CaptureFolder,
}

impl Dialog {
    fn pick(self) -> Option<PathBuf> {
        let files = |title: &str, kinds: &str, endings: &[&str]| {
            let dialog = FileDialog::new().set_title(title).add_filter(kinds, endings);
            dialog.add_filter("All files", &["*"]).pick_file()
        };
        match self {
            Self::Input => {
                files("Open", "Models and saved views", &["gltf", "glb", "obj", "toml", "png"])
            }
            Self::Mask => files("Open an ID mask", "Images", &["png", "bmp", "tga"]),
            Self::Shader => files("Open a fragment shader", "GLSL", &SHADER_ENDINGS),
            Self::CaptureFolder => FileDialog::new().set_title("Save captures in").pick_folder(),
        }
    }
}

pub const SHADER_ENDINGS: [&str; 3] = ["frag", "glsl", "fs"];

/// At most one dialog is open.
#[derive(Default)]
pub struct Dialogs(Option<(Dialog, Receiver<Option<PathBuf>>)>);

impl Dialogs {
    pub fn ask(&mut self, ctx: &egui::Context, dialog: Dialog) {
        if self.0.is_none() {
            let (ctx, (sender, receiver)) = (ctx.clone(), channel());
            std::thread::spawn(move || sender.send(dialog.pick()).map(|()| ctx.request_repaint()));
            self.0 = Some((dialog, receiver));
        }
    }

    /// The user's choice, once.
    pub fn answer(&mut self) -> Option<(Dialog, PathBuf)> {
        match self.0.as_ref()?.1.try_recv() {
            Err(TryRecvError::Empty) => None,
            answer => Some((self.0.take()?.0, answer.ok()??)),
        }
    }
}
