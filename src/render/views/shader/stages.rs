//! From the user's text to translated stages, and what the driver says that they declare.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use super::examples::EXAMPLES;
use super::fitting::{is_ours, match_by_name_or_location, part_unlike_blocks, settle_images};
use super::includes::Carried;
use super::language;
use super::missing::{self, Missing};
use super::overloads::{self, BuiltIn};
use super::varyings::{self, Varying};
use crate::glsl::{self, Destination, File, LineMap, Loops, Unit, UserStage, sections};
use crate::gpu::{Caps, Gpu, GpuError, Interface, Shader, ShaderStage, Source, TexelFormat};
use crate::render::error::{RenderError, Result};
use crate::render::frame::{Display, Recorder};
use crate::settings::{Encoding, UserShader};

pub struct Stages {
    pub fragment: Unit,
    pub vertex: Option<Unit>,
    pub interface: Interface,
    pub varyings: Vec<Varying>,
    pub loops: Loops,
    /// A bit for each `gl_ClipDistance` that the vertex stage writes.
    pub clip_distances: u8,
    /// The format of each image, and whether the shader stores to it.
    pub images: BTreeMap<String, (TexelFormat, bool)>,
    /// Macros that the user's program must define, and that were guessed.
    pub guessed_defines: Vec<(String, u32)>,
    /// What a piglit test sets.
    pub test_uniforms: Vec<(String, String)>,
    pub remarks: Vec<String>,
}

impl Stages {
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.vertex.iter().chain([&self.fragment])
    }

    pub fn is_shadertoy(&self) -> bool {
        self.fragment.mentions("mainImage")
    }

    pub fn display(&self, own: &UserShader) -> Display {
        match own.encoding {
            Encoding::Auto if self.is_shadertoy() => Display::Encoded,
            Encoding::Auto | Encoding::Linear => Display::Linear,
            Encoding::Srgb => Display::Encoded,
        }
    }
}

/// All that [`Stages`] depend on.
#[derive(PartialEq)]
struct StagesKey {
    text: UserShader,
    samples: u32,
    disabled: Vec<String>,
}

/// The last two translations, so that both sides of a comparison stay cached.
#[derive(Default)]
struct Recent(RefCell<Vec<(StagesKey, Rc<Stages>)>>);

pub fn of(frame: &Recorder) -> Result<Rc<Stages>> {
    let own = &frame.settings.shader;
    own.check_read().map_err(|error| RenderError::Shader(error.0))?;
    let text = UserShader {
        source: own.source.clone(),
        file: own.file.clone(),
        vertex_source: own.vertex_source.clone(),
        vertex_file: own.vertex_file.clone(),
        defines: own.defines.clone(),
        includes: own.includes.clone(),
        ..UserShader::default()
    };
    let mut key = StagesKey {
        text,
        samples: frame.plan.samples,
        disabled: frame.settings.disabled_extensions.clone(),
    };
    let recent = frame.stock.memory.of::<Recent>();
    let mut recent = recent.0.borrow_mut();
    // Of the uniforms' values, only those of specialisation constants go into the text.
    let constants_of = |stages: &Stages| {
        let names = stages.units().flat_map(|unit| &unit.constants);
        names
            .filter_map(|(name, _)| Some((name.clone(), own.uniforms.get(name)?.clone())))
            .collect()
    };
    for (known, stages) in recent.iter() {
        key.text.uniforms = constants_of(stages);
        if *known == key {
            return Ok(stages.clone());
        }
    }
    key.text.uniforms.clone_from(&own.uniforms);
    let stages = Rc::new(read(frame.gpu, &frame.plan.caps, &key)?);
    key.text.uniforms = constants_of(&stages);
    recent.truncate(1);
    recent.insert(0, (key, stages.clone()));
    Ok(stages)
}

fn read(
    gpu: &Gpu,
    caps: &Caps,
    StagesKey { text: own, samples, .. }: &StagesKey,
) -> Result<Stages> {
    let mut guessed =
        Vec::from_iter(macro_for_main(own, caps).map(|(name, n)| (name, Missing::Macro(n))));
    let mut hidden = BTreeSet::new();
    loop {
        let error = match attempt(gpu, caps, own, &guessed, &hidden) {
            Err(RenderError::Shader(error)) => error,
            other => return other,
        };
        let words = missing::missed_by(&error);
        let is_new = |word: &&str| guessed.iter().all(|(known, _)| known != word);
        let more: Vec<_> = (words.iter().copied().filter(is_new))
            .filter_map(|word| Some((word.into(), Missing::guess(word, *samples)?)))
            .collect();
        let mut built_ins = overloads::missed_by(gpu, &error);
        built_ins.retain(|found| !hidden.contains(found));
        if more.is_empty() && built_ins.is_empty() {
            let is_macro = |word: &&&str| missing::looks_like_a_macro(word);
            let hint = words.iter().find(is_macro).map_or(String::new(), |word| {
                format!("\nIf your program defines {word}, give it too: --define {word}=VALUE")
            });
            return Err(RenderError::Shader(
                match own.source.as_deref().and_then(glsl::other_language) {
                    Some(why) => {
                        format!("{}: {why}", stage_name(own.file.as_deref(), UserStage::Fragment))
                    }
                    None => error + &hint,
                },
            ));
        }
        guessed.extend(more);
        hidden.extend(built_ins);
    }
}

