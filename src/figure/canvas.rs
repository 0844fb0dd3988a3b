//! Paints egui into a bitmap, with no window.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, ClippedShape, Primitive};
use egui::{
    Color32, ColorImage, Context, ImageData, Pos2, RawInput, Rect, TextureId, Ui, Vec2, ViewportId,
};

use super::placement::extent;
use crate::files::png::Bitmap;
use crate::gpu::{Format, Gpu, GpuError, TextureDesc};
use crate::render::{RenderError, Result};

/// A bitmap of this many pixels takes 1 GiB.
const MOST_PIXELS: u64 = 1 << 28;
/// A larger bitmap is painted in bands, so that the GPU never holds a second copy of it.
const BAND_PIXELS: u32 = 1 << 21;

pub struct Canvas {
    gpu: Rc<Gpu>,
    ctx: Context,
    painter: egui_glow::Painter,
    /// What the shapes' textures hold, the font's apart.
    pub(super) images: HashMap<TextureId, Arc<ColorImage>>,
}

impl Canvas {
    pub fn new(gpu: &Rc<Gpu>, ctx: Context) -> Result<Self> {
        // Dithering would change the frame's own pixels.
        let painter = egui_glow::Painter::new(gpu.glow(), "", None, false)
            .map_err(|error| GpuError::Driver(error.to_string()))?;
        ctx.all_styles_mut(|style| style.animation_time = 0.0);
        Ok(Self { gpu: gpu.clone(), ctx, painter, images: HashMap::new() })
    }

    /// `show` runs a few times, since egui takes a panel's size from the pass before.
    pub fn paint(
        &mut self,
        size: [u32; 2],
        pixels_per_point: f32,
        mut show: impl FnMut(&mut Ui),
    ) -> Result<Bitmap> {
        self.check_size(size)?;
        self.pass(size, pixels_per_point, &mut show);
        self.pass(size, pixels_per_point, &mut show);
        let shapes = self.pass(size, pixels_per_point, &mut show);
        let mut primitives = self.ctx.tessellate(shapes, pixels_per_point);
        let [width, height] = size;
        let band = [width, (BAND_PIXELS / width).clamp(1, height)];
        let target = self.gpu.texture(TextureDesc::target(Format::Rgba8, band, 1))?;
        let bytes = 4 * width as usize * height as usize;
        let mut rgba = Vec::with_capacity(bytes);
        while rgba.len() < bytes {
            self.gpu.begin_ui(Some(&target), [0.0; 4])?;
            self.painter.paint_primitives(band, pixels_per_point, &primitives);
            let rows = self.gpu.read_rgba8(&target)?;
            rgba.extend_from_slice(&rows[..rows.len().min(bytes - rgba.len())]);
            let up = Vec2::new(0.0, -(band[1] as f32) / pixels_per_point);
            for ClippedPrimitive { clip_rect, primitive } in &mut primitives {
                *clip_rect = clip_rect.translate(up);
                if let Primitive::Mesh(mesh) = primitive {
                    mesh.translate(up);
                }
            }
        }
        for pixel in rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
            let [r, g, b, a] = *pixel;
            *pixel = Color32::from_rgba_premultiplied(r, g, b, a).to_srgba_unmultiplied();
        }
        Ok(Bitmap { size, rgba })
    }

    /// One pass that paints nothing, which is enough to measure text or to draw it elsewhere.
    pub(super) fn pass(
        &mut self,
        size: [u32; 2],
        pixels_per_point: f32,
        show: impl FnMut(&mut Ui),
    ) -> Vec<ClippedShape> {
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, extent(size) / pixels_per_point)),
            max_texture_side: Some(self.painter.max_texture_side().min(8192)),
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(pixels_per_point);
        let mut output = self.ctx.run_ui(input, show);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.set_texture(id, delta));
            if let Some(delta) = deltas.last().filter(|_| id != TextureId::default()) {
                let ImageData::Color(image) = &delta.image;
                self.images.insert(id, image.clone());
            }
        }
        // The painter frees every texture when it goes.
        output.textures_delta.clear();
        output.shapes
    }

    pub(super) fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let side = self.gpu.caps().limits.size;
        if width.max(height) <= side && u64::from(width) * u64::from(height) <= MOST_PIXELS {
            return Ok(());
        }
        Err(RenderError::Refused(format!(
            "the picture would be {width}x{height}, past the limit of {side} a side or {} million \
             pixels; lower figure.scale or the size",
            MOST_PIXELS / 1_000_000
        )))
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}

#[test]
fn a_bitmap_of_several_bands_has_every_row_in_its_place() {
    const SIZE: [u32; 2] = [4000, 1800];
    const { assert!(SIZE[0] * SIZE[1] > 3 * BAND_PIXELS) };
    let (scale, color) = (1.7, |row: u32| Color32::from_rgb(row as u8, (row >> 8) as u8, 9));
    let mut canvas = Canvas::new(&crate::gpu::for_test(), Context::default()).unwrap();
    let rows = |ui: &mut Ui| {
        for row in 0..SIZE[1] {
            let span = row as f32 / scale..=(row + 1) as f32 / scale;
            let mut mesh = egui::Mesh::default();
            mesh.add_colored_rect(Rect::from_x_y_ranges(0.0..=10.0, span), color(row));
            ui.painter().add(mesh);
        }
    };
    let rgba = canvas.paint(SIZE, scale, rows).unwrap().rgba;
    assert_eq!(rgba.len() as u32, 4 * SIZE[0] * SIZE[1]);
    for (row, pixels) in (0..).zip(rgba.chunks(4 * SIZE[0] as usize)) {
        assert_eq!(pixels[20..24], color(row).to_array(), "row {row}");
    }
}
