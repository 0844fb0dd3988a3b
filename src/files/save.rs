//! Settings as text that leaves this run: in an export, or in the window's own folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::open::HASHES;
use super::paths::{for_each_path, named_by, with_absolute_paths, with_bare_names};
use super::relative::{Base, spelt};
use super::shader::text_on_disk;
use super::{FileError, MAX_VIEW_BYTES, OwnShaders, Result, examples, hash, side_b};
use crate::settings::{Change, Included, Key, Settings, UserShader, key};

/// Which shader text an export holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Embed {
    #[default]
    Nothing,
    WhatRan,
    /// What ran, and also any text that is in no file, though it did not run.
    AlsoUnsaved,
}

/// Where an export goes, and what it may hold.
#[derive(Clone, Debug, Default)]
pub struct Sharing {
    pub folder: PathBuf,
    pub embed: Embed,
    pub own: OwnShaders,
}

/// What a picture was really drawn from.
#[derive(Default)]
pub struct Used {
    /// The stages, which have no `names`, and the live includes.
    pub texts: Vec<Included>,
    /// A model's buffers, libraries and textures.
    pub files: Vec<PathBuf>,
}

/// A settings file, and what its maker should know of it.
pub struct SavedView {
    pub text: String,
    pub notes: Vec<String>,
}

/// The settings for the window's own folder: with absolute paths, and all shader text but what was
/// read only because a saved view named its file.
pub fn kept_text(settings: &Settings, own: &OwnShaders) -> Result<String> {
    let mut kept = settings.clone();
    let own =
        own.reaching(settings.shader.includes.iter().chain(&side_b::text_of(settings).includes));
    for_each_side(&mut kept, |shader, _| {
        for (file, source) in shader.stages() {
            source.take_if(|text| !own.may_hold(file.as_deref(), text));
        }
        shader.includes.retain(|it| own.may_hold(Some(&it.file), &it.text));
    })?;
    with_absolute_paths(&kept).to_toml().map_err(|error| FileError(error.0))
}

/// For the panels in a picture of the window: with no folder, and none of the user's shader text.
pub fn for_show(settings: &Settings) -> Result<Settings> {
    // The panels give a model by its name, and would load it again under another path.
    let mut shown = Settings { model: settings.model.clone(), ..with_bare_names(settings) };
    for_each_side(&mut shown, |shader, is_b| {
        let whose = if is_b { "Side B's" } else { "The shader's" };
        for text in shader.stages().into_iter().filter_map(|(_, text)| text.as_mut()) {
            if examples::name_of(text).is_none() {
                *text = format!("// {whose} text is left out of exports.");
            }
        }
        shader.includes.clear();
    })?;
    Ok(shown)
}

/// Whether a stage's text is in no file, so that an export must hold it or lack it.
pub fn has_unsaved_text(settings: &Settings) -> bool {
    [settings.shader.clone(), side_b::text_of(settings)].iter_mut().any(|shader| {
        let mut stages = shader.stages().into_iter();
        stages
            .any(|(file, text)| text.as_ref().is_some_and(|text| is_unsaved(file.as_deref(), text)))
    })
}

fn is_unsaved(file: Option<&Path>, text: &str) -> bool {
    let is_in_file =
        file.and_then(text_on_disk).is_some_and(|saved| saved.lines().eq(text.lines()));
    !is_in_file && examples::name_of(text).is_none()
}

/// With all shader text taken out, and samplescope's own named. `None` if some is in no file.
pub fn by_name(settings: &Settings) -> Option<Settings> {
    let mut named = settings.clone();
    let nothing = Used::default();
    let mut export = Exporter::new(settings, &Sharing::default(), &nothing);
    let includes = [&settings.shader.includes, &side_b::text_of(settings).includes].map(Vec::clone);
    let is_stale = includes.iter().flatten().any(|it| is_unsaved(Some(&it.file), &it.text));
    export.settle_text(&mut named).ok()?;
    (export.lacking.is_empty() && !is_stale).then_some(named)
}

fn for_each_side(
    settings: &mut Settings,
    mut visit: impl FnMut(&mut UserShader, bool),
) -> Result<()> {
    visit(&mut settings.shader, false);
    let said = side_b::text_of(settings);
    let mut b = said.clone();
    visit(&mut b, true);
    if b == said { Ok(()) } else { side_b::put(settings, &b) }
}

