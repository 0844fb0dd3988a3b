//! A small copy of the export, made again by a job once the settings have come to rest.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    ColorImage, Context, FontFamily, PointerButton, Rect, Response, TextureFilter, TextureHandle,
    TextureOptions, Vec2,
};

use crate::figure::{self, Screenshot, Still, fonts};
use crate::files::png::Bitmap;
use crate::job::{Reporter, Running};
use crate::render::{self, Renderer};
use crate::settings::Settings;
use crate::ui::lab::Lab;

const REST: Duration = Duration::from_millis(300);
/// Along either side: enough to zoom into, and no more than any texture may have.
const MOST_PIXELS: u32 = 2048;

#[derive(Default)]
pub struct Preview {
    /// The last that was made, which stays up while the next is. It has no annotations, since
    /// those are painted over it as they move.
    pub made: Option<Result<(TextureHandle, Still), String>>,
    /// The settings to preview, and `Lab::serial`, which also changes when the model is read again.
    wanted: Option<(Settings, u64)>,
    /// How far it is magnified, and how far its middle is from the well's, as a share of its size.
    zoom: Option<(f32, Vec2)>,
    /// When the settings last changed, if no job has been started for them.
    changed: Option<Instant>,
    job: Option<Running<(ColorImage, Still)>>,
    /// The user's font that the window has been given, for the text that they type.
    font: Option<PathBuf>,
}

impl Preview {
    pub fn is_current(&self) -> bool {
        self.changed.is_none() && self.job.is_none()
    }

    /// Gives way to other jobs. It starts again when it is next followed.
    pub fn pause(&mut self) {
        if self.job.take().is_some() {
            self.changed = Some(Instant::now());
        }
    }

    /// Where a figure of this size goes in the well. The wheel zooms, and the other buttons pan.
    pub fn place(&mut self, well: &Response, points: Vec2) -> Rect {
        let fitted = points * (well.rect.size() / points).min_elem();
        let (mut zoom, mut shift) = self.zoom.unwrap_or((1.0, Vec2::ZERO));
        if let Some(pointer) = well.hover_pos() {
            let wheel = well.ctx.input(|input| input.smooth_scroll_delta.y);
            let (before, off) = (zoom, (pointer - well.rect.center()) / fitted);
            zoom = (zoom * (wheel / 300.0).exp()).clamp(1.0, 8.0);
            shift += off / zoom - off / before;
        }
        if well.dragged() && !well.dragged_by(PointerButton::Primary) {
            shift += well.drag_delta() / (fitted * zoom);
        }
        let slack = (Vec2::ONE - well.rect.size() / (fitted * zoom)).max(Vec2::ZERO) / 2.0;
        let (shift, size) = (shift.clamp(-slack, slack), (fitted * zoom).round());
        self.zoom = Some((zoom, shift));
        Rect::from_min_size((well.rect.center() + (shift - Vec2::splat(0.5)) * size).round(), size)
    }

    /// Keeps up with the settings that an export would have.
    pub fn follow(&mut self, ctx: &Context, lab: &Lab, screenshot: Screenshot) {
        let mut settings = lab.shown();
        settings.figure.annotations.clear();
        if self.wanted.as_ref().is_none_or(|(of, serial)| (of, *serial) != (&settings, lab.serial))
        {
            (self.wanted, self.changed, self.job) =
                (Some((settings.clone(), lab.serial)), Some(Instant::now()), None);
        }
        if let Some(outcome) = self.job.as_mut().and_then(Running::poll) {
            let options =
                TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR }
                    .with_mipmap_mode(Some(TextureFilter::Linear));
            self.made = Some(
                outcome.map(|(image, still)| (ctx.load_texture("preview", image, options), still)),
            );
            self.job = None;
        }
        let Some(changed) = self.changed else { return };
        if changed.elapsed() < REST || ctx.input(|input| input.pointer.any_down()) {
            return ctx.request_repaint_after(REST);
        }
        self.lend_font(ctx, &settings);
        let job = move |on: &Rc<Renderer>, to: &Reporter| -> render::Result<_> {
            let mut still = figure::still(on, &settings, to, screenshot)?;
            Ok((thumbnail(&mut still.bitmap), still))
        };
        (self.changed, self.job) = (None, Some(lab.start(ctx, job)));
    }

    /// A font that cannot be read is the job's to report.
    fn lend_font(&mut self, ctx: &Context, settings: &Settings) {
        let Some(path) =
            settings.figure.font.as_ref().filter(|&new| Some(new) != self.font.as_ref())
        else {
            return;
        };
        if let Ok(font) = fonts::read(path) {
            let last = InsertFontFamily {
                family: FontFamily::Proportional,
                priority: FontPriority::Lowest,
            };
            ctx.add_font(FontInsert::new(&path.to_string_lossy(), font, vec![last]));
            self.font = Some(path.clone());
        }
    }
}

/// Takes the bitmap's pixels, and leaves its size.
fn thumbnail(Bitmap { size: [width, height], rgba }: &mut Bitmap) -> ColorImage {
    let image =
        image::RgbaImage::from_raw(*width, *height, std::mem::take(rgba)).unwrap_or_default();
    let small = image::DynamicImage::from(image)
        .thumbnail((MOST_PIXELS).min(*width), (MOST_PIXELS).min(*height));
    let size = [small.width() as usize, small.height() as usize];
    ColorImage::from_rgba_unmultiplied(size, small.as_bytes())
}
