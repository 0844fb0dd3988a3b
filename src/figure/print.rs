//! Frames read back and ready to paint: side by side, under a wipe or as a difference, at any zoom.
//! It holds no GL object, so it can go to another thread.

use std::cell::RefCell;

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, ColorImage, Context, FontId, Painter, Pos2, Rect, StrokeKind, TextureFilter,
    TextureHandle, TextureOptions, pos2, vec2,
};

use super::frames::{FrameFacts, Frames, Side, difference, label};
use super::microscope::{Slide, shows_samples};
use super::placement::Placement;
use crate::files::png::Bitmap;
use crate::render::{Legend, RenderError, Result};
use crate::settings::{CompareMode, Comparison, Dots, Picture, Settings};

/// What labels stand on, so that they can be read over any picture.
pub(super) const PLATE: Color32 = Color32::from_rgba_premultiplied(9, 10, 13, 215);

/// A part of the surface, and the frame that shows in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pane {
    pub side: Side,
    pub area: Rect,
    pub placement: Placement,
}

/// Gives the samples of some of a side's pixels, unless they are still on their way.
pub trait SlideSource: Fn(Side, crate::gpu::Rect, Dots) -> Option<Result<Slide>> {}
impl<T: Fn(Side, crate::gpu::Rect, Dots) -> Option<Result<Slide>>> SlideSource for T {}

pub struct Print {
    /// `facts` and `textures` have one entry for each side.
    pub facts: Vec<FrameFacts>,
    textures: Vec<TextureHandle>,
    difference: Option<TextureHandle>,
    legends: Vec<Legend>,
    /// The samples last read from each side, which serve until the view moves off them.
    slides: RefCell<[Option<Slide>; 2]>,
    /// Why samples could not be read, if they could not.
    pub(super) failure: RefCell<Option<RenderError>>,
}

impl Print {
    /// Only `counted` frames get legends, and those give stencil IDs their names if `named`.
    pub fn of(ctx: &Context, frames: &Frames, counted: bool, named: bool) -> Result<Self> {
        let sides = frames.sides().iter().map(|&side| frames.bitmap(side));
        let bitmaps = sides.collect::<Result<Vec<_>>>()?;
        let (difference, legends) = match frames.frame(Side::A).settings.compare.mode {
            CompareMode::Difference => {
                let (bitmap, legend) = difference(&bitmaps[0], &bitmaps[1]);
                (Some(upload(ctx, &bitmap)), vec![legend])
            }
            _ if counted => (None, legends(frames, named)?),
            _ => (None, vec![]),
        };
        let textures = bitmaps.iter().map(|bitmap| upload(ctx, bitmap)).collect();
        let (slides, failure) = Default::default();
        Ok(Self { facts: frames.facts(), textures, difference, legends, slides, failure })
    }

    /// Without a comparison, both sides are the one frame.
    pub fn side(&self, side: Side) -> &FrameFacts {
        self.facts.get(side as usize).unwrap_or(&self.facts[0])
    }

    /// One for each side that has false colours, or one for their difference.
    pub fn legends(&self) -> &[Legend] {
        &self.legends
    }

    /// Whether these settings would give the same frames.
    pub fn is_current(&self, settings: &Settings) -> bool {
        let own = &self.side(Side::A).settings;
        let compare = Comparison { wipe: own.compare.wipe, ..settings.compare.clone() };
        let (picture, figure) = (own.picture.clone(), own.figure.clone());
        *own == Settings { compare, picture, figure, ..settings.clone() }
    }

    /// Paints the picture in `area`, with the zoom, wipe and pin of `settings`.
    pub fn paint(
        &self,
        painter: &Painter,
        area: Rect,
        settings: &Settings,
        slides: &impl SlideSource,
    ) -> Vec<Pane> {
        let size = self.side(Side::A).size;
        // On a whole pixel of the screen, so that the frame's pixels are all the same size.
        let place = |area| {
            let placement = Placement::new(area, size, &settings.picture);
            Placement {
                origin: placement.origin.round_to_pixels(painter.pixels_per_point()),
                ..placement
            }
        };
        let panes = self.panes(area, settings.compare.wipe, place);
        self.paint_panes(painter, &panes, settings, slides);
        if let [_, Pane { area: right, .. }] = panes[..] {
            let painter = painter.with_clip_rect(area);
            match self.mode() {
                CompareMode::Wipe => wipe_handle(&painter, right),
                _ => drop(painter.vline(right.left(), right.y_range(), (6.0, PLATE.to_opaque()))),
            }
        }
        panes
    }

    pub(super) fn mode(&self) -> CompareMode {
        self.side(Side::A).settings.compare.mode
    }

    pub(super) fn panes(
        &self,
        area: Rect,
        wipe: f32,
        place: impl Fn(Rect) -> Placement,
    ) -> Vec<Pane> {
        let (left, right) = match self.mode() {
            CompareMode::Off | CompareMode::Difference => {
                return vec![Pane { side: Side::A, area, placement: place(area) }];
            }
            CompareMode::SideBySide => area.split_left_right_at_fraction(0.5),
            CompareMode::Wipe => area.split_left_right_at_fraction(wipe),
        };
        let pane = |side, own| {
            let placement = place(if self.mode() == CompareMode::Wipe { area } else { own });
            Pane { side, area: own, placement }
        };
        vec![pane(Side::A, left), pane(Side::B, right)]
    }

