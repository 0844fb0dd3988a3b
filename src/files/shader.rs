//! Reading the user's shader into the settings, with all that it may include.

use std::path::{Path, PathBuf};

use super::{FileError, MAX_TEXT_BYTES, Result, examples, read_text};
use crate::glsl::{MOST_BYTES, MOST_INCLUDES, named_files};
use crate::settings::{Included, UserShader};

/// How far above the shader's own folder an include is looked for, since engines name theirs from
/// some root.
const MOST_PARENTS: usize = 5;

/// Reads each stage that has a file and no text yet, and what those include.
pub fn read_stages(shader: &mut UserShader) -> Result<()> {
    read_stages_if(shader, |_| true)
}

/// A stage whose file is not there is left with no text, which is an error only once it is drawn.
pub fn read_found_stages(shader: &mut UserShader) -> Result<()> {
    read_stages_if(shader, Path::is_file)
}

fn read_stages_if(shader: &mut UserShader, is_wanted: fn(&Path) -> bool) -> Result<()> {
    let (mut is_new, embedded) = (false, stages_of_a_grid(shader));
    for (file, source) in shader.stages().into_iter().filter(|(_, source)| source.is_none()) {
        let Some(path) = file.clone() else { continue };
        if examples::is_named_by(&path) {
            (*file, *source) = (None, Some(examples::text_of(&path)?));
        } else if let Some(stage) = embedded.iter().find(|stage| stage.file == path) {
            *source = Some(stage.text.clone());
        } else if is_wanted(&path) {
            (*source, is_new) = (Some(read_text(&path)?), true);
        }
    }
    if is_new { reread_includes(shader) } else { add_includes(shader) }
}

/// The shader stages of a grid's cells. A figure stores them as includes that no `#include` names.
fn stages_of_a_grid(shader: &UserShader) -> Vec<Included> {
    shader.includes.iter().filter(|known| known.names.is_empty()).cloned().collect()
}

/// Only to compare with: unlike [`read_text`], it does not count as read.
pub(super) fn text_on_disk(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= MAX_TEXT_BYTES as u64)?;
    Some(crate::text::decode(&std::fs::read(path).ok()?).text.into_owned())
}

/// Reads the includes afresh. One that has gone keeps the text that the settings carry.
pub fn reread_includes(shader: &mut UserShader) -> Result<()> {
    let mut fresh = UserShader { includes: stages_of_a_grid(shader), ..shader.clone() };
    gather(&mut fresh, &shader.includes)?;
    shader.includes = fresh.includes;
    Ok(())
}

/// Reads the includes that the settings do not carry yet. It goes by the text of every branch, so
/// that no driver or define can ask for more. One that is missing is an error only once it is live.
pub fn add_includes(shader: &mut UserShader) -> Result<()> {
    gather(shader, &[])
}

fn gather(shader: &mut UserShader, carried: &[Included]) -> Result<()> {
    let folder_of = |file: &Path| file.parent().unwrap_or(file).to_owned();
    let stages = [(&shader.file, &shader.source), (&shader.vertex_file, &shader.vertex_source)];
    let homes: Vec<_> =
        stages.iter().filter_map(|(file, _)| file.as_deref().map(folder_of)).collect();
    let above = |home: &PathBuf| {
        let parents =
            (0..=MOST_PARENTS).map(|up| std::iter::repeat_n("..", up).collect::<PathBuf>());
        parents.map(|up| home.join(up)).collect::<Vec<_>>()
    };
    let roots: Vec<_> =
        shader.include_dirs.iter().cloned().chain(homes.iter().flat_map(above)).collect();

    let defines = shader.defines.iter().map(|define| format!("#define {define}\n"));
    let mut unread = vec![(homes.first().cloned(), named_files(&defines.collect::<String>()))];
    let carried_texts = shader.includes.iter().map(|known| (Some(&known.file), Some(&known.text)));
    for (file, text) in
        stages.iter().map(|(file, text)| (file.as_ref(), text.as_ref())).chain(carried_texts)
    {
        unread.extend(text.map(|text| (file.map(|file| folder_of(file)), named_files(text))));
    }
    // What came with the settings is not looked for again: the disk may have changed since.
    let settled: Vec<_> = shader.includes.iter().flat_map(|known| known.names.clone()).collect();

    while let Some((folder, names)) = unread.pop() {
        for name in names.into_iter().filter(|name| !settled.contains(name)) {
            let rooted = spellings(&name)
                .into_iter()
                .flat_map(|path| roots.iter().map(move |root| Included::path_of(root, &path)));
            let found = (folder.iter().map(|folder| Included::path_of(folder, &name)))
                .chain(rooted)
                .find(|file| file.is_file());
            let old = carried.iter().find(|known| known.names.contains(&name));
            let Some(file) = found.as_ref().or(old.map(|old| &old.file)) else { continue };
            if let Some(known) = shader.includes.iter_mut().find(|known| is_same(&known.file, file))
            {
                known.names.extend((!known.names.contains(&name)).then_some(name));
                continue;
            }
            let text = match old.filter(|_| found.is_none()) {
                Some(old) => old.text.clone(),
                None => read_text(file)?,
            };
            unread.push((Some(folder_of(file)), named_files(&text)));
            shader.includes.push(Included { file: file.clone(), names: vec![name], text });
            check_limits(&shader.includes, file)?;
        }
    }
    Ok(())
}

/// The paths from a root that a name may mean, the plainest first. Engines put a namespace before
/// it, keep a folder for includes, and leave the ending off.
fn spellings(name: &str) -> [String; 5] {
    let name = name.trim_start_matches('/');
    let path = name.split_once(':').map_or(name, |(_, path)| path);
    let (ended, filed) = (format!("{path}.glsl"), format!("include/{path}"));
    [name.into(), path.into(), ended, filed.clone(), filed + ".glsl"]
}

fn is_same(a: &Path, b: &Path) -> bool {
    a == b
        || (a.file_name() == b.file_name()
            && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b)))
}

fn check_limits(includes: &[Included], last: &Path) -> Result<()> {
    let bytes: usize = includes.iter().map(|known| known.text.len()).sum();
    if bytes > MOST_BYTES || includes.len() > MOST_INCLUDES {
        let (mib, files) = (MOST_BYTES >> 20, MOST_INCLUDES);
        let why = format_args!(
            "with it, the shader's includes pass the limit of {mib} MiB or {files} files"
        );
        return Err(FileError::reading(last, why));
    }
    Ok(())
}
