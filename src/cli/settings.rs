//! The INPUT and SETTINGS arguments that the window and most commands share.

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::scene::LazyScene;
use super::shader::{self, ShaderArgs};
use super::{Failure, Result, output};
use crate::files::{self, Opened, OwnShaders};
use crate::settings::{
    Change, Choice, CompareMode, Comparison, Key, Lighting, Oit, Settings, UpAxis, View, key, keys,
    presets,
};

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Settings", args_override_self = true)]
pub struct SettingsArgs {
    /// A model (.gltf, .glb, .obj, .stl, .ply), a captured frame (.frame), a settings file (.toml) or an exported figure
    #[arg(value_hint = ValueHint::FilePath, help_heading = None::<&str>)]
    pub input: Option<PathBuf>,
    /// A stop on the tour
    #[arg(long, value_name = "NAME", value_parser = preset_names())]
    pub preset: Option<String>,
    /// A built-in scene [default: showcase]
    #[arg(long, value_name = "NAME", value_parser = scene_names())]
    scene: Option<String>,
    /// The model's axis that points up: z for most CAD files and scans [default: y]
    #[arg(long, value_name = "AXIS", value_parser = choices::<UpAxis>(), allow_hyphen_values = true)]
    up: Option<UpAxis>,
    /// What to show [default: coverage]
    #[arg(long, value_parser = choices::<View>())]
    view: Option<View>,
    /// The rendered frame, whatever the window's size [default: 640x360, or half the viewport]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Samples in a pixel: 1, 2, 4, 8, 16 or 32, if the driver has that count [default: 4]
    #[arg(long, value_name = "N")]
    pub samples: Option<u32>,
    /// Post-depth coverage, emulated where the driver lacks it [default: on]
    #[arg(long, value_name = "SWITCH", value_parser = switch())]
    post_depth: Option<bool>,
    /// Stencil export, emulated where the driver lacks it [default: on]
    #[arg(long, value_name = "SWITCH", value_parser = switch())]
    stencil_export: Option<bool>,
    /// How the deferred view lights its G-buffer [default: packed]
    #[arg(long, value_name = "METHOD", value_parser = choices::<Lighting>())]
    lighting: Option<Lighting>,
    /// How the transparency view composites [default: list]
    #[arg(long, value_name = "METHOD", value_parser = choices::<Oit>())]
    oit: Option<Oit>,
    /// Point lights, placed to suit the scene
    #[arg(long, value_name = "N")]
    lights: Option<u32>,
    /// The pass of a captured frame that is explained and changed [default: the scene's]
    #[arg(long, value_name = "N")]
    pass: Option<u32>,
    /// Show what a captured program presented, drawn again through its later passes
    #[arg(long = "final")]
    presented: bool,
    /// The captured draws that changes apply to, such as 2,14-20 [default: all of the pass's]
    #[arg(long, value_name = "LIST")]
    draws: Option<String>,
    /// Act as if the driver lacked an extension; may be repeated
    #[arg(long, value_name = "NAME")]
    disable_extension: Vec<String>,
    /// Show a second picture that differs in this setting; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    compare: Vec<Change>,
    /// Any setting, by its dotted key in the settings file; may be repeated, and is applied last
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Change>,
    #[command(flatten)]
    shader: ShaderArgs,
}

/// What the arguments come to.
pub struct Resolved {
    pub settings: Settings,
    pub scene: LazyScene,
    pub own_shaders: OwnShaders,
    /// Notes on the files that INPUT names. They have been printed already.
    pub notes: Vec<String>,
}

impl SettingsArgs {
    /// The defaults, then INPUT, the preset, the flags, and `--set`, each over the one before.
    pub fn resolve(&self) -> Result<(Settings, LazyScene)> {
        self.resolve_over(Settings::default())
    }

    /// With other defaults.
    pub fn resolve_over(&self, defaults: Settings) -> Result<(Settings, LazyScene)> {
        self.resolve_whole(defaults).map(|it| (it.settings, it.scene))
    }

