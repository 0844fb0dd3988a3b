//! The picture, and what the pointer does over it: orbit, fly, zoom, pan, pin, wipe and paint.

use egui::{
    Color32, CursorIcon, Event, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Sense,
    StrokeKind, Ui, Vec2,
};

use super::action::{Action, Zoom};
use super::brush::Brush;
use super::lab::Lab;
use super::orbit::{self, Rig};
use super::slides::Awaited;
use super::{room, theme};
use crate::figure::{Pane, Print, Side, shows_samples};
use crate::scene::Scene;
use crate::settings::{CompareMode, DEFAULT_SIZE, Picture, Settings, Stroke};

/// The side of a pixel, in points, after zooming to the samples.
const SAMPLE_ZOOM: f32 = 76.0;
/// The furthest zoom still shows this many rows of pixels.
const FEWEST_ROWS: f32 = 1.5;
/// In seconds.
const GLIDE: f32 = 0.45;
const POINTS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Viewport {
    /// Where the frames were last painted.
    pub panes: Vec<Pane>,
    /// Whether the picture is cropped to fill its room, as on the tour.
    pub fills: bool,
    pub hovered: Option<(Side, [u32; 2])>,
    /// The side of a comparison that the pinned pixel is read from.
    pub pinned_side: Option<Side>,
    /// Whether a drag turns the camera where it stands, and keys move it.
    pub flying: bool,
    /// The clock's reading when keys last moved it.
    flown_at: Option<f64>,
    /// The zoom and the centre that were last painted.
    painted: (f32, Vec2),
    /// The zoom and the centre that a glide starts from, and the clock's reading when it set off.
    gliding: Option<((f32, Vec2), Option<f64>)>,
    slides: Awaited,
}

/// The zoom at which the picture rests. With `fill`, it leaves no part of `area` empty. Otherwise
/// it is fitted, and shrunk a little if that makes its pixels all the same size on screen.
fn resting_zoom(area: Rect, pixels_per_point: f32, shown: &Settings, fill: bool) -> f32 {
    const MOST_SHRUNK: f32 = 0.7;
    let [width, height] = shown.size.unwrap_or(DEFAULT_SIZE);
    let room = area.size() * pixels_per_point / room::panes(shown.compare.mode);
    let scales = room / Vec2::new(width as f32, height as f32);
    let fitted = scales.min_elem();
    if fill {
        let filled = scales.max_elem();
        return Some(filled.ceil()).filter(|&even| even < 1.2 * filled).unwrap_or(filled) / fitted;
    }
    Some((fitted + 1e-3).floor() / fitted).filter(|&share| share >= MOST_SHRUNK).unwrap_or(1.0)
}

impl Viewport {
    pub fn shows_samples(&self) -> bool {
        self.panes.first().is_some_and(|pane| shows_samples(&pane.placement))
    }

    fn pane_at(&self, point: Pos2) -> Option<&Pane> {
        self.panes.iter().find(|pane| pane.area.contains(point)).or(self.panes.first())
    }

    /// Applies the pointer's input to the settings, before they are drawn.
    pub fn interact(
        &mut self,
        ui: &Ui,
        area: Rect,
        settings: &mut Settings,
        print: &Print,
        scene: &Scene,
        brush: &Brush,
    ) -> Option<Action> {
        let response = ui.interact(area, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Picture")
        });
        self.hovered = None;
        if settings.compare.mode == CompareMode::Wipe {
            wipe(ui, self.panes.iter().fold(Rect::NOTHING, |all, p| all.union(p.area)), settings);
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let pane = *self.pane_at(origin)?;
        let pixel = pane.placement.pixel_at(pointer);
        self.hovered = pixel.filter(|_| !response.dragged()).map(|pixel| (pane.side, pixel));

        if brush.paints(settings) && paint(ui, &response, &pane, pointer, settings, brush) {
            return None;
        }
        let has_camera = scene.capture.is_none();
        if response.dragged() {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            let picture = &mut settings.picture;
            if has_camera {
                drag(ui, &response, &pane, settings, print, self.flying.then_some(scene));
            } else if picture.zoom > 1.0 && response.drag_delta() != Vec2::ZERO {
                centre_on(picture, &pane, middle_of(&pane, picture) - response.drag_delta());
            }
        } else if response.double_clicked()
            && has_camera
            && !ui.input(|input| input.modifiers.shift)
        {
            return Some(Action::Pivot(pane.side, pixel?));
        } else if response.double_clicked() {
            let to = if self.shows_samples() { Zoom::Fit } else { Zoom::Samples };
            self.zoom(&mut settings.picture, to);
        } else if response.clicked() {
            (settings.picture.pinned, self.pinned_side) = (pixel, Some(pane.side));
        } else if response.secondary_clicked() {
            settings.picture.pinned = None;
        }
        match ui.input(|input| (input.events.iter().map(wheel).sum(), input.modifiers.command)) {
            (0.0, _) => {}
            (points, true) if has_camera => orbit::dolly(&mut settings.camera, points),
            (points, _) => scale(&mut settings.picture, &pane, pointer, (points / 130.0f32).exp()),
        }
        None
    }

