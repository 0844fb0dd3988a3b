//! PNG files that carry their settings and the driver's name, as iTXt chunks.

use std::io::BufReader;
use std::path::Path;

use png::text_metadata::ITXtChunk;

use super::{FileError, MAX_VIEW_BYTES, Result};
use crate::gpu::Driver;
use crate::settings::Figure;

const SETTINGS_KEYWORD: &str = "samplescope settings";
const DRIVER_KEYWORD: &str = "samplescope driver";

/// A picture: sRGB-encoded RGBA, top row first. Its alpha is not multiplied in.
#[derive(Clone, Debug, PartialEq)]
pub struct Bitmap {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Bitmap {
    /// The part with this left, top, width and height, which must lie inside it.
    pub fn cropped(self, [x, y, width, height]: [u32; 4]) -> Self {
        if [width, height] == self.size {
            return self;
        }
        let rows = self.rgba.chunks(4 * self.size[0] as usize).skip(y as usize);
        let rows =
            rows.take(height as usize).map(|row| &row[4 * x as usize..][..4 * width as usize]);
        Self { size: [width, height], rgba: rows.collect::<Vec<_>>().concat() }
    }

    /// Pictures of one size, edge to edge in whole rows of `columns`.
    pub fn tiled(tiles: &[Self], columns: usize) -> Self {
        let ([width, height], mut rgba) = (tiles[0].size, vec![]);
        let stride = 4 * width as usize;
        for (row, y) in tiles.chunks(columns).flat_map(|row| (0..height).map(move |y| (row, y))) {
            row.iter().for_each(|tile| rgba.extend(&tile.rgba[y as usize * stride..][..stride]));
        }
        Self { size: [width * columns as u32, height * (tiles.len() / columns) as u32], rgba }
    }

    /// The least size that holds each of them.
    pub(super) fn largest(frames: &[Self]) -> [u32; 2] {
        [0, 1].map(|k| frames.iter().map(|frame| frame.size[k]).max().unwrap_or(0))
    }

    /// Padded to `size` with the colour of its first pixel: a figure's legend, and so its height,
    /// can change in the course of an animation.
    fn padded<const CHANNELS: usize>(&self, [width, height]: [u32; 2]) -> Vec<[u8; CHANNELS]> {
        let (pixels, kept) =
            (self.rgba.as_chunks().0, |it: &[u8; 4]| std::array::from_fn(|k| it[k]));
        let mut all = vec![kept(&pixels[0]); width as usize * height as usize];
        for (to, from) in all.chunks_mut(width as usize).zip(pixels.chunks(self.size[0] as usize)) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = kept(from));
        }
        all
    }

    pub(super) fn rgb(&self, size: [u32; 2]) -> Vec<[u8; 3]> {
        self.padded(size)
    }
}

/// One picture as a PNG file's bytes. `settings` is the text of a [`SavedView`](super::SavedView).
pub fn encode(bitmap: Bitmap, settings: &str, driver: &Driver) -> Result<Vec<u8>> {
    encode_frames(&[bitmap], 0, &Figure::default(), settings, driver, |_| Ok(()))
}

/// Pictures that are each shown for `delay_ms`, in an endless loop if there are several.
/// `before_frame` is told of each in turn, and may put a stop to it all.
pub fn encode_frames<E: From<FileError>>(
    frames: &[Bitmap],
    delay_ms: u16,
    figure: &Figure,
    settings: &str,
    driver: &Driver,
    before_frame: impl Fn(usize) -> Result<(), E>,
) -> Result<Vec<u8>, E> {
    let texts = [
        ("Software", concat!("samplescope ", env!("CARGO_PKG_VERSION")).to_owned()),
        (DRIVER_KEYWORD, format!("{}, OpenGL {}", driver.renderer, driver.version)),
        (SETTINGS_KEYWORD, settings.to_owned()),
    ];
    let mut bytes = Vec::new();
    let [width, height] = Bitmap::largest(frames);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let transparent = figure.is_transparent();
    encoder.set_color(if transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_pixel_dims(figure.printed_width_mm().map(|mm| {
        let in_a_metre = (1000.0 * width as f32 / mm).round() as u32;
        png::PixelDimensions { xppu: in_a_metre, yppu: in_a_metre, unit: png::Unit::Meter }
    }));
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let failed = |error| FileError(format!("cannot encode the PNG: {error}"));
    for (keyword, text) in texts {
        encoder.add_itxt_chunk(keyword.into(), text).map_err(failed)?;
    }
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0).map_err(failed)?;
        encoder.set_frame_delay(delay_ms, 1000).map_err(failed)?;
    }
    let mut writer = encoder.write_header().map_err(failed)?;
    for (k, frame) in frames.iter().enumerate() {
        before_frame(k)?;
        let pixels = match transparent {
            true => frame.padded::<4>([width, height]).into_flattened(),
            false => frame.rgb([width, height]).into_flattened(),
        };
        writer.write_image_data(&pixels).map_err(failed)?;
    }
    writer.finish().map_err(failed)?;
    Ok(bytes)
}

/// The TOML inside a PNG that samplescope wrote.
pub(super) fn read_settings(path: &Path) -> Result<String> {
    let file = crate::inputs::open(path).map_err(|error| FileError::reading(path, error))?;
    let broken = |error| FileError::reading(path, format_args!("it is not a whole PNG ({error})"));
    // The decoder counts a chunk both as it reads it and as it parses it.
    let limits = png::Limits { bytes: 4 * MAX_VIEW_BYTES };
    let mut reader =
        png::Decoder::new_with_limits(BufReader::new(file), limits).read_info().map_err(broken)?;
    // An optimiser may have moved the text behind the pixels.
    reader.finish().map_err(broken)?;
    let ours = |chunk: &&ITXtChunk| chunk.keyword == SETTINGS_KEYWORD;
    let mut chunk = reader.info().utf8_text.iter().find(ours).cloned().ok_or_else(|| {
        let why = "it holds no samplescope settings. Only a PNG that samplescope wrote has them, \
                   and editors and websites often strip them";
        FileError::reading(path, why)
    })?;
    chunk.decompress_text_with_limit(MAX_VIEW_BYTES).and_then(|()| chunk.get_text()).map_err(broken)
}
