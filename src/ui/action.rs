//! What a panel, a key or a notice can ask for. One place applies them all: `app::apply`.

use std::path::PathBuf;

use super::dialogs::{Dialog, Document};
use crate::figure::Side;
use crate::settings::{UserShader, View, choice};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Ask(Dialog),
    /// A model, a saved view or a shader.
    Open(PathBuf),
    /// The file that a saved view misses.
    Located(PathBuf),
    OpenShader(PathBuf),
    OpenVertexShader(PathBuf),
    SetShader(Box<UserShader>),
    ShowScene(&'static str),
    ShowView(View),
    NextCount,
    Toggle(Switch),
    /// A stop on the tour, by its place among all the chapters' stops.
    Visit(usize),
    /// So many stops further.
    StepTour(isize),
    Zoom(Zoom),
    StepPin([i32; 2]),
    ResetCamera,
    /// Makes what a pixel shows the point that the camera orbits.
    Pivot(Side, [u32; 2]),
    /// By its place in the scene.
    FrameObject(usize),
    /// A frame that was just captured and saved.
    Captured(PathBuf),
    ShowPass(u32),
    /// Brings up the editor on a captured draw's fragment shader.
    EditDraw(u32),
    Diagnose,
    /// By its place among the findings.
    ShowFinding(usize),
    Measure(Measurement),
    /// Goes to the quality view, and scores it anew.
    Score,
    /// With no question: a shader to its own file, and anything else under a new number.
    Save(Document),
    SaveAs(Document),
    SaveTo(Document, PathBuf),
    Copy(Copied),
    /// A page of the manual, by its file's name.
    Read(&'static str),
    Undo,
    Redo,
    StartAfresh,
    CloseWelcome,
    /// Closes whatever is open over the picture, or with nothing open, lets go of the pin.
    Escape,
    /// Waits for any export that is under way.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    PostDepth,
    StencilExport,
    Compare,
    Legend,
    SidePanels,
    Play,
    Fly,
    Tour,
    Export,
    Objects,
    Passes,
    Driver,
    Capture,
    Keys,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Copied {
    Picture,
    /// The command that renders the picture.
    Command,
    /// The inspected pixel's history, as text.
    Pixel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    In,
    Out,
    Fit,
    Samples,
}

choice! {
    /// Each is named as its entry in the Measure menu is.
    Measurement {
        PassTimes = "Time each pass": "Each pass of this frame, run again and waited for. Some only measure or show the technique.",
        Tradeoffs = "Plot time against error": "Every lighting method with every edge test: its lighting time, and the pixels off by over 1/255 from per-sample.",
        ResolveErrors = "Measure each resolve's error": "Each resolve of the forward picture against the ground truth. The error is in 255ths.",
        AlphaRamp = "Plot samples against alpha": "The samples that this driver's alpha-to-coverage keeps. Where the lines part, it dithers.",
        StencilMethods = "Time the methods side by side": "The same IDs written in each way that this driver has, from the clear to the finished buffer.",
        EarlyStencil = "Time what early stencil saves": "One costly full-screen draw: visible, hidden with a fixed reference, and hidden with an exported one, which has to run first.",
        Memory = "Plot memory against count": "The bytes that each kind of G-buffer allocates for this picture, and the time of the whole frame.",
        ViewCosts = "Compare whole frames": "The time, lighting evaluations and memory of a whole frame drawn in each way, and with no MSAA.",
    }
}