    pub fn resolve_whole(&self, mut settings: Settings) -> Result<Resolved> {
        let mut opened = Opened::default();
        if let Some(input) = &self.input {
            opened = files::open(&files::at_home(input), &settings)?;
            settings = opened.settings.clone();
        }
        if let Some(preset) = self.preset.as_deref().and_then(presets::find) {
            for (key, value) in preset.settings.changes()? {
                // These are aimed at the preset's own scene.
                let aimed = keys![
                    camera,
                    picture,
                    figure.inset,
                    figure.inset_rows,
                    figure.insets,
                    figure.crop,
                    figure.annotations
                ];
                if settings.model.is_none() || !key.is_among(aimed) {
                    settings.set_value(key, Some(value))?;
                }
            }
        }
        self.shader.apply(&mut settings)?;
        let stages = settings.shader.clone();
        self.apply_flags(&mut settings);
        let mut scene = self.apply_size(&mut settings)?;
        self.apply_compare(&mut settings.compare)?;
        self.apply_set(&mut settings)?;
        files::for_each_path(&mut settings, |path| *path = files::at_home(path));
        self.adopt_captured(&mut settings, &mut scene)?;
        shader::read(&mut settings, stages, &opened.missing())?;
        settings.validate()?;
        settings.side_b()?;
        let (own_shaders, notes) = (self.own_shaders(&opened, &settings), opened.notes(&settings));
        notes.iter().for_each(output::note);
        Ok(Resolved { settings, scene, own_shaders, notes })
    }

    /// Gives a captured pass its own size and count, unless others were typed or saved with it.
    fn adopt_captured(&self, settings: &mut Settings, scene: &mut LazyScene) -> Result<()> {
        let is_set = |wanted| self.set.iter().any(|change| change.key() == Some(wanted));
        let (model, named) = (self.input.clone(), self.scene.clone().unwrap_or_default());
        let is_typed =
            files::names_a_frame(&Settings { model, scene: named, ..Settings::default() });
        let is_other_pass = self.pass.is_some() || is_set(key!(capture.pass));
        let is_new = is_typed || is_other_pass || settings.size.is_none();
        if !files::names_a_frame(settings) || !is_new && !self.presented {
            return Ok(());
        }
        let capture = scene.get(settings)?.capture.clone();
        if let Some((size, samples)) = capture.and_then(|own| own.as_captured(settings)) {
            if self.size.is_none() && !is_set(key!(size)) {
                settings.size = Some(size);
            }
            if (is_typed || is_other_pass) && self.samples.is_none() && !is_set(key!(samples)) {
                settings.samples = samples;
            }
        }
        Ok(())
    }

    /// The shader files that the command line names, and those whose text INPUT's maker had.
    fn own_shaders(&self, opened: &Opened, settings: &Settings) -> OwnShaders {
        let mut typed = Settings::default();
        typed.compare.b = [self.set.clone(), self.compare.clone()].concat();
        let mut own = opened.own_shaders();
        self.shader.files().for_each(|file| own.add(&files::at_home(file)));
        files::named_by(&typed).iter().for_each(|file| own.add(&files::at_home(file)));
        if opened.settings.shader == Default::default() {
            settings.shader.includes.iter().for_each(|included| own.add(&included.file));
        }
        own
    }

    /// Whether the sample count was typed, rather than read from a file.
    pub fn names_samples(&self) -> bool {
        let mut keys = self.set.iter().chain(&self.compare).filter_map(Change::key);
        self.samples.is_some() || keys.any(|key| key == key!(samples))
    }

    /// The keys that flags set.
    pub fn keys(&self) -> Vec<Key> {
        let flags = [
            (self.scene.is_some(), key!(scene)),
            (self.up.is_some(), key!(import.up)),
            (self.post_depth.is_some(), key!(post_depth)),
            (self.stencil_export.is_some(), key!(stencil_export)),
            (self.lighting.is_some(), key!(deferred.lighting)),
            (self.oit.is_some(), key!(transparency.method)),
            (self.lights.is_some(), key!(lights)),
            (self.pass.is_some(), key!(capture.pass)),
            (self.presented, key!(capture.presented)),
            (self.draws.is_some(), key!(capture.draws)),
        ];
        let set = self.set.iter().filter_map(Change::key);
        flags
            .into_iter()
            .chain(self.shader.keys())
            .filter(|(given, _)| *given)
            .map(|(_, key)| key)
            .chain(set)
            .collect()
    }

