//! Which settings a view reads. Its panel shows those, a comparison offers those, and any other
//! that the user sets gets a note.

use crate::gpu::Caps;
use crate::scene::{Alpha, Material, Scene};
use crate::settings::{
    Animation, Choice, CompareMode, Figure, Key, PostFilter, Settings, Style, key, keys,
};

/// What a setting changes, given the other settings. Each string says why the picture is not changed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Picture,
    /// It changes the counts, the dump or the inspector, but not the picture.
    Data(String),
    Nothing(String),
}

/// The settings that a view reads, each with its effect. A key may be a whole table's name. Where a
/// key is declared several times, the weakest effect holds.
pub struct Reads<'a> {
    pub settings: &'a Settings,
    pub caps: &'a Caps,
    pub scene: &'a Scene,
    lines: Vec<(Key, Effect)>,
}

impl<'a> Reads<'a> {
    /// With what every view reads.
    pub fn new(settings: &'a Settings, caps: &'a Caps, scene: &'a Scene) -> Self {
        let mut reads = Self { settings, caps, scene, lines: vec![] };
        let Settings { compare, figure, .. } = settings;
        reads.always(keys![model, view, size, samples, time, disabled_extensions]);
        reads.always(keys![memory_budget_mib, camera, objects, compare, picture, figure]);
        reads.only_if(settings.model.is_none(), keys![scene], "a model is open");
        reads.only_if(settings.model.is_some(), keys![import], "the scene is a built-in one");
        let animation = &settings.animation;
        let fits = !scene.clips().is_empty() || animation.clip == Animation::NONE;
        reads.only_if(fits, keys![animation], "the scene has no animations");
        let moves = settings.time != 0.0 || settings.post.filter == PostFilter::Taa;
        reads.only_if(moves, keys![camera.turn], "`time` is 0");
        reads.only_if(
            compare.mode != CompareMode::Off,
            keys![compare.b, compare.label_a, compare.label_b],
            "nothing is compared",
        );
        reads.only_for(compare.mode, &[CompareMode::Wipe], key!(compare.mode), keys![compare.wipe]);
        let dress = keys![figure.title, figure.caption, figure.ground, figure.legend];
        reads.only_for(figure.style, &[Style::Figure, Style::Window], key!(figure.style), dress);
        let parts = keys![figure.inset, figure.inset_rows, figure.insets, figure.annotations];
        let text = keys![figure.font, figure.names, figure.editable_text];
        let Figure { style, inset, .. } = *figure;
        reads.only_for(style, &[Style::Figure], key!(figure.style), &[parts, text].concat());
        reads.only_if(inset.is_some(), keys![figure.inset_rows], "`figure.inset` is not set");
        reads.only_for(
            style,
            &[Style::Figure, Style::Window],
            key!(figure.style),
            keys![figure.scale],
        );
        let cut = keys![figure.crop, figure.grid];
        reads.only_for(style, &[Style::Bare, Style::Figure], key!(figure.style), cut);
        reads
    }

    pub fn always(&mut self, keys: &[Key]) {
        self.add(keys, Effect::Picture);
    }

    pub fn only_if(&mut self, holds: bool, keys: &[Key], why_not: &str) {
        self.add(keys, if holds { Effect::Picture } else { Effect::Nothing(why_not.into()) });
    }

    /// For keys that matter only while the setting `key`, now `value`, is one of `wanted`.
    pub fn only_for<T: Choice>(&mut self, value: T, wanted: &[T], key: Key, keys: &[Key]) {
        let why_not = format!("`{key}` is `{}`", value.name());
        self.only_if(wanted.contains(&value), keys, &why_not);
    }

    /// For keys that change the picture if `holds`, and otherwise only the counts or the buffers.
    pub fn shown_if(&mut self, holds: bool, keys: &[Key], why_not: &str) {
        self.add(keys, if holds { Effect::Picture } else { Effect::Data(why_not.into()) });
    }

    pub fn multisampled_only(&mut self, keys: &[Key]) {
        self.only_if(self.settings.samples > 1, keys, "at 1x a pixel has one sample");
    }

    /// Whether some object in the scene has such a material.
    pub fn has(&self, wanted: impl Fn(&Material) -> bool) -> bool {
        self.scene.instances.iter().any(|instance| wanted(self.scene.material_of(instance)))
    }

    pub fn has_glass(&self) -> bool {
        self.has(|material| material.alpha == Alpha::Blend)
    }

    /// Adds what another view reads, apart from some tables.
    pub fn include(&mut self, other: Reads, apart_from: &[Key]) {
        let wanted = |(key, _): &(Key, _)| !key.is_among(apart_from);
        self.lines.extend(other.lines.into_iter().filter(wanted));
    }

    fn add(&mut self, keys: &[Key], effect: Effect) {
        self.lines.extend(keys.iter().map(|&key| (key, effect.clone())));
    }

    fn effects(&self, key: Key) -> impl Iterator<Item = &Effect> {
        let named = self.lines.iter().filter(move |(name, _)| key.is_among(&[*name]));
        named.map(|(_, effect)| effect)
    }

    /// Whether the view reads this key under any settings.
    pub fn offers(&self, key: Key) -> bool {
        self.effects(key).next().is_some()
    }

    pub fn effect(&self, key: Key) -> Effect {
        self.effects(key).max().cloned().unwrap_or_else(|| {
            let twin = self.lines.iter().find(|(name, _)| name.short_name() == key.short_name());
            let instead = twin.map_or(String::new(), |(name, _)| format!("; it has `{name}`"));
            Effect::Nothing(format!(
                "the {} view does not read it{instead}",
                self.settings.view.name()
            ))
        })
    }
}

impl Effect {
    /// A sentence for the user who set `key`, unless it changes the picture.
    pub fn note(&self, key: Key) -> Option<String> {
        match self {
            Self::Picture => None,
            Self::Data(why) => {
                Some(format!("`{key}` changes the counts or buffers, but not this picture: {why}."))
            }
            Self::Nothing(why) => Some(format!("`{key}` has no effect here: {why}.")),
        }
    }
}
