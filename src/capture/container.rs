//! The `.frame` file: a zip archive of a mark with the version, `frame.json`, and `blobs/N`.

use std::error::Error;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::num::NonZero;
use std::path::Path;

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use rawzip::{
    CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipArchiveWriter, ZipLocator,
};

use super::check::check;
use super::frame::Frame;
use super::{Capture, CaptureError, limits};

/// The name of the first entry, which holds the version.
const MARK: &str = "samplescope-frame";
const VERSION: u32 = 1;
const JSON: &str = "frame.json";

type Result<T, E = Box<dyn Error + Send + Sync>> = std::result::Result<T, E>;

/// Whether a file that starts so is one of ours.
pub fn is_frame(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
        && start.get(30..).is_some_and(|name| name.starts_with(MARK.as_bytes()))
}

/// Reads a file that may have come from anyone.
pub fn open(path: &Path) -> Result<Capture, CaptureError> {
    let capture = crate::inputs::open(path).map_err(Into::into).and_then(read_file);
    capture.map_err(|why| CaptureError(format!("cannot open {}: {why}", path.display())))
}

#[derive(Clone, Copy)]
struct Entry {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    /// What the archive claims.
    size: u64,
    sum: u32,
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("it is damaged or cut short ({why})")
}

fn within(what: &str, bytes: u64, limit: u64) -> Result<()> {
    match bytes <= limit {
        true => Ok(()),
        false => Err(format!("{what} is over the limit of {} MiB", limit >> 20).into()),
    }
}

fn read_file(file: File) -> Result<Capture> {
    let length = file.metadata()?.len();
    read(FileReader::from(file), length)
}

fn read(bytes: impl ReaderAt + Sync, length: u64) -> Result<Capture> {
    const FOREIGN: &str = "it is not a frame that `samplescope capture` wrote";
    let mut start = [0; 64];
    bytes.read_at(&mut start, 0)?;
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipLocator::new()
        .locate_in_reader(bytes, &mut buffer, length)
        .map_err(|(_, why)| if is_frame(&start) { damaged(why) } else { FOREIGN.into() })?;

    let (mut mark, mut json, mut blobs, mut count) = (None, None, vec![], 0);
    let mut entries = archive.entries(&mut buffer);
    while let Some(header) = entries.next_entry().map_err(damaged)? {
        count += 1;
        if count > limits::BLOBS + 2 {
            return Err(format!("it is over the limit of {} blobs", limits::BLOBS).into());
        }
        let (method, size) = (header.compression_method(), header.uncompressed_size_hint());
        let entry = Entry { place: header.wayfinder(), method, size, sum: header.crc32() };
        match &*String::from_utf8_lossy(header.file_path().as_ref()) {
            MARK => mark = Some(entry),
            JSON => json = Some(entry),
            name => blobs.extend(
                name.strip_prefix("blobs/").and_then(|n| Some((n.parse::<usize>().ok()?, entry))),
            ),
        }
    }

    let mark = mark.filter(|mark| mark.size <= 16).ok_or(FOREIGN)?;
    match String::from_utf8_lossy(&unpack(&archive, mark)?).trim().parse::<u32>() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => {
            return Err(format!("it is of version {later}, which needs a later samplescope").into());
        }
        _ => return Err(damaged("it has no version").into()),
    }
    blobs.sort_by_key(|(index, _)| *index);
    if let Some(missing) = (0..blobs.len()).find(|&index| blobs[index].0 != index) {
        return Err(damaged(format_args!("blob {missing} is missing, or is there twice")).into());
    }
    let blobs: Vec<_> = blobs.into_iter().map(|(_, entry)| entry).collect();
    let json = json.ok_or_else(|| damaged(format_args!("it has no {JSON}")))?;
    within(JSON, json.size, limits::JSON_BYTES)?;
    let frame = describe(
        &unpack(&archive, json)?,
        &blobs.iter().map(|blob| blob.size).collect::<Vec<_>>(),
    )?;
    Ok(Capture::new(frame, in_parallel(&blobs, |&blob| unpack(&archive, blob))?))
}

/// Checks a frame against the sizes of its blobs, before any of them is read.
fn describe(json: &[u8], sizes: &[u64]) -> Result<Frame> {
    within(
        "its data",
        sizes.iter().fold(0, |sum, &size| sum.saturating_add(size)),
        limits::BLOB_BYTES,
    )?;
    let frame = serde_json::from_slice(json).map_err(|why| format!("{JSON}: {why}"))?;
    check(&frame, sizes)?;
    Ok(frame)
}