    fn apply_flags(&self, settings: &mut Settings) {
        fn put<T: Copy>(setting: &mut T, flag: Option<T>) {
            *setting = flag.unwrap_or(*setting);
        }
        if let Some(scene) = &self.scene {
            (settings.scene, settings.model) = (scene.clone(), None);
        }
        put(&mut settings.import.up, self.up);
        put(&mut settings.view, self.view);
        put(&mut settings.samples, self.samples);
        put(&mut settings.post_depth, self.post_depth);
        put(&mut settings.stencil_export, self.stencil_export);
        put(&mut settings.deferred.lighting, self.lighting);
        put(&mut settings.transparency.method, self.oit);
        put(&mut settings.lights, self.lights);
        settings.capture.pass = self.pass.or(settings.capture.pass);
        settings.capture.presented |= self.presented;
        self.draws.iter().for_each(|draws| settings.capture.draws.clone_from(draws));
        settings.disabled_extensions.extend_from_slice(&self.disable_extension);
    }

    fn apply_set(&self, settings: &mut Settings) -> Result<()> {
        self.set.iter().try_for_each(|assignment| {
            assignment
                .apply(settings)
                .map_err(|error| Failure::input(format_args!("--set {assignment}: {error}")))
        })
    }

    fn apply_size(&self, settings: &mut Settings) -> Result<LazyScene> {
        let (mut scene, mut aspect) = (LazyScene::default(), None);
        let Some(size) = self.size else { return Ok(scene) };
        // Only the scene's camera can say where a saved pixel goes in a frame of another shape.
        let shape = |[width, height]: [u32; 2]| f64::from(width) / f64::from(height);
        if settings.size.is_some_and(|old| shape(old) != shape(size)) && settings.is_aimed() {
            // `--set` may yet name another model or camera.
            let mut last = settings.clone();
            self.apply_set(&mut last)?;
            aspect = scene.get(&last)?.aspect_of(last.camera.index);
        }
        settings.resize(size, aspect);
        Ok(scene)
    }

    fn apply_compare(&self, compare: &mut Comparison) -> Result<()> {
        if self.compare.is_empty() {
            return Ok(());
        }
        let mut kept = vec![];
        for (k, given) in self.compare.iter().enumerate() {
            match self.compare[k + 1..].iter().rfind(|later| later.key() == given.key()) {
                Some(later) if given.key().is_some() => output::note(format_args!(
                    "each --compare changes side B, so {later} replaces {given}; to set one \
                     against the other, give --set {given} --compare {later}"
                )),
                _ => kept.push(given.clone()),
            }
        }
        compare.b = kept;
        (compare.label_a, compare.label_b) = (None, None);
        if compare.mode == CompareMode::Off {
            compare.mode = CompareMode::SideBySide;
        }
        Ok(())
    }
}

/// Parses a [`Choice`] by name, and lists its values in `--help` and in completions.
pub fn choices<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let values = T::ALL.iter().map(|choice| PossibleValue::new(choice.name()).help(choice.about()));
    PossibleValuesParser::new(values).try_map(|name| {
        T::ALL.iter().copied().find(|choice| choice.name() == name).ok_or("no such value")
    })
}

fn switch() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["on", "off"]).map(|word| word == "on")
}

fn scene_names() -> PossibleValuesParser {
    files::built_in_scenes().map(|(name, about)| PossibleValue::new(name).help(about)).into()
}

fn preset_names() -> PossibleValuesParser {
    let value = |p: &presets::Preset| PossibleValue::new(p.name).help(&p.settings.figure.title);
    presets::all().iter().map(value).into()
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let size = pair(text, &['x', 'X', '×']).filter(|size| !size.contains(&0));
    size.ok_or("expected a width and a height of at least 1, such as 1280x720")
}

/// Two whole numbers, with one of `separators` between them.
pub fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_size_reads_the_scene_once_and_from_where_it_has_moved() {
        let folder = tempfile::tempdir().unwrap();
        let [saved, model] = ["view.toml", "moved.obj"].map(|name| folder.path().join(name));
        std::fs::write(&saved, "model='gone.obj'\nsize=[64,64]\npicture.pinned=[9,9]").unwrap();
        std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
        let set = vec![Change::new(key!(model), model.display())];
        let args =
            SettingsArgs { input: Some(saved), size: Some([90, 30]), set, ..Default::default() };
        let (settings, scene) = args.resolve().unwrap();
        std::fs::remove_file(model).unwrap();
        assert_eq!(scene.take(&settings).unwrap().0.triangles(), 1);
    }
}
