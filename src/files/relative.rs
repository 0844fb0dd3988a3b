//! How an export names a file: from its own folder, and with nothing that tells who made it.

use std::path::{Component, Path, PathBuf};

use crate::inputs::identity;
use crate::settings::{Choice, Content, Included};

/// Each folder is held as it was spelt, and with its links followed.
pub(super) struct Base {
    folder: [PathBuf; 2],
    home: Option<[PathBuf; 2]>,
    user_names: Vec<String>,
}

fn both_ways(folder: &Path) -> [PathBuf; 2] {
    let absolute = std::path::absolute(Path::new(".").join(folder)).unwrap_or(folder.to_owned());
    let spelt = Included::path_of(&absolute, "");
    [spelt.clone(), absolute.canonicalize().unwrap_or(spelt)]
}

impl Base {
    pub fn of_user(folder: &Path) -> Self {
        let names = ["USER", "USERNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
        Self::new(folder, std::env::home_dir().as_deref(), names.collect())
    }

    pub fn new(folder: &Path, home: Option<&Path>, user_names: Vec<String>) -> Self {
        Self { folder: both_ways(folder), home: home.map(both_ways), user_names }
    }

    /// `None` if no way leads there, as to another drive, or if each way spells the user's name.
    pub fn name(&self, path: &Path) -> Option<String> {
        let targets = match path.parent().zip(path.file_name()) {
            Some((folder, name)) => both_ways(folder).map(|folder| folder.join(name)),
            None => both_ways(path),
        };
        let is_right = |way: &PathBuf| identity(way) == identity(path);
        let ways = self.folder.iter().flat_map(|from| targets.iter().map(move |to| (from, to)));
        let ways = ways.filter(|(from, to)| !self.enters_home(from, to));
        let ways = ways.filter_map(|(from, to)| way(from, to));
        let ways = ways.filter(|way| !path.exists() || is_right(&self.folder[1].join(way)));
        let shortest = ways.map(|way| spelt(&way)).filter(|way| !self.tells_name(way));
        shortest.min_by_key(|way| way.matches("../").count()).or_else(|| {
            let mut homes = self.home.iter().flatten();
            let rest =
                homes.find_map(|home| targets.iter().find_map(|to| to.strip_prefix(home).ok()));
            Some(format!("~/{}", spelt(rest?))).filter(|way| !self.tells_name(way))
        })
    }

    fn enters_home(&self, from: &Path, to: &Path) -> bool {
        self.home.iter().flatten().any(|home| to.starts_with(home) && !from.starts_with(home))
    }

    /// Whether a path that leaves the export's folder spells the user's name, as `../../media/NAME` does.
    fn tells_name(&self, way: &str) -> bool {
        let is_name = |part: &str| self.user_names.iter().any(|it| it.eq_ignore_ascii_case(part));
        (way.starts_with("../") || way.starts_with("~/")) && way.split('/').any(is_name)
    }
}

fn way(from: &Path, to: &Path) -> Option<PathBuf> {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    (shared > 0).then(|| up.chain(to.components().skip(shared)).collect())
}

/// The path with `/` separators, and with `./` first where it could be read as `~`, a drive or a keyword.
pub(super) fn spelt(way: &Path) -> String {
    let parts: Vec<_> = way.iter().map(|part| part.to_string_lossy()).collect();
    match parts.join("/") {
        text if text.is_empty() => ".".into(),
        text if text.starts_with('~') || text.contains(':') || Content::named(&text).is_some() => {
            format!("./{text}")
        }
        text => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_leads_to_its_file_and_never_through_the_users_name() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        for (folder, file, expected) in [
            ("home/kim/work", "home/kim/work/art/a.glb", Some("art/a.glb")),
            ("home/kim/work/out", "home/kim/art/a.glb", Some("../../art/a.glb")),
            ("home/kim/work", "home/kim/work/out/../a.glb", Some("a.glb")),
            ("tmp", "home/kim/art/a.glb", Some("~/art/a.glb")),
            ("home", "home/kim/art/a.glb", Some("~/art/a.glb")),
            ("home/kim", "data/a.glb", Some("../../data/a.glb")),
            ("home/kim", "media/kim/disk/a.glb", None),
            ("media/kim/disk", "media/kim/disk/a.glb", Some("a.glb")),
            ("tmp", "tmp/~/a.glb", Some("./~/a.glb")),
            ("tmp", "tmp/noise", Some("./noise")),
        ] {
            std::fs::create_dir_all(at(folder)).unwrap();
            std::fs::create_dir_all(at(file).parent().unwrap()).unwrap();
            std::fs::write(at(file), "").unwrap();
            let base = Base::new(&at(folder), Some(&at("home/kim")), vec!["kim".into()]);
            assert_eq!(base.name(&at(file)).as_deref(), expected, "{file} from {folder}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_inside_the_folder_is_kept_and_one_above_it_is_followed() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        for folder in ["deep/er/work", "store"] {
            std::fs::create_dir_all(at(folder)).unwrap();
        }
        std::fs::write(at("store/a.glb"), "").unwrap();
        std::os::unix::fs::symlink(at("store"), at("deep/er/work/art")).unwrap();
        std::os::unix::fs::symlink(at("deep/er/work"), at("work")).unwrap();
        let base = Base::new(&at("work"), None, vec![]);
        assert_eq!(base.name(&at("work/art/a.glb")).unwrap(), "art/a.glb");
        assert_eq!(base.name(&at("store/a.glb")).unwrap(), "../../../store/a.glb");
    }
}
