//! All that the window holds.

use egui::Context;

use crate::gpu::Caps;
use crate::render::{RenderError, Renderer};
use crate::settings::{Choice, CompareMode, Settings, View};
use crate::ui::action::{Action, Switch};
use crate::ui::brush::Brush;
use crate::ui::dialogs::Dialogs;
use crate::ui::driver::DriverPanel;
use crate::ui::easel::Answer;
use crate::ui::export::Exporter;
use crate::ui::frame::draws::DrawList;
use crate::ui::frame::findings::Findings;
use crate::ui::frame::launcher::Launcher;
use crate::ui::frame::passes::Thumbnails;
use crate::ui::inspector::Inspector;
use crate::ui::keeper::Keeper;
use crate::ui::lab::{self, Lab, Studio};
use crate::ui::manual::Manual;
use crate::ui::measure::Measurements;
use crate::ui::names::scene_name;
use crate::ui::notices::Notices;
use crate::ui::orbit::Aim;
use crate::ui::panels::ObjectList;
use crate::ui::panels::shader::Editor;
use crate::ui::passes::Passes;
use crate::ui::quality::Study;
use crate::ui::readouts::Readouts;
use crate::ui::shader_files::ShaderFiles;
use crate::ui::tour::{Part, Tour, stops};
use crate::ui::undo::Undo;
use crate::ui::viewport::Viewport;

/// Which floating windows are open.
#[derive(Default, PartialEq)]
pub struct Windows {
    pub passes: bool,
    pub driver: bool,
    pub keys: bool,
    pub capture: bool,
    pub manual: bool,
}

pub struct App {
    pub lab: Lab,
    pub viewport: Viewport,
    pub windows: Windows,
    pub tour: Tour,
    /// Whether the first run's card is up.
    pub welcoming: bool,
    pub playing: bool,
    /// Whether the picture has the side panels' room too.
    pub panels_hidden: bool,
    /// Whether the figure's preview and its settings have the picture's place.
    pub exporting: bool,
    /// Whether the last click hit no control, so that what is typed next may be meant for a field.
    pub missed_click: bool,
    pub(super) click_closes_menu: bool,
    /// Whether it is waiting for an export, to quit after that.
    pub quitting: bool,
    pub quit: bool,
    /// What has been asked for, and is not yet applied.
    pub actions: Vec<Action>,
    pub notices: Notices,
    pub export: Exporter,
    pub undo: Undo,
    pub keeper: Keeper,
    pub readouts: Readouts,
    pub launcher: Launcher,
    pub draw_list: DrawList,
    pub(super) findings: Findings,
    pub(super) thumbnails: Thumbnails,
    /// The scene that `draw_list`, `findings` and `thumbnails` are about, by `Lab::scenes`.
    pub(super) framed_scene: u64,
    /// The extensions that the settings disable, and what the driver can do without them.
    pub(super) caps: (Vec<String>, Caps),
    pub(super) inspector: Inspector,
    pub(super) measurements: Measurements,
    pub(super) study: Study,
    pub(super) editor: Editor,
    pub(super) brush: Brush,
    pub(super) object_list: ObjectList,
    pub(super) passes: Passes,
    pub(super) manual: Manual,
    pub(super) driver: DriverPanel,
    pub(super) dialogs: Dialogs,
    /// A view that waits for *Locate*.
    pub(super) lost: Option<crate::files::Opened>,
    pub(super) shader_files: ShaderFiles,
    /// The clock's reading when the animation last advanced.
    pub(super) played_at: Option<f64>,
    /// A move of the camera, which needs the depths or the pose that the easel has.
    pub(super) aiming: Option<Answer<Aim>>,
    /// The settings that it starts from.
    pub(super) aimed_from: Settings,
}

impl App {
    /// Refuses settings that this driver cannot draw. It keeps no state on disk until
    /// `remember::resume` gives it a folder.
    pub fn new(
        studio: Studio,
        mut settings: Settings,
        samples_typed: bool,
        screenshot: crate::figure::Screenshot,
    ) -> Result<Self, RenderError> {
        let (caps, mut notices) = (studio.caps.clone(), Notices::default());
        if !samples_typed {
            lab::adapt(&mut settings, &caps, &mut notices);
        }
        lab::check(&settings, &caps)?;
        Ok(Self {
            tour: Tour::of(&settings),
            undo: Undo::new(&settings),
            keeper: Keeper::new(&settings),
            lab: Lab::new(studio, settings),
            viewport: Viewport::default(),
            windows: Windows::default(),
            welcoming: false,
            playing: false,
            panels_hidden: false,
            exporting: false,
            missed_click: false,
            click_closes_menu: false,
            quitting: false,
            quit: false,
            actions: vec![],
            notices,
            export: Exporter::new(screenshot),
            caps: (vec![], caps),
            readouts: Readouts::default(),
            launcher: Launcher::default(),
            draw_list: DrawList::default(),
            findings: Findings::default(),
            thumbnails: Thumbnails::default(),
            framed_scene: 0,
            inspector: Inspector::default(),
            measurements: Measurements::default(),
            study: Study::default(),
            editor: Editor::default(),
            brush: Brush::default(),
            object_list: ObjectList::default(),
            passes: Passes::default(),
            manual: Manual::default(),
            driver: DriverPanel::default(),
            dialogs: Dialogs::default(),
            lost: None,
            shader_files: ShaderFiles::default(),
            played_at: None,
            aiming: None,
            aimed_from: Settings::default(),
        })
    }

    /// Draws the first picture now, and fails where a window would show a message.
    pub fn prepare(&mut self, ctx: &Context, renderer: &Renderer) -> Result<(), RenderError> {
        self.study.complete(&self.lab, renderer)?;
        self.lab.truths = renderer.judge().kept();
        self.lab.draw_now(ctx)?;
        self.readouts.read(&self.lab);
        if self.lab.capture().is_some() && self.tour.at.is_none() {
            self.findings.complete(&self.lab, renderer)?;
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        let settings @ Settings { view, samples, .. } = &self.lab.settings;
        format!("{}, {} at {samples}x - samplescope", scene_name(settings), view.name())
    }

    /// Whether the shader's editor is in sight.
    pub fn is_editing(&self) -> bool {
        let is_offered = |at: usize| stops()[at].shows.contains(&Part::Editor);
        self.lab.settings.view == View::Shader
            && (self.lab.capture().is_none() || self.lab.settings.shader.source.is_some())
            && !self.exporting
            && self.tour.at.is_none_or(is_offered)
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        let settings = &self.lab.settings;
        match switch {
            Switch::PostDepth => settings.post_depth,
            Switch::StencilExport => settings.stencil_export,
            Switch::Compare => settings.compare.mode != CompareMode::Off,
            Switch::Legend => settings.figure.legend,
            Switch::SidePanels => !self.panels_hidden,
            Switch::Play => self.playing,
            Switch::Fly => self.viewport.flying,
            Switch::Tour => self.tour.at.is_some(),
            Switch::Export => self.exporting,
            Switch::Objects => self.object_list.open,
            Switch::Passes => self.windows.passes,
            Switch::Driver => self.windows.driver,
            Switch::Capture => self.windows.capture,
            Switch::Keys => self.windows.keys,
        }
    }
}