fn unpack(archive: &ZipArchive<impl ReaderAt>, entry: Entry) -> Result<Vec<u8>> {
    let packed = archive.get_entry(entry.place).map_err(damaged)?;
    // Entries may overlap, and deflate can be padded without end, so the input is bounded too.
    let input = packed.reader().take(entry.size + entry.size / 8 + 64);
    let input: Box<dyn Read> = match entry.method {
        CompressionMethod::STORE => Box::new(input),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(input)),
        _ => return Err(damaged("an entry is neither stored nor deflated").into()),
    };
    let mut bytes = Vec::with_capacity(entry.size as usize);
    input.take(entry.size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    let mut sum = flate2::Crc::new();
    sum.update(&bytes);
    match (bytes.len() as u64, sum.sum()) == (entry.size, entry.sum) {
        true => Ok(bytes),
        false => Err(damaged("an entry fails its checksum").into()),
    }
}

/// Maps `work` over the items on all cores. The results keep the items' order.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    std::thread::scope(|scope| {
        let parts = items.chunks(items.len().div_ceil(threads).max(1));
        let parts: Vec<_> = parts
            .map(|part| scope.spawn(|| part.iter().map(&work).collect::<Result<Vec<_>>>()))
            .collect();
        let mut results = vec![];
        for part in parts {
            results.extend(part.join().expect("the work does not panic")?);
        }
        Ok(results)
    })
}

impl Capture {
    /// From the folder that the layer left: `frame.json`, and `blobs`, each after its length.
    pub(super) fn from_spool(folder: &Path) -> Result<Self> {
        let file = File::open(folder.join("blobs"))?;
        let mut left = file.metadata()?.len();
        let (mut file, mut blobs, mut length) = (BufReader::new(file), vec![], [0; 8]);
        while left > 0 && blobs.len() < limits::BLOBS {
            file.read_exact(&mut length)?;
            let mut blob = vec![0; u64::from_le_bytes(length).min(left) as usize];
            file.read_exact(&mut blob)?;
            left = left.saturating_sub(8 + blob.len() as u64);
            blobs.push(blob);
        }
        let json = std::fs::read(folder.join(JSON))?;
        within(JSON, json.len() as u64, limits::JSON_BYTES)?;
        let sizes: Vec<_> = blobs.iter().map(|blob| blob.len() as u64).collect();
        Ok(Self::new(describe(&json, &sizes)?, blobs))
    }

    /// The reverse of [`Self::pack`].
    pub fn unpack(bytes: &[u8]) -> Result<Self, CaptureError> {
        read(bytes, bytes.len() as u64).map_err(|why| CaptureError(why.to_string()))
    }

    /// The bytes of its `.frame` file.
    pub fn pack(&self) -> Vec<u8> {
        let json = serde_json::to_vec(&self.frame).expect("every key is a string");
        pack(&VERSION.to_string(), &json, &self.blobs).expect("writing to memory does not fail")
    }
}

pub(super) fn pack(version: &str, json: &[u8], blobs: &[Vec<u8>]) -> Result<Vec<u8>> {
    let named = [(MARK.to_owned(), version.as_bytes()), (JSON.to_owned(), json)];
    let blobs = blobs.iter().enumerate().map(|(index, blob)| (format!("blobs/{index}"), &blob[..]));
    let named: Vec<_> = named.into_iter().chain(blobs).collect();
    let deflated = in_parallel(&named, |(_, bytes)| {
        let mut encoder = DeflateEncoder::new(vec![], Compression::fast());
        encoder.write_all(bytes)?;
        Ok(Some(encoder.finish()?).filter(|packed| packed.len() < bytes.len()))
    })?;
    let mut archive = ZipArchiveWriter::new(vec![]);
    for ((name, bytes), packed) in named.iter().zip(deflated) {
        let method =
            packed.as_ref().map_or(CompressionMethod::STORE, |_| CompressionMethod::DEFLATE);
        let (mut entry, config) =
            archive.new_file(name.as_str()).compression_method(method).start()?;
        entry.write_all(packed.as_deref().unwrap_or(bytes))?;
        let mut measure = config.wrap(std::io::sink());
        measure.write_all(bytes)?;
        entry.finish(measure.finish()?.1)?;
    }
    Ok(archive.finish()?)
}
