//! The flags for the user's own shader.

use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::{Failure, Result};
use crate::files;
use crate::settings::{Key, Settings, UserShader, View, key};

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Your shader")]
pub struct ShaderArgs {
    /// Your GLSL, for the shader view, which it selects unless --view is given
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    fragment_shader: Option<PathBuf>,
    /// Your vertex stage [default: one that fits the fragment shader's inputs]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    vertex_shader: Option<PathBuf>,
    /// Define a macro, as 1 if there is no value; may be repeated
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = define)]
    define: Vec<String>,
    /// Look for includes in this folder too; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    include_dir: Vec<PathBuf>,
    /// Set a uniform or a block's member, to numbers or a quantity such as `view`; may be repeated
    #[arg(long, value_name = "NAME=V[,V...]", value_parser = assignment)]
    uniform: Vec<(String, String)>,
    /// Give a sampler an image, or a content such as `scene-depth`; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = assignment)]
    texture: Vec<(String, String)>,
    /// Feed an `in` with position, normal, uv, color, tangent or numbers; may be repeated
    #[arg(long = "input", id = "feed", value_name = "NAME=SOURCE", value_parser = assignment)]
    input: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let (name, value) = parts
        .filter(|(name, value)| !name.is_empty() && !value.is_empty())
        .ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

fn define(text: &str) -> Result<String, &'static str> {
    let is_named = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    is_named.then(|| text.into()).ok_or("expected NAME or NAME=VALUE")
}

impl ShaderArgs {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        if let Some(missing) = self.include_dir.iter().find(|folder| !folder.is_dir()) {
            return Err(Failure::input(format_args!(
                "--include-dir {}: it is not a folder",
                missing.display()
            )));
        }
        let shader = &mut settings.shader;
        for ((file, source), given) in
            shader.stages().into_iter().zip([&self.fragment_shader, &self.vertex_shader])
        {
            if given.is_some() {
                (*file, *source, settings.view) = (given.clone(), None, View::Shader);
            }
        }
        shader.guess |= self.fragment_shader.is_some();
        // `k` also sets `block.k`, so a stored guess of that name would be in its way.
        let stem = |name: &str| name.rsplit('.').next()?.split(['[', '=']).next().map(String::from);
        let named = [&self.uniform, &self.texture, &self.input].into_iter().flatten();
        let defined = self.define.iter().filter_map(|define| define.split('=').next());
        let given: Vec<_> = named.map(|(name, _)| name.as_str()).chain(defined).map(stem).collect();
        let is_other_shader = self.files().next().is_some();
        shader.forget_guesses(|name| is_other_shader || given.contains(&stem(name)));
        shader.defines.extend_from_slice(&self.define);
        shader.include_dirs.extend_from_slice(&self.include_dir);
        shader.uniforms.extend(self.uniform.iter().cloned());
        shader.inputs.extend(self.input.iter().cloned());
        shader.textures.extend(self.texture.iter().map(|(name, file)| (name.clone(), file.into())));
        Ok(())
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.fragment_shader, &self.vertex_shader].into_iter().filter_map(Option::as_deref)
    }

    /// Each flag's key, and whether it was given.
    pub fn keys(&self) -> [(bool, Key); 7] {
        [
            (self.fragment_shader.is_some(), key!(shader.file)),
            (self.vertex_shader.is_some(), key!(shader.vertex_file)),
            (!self.define.is_empty(), key!(shader.defines)),
            (!self.include_dir.is_empty(), key!(shader.include_dirs)),
            (!self.uniform.is_empty(), key!(shader.uniforms)),
            (!self.texture.is_empty(), key!(shader.textures)),
            (!self.input.is_empty(), key!(shader.inputs)),
        ]
    }
}

/// Reads the stages that flags have named, or whose files `--set` has changed since `before`. Only
/// one that a saved view has `lost` may be missing.
pub fn read(settings: &mut Settings, mut before: UserShader, lost: &[PathBuf]) -> Result<()> {
    let mut must_read = false;
    for ((file, source), (earlier, _)) in settings.shader.stages().into_iter().zip(before.stages())
    {
        if file.is_some() && file != earlier {
            *source = None;
        }
        must_read |= source.is_none() && file.as_ref().is_some_and(|file| !lost.contains(file));
    }
    let read = if must_read { files::read_stages } else { files::read_found_stages };
    read(&mut settings.shader)?;
    Ok(files::read_side_b(settings)?)
}
