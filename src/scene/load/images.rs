//! Decodes a model's images: first all their headers, to refuse what is too large before any
//! pixel is decoded, and then the pixels, on several threads.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageError, ImageFormat, ImageReader, Pixel, RgbaImage, imageops};

use super::{LoadLog, Outcome, limits};
use crate::scene::Image;

const KTX2: &[u8] = b"\xabKTX 20";

/// An image file whose header has been read and accepted.
pub struct Encoded<'a> {
    name: String,
    bytes: Cow<'a, [u8]>,
    codec: Codec,
    texels: usize,
    reading: Reading,
}

/// MTL's options for what is taken from an image.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// Where alpha comes from, if the image is a mask.
    pub channel: Option<Channel>,
    /// Each value becomes `base + gain * value`.
    pub base_and_gain: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub enum Channel {
    /// By its place in RGBA.
    One(usize),
    Luminance,
}

impl Reading {
    fn ranged(&self, value: u8) -> u8 {
        let [base, gain] = self.base_and_gain.unwrap_or([0.0, 1.0]);
        (255.0 * base + gain * f32::from(value)).round() as u8
    }
}

#[derive(Clone, Copy)]
enum Codec {
    Image(ImageFormat),
    /// Basis Universal, in KTX2.
    Basis,
}

enum Refusal {
    Unreadable(String),
    TooLarge(String),
}

impl<'a> Encoded<'a> {
    fn open(name: &str, bytes: Cow<'a, [u8]>) -> Result<Self, Refusal> {
        let (codec, (width, height)) = if bytes.starts_with(KTX2) {
            (Codec::Basis, basis(&bytes).map_err(Refusal::Unreadable)?.base_dimensions())
        } else {
            // TGA has no signature, so only its name tells.
            let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(name));
            let format =
                format.map_err(|_| Refusal::Unreadable("its format is not supported".into()))?;
            let size = reader(&bytes, format).into_dimensions().map_err(|error| match error {
                ImageError::Limits(_) => Refusal::TooLarge("it is past what can be decoded".into()),
                _ => Refusal::Unreadable(error.to_string()),
            })?;
            (Codec::Image(format), size)
        };
        limits::IMAGE_SIDE.check(width.max(height) as usize).map_err(Refusal::TooLarge)?;
        let (texels, reading) = (width as usize * height as usize, Reading::default());
        Ok(Self { name: name.to_owned(), bytes, codec, texels, reading })
    }

    pub fn read_as(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    fn decode(&self) -> Outcome<RgbaImage> {
        match self.codec {
            Codec::Image(format) => {
                let decoded = reader(&self.bytes, format).decode();
                Ok(decoded.map_err(|error| error.to_string())?.into_rgba8())
            }
            Codec::Basis => {
                let file = basis(&self.bytes)?;
                let (width, height) = file.base_dimensions();
                let texels = file.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).ok();
                let image = texels.and_then(|texels| RgbaImage::from_raw(width, height, texels));
                let image = image.filter(|image| !image.is_empty());
                image.ok_or_else(|| "its Basis data is broken, or has a high dynamic range".into())
            }
        }
    }
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(8 * limits::IMAGE_SIDE.most.pow(2) as u64);
    reader.limits(allowed);
    reader
}

fn basis(bytes: &[u8]) -> Outcome<Transcoder<'_>> {
    // The transcoder takes the header's word for how much to allocate: for layers and faces, and
    // for the first level, which is at most a byte a texel, in whole blocks.
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or("it is truncated")?;
        Outcome::Ok(u64::from(u32::from_le_bytes(*word)))
    };
    let ([width, height], level_bytes) = ([word(20)?, word(24)?], word(96)? + (word(100)? << 32));
    ensure!(word(32)? <= 1 && word(36)? == 1, "it is an array or a cube map");
    ensure!(
        level_bytes <= (width + 12).saturating_mul(height + 12),
        "it is KTX2 without Basis data"
    );
    Transcoder::new(bytes).map_err(|_| "it is KTX2 without Basis data, or is broken".into())
}

pub fn decode_alone(bytes: &[u8], path: &Path) -> Outcome<Image> {
    match Encoded::open(&path.to_string_lossy(), bytes.into()) {
        Ok(encoded) => encoded.decode().map(into_image),
        Err(Refusal::Unreadable(cause) | Refusal::TooLarge(cause)) => Err(cause),
    }
}

fn into_image(pixels: RgbaImage) -> Image {
    Image { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() }
}

fn lost(name: &str, cause: &str) -> String {
    format!("Texture {name:?} is left out: {}.", cause.trim_end_matches('.'))
}