/// A macro and a value that bring a `main` to light, in a file that has one for each of its passes.
fn macro_for_main(own: &UserShader, caps: &Caps) -> Option<(String, u32)> {
    let name = stage_name(own.file.as_deref(), UserStage::Fragment);
    let file = File { name, text: own.source.as_deref()?.into() };
    let expand = |more: Option<String>| {
        let defines: Vec<_> = own.macros().chain(more).collect();
        glsl::expand(&file, &defines, &mut Carried { includes: &own.includes, caps }).ok()
    };
    let asked = expand(None).filter(|text| !has_main(text))?.undefined;
    let is_stage = |name: &String| {
        [UserStage::Vertex, UserStage::Fragment].iter().any(|role| role.is_named_by(name))
    };
    if asked.iter().any(is_stage) {
        return None;
    }
    let mut tries =
        [1, 2].into_iter().flat_map(|n| asked.iter().take(16).map(move |name| (name.clone(), n)));
    tries.find(|(name, n)| expand(Some(format!("{name} {n}"))).is_some_and(|text| has_main(&text)))
}

fn has_main(text: &glsl::Expanded) -> bool {
    text.tokens.iter().any(|token| token.is("main") || token.is("mainImage"))
}

pub fn stage_name(file: Option<&Path>, role: UserStage) -> String {
    let unnamed = if role == UserStage::Vertex { "the vertex shader" } else { "the shader" };
    file.map_or(unnamed.into(), |file| file.display().to_string())
}

fn attempt(
    gpu: &Gpu,
    caps: &Caps,
    own: &UserShader,
    guessed: &[(String, Missing)],
    hidden: &BTreeSet<BuiltIn>,
) -> Result<Stages> {
    let source = own.source.as_deref().unwrap_or(EXAMPLES[0].source);
    let guessed_defines: Vec<_> =
        guessed.iter().filter_map(|(name, what)| Some((name.clone(), what.count()?))).collect();
    let defines = guessed_defines.iter().map(|(name, n)| format!("{name} {n}"));
    let defines: Vec<_> = defines.chain(own.macros()).collect();
    let stage = |text: &str, file: &Option<_>, role| -> Result<_> {
        let name = stage_name(Option::as_deref(file), role);
        let mut found = translate(own, caps, File { name, text: text.into() }, role, &defines)
            .map_err(RenderError::Shader)?;
        if let Some((unit, _)) = &mut found {
            guessed.iter().for_each(|(name, what)| what.declare(name, unit, role));
            overloads::restore(hidden, unit);
        }
        Ok(found)
    };
    let lacks_main = |file: &Option<_>, role| {
        RenderError::Shader(format!("{} has no main()", stage_name(Option::as_deref(file), role)))
    };
    let (mut fragment, is_marked) = stage(source, &own.file, UserStage::Fragment)?
        .ok_or_else(|| lacks_main(&own.file, UserStage::Fragment))?;
    let mut vertex = match &own.vertex_source {
        Some(text) => {
            let found = stage(text, &own.vertex_file, UserStage::Vertex)?;
            Some(found.ok_or_else(|| lacks_main(&own.vertex_file, UserStage::Vertex))?)
        }
        None if is_marked => {
            stage(source, &own.file, UserStage::Vertex)?.filter(|(_, marked)| *marked)
        }
        None => None,
    }
    .map(|(unit, _)| unit);

    let mut remarks = vec![];
    if let (Some(other), None) = (sections::other_stages(source).first(), &own.vertex_source) {
        remarks.push(format!(
            "Its `{other}` stage cannot be run, so its vertex stage is left out too."
        ));
        vertex = None;
    }
    language::settle_extensions(&mut fragment, caps, &mut remarks);
    if let Some(vertex) = &mut vertex {
        match_by_name_or_location(vertex, &mut fragment);
        part_unlike_blocks(vertex, &fragment);
    }
    let (mut images, mut loops) = (BTreeMap::new(), Loops::default());
    for unit in vertex.iter_mut().chain([&mut fragment]) {
        settle_images(unit, &mut images);
        loops.guard(&mut unit.declarations, &unit.files);
        remarks.append(&mut unit.remarks);
    }
    let interface = reflect(gpu, own, vertex.as_ref(), &fragment)?;
    let alone = vertex.as_ref().map(|_| reflect(gpu, own, None, &fragment)).transpose()?;
    let varyings =
        varyings::of(&alone.as_ref().unwrap_or(&interface).inputs, &fragment, vertex.as_ref());
    let clip_distances = vertex.as_ref().map_or(Some(0), Unit::clip_distances).ok_or_else(|| {
        RenderError::Shader(
            "it is not plain which of `gl_ClipDistance` to enable. Redeclare it with a number for its size".into(),
        )
    })?;
    let test_uniforms = sections::piglit_uniforms(source);
    Ok(Stages {
        fragment,
        vertex,
        interface,
        varyings,
        loops,
        clip_distances,
        images,
        guessed_defines,
        test_uniforms,
        remarks,
    })
}

