//! The stencil view: where IDs come from, how they are written, and a second draw that tests them.

use egui::{Button, Slider, Ui};

use super::mask_file;
use super::offer::Offer;
use crate::gpu::Extension;
use crate::settings::{
    IdSource, Mapping, SecondDraw, Settings, Stencil, StencilMethod, StencilShow, Tests,
};
use crate::ui::brush::Brush;
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, _: &mut Offer) {
    let stencil = &mut settings.stencil;
    form::choice(ui, "Show", &mut stencil.show);
    form::choice(ui, "IDs from", &mut stencil.source);
    stencil.isolate.take_if(|id| ui.button(format!("Stop isolating ID {id}")).clicked());
}

pub fn more(ui: &mut Ui, settings: &mut Settings, offer: &mut Offer) {
    let exports =
        settings.stencil_export && offer.caps.working(&Extension::STENCIL_EXPORT).is_some();
    let (stencil, second) = (&mut settings.stencil, &mut settings.second_draw);
    ui.checkbox(&mut stencil.mark_mixed, "Mark pixels with several IDs");
    form::folded(ui, "IDs and the brush", false, |ui| ids(ui, stencil, offer));
    form::folded(ui, "Writing", false, |ui| writing(ui, stencil, exports));
    let needed = matches!(stencil.show, StencilShow::Passed | StencilShow::Dissolve);
    form::folded(ui, "Second draw", false, |ui| second_draw(ui, second, needed));
}

fn ids(ui: &mut Ui, stencil: &mut Stencil, offer: &mut Offer) {
    use IdSource::{Material, Object, Sample, Texture, Triangle};
    if !matches!(stencil.source, Object | Material | Triangle | Sample) {
        form::choice(ui, "Mapping", &mut stencil.mapping);
    }
    if stencil.source == Texture {
        mask_file::show(ui, stencil, offer);
    }
    brush(ui, stencil, offer.brush);
    form::slide(ui, "Offset", Slider::new(&mut stencil.offset, -300..=300)).on_hover_text(
        "Added to each ID. Only the low eight bits are kept: 300 gives 44, and -1 gives 255.",
    );
    form::slide(ui, "Discard below", Slider::new(&mut stencil.discard_below, 0..=255))
        .on_hover_text("A discarded fragment leaves the stencil buffer as it was.");
}

fn brush(ui: &mut Ui, stencil: &mut Stencil, brush: &mut Brush) {
    let paintable = (IdSource::Texture, Mapping::Screen);
    let on = brush.on && (stencil.source, stencil.mapping) == paintable;
    ui.horizontal(|ui| {
        let about = "Drag over the picture to paint IDs on the mask texture.";
        if ui.add(Button::new("Brush").selected(on)).on_hover_text(about).clicked() {
            brush.on = !on;
            (stencil.source, stencil.mapping) = paintable;
        }
        ui.add_enabled_ui(!stencil.strokes.is_empty(), |ui| {
            if ui.button("Undo stroke").clicked() {
                stencil.strokes.pop();
            }
            if ui.button("Wipe").clicked() {
                stencil.strokes.clear();
            }
        });
    });
    if on {
        form::slider(ui, "Brush ID", &mut brush.id, 0..=255);
        form::slide(
            ui,
            "Brush size",
            Slider::new(&mut brush.radius, 0.005..=0.3).logarithmic(true),
        );
    }
}

fn writing(ui: &mut Ui, stencil: &mut Stencil, exports: bool) {
    form::choice(ui, "Method", &mut stencil.method);
    if stencil.method == StencilMethod::Export && !exports {
        form::caution(ui, "Stencil export is off or missing, so bit planes run in its place.");
    }
    form::choice(ui, "Operation", &mut stencil.operation);
    form::byte(ui, "Write mask", &mut stencil.write_mask);
    form::slider(ui, "Cleared to", &mut stencil.clear, 0..=255);
    form::choice(ui, "Tests", &mut stencil.tests);
    if stencil.tests != Tests::Late {
        form::slider(ui, "Reference", &mut stencil.reference, 0..=255);
    }
}

fn second_draw(ui: &mut Ui, draw: &mut SecondDraw, needed: bool) {
    let mut on = draw.on || needed;
    let switch = ui.add_enabled(!needed, egui::Checkbox::new(&mut on, "Test against the buffer"));
    let about =
        "A full-screen draw exports a value of its own, and compares it with the stored one.";
    if switch
        .on_hover_text(about)
        .on_disabled_hover_text("This picture needs the second draw.")
        .changed()
    {
        draw.on = on;
    }
    if on {
        form::choice(ui, "Its source", &mut draw.source);
        form::slider(ui, "Its offset", &mut draw.offset, -300..=300);
        form::choice(ui, "Passes if", &mut draw.compare);
        form::byte(ui, "Read mask", &mut draw.read_mask);
        form::choice(ui, "On pass", &mut draw.on_pass);
        form::choice(ui, "On fail", &mut draw.on_fail);
        form::byte(ui, "Its write mask", &mut draw.write_mask);
    }
}
