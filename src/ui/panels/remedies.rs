//! What can be done about the aliasing that MSAA leaves, in the views that read those settings.

use egui::Ui;

use crate::render::Reads;
use crate::settings::{Materials, Post, PostFilter, Raster, Settings, ShadingRate, View, key};
use crate::ui::form;

pub fn show(ui: &mut Ui, settings: &mut Settings, reads: &Reads) {
    if reads.offers(key!(raster.alpha)) {
        let in_use = settings.raster != Raster::default() || settings.capture.per_pixel;
        form::folded(ui, "Cut-outs and shading rate", in_use, |ui| {
            raster(ui, &mut settings.raster, reads);
            if settings.view == View::Shader {
                let about = "Takes away whatever makes the shader run for each sample.";
                form::check(ui, "Shading once a pixel", &mut settings.capture.per_pixel, about);
            }
        });
    }
    if reads.offers(key!(post.filter)) {
        let in_use = settings.post != Post::default();
        form::folded(ui, "FXAA and temporal AA", in_use, |ui| post(ui, &mut settings.post));
    }
    if reads.offers(key!(materials.minification)) {
        let in_use = settings.materials != Materials::default();
        form::folded(ui, "Textures and materials", in_use, |ui| {
            materials(ui, &mut settings.materials, reads)
        });
    }
}

fn post(ui: &mut Ui, post: &mut Post) {
    form::choice(ui, "Post filter", &mut post.filter);
    match post.filter {
        PostFilter::Off | PostFilter::Smaa => {}
        PostFilter::Fxaa => form::slider(ui, "Sub-pixel", &mut post.subpixel, 0.0..=1.0),
        PostFilter::Taa => {
            form::slider(ui, "Frames", &mut post.frames, 1..=64);
            form::slider(ui, "Blend", &mut post.blend, 0.01..=1.0);
        }
    }
}

fn raster(ui: &mut Ui, raster: &mut Raster, reads: &Reads) {
    form::choice(ui, "Cut-outs", &mut raster.alpha);
    let about = "Takes the inputs inside the triangle, where the pixel's centre may not be.";
    form::check(ui, "Centroid interpolation", &mut raster.centroid, about);
    form::choice(ui, "Shading", &mut raster.shading);
    if raster.shading != ShadingRate::Tagged {
        return;
    }
    let names = reads.scene.materials.iter().map(|material| &material.name);
    let names: std::collections::BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
    let chosen = if raster.tagged.is_empty() {
        "those that shimmer".into()
    } else {
        raster.tagged.join(", ")
    };
    form::row(ui, "Materials", |ui| {
        form::list(ui, &chosen, |ui| {
            for name in names {
                let tagged = raster.tagged.contains(name);
                if ui.selectable_label(tagged, name).clicked() {
                    raster.tagged.retain(|other| other != name);
                    raster.tagged.extend((!tagged).then(|| name.clone()));
                }
            }
        });
    });
}

fn materials(ui: &mut Ui, materials: &mut Materials, reads: &Reads) {
    form::choice(ui, "Minification", &mut materials.minification);
    form::slider(ui, "Anisotropy", &mut materials.anisotropy, 1..=16);
    form::choice(ui, "Cut-out mips", &mut materials.cutout_mipmaps);
    for (key, name, on) in [
        (key!(materials.normal_maps), "Normal maps", &mut materials.normal_maps),
        (key!(materials.occlusion_maps), "Occlusion maps", &mut materials.occlusion_maps),
        (key!(materials.specular_aa), "Specular anti-aliasing", &mut materials.specular_aa),
    ] {
        if reads.offers(key) {
            ui.checkbox(on, name);
        }
    }
}
