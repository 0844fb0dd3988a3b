//! The folder in which a frame is handed to the command: `frame.json`, and `blobs`, which has each
//! blob after its length in eight bytes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Result;
use crate::limits;

pub struct Spool {
    folder: PathBuf,
    /// The process that is to remove the folder, unless it has been handed over.
    owner: Option<u32>,
    blobs: File,
    bytes: u64,
    hasher: RandomState,
    /// By length and hash.
    indices: HashMap<(usize, u64), u32>,
}

fn failed(error: std::io::Error) -> String {
    format!("it could not write to the temporary folder: {error}")
}

/// Fails if a blob of this size could not be stored, so that it is not even read.
pub fn room_for(bytes: u64) -> Result<usize> {
    match bytes <= limits::BLOB_BYTES {
        true => Ok(bytes as usize),
        false => Err(format!("its data is over the limit of {} GiB", limits::BLOB_BYTES >> 30)),
    }
}

impl Spool {
    pub fn new(parent: &Path) -> Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let process = std::process::id();
        let folder = parent.join(format!("spool-{process}-{}", COUNT.fetch_add(1, Relaxed)));
        let blobs = fs::create_dir(&folder).and_then(|()| File::create(folder.join("blobs")));
        Ok(Self {
            blobs: blobs.map_err(failed)?,
            folder,
            owner: Some(process),
            bytes: 0,
            hasher: RandomState::new(),
            indices: HashMap::new(),
        })
    }

    /// The index of a blob with these bytes.
    pub fn add(&mut self, bytes: &[u8]) -> Result<u32> {
        let key = (bytes.len(), self.hasher.hash_one(bytes));
        if let Some(&index) = self.indices.get(&key) {
            return Ok(index);
        }
        self.bytes += bytes.len() as u64;
        room_for(self.bytes)?;
        let length = (bytes.len() as u64).to_le_bytes();
        self.blobs.write_all(&length).and_then(|()| self.blobs.write_all(bytes)).map_err(failed)?;
        let index = self.indices.len() as u32;
        self.indices.insert(key, index);
        Ok(index)
    }

    pub fn finish(&self, json: &str) -> Result {
        fs::write(self.folder.join("frame.json"), json).map_err(failed)
    }

    /// The folder's name.
    pub fn hand_over(mut self) -> String {
        self.owner = None;
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        if self.owner == Some(std::process::id()) {
            // The command removes all that is left.
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}