/// The stage, if the text has a `main` for it, and whether the text singles that stage out.
fn translate(
    own: &UserShader,
    caps: &Caps,
    File { name, text }: File,
    role: UserStage,
    defines: &[String],
) -> Result<Option<(Unit, bool)>, String> {
    let section = sections::section(&text, role);
    if section.is_none()
        && role == UserStage::Vertex
        && sections::section(&text, UserStage::Fragment).is_some()
    {
        return Ok(None);
    }
    let mut is_marked = section.is_some();
    let file = File { name, text: section.unwrap_or_else(|| sections::unquoted(&text)).into() };
    let mut host = Carried { includes: &own.includes, caps };
    let mut expanded = glsl::expand(&file, defines, &mut host)?;
    // One file for both stages, with a macro for each.
    let selectors: Vec<_> =
        expanded.undefined.iter().filter(|name| role.is_named_by(name)).collect();
    if !has_main(&expanded) || (role == UserStage::Vertex && !selectors.is_empty()) {
        let selectors = selectors.into_iter().map(|name| format!("{name} 1"));
        let defines: Vec<_> = defines.iter().cloned().chain(selectors).collect();
        (expanded, is_marked) = (glsl::expand(&file, &defines, &mut host)?, true);
    }
    if !has_main(&expanded) {
        return Ok(None);
    }
    let (renderer, advertised) = (&caps.driver.renderer, &caps.advertised);
    let target = Destination {
        renderer,
        advertised,
        is_ours: &is_ours,
        constants: &own.uniforms,
        keeps_precision: false,
    };
    Ok(Some((Unit::read(expanded, role, &target)?, is_marked)))
}

/// Asks the driver what the stages use. It lists only what affects the outputs, so everything that can matter
/// in any later draw must matter here, or that draw would have a sampler that nothing feeds.
fn reflect(
    gpu: &Gpu,
    own: &UserShader,
    vertex: Option<&Unit>,
    fragment: &Unit,
) -> Result<Interface> {
    let (mut lines, mut fragment) = (LineMap::default(), fragment.clone());
    // Early tests would make the driver drop what only feeds depth or stencil, yet a switch can
    // remove them later.
    (fragment.early_tests, fragment.post_depth) = (false, false);
    if fragment.mentions(language::EXPORT) {
        fragment.hook_main("", &format!("if ({} == 1) discard;", language::EXPORT_STAND_IN));
    }
    let units = vertex.map(|unit| (ShaderStage::Vertex, unit)).into_iter();
    let stages = units.chain([(ShaderStage::Fragment, &fragment)]).map(|(stage, unit)| {
        (stage, Source::Text((language::preamble(unit) + &lines.write(unit)).into()))
    });
    let shader = Shader { stages: stages.collect(), defines: BTreeMap::new() };
    let mut interface = gpu.reflect(&shader).map_err(|error| blame(error.into(), own, &lines))?;
    interface.uniforms.retain(|(uniform, _)| !uniform.name.starts_with("lab_"));
    Ok(interface)
}

/// Puts a compiler's complaint in the user's terms.
pub fn blame(error: RenderError, own: &UserShader, lines: &LineMap) -> RenderError {
    let RenderError::Gpu(GpuError::Compile { log, .. }) = error else { return error };
    let log = lines.explain(&log);
    let vertex = stage_name(own.vertex_file.as_deref(), UserStage::Vertex);
    let name = match own.vertex_source.is_some() && log.starts_with(&vertex) {
        true => vertex,
        false => stage_name(own.file.as_deref(), UserStage::Fragment),
    };
    let hint = match own.vertex_source.is_some() && log.contains("previous stage") {
        true => "\nIf a geometry shader comes between the two, leave the vertex shader out.",
        false => "",
    };
    RenderError::Shader(format!("{name} does not compile:\n{log}{hint}"))
}