    pub(super) fn paint_panes(
        &self,
        painter: &Painter,
        panes: &[Pane],
        settings: &Settings,
        slides: &impl SlideSource,
    ) {
        for pane in panes {
            let painter = painter.with_clip_rect(pane.area);
            match &self.difference {
                Some(texture) => image(&painter, texture, pane),
                None => self.paint_side(&painter, pane, &settings.picture, slides),
            }
            if let Some(pixel) = settings.picture.pinned {
                outline(&painter, pane.placement.cell(pixel));
            }
            let name = |side| label(side, &self.side(side).settings, settings);
            let (label, corner) = match (self.mode(), pane.side) {
                (CompareMode::Off, _) => continue,
                (CompareMode::Difference, _) => {
                    (format!("{} against {}", name(Side::A), name(Side::B)), Align2::LEFT_TOP)
                }
                (CompareMode::Wipe, Side::B) => (name(Side::B), Align2::RIGHT_TOP),
                (_, side) => (name(side), Align2::LEFT_TOP),
            };
            tag(&painter, pane.area.intersect(pane.placement.rect()), corner, label);
        }
    }

    /// One side's own picture and, far enough in, its samples.
    pub(super) fn paint_side(
        &self,
        painter: &Painter,
        pane: &Pane,
        picture: &Picture,
        slides: &impl SlideSource,
    ) {
        let Picture { dots, digits, .. } = *picture;
        let Pane { side, area, placement } = *pane;
        image(painter, &self.textures[side as usize], pane);
        let Some(wanted) = placement.visible(area).filter(|_| shows_samples(&placement)) else {
            return;
        };
        let slide = &mut self.slides.borrow_mut()[side as usize];
        let serves = |slide: &&Slide| slide.holds(wanted, dots);
        if slide.as_ref().filter(serves).is_none()
            && self.failure.borrow().is_none()
            && let Some(read) = slides(side, wanted, dots)
        {
            *slide = read.map_err(|error| self.failure.replace(Some(error))).ok();
        }
        match (slide.as_ref().filter(serves), &*self.failure.borrow()) {
            (Some(slide), _) => slide.paint(painter, placement, wanted, digits),
            (None, Some(error)) => tag(painter, area, Align2::LEFT_BOTTOM, error.to_string()),
            (None, None) => {}
        }
    }
}

fn legends(frames: &Frames, named: bool) -> Result<Vec<Legend>> {
    let (a, first) = (frames.frame(Side::A), frames.legend(Side::A, named)?);
    let second =
        if frames.sides().len() > 1 { frames.legend(Side::B, named)? } else { first.clone() };
    if first == second {
        return Ok(Vec::from_iter(first));
    }
    let named = |(side, legend): (Side, Option<Legend>)| {
        let legend = legend?;
        let title = format!("{}: {}", legend.title, frames.label(side, &a.settings));
        Some(Legend { title, ..legend })
    };
    Ok([(Side::A, first), (Side::B, second)].into_iter().filter_map(named).collect())
}

fn upload(ctx: &Context, bitmap: &Bitmap) -> TextureHandle {
    let pixels = bytemuck::pod_collect_to_vec(&bitmap.rgba);
    let image = ColorImage::new(bitmap.size.map(|side| side as usize), pixels);
    let options = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };
    // `Context::load_texture` would hold the size against a limit that is unknown before a pass.
    let id = ctx.tex_manager().write().alloc("frame".into(), image.into(), options);
    TextureHandle::new(ctx.tex_manager(), id)
}

/// Only the pixels in view: far in, the whole frame's corners are too far out to be exact.
fn image(painter: &Painter, texture: &TextureHandle, Pane { area, placement, .. }: &Pane) {
    let Some(seen) = placement.visible(*area) else { return };
    let corners = [[seen.x, seen.y], [seen.x + seen.width, seen.y + seen.height]];
    let [min, max] = corners.map(|[x, y]| pos2(x as f32, y as f32));
    let share = |point: Pos2| (point.to_vec2() / texture.resolution_vec2()).to_pos2();
    let on_screen = Rect::from_min_max(placement.to_screen(min), placement.to_screen(max));
    let uv = Rect::from_min_max(share(min), share(max));
    painter.image(texture.id(), on_screen, uv, Color32::WHITE);
}

/// A box that shows on light and dark alike, and is never too small to find.
pub(super) fn outline(painter: &Painter, rect: Rect) {
    let rect = rect.union(Rect::from_center_size(rect.center(), vec2(7.0, 7.0)));
    painter.rect_stroke(rect, 0, (3.0, Color32::from_black_alpha(200)), StrokeKind::Outside);
    painter.rect_stroke(rect.expand(0.75), 0, (1.5, Color32::WHITE), StrokeKind::Outside);
}

/// Words on a dark plate, in a corner of `area`.
pub(super) fn tag(painter: &Painter, area: Rect, corner: Align2, text: String) {
    if text.is_empty() {
        return;
    }
    let (padding, inside) = (vec2(7.0, 3.5), area.shrink(7.0));
    let width = (inside.width() - 2.0 * padding.x).max(160.0);
    let text = painter.layout(text, FontId::proportional(13.5), Color32::WHITE, width);
    let plate = corner.align_size_within_rect(text.size() + 2.0 * padding, inside);
    painter.rect_filled(plate, 4, PLATE);
    painter.galley(plate.min + padding, text, Color32::WHITE);
}

pub(super) fn wipe_line(painter: &Painter, right: Rect) {
    painter.vline(right.left(), right.y_range(), (3.5, Color32::from_black_alpha(140)));
    painter.vline(right.left(), right.y_range(), (1.5, Color32::WHITE));
}

fn wipe_handle(painter: &Painter, right: Rect) {
    wipe_line(painter, right);
    let middle = right.left_center();
    painter.circle(middle, 11.0, PLATE, (1.5, Color32::WHITE));
    for way in [-1.0, 1.0] {
        let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)];
        painter.line(arrow.map(|to| middle + to * way).into(), (1.5, Color32::WHITE));
    }
}