impl Sharing {
    pub fn save(&self, settings: &Settings, used: &Used) -> Result<SavedView> {
        let (mut export, mut saved) = (Exporter::new(settings, self, used), settings.clone());
        export.hash_files(settings);
        export.settle_text(&mut saved)?;

        let (base, mut unplaced) = (Base::of_user(&self.folder), BTreeSet::new());
        let bare = |path: &Path| spelt(Path::new(path.file_name().unwrap_or_default()));
        name_macro_includes(&mut saved.shader);
        for_each_path(&mut saved, |path| {
            let is_made_up = export.made_up.contains(path);
            let name = if is_made_up { Some(bare(path)) } else { base.name(path) };
            unplaced.extend(name.is_none().then(|| bare(path)));
            *path = name.unwrap_or_else(|| bare(path)).into();
        });
        let hashes = export.hashes.iter().map(|(path, hash)| {
            let name = base.name(path).filter(|_| !export.made_up.contains(path));
            (name.unwrap_or_else(|| bare(path)), toml::Value::from(hash.as_str()))
        });
        let hashes: toml::Table = hashes.collect::<BTreeMap<_, _>>().into_iter().collect();

        let mut text = saved.to_toml().map_err(|error| FileError(error.0))?;
        if !hashes.is_empty() {
            text += &format!("\n[{HASHES}]\n{hashes}");
        }
        if text.len() > MAX_VIEW_BYTES {
            return Err(FileError(format!(
                "these settings take {} MiB, and only up to {} MiB can be opened again",
                text.len().div_ceil(1 << 20),
                MAX_VIEW_BYTES >> 20
            )));
        }
        Ok(SavedView { text, notes: export.notes(&unplaced) })
    }
}

/// A define may name an include by an absolute path. It is found from the shader's folder too.
fn name_macro_includes(shader: &mut UserShader) {
    let base =
        Base::of_user(shader.file.as_deref().and_then(Path::parent).unwrap_or(Path::new("")));
    for define in &mut shader.defines {
        let quoted = define.split('"').nth(1).map(String::from);
        let Some(old) = quoted.filter(|name| Path::new(name).is_absolute()) else { continue };
        let name = Path::new(&old).file_name().unwrap_or_default().to_string_lossy();
        let new = base.name(Path::new(&old)).unwrap_or_else(|| name.into_owned());
        *define = define.replace(&old, &new);
        let names = shader.includes.iter_mut().flat_map(|it| &mut it.names);
        names.filter(|name| **name == old).for_each(|name| name.clone_from(&new));
    }
}

struct Exporter<'a> {
    embed: Embed,
    own: OwnShaders,
    used: &'a Used,
    hashes: BTreeMap<PathBuf, String>,
    /// Names given to text that has no file, so that opening the export asks for it.
    made_up: Vec<PathBuf>,
    embedded: BTreeSet<String>,
    /// In no file, and left out.
    lacking: BTreeSet<String>,
    /// Read only because a saved view named them.
    withheld: BTreeSet<String>,
}

impl<'a> Exporter<'a> {
    fn new(settings: &Settings, sharing: &Sharing, used: &'a Used) -> Self {
        let own = sharing.own.reaching(used.texts.iter().chain(&settings.shader.includes));
        let (hashes, made_up, embedded, lacking, withheld) = Default::default();
        Self { embed: sharing.embed, own, used, hashes, made_up, embedded, lacking, withheld }
    }

    /// Hashes only files that were really read: a hash gives a little away, and a view can name any file.
    fn hash_files(&mut self, settings: &Settings) {
        let (mut rest, texts) = (settings.clone(), &self.used.texts);
        let _ = for_each_side(&mut rest, |shader, _| {
            (shader.file, shader.vertex_file, shader.includes) = Default::default();
        });
        for path in named_by(&rest).iter().chain(&self.used.files) {
            if crate::inputs::was_read(path) && !self.hashes.contains_key(path) {
                self.hashes.extend(hash::of_file(path).map(|hash| (path.clone(), hash)));
            }
        }
        for it in texts.iter().filter(|it| it.file != Path::new("")) {
            self.hash_text(&it.file, &it.text);
        }
    }

    fn hash_text(&mut self, file: &Path, text: &str) {
        if self.own.may_hold(Some(file), text) {
            self.hashes.insert(file.to_owned(), hash::of_own_text(text));
        } else if self.ran(text) {
            self.hashes.insert(file.to_owned(), hash::of_text(text));
        }
    }

    fn ran(&self, text: &str) -> bool {
        self.used.texts.iter().any(|it| it.text == text)
    }