    /// Moves the camera by the keys that are held, and says whether any are.
    pub fn fly(&mut self, ctx: &egui::Context, settings: &mut Settings, print: &Print) -> bool {
        /// In seconds: the flight for a key that has just gone down, and the most for one pass.
        const STEPS: [f64; 2] = [0.03, 0.25];
        let free = self.flying && !ctx.text_edit_focused();
        let (way, now, fast) = ctx.input(|input| {
            let held = |key| input.key_down(key) || input.key_pressed(key);
            let keys = orbit::FLIGHT_KEYS.into_iter().filter(|(key, _)| held(*key));
            let way = keys.map(|(_, way)| way).reduce(|a, b| a + b);
            (way.filter(|_| free && !input.modifiers.command), input.time, input.modifiers.shift)
        });
        let before = std::mem::replace(&mut self.flown_at, way.map(|_| now));
        let Some(way) = way else { return false };
        let seconds = before.map_or(STEPS[0], |before| (now - before).min(STEPS[1])) as f32;
        let view = print.side(Side::A).camera.view;
        orbit::fly(&mut settings.camera, view, way * seconds * if fast { 4.0 } else { 1.0 });
        ctx.request_repaint();
        true
    }

    pub fn paint(&mut self, ui: &Ui, area: Rect, lab: &Lab, shown: &Settings, brush: &Brush) {
        let Some(print) = lab.print() else { return };
        let painter = ui.painter_at(area);
        let mut evened = shown.clone();
        evened.picture.zoom *= resting_zoom(area, ui.pixels_per_point(), shown, self.fills);
        self.glide(ui, &mut evened.picture, lab.is_drawing());
        self.panes = print.paint(&painter, area, &evened, &self.slides.source(ui.ctx(), lab));
        for Pane { area, placement, .. } in &self.panes {
            // Among samples and edges, the pin's usual thin box is lost.
            if let Some(pin) = shown.picture.pinned.filter(|_| shows_samples(placement)) {
                let painter = painter.with_clip_rect(*area);
                painter.rect_stroke(
                    placement.cell(pin),
                    0,
                    (3.5, Color32::WHITE),
                    StrokeKind::Middle,
                );
            }
        }
        let Some((side, pixel)) = self.hovered else { return };
        let Some(Pane { placement, .. }) = self.panes.iter().find(|pane| pane.side == side) else {
            return;
        };
        if brush.paints(shown) {
            let radius = brush.radius * placement.rect().height();
            painter.circle_stroke(placement.cell(pixel).center(), radius + 1.0, (1.0, theme::WELL));
            painter.circle_stroke(placement.cell(pixel).center(), radius, (1.0, Color32::WHITE));
        } else if placement.pixel >= 6.0 {
            let outline = (1.0, Color32::from_white_alpha(200));
            painter.rect_stroke(placement.cell(pixel), 0, outline, StrokeKind::Inside);
        }
    }

    /// Has the picture glide to wherever the settings put it next, instead of jumping there.
    pub fn start_glide(&mut self) {
        self.gliding = (self.painted.0 > 0.0).then_some((self.painted, None));
    }

