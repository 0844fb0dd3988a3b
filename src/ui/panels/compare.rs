//! What side B of a comparison changes, and how the two sides are shown.

use egui::Ui;

use crate::gpu::Caps;
use crate::settings::{
    AlphaRule, Choice, CompareMode, Comparison, EdgeTest, Heatmap, Lighting, Oit, Order,
    ResolveFilter, Settings, Shading, StencilMethod, Tests, View, Weighting, split_assignment,
};
use crate::ui::form;

pub fn toggle(settings: &mut Settings) {
    let compare = &mut settings.compare;
    // Post-depth coverage, which B changes at first, does nothing to a plainly shaded picture.
    if settings.view == View::Shaded && *compare == Comparison::default() {
        compare.b = vec!["samples=1".into()];
    }
    compare.mode = match compare.mode {
        CompareMode::Off => CompareMode::Wipe,
        _ => CompareMode::Off,
    };
}

/// Keys worth comparing in this view, each with its values.
fn suggestions(view: View, caps: &Caps) -> Vec<(&'static str, Vec<String>)> {
    fn names<C: Choice>() -> Vec<String> {
        C::ALL.iter().map(|choice| choice.name().to_owned()).collect()
    }
    let switch = || vec!["on".to_owned(), "off".to_owned()];
    let counts = caps.counts().iter().map(u32::to_string).collect();
    let resolves =
        [("resolve.filter", names::<ResolveFilter>()), ("resolve.weighting", names::<Weighting>())];
    let own = match view {
        View::Shaded => resolves.to_vec(),
        View::Coverage => vec![
            ("coverage.show", names::<Heatmap>()),
            ("coverage.early_tests", switch()),
            ("coverage.order", names::<Order>()),
            ("coverage.prepass", switch()),
            ("coverage.shading", names::<Shading>()),
            ("coverage.alpha", names::<AlphaRule>()),
            ("coverage.centroid", switch()),
        ],
        View::Deferred => [
            [
                ("deferred.lighting", names::<Lighting>()),
                ("deferred.edge_test", names::<EdgeTest>()),
            ],
            resolves,
        ]
        .concat(),
        View::Stencil => vec![
            ("stencil_export", switch()),
            ("stencil.method", names::<StencilMethod>()),
            ("stencil.tests", names::<Tests>()),
        ],
        View::Transparency => {
            vec![("transparency.method", names::<Oit>()), ("transparency.early_tests", switch())]
        }
        View::Visibility | View::Shader => vec![],
    };
    [vec![("post_depth", switch()), ("samples", counts), ("view", names::<View>())], own].concat()
}

pub fn show(ui: &mut Ui, settings: &mut Settings, caps: &Caps) {
    let suggestions = suggestions(settings.view, caps);
    let compare = &mut settings.compare;
    form::choice(ui, "Layout", &mut compare.mode);
    if compare.mode == CompareMode::Wipe {
        form::slide(ui, "Wipe", egui::Slider::new(&mut compare.wipe, 0.0..=1.0).max_decimals(2));
    }
    let before = compare.b.clone();
    ui.label("B is A with");
    let mut place = 0..;
    compare.b.retain_mut(|change| ui.push_id(place.next(), |ui| edit(ui, change)).inner);
    ui.horizontal(|ui| {
        ui.menu_button("Instead…", |ui| {
            if let Some(change) = pick(ui, &suggestions) {
                compare.b = vec![change];
            }
        });
        ui.menu_button("And also…", |ui| {
            if let Some(change) = pick(ui, &suggestions) {
                let key = |text: &str| split_assignment(text).ok().map(|(key, _)| key.to_owned());
                compare.b.retain(|other| key(other) != key(&change));
                compare.b.push(change);
            }
        });
    });
    form::sentence(ui, "Any key of the settings file can be typed in, as KEY=VALUE.");
    if compare.b != before {
        // Labels from a file would now name the wrong thing.
        (compare.label_a, compare.label_b) = (None, None);
    }
    if settings.side_b().is_ok_and(|b| b.as_ref() == Some(settings)) {
        form::caution(ui, "A already has these values, so both sides are the same.");
    }
}

/// Says whether the change is to be kept.
fn edit(ui: &mut Ui, change: &mut String) -> bool {
    let line = |ui: &mut Ui| {
        let removed = ui.button("×").accessible_name(format!("Remove {change}")).clicked();
        if let Some(typed) = ui.name_inputs("Side B's change", |ui| form::typed(ui, change, "")) {
            *change = typed;
        }
        !removed && !change.is_empty()
    };
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    ui.horizontal(|ui| ui.with_layout(from_right, line).inner).inner
}

fn pick(ui: &mut Ui, suggestions: &[(&str, Vec<String>)]) -> Option<String> {
    let mut picked = None;
    for (key, values) in suggestions {
        ui.menu_button(*key, |ui| {
            for value in values {
                if ui.button(value).clicked() {
                    picked = Some(format!("{key}={value}"));
                }
            }
        });
    }
    picked
}
