//! The chapters and their stops, from `assets/tour.toml`.

use std::sync::LazyLock;

use crate::settings::{Change, Settings, View, presets};

/// A control or a read-out that a stop speaks of.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Samples,
    PostDepth,
    EarlyTests,
    Reference,
    Lighting,
    Exposure,
    Alpha,
    SpecularAa,
    Centroid,
    Editor,
    Counts,
    /// What the shader was given in the inspected pixel: its masks, and any inputs that stray.
    Masks,
    EachSample,
    /// The inspected pixel's list nodes or G-buffer entries.
    Stored,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stop {
    /// The title of the chapter that begins here.
    pub chapter: Option<String>,
    pub preset: String,
    pub to_try: String,
    pub shows: Vec<Part>,
    /// Where the window differs from the preset's figure, as `--set` takes it.
    set: Vec<Change>,
    /// The zoom is centred on the pinned pixel, unless `set` names a centre.
    zoom: Option<f32>,
}

impl Stop {
    /// Its preset's settings.
    pub fn figure(&self) -> &'static Settings {
        &presets::find(&self.preset).expect("the tour names only presets").settings
    }
}

pub fn stops() -> &'static [Stop] {
    #[derive(serde::Deserialize)]
    struct File {
        stop: Vec<Stop>,
    }
    static FILE: LazyLock<File> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../assets/tour.toml")).expect("the tour's own file")
    });
    &FILE.stop
}

/// Each chapter's title, and the places of its stops.
pub fn chapters() -> impl Iterator<Item = (&'static str, std::ops::Range<usize>)> {
    let mut end = 0;
    stops().chunk_by(|_, next| next.chapter.is_none()).map(move |own| {
        end += own.len();
        (own[0].chapter.as_deref().unwrap_or_default(), end - own.len()..end)
    })
}

/// The stop that these settings came from, going by their title.
pub fn stop_of(settings: &Settings) -> Option<usize> {
    stops().iter().position(|stop| stop.figure().figure.title == settings.figure.title)
}

/// A stop's settings, with what a user would not want to lose kept from `current`.
pub fn settings_at(at: usize, current: &Settings) -> Settings {
    let stop = &stops()[at];
    let mut settings = stop.figure().clone();
    settings.disabled_extensions.clone_from(&current.disabled_extensions);
    // On a captured frame, a shader would be an edit.
    if settings.view != View::Shader && !crate::files::names_a_frame(&settings) {
        settings.shader.clone_from(&current.shader);
    }
    if let Some(zoom) = stop.zoom {
        let middle = |(pin, size): ([u32; 2], [u32; 2])| {
            [0, 1].map(|k| (pin[k] as f32 + 0.5) / size[k] as f32)
        };
        let center = settings.picture.pinned.zip(settings.size).map_or([0.5; 2], middle);
        (settings.picture.zoom, settings.picture.center) = (zoom, center);
    }
    for change in &stop.set {
        change.apply(&mut settings).expect("the tour's own changes");
    }
    settings
}

/// The settings with which the window shows a preset's stop.
pub fn stop_named(preset: &str) -> Settings {
    let at = stops().iter().position(|stop| stop.preset == preset).expect("it is on the tour");
    settings_at(at, &Settings::default())
}