    /// Moves `picture` back to where the glide has got to. It sets off once its frame is drawn.
    fn glide(&mut self, ui: &Ui, picture: &mut Picture, is_drawing: bool) {
        if let Some(((zoom, center), began)) = &mut self.gliding {
            let now = ui.input(|input| input.time);
            *began = began.or((!is_drawing).then_some(now));
            let passed = began.map_or(0.0, |began| (now - began) as f32);
            if passed < GLIDE {
                let share = egui::emath::easing::cubic_in_out(passed / GLIDE);
                // The frame's width in sight changes evenly, so the target keeps its place on screen.
                picture.zoom = egui::lerp(zoom.recip()..=picture.zoom.recip(), share).recip();
                picture.center = egui::lerp(*center..=picture.center.into(), share).into();
                ui.ctx().request_repaint();
            } else {
                self.gliding = None;
            }
        }
        self.painted = (picture.zoom, picture.center.into());
    }

    /// Paints the "Busy" label at the bottom, or at the top if the pin is in the lower half.
    pub fn mark_busy(&self, ui: &mut Ui, area: Rect, pin: Option<[u32; 2]>) {
        let at = pin.zip(self.panes.first()).map(|(pin, pane)| pane.placement.cell(pin).center());
        let side = match at.is_some_and(|at| at.y > area.center().y) {
            true => egui::Layout::top_down(egui::Align::Center),
            false => egui::Layout::bottom_up(egui::Align::Center),
        };
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(8.0)).layout(side));
        let text = egui::RichText::new(" Busy: this is not the final picture ");
        ui.label(text.color(theme::WARNING).background_color(theme::WELL));
    }

    /// Zooms about the pinned pixel, or else the hovered one, or else the middle.
    pub fn zoom(&self, picture: &mut Picture, zoom: Zoom) {
        let Some(pane) = self.panes.first() else { return };
        let pixel = picture.pinned.or(self.hovered.map(|(_, pixel)| pixel));
        let point = pixel.map(|pixel| pane.placement.cell(pixel).center());
        let middle = middle_of(pane, picture);
        let anchor = point.filter(|&point| pane.placement.rect().contains(point)).unwrap_or(middle);
        match zoom {
            Zoom::In => scale(picture, pane, anchor, 2.0),
            Zoom::Out => scale(picture, pane, anchor, 0.5),
            Zoom::Fit => picture.fit(),
            Zoom::Samples => {
                picture.zoom = (picture.zoom * SAMPLE_ZOOM / pane.placement.pixel)
                    .clamp(1.0, Picture::MAX_ZOOM);
                centre_on(picture, pane, anchor);
            }
        }
    }

    /// Moves the pin, and the picture with it if the pin would leave the view.
    pub fn step_pin(&self, picture: &mut Picture, step: [i32; 2]) {
        let Some(pane) = self.panes.first() else { return };
        let (placement, middle) = (pane.placement, middle_of(pane, picture));
        let hovered = self.hovered.map(|(_, pixel)| pixel);
        let Some(from) = picture.pinned.or(hovered).or(placement.pixel_at(middle)) else { return };
        let to = [0, 1].map(|k| from[k].saturating_add_signed(step[k]).min(placement.size[k] - 1));
        picture.pinned = Some(to);
        let view = self.panes.iter().filter(|other| other.placement == placement);
        let view = view.fold(Rect::NOTHING, |all, other| all.union(other.area));
        if picture.zoom > 1.0 && !view.contains_rect(placement.cell(to)) {
            centre_on(picture, pane, placement.cell(to).center());
        }
    }
}

/// In points, away from the user.
fn wheel(event: &Event) -> f32 {
    match event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y,
        Event::MouseWheel { delta, .. } => delta.y * POINTS_PER_NOTCH,
        _ => 0.0,
    }
}

/// Where the picture's centre is on screen. Under a wipe, that is not the middle of the pane.
fn middle_of(pane: &Pane, picture: &Picture) -> Pos2 {
    pane.placement.rect().lerp_inside(Vec2::from(picture.center))
}