/// One of the scene's images. MTL keeps its colour and its alpha in two files.
struct ImageFiles<'a> {
    color: Option<Encoded<'a>>,
    alpha: Option<Encoded<'a>>,
}

impl ImageFiles<'_> {
    /// The image, white where it cannot be decoded, and any warnings.
    fn decode(&self) -> (Image, Vec<String>) {
        let mut warnings = Vec::new();
        let [color, alpha] = [&self.color, &self.alpha].map(|layer| {
            let layer = layer.as_ref()?;
            layer.decode().map_err(|cause| warnings.push(lost(&layer.name, &cause))).ok()
        });
        let (width, height) = alpha.as_ref().map_or((1, 1), RgbaImage::dimensions);
        let mut color =
            color.unwrap_or_else(|| RgbaImage::from_pixel(width, height, [255; 4].into()));
        if let Some(file) = self.color.as_ref().filter(|file| file.reading.base_and_gain.is_some())
        {
            color
                .pixels_mut()
                .for_each(|pixel| pixel.apply_without_alpha(|c| file.reading.ranged(c)));
        }
        if let Some((alpha, file)) = alpha.zip(self.alpha.as_ref()) {
            if color.dimensions() != alpha.dimensions() {
                let name = &file.name;
                warnings.push(format!("Alpha map {name:?} and its colour map are joined in one texture, so the smaller is resampled."));
            }
            color = with_alpha(color, alpha, file.reading);
        }
        (into_image(color), warnings)
    }
}

/// Unless a channel is named, takes the mask's own alpha or, where that is solid, its brightness.
fn with_alpha(color: RgbaImage, mask: RgbaImage, reading: Reading) -> RgbaImage {
    let (width, height) = (color.width().max(mask.width()), color.height().max(mask.height()));
    let [mut color, mask] =
        [color, mask].map(|image| match image.dimensions() == (width, height) {
            true => image,
            false => imageops::resize(&image, width, height, imageops::FilterType::Triangle),
        });
    let has_alpha = mask.pixels().any(|pixel| pixel[3] < 255);
    let usual = if has_alpha { Channel::One(3) } else { Channel::Luminance };
    for (to, from) in color.pixels_mut().zip(mask.pixels()) {
        to[3] = reading.ranged(match reading.channel.unwrap_or(usual) {
            Channel::One(channel) => from[channel],
            Channel::Luminance => from.to_luma()[0],
        });
    }
    color
}

/// The images that a model's materials have asked for.
#[derive(Default)]
pub struct Images<'a> {
    wanted: Vec<ImageFiles<'a>>,
    texels: usize,
}

impl<'a> Images<'a> {
    /// Reads a header. An image that is missing or unreadable is only a warning.
    pub fn open(
        &mut self,
        name: &str,
        bytes: Outcome<Cow<'a, [u8]>>,
        report: &mut LoadLog,
    ) -> Outcome<Option<Encoded<'a>>> {
        match bytes.map_err(Refusal::Unreadable).and_then(|bytes| Encoded::open(name, bytes)) {
            Ok(encoded) => {
                limits::TEXELS.check(self.texels + encoded.texels)?;
                self.texels += encoded.texels;
                Ok(Some(encoded))
            }
            Err(Refusal::Unreadable(cause)) => {
                report.warn(lost(name, &cause));
                Ok(None)
            }
            Err(Refusal::TooLarge(cause)) => Err(format!("image {name:?} is too large: {cause}")),
        }
    }

    /// The index that the image will have in the scene, if there is anything to decode.
    pub fn want(&mut self, color: Option<Encoded<'a>>, alpha: Option<Encoded<'a>>) -> Option<u32> {
        (color.is_some() || alpha.is_some()).then(|| {
            self.wanted.push(ImageFiles { color, alpha });
            self.wanted.len() as u32 - 1
        })
    }

    pub fn decode(self, report: &mut LoadLog) -> Vec<Image> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(8);
        let mut images = Vec::new();
        for batch in self.wanted.chunks(threads) {
            let done = images.len() as f32 / self.wanted.len() as f32;
            report.step("Decoding images", 0.6 + 0.35 * done);
            std::thread::scope(|scope| {
                let jobs =
                    Vec::from_iter(batch.iter().map(|layers| scope.spawn(|| layers.decode())));
                for job in jobs {
                    let (image, warnings) = job.join().expect("image decoders return errors");
                    images.push(image);
                    warnings.into_iter().for_each(|warning| report.warn(warning));
                }
            });
        }
        images
    }
}