    fn settle_text(&mut self, settings: &mut Settings) -> Result<()> {
        // A grid's shaders are named by no key of their own, so their text goes with the includes.
        if !settings.figure.grid.is_empty() {
            let a = &mut settings.shader;
            let named = [Some(PathBuf::new()), a.file.clone(), a.vertex_file.clone()];
            let is_other = |it: &&Included| !named.contains(&Some(it.file.clone()));
            let mut more: Vec<_> = self.used.texts.iter().filter(is_other).cloned().collect();
            more.retain(|it| !a.includes.contains(it));
            a.includes.append(&mut more);
        }
        for_each_side(settings, |shader, is_b| {
            let side = if is_b { "-b" } else { "" };
            for ((file, source), ending) in shader.stages().into_iter().zip(["frag", "vert"]) {
                self.settle_stage(file, source, format!("untitled{side}.{ending}").into());
            }
            shader.includes.retain(|it| {
                let ran = self
                    .used
                    .texts
                    .iter()
                    .any(|ran| (&ran.file, &ran.text) == (&it.file, &it.text));
                ran && self.embeds(Some(&it.file), &it.text, true)
            });
        })?;
        let mut holds_no_text = |entry: &Change| {
            let Ok((key, values)) = entry.parts() else { return true };
            let has_text = key.is_shader_text() || key == key!(shader) && may_hold_text(values);
            let goes = has_text && self.embed == Embed::Nothing;
            self.lacking.extend(goes.then(|| format!("the values of `{key}`")));
            !goes
        };
        settings.figure.grid.retain(&mut holds_no_text);
        settings.compare.b.retain(holds_no_text);
        Ok(())
    }

    fn settle_stage(
        &mut self,
        file: &mut Option<PathBuf>,
        source: &mut Option<String>,
        untitled: PathBuf,
    ) {
        let Some(text) = source.take() else { return };
        if let (None, Some(example)) = (&file, examples::name_of(&text)) {
            return *file = Some(example);
        }
        let ran = self.ran(&text);
        if self.embeds(file.as_deref(), &text, ran) {
            *source = Some(text.clone());
        } else if file.is_none() {
            self.made_up.push(file.insert(untitled).clone());
        }
        if let Some(file) = file {
            self.hash_text(file, &text);
        }
    }

    /// Decides on one text, and files it for the notes.
    fn embeds(&mut self, file: Option<&Path>, text: &str, ran: bool) -> bool {
        let is_unsaved = is_unsaved(file, text);
        let is_wanted = match self.embed {
            Embed::Nothing => false,
            Embed::WhatRan => ran,
            Embed::AlsoUnsaved => ran || is_unsaved,
        };
        let is_embedded = is_wanted && self.own.may_hold(file, text);
        let list = match (is_embedded, is_wanted) {
            (true, _) => &mut self.embedded,
            (_, true) => &mut self.withheld,
            _ if is_unsaved => &mut self.lacking,
            _ => return false,
        };
        list.insert(file.map_or("the untitled shader".into(), |file| file.display().to_string()));
        is_embedded
    }

    fn notes(&self, unplaced: &BTreeSet<String>) -> Vec<String> {
        let remedy = match self.embed {
            Embed::Nothing => "Embedding the shader (--embed-shader) adds it",
            _ => "It did not run in this picture",
        };
        let lists = [
            (&self.embedded, "this export holds the text of", String::new()),
            (&self.lacking, "this export will lack the text of", format!(", which is in no file. {remedy}")),
            (
                &self.withheld,
                "this export does not hold the text of",
                ", which only a saved view named. To embed a shader, open it yourself (--fragment-shader)".into(),
            ),
            (
                unplaced,
                "this export gives no folder for",
                ", since that would hold a user name or a drive. Keep it beside the export".into(),
            ),
        ];
        let said =
            lists.into_iter().filter(|(names, ..)| !names.is_empty()).map(|(names, start, end)| {
                format!("{start} {}{end}", Vec::from_iter(names.iter().cloned()).join(", "))
            });
        let mut notes: Vec<_> = said.collect();
        if self.embed == Embed::WhatRan && notes.is_empty() {
            notes.push("no shader of yours ran in this picture, so no text is embedded".into());
        }
        notes
    }
}

/// For one or more values of the whole `shader` table. What cannot be parsed may hold anything.
fn may_hold_text(tables: &str) -> bool {
    let is_text =
        |name: &String| Key::named(&format!("shader.{name}")).is_ok_and(Key::is_shader_text);
    let tables = format!("[{tables}]").parse().and_then(toml::Value::try_into::<Vec<toml::Table>>);
    tables.map_or(true, |tables| tables.iter().flat_map(toml::Table::keys).any(is_text))
}

#[test]
fn a_table_holds_text_by_its_keys_however_they_are_spelt_and_not_by_its_values() {
    assert!(!may_hold_text("{ file = 'source/includes.frag' }, { defines = ['source'] }"));
    assert!(may_hold_text("{ file = 'a.frag' }, { vertex_source = '}, {' }"));
    assert!(may_hold_text(r#"{ "\u0073ource" = 'void main() {}' }"#));
    assert!(may_hold_text("{ source = 'unfinished"));
}