/// Brings to the middle the part of the frame that is now at `point`.
fn centre_on(picture: &mut Picture, pane: &Pane, point: Pos2) {
    let frame = pane.placement.rect();
    let share = (point - frame.min) / frame.size();
    picture.center = share.clamp(Vec2::ZERO, Vec2::splat(1.0)).into();
}

/// Zooms by `factor`, and keeps what is under `anchor` there.
fn scale(picture: &mut Picture, pane: &Pane, anchor: Pos2, factor: f32) {
    let most = picture.zoom * pane.area.height() / FEWEST_ROWS / pane.placement.pixel;
    let zoom = (picture.zoom * factor).min(most).clamp(1.0, Picture::MAX_ZOOM);
    let middle = anchor + (middle_of(pane, picture) - anchor) * picture.zoom / zoom;
    centre_on(picture, pane, middle);
    if zoom < picture.zoom {
        // Zooming out ends with the frame in the middle.
        picture.center = picture.center.map(|at| at.clamp(0.5 / zoom, 1.0 - 0.5 / zoom));
    }
    picture.zoom = zoom;
}

fn drag(
    ui: &Ui,
    response: &Response,
    pane: &Pane,
    settings: &mut Settings,
    print: &Print,
    flying_in: Option<&Scene>,
) {
    let rig = flying_in.map(|scene| Rig::new(scene, settings));
    let (delta, held) = (response.drag_delta(), ui.input(|input| input.modifiers));
    let Settings { camera, picture, .. } = settings;
    let primary = response.dragged_by(PointerButton::Primary);
    if delta == Vec2::ZERO {
    } else if !primary && !held.shift && picture.zoom > 1.0 {
        centre_on(picture, pane, middle_of(pane, picture) - delta);
    } else if !primary || held.shift {
        let matrices = print.side(pane.side).camera;
        let share = delta / pane.placement.rect().height();
        orbit::pan(camera, matrices.view, matrices.projection, share);
    } else if held.command {
        orbit::dolly(camera, -delta.y / picture.zoom);
    } else if let Some(rig) = rig {
        rig.look(camera, delta / picture.zoom.max(1.0));
    } else {
        // Slower when zoomed in, so that an edge can be walked across one sample.
        orbit::turn(camera, delta / picture.zoom.max(1.0));
    }
}

fn wipe(ui: &Ui, picture: Rect, settings: &mut Settings) {
    if !picture.is_positive() {
        return;
    }
    let x = picture.lerp_inside(Vec2::splat(settings.compare.wipe)).x;
    let grip = Rect::from_x_y_ranges(x - 7.0..=x + 7.0, picture.y_range());
    let grip = ui.interact(grip, ui.scope_id().with("wipe"), Sense::DRAG);
    let grip = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(pointer) = grip.interact_pointer_pos() {
        settings.compare.wipe = ((pointer.x - picture.left()) / picture.width()).clamp(0.0, 1.0);
    }
}

/// Extends the stroke under a held primary button, and says whether there is one.
fn paint(
    ui: &Ui,
    response: &Response,
    pane: &Pane,
    pointer: Pos2,
    settings: &mut Settings,
    brush: &Brush,
) -> bool {
    let (pressed, down) = ui.input(|i| (i.pointer.primary_pressed(), i.pointer.primary_down()));
    let ours = response.is_pointer_button_down_on() && down || response.clicked();
    if !ours || ui.input(|input| input.modifiers.any()) {
        return false;
    }
    let frame = pane.placement.rect();
    let share = ((pointer - frame.min) / frame.size()).clamp(Vec2::ZERO, Vec2::splat(1.0));
    let point = ((share * 1e4).round() / 1e4).into();
    let strokes = &mut settings.stencil.strokes;
    match strokes.last_mut().filter(|_| !pressed) {
        Some(stroke) if stroke.points.last() == Some(&point) => {}
        Some(stroke) => stroke.points.push(point),
        None => strokes.push(Stroke { id: brush.id, radius: brush.radius, points: vec![point] }),
    }
    true
}
