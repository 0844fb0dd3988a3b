//! Finished scores, kept in the window's folder, since they can take minutes to find.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use crate::files;
use crate::quality::Assessment;
use crate::settings::scored;
use crate::ui::lab::Lab;
use crate::ui::store::Store;

/// The file for the scores of the picture as it stands. Its name covers all that they depend on:
/// this release, the driver, the settings, and when each file was last changed.
fn file(store: &Store, lab: &Lab) -> PathBuf {
    let (settings, mut hasher) = (scored(&lab.shown()), DefaultHasher::new());
    let (driver, text) = (&lab.caps.driver, files::with_bare_names(&settings).to_toml().ok());
    (env!("CARGO_PKG_VERSION"), &driver.renderer, &driver.version, text).hash(&mut hasher);
    for path in files::named_by(&settings).iter().chain(&lab.scene().files) {
        let stamp = path.metadata().map(|it| (it.len(), it.modified().ok())).ok();
        (crate::inputs::identity(path), stamp).hash(&mut hasher);
    }
    store.0.join("scores").join(format!("{:016x}.json", hasher.finish()))
}

/// Scores that cannot be read are measured again.
pub fn recall(store: &Store, lab: &Lab) -> Option<Assessment> {
    serde_json::from_slice(&std::fs::read(file(store, lab)).ok()?).ok()
}

/// A failed write is ignored: the scores are measured again, and the window warns of the folder already.
pub fn keep(store: &Store, lab: &Lab, report: &Assessment) {
    let _ = serde_json::to_vec(report).map(|json| store.add(&file(store, lab), &json));
}
