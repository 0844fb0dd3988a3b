//! Each control reaches the frame.

use std::sync::mpsc::channel;

use egui::accesskit::Role;
use egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::Window;
use super::quality::wait_for_jobs;
use crate::gpu::SAMPLE_COUNTS;
use crate::job::Reporter;
use crate::settings::{Choice, CompareMode, Heatmap, Lighting, View};
use crate::ui::action::Measurement;
use crate::ui::{dots, highlight};

#[test]
fn only_the_drivers_own_counts_can_be_chosen() {
    let mut window = Window::open("");
    let counts = window.app().lab.caps.counts();
    for count in SAMPLE_COUNTS {
        window.choose("Samples", &format!("{count} sample{}", if count == 1 { "" } else { "s" }));
        assert_eq!(window.frame().plan.samples == count, counts.contains(&count), "{count}x");
        window.press(Key::Escape);
    }
}

#[test]
fn a_missing_extension_is_marked_and_its_switch_still_works() {
    let badges = |window: &Window| window.0.query_all_by_label("emulated").count();
    let lacks_export =
        crate::gpu::for_test().caps().working(&crate::gpu::Extension::STENCIL_EXPORT).is_none();
    assert_eq!(badges(&Window::open("")), usize::from(lacks_export));
    let names = "['ARB_post_depth_coverage','EXT_post_depth_coverage']";
    let mut window = Window::open(&format!("disabled_extensions={names}"));
    assert!(badges(&window) > usize::from(lacks_export) && !window.frame().emulated.is_empty());
    window.click("Post-depth coverage");
    assert!(window.frame().emulated.is_empty());
}

#[test]
fn early_tests_can_be_chosen_unless_post_depth_coverage_implies_them() {
    let mut window = Window::open("");
    assert!(window.0.get_by_label("Early tests").accesskit_node().is_disabled());
    window.clicks(&["Post-depth coverage", "Early tests"]);
    let drawn = &window.frame().settings;
    assert!(!drawn.post_depth && drawn.coverage.early_tests);
}

#[test]
fn clicked_samples_shape_the_real_masks() {
    let mut window = Window::open("");
    window.choose("Show", "mask");
    window.0.get_by_role_and_label(Role::ComboBox, "Show").hover();
    window.until(|window| window.says(Heatmap::Mask.about()));
    window.clicks(&["More settings", "Masks", "GL_SAMPLE_MASK"]);
    window.click("GL_SAMPLE_MASK sample 1");
    window.click("GL_SAMPLE_MASK sample 0");
    let masks = window.frame().dump().unwrap().mask.unwrap().values;
    assert_eq!(masks.into_iter().fold(0, |all, mask| all | mask), 0b0110);
}

#[test]
fn a_dragged_sample_snaps_to_the_grid_and_stays_in_the_pixel() {
    let board = |ui: &mut egui::Ui, positions: &mut [[f32; 2]; 2]| {
        dots::edit_positions(ui, positions);
    };
    let mut harness = egui_kittest::Harness::new_ui_state(board, [[0.25; 2], [0.75; 2]]);
    let from = harness.get_by_label("Position of sample 0").rect().center();
    harness.drag_at(from);
    harness.hover_at(from + vec2(300.0, -20.0));
    harness.run();
    assert_eq!(*harness.state(), [[15.0 / 16.0, 0.5], [0.75; 2]]);
}

#[test]
fn the_brush_paints_its_id_into_the_stencil_buffer_and_can_be_undone() {
    let mut window = Window::open("view=stencil stencil.source=texture");
    let stencil = |window: &Window| window.frame().dump().unwrap().stencil.unwrap();
    let before = stencil(&window);
    window.clicks(&["More settings", "IDs and the brush", "Brush"]);
    let middle = window.picture().center();
    window.drag(PointerButton::Primary, middle - vec2(60.0, 0.0), middle + vec2(60.0, 0.0));
    assert_eq!(window.settings().stencil.strokes.len(), 1);
    assert_eq!(window.settings().camera, Default::default());
    assert_ne!(before.at(32, 24), [255; 4]);
    assert_eq!(stencil(&window).at(32, 24), [255; 4]);
    window.click("Undo stroke");
    assert_eq!(stencil(&window), before);
}

#[test]
fn a_click_in_the_legend_isolates_an_id_and_hovering_names_it() {
    let mut window = Window::open("view=stencil");
    let (id, name) = window.frame().stencil_at([32, 24]).unwrap().remove(0);
    window.0.hover_at(window.picture().center() + vec2(1.0, 1.0));
    window.until(|window| window.says(&format!("ID {id} {name}")));
    let entries = window.app().lab.print().unwrap().legends()[0].entries.clone();
    let label = &entries.iter().find(|entry| entry.id == Some(id)).unwrap().label;
    window.click(label);
    assert_eq!(window.frame().settings.stencil.isolate, Some(id));
    window.click(&format!("Stop isolating ID {id}"));
    assert_eq!(window.frame().settings.stencil.isolate, None);
}

#[test]
fn each_measurement_has_an_entry_in_the_menu_and_shows_its_results() {
    let mut window = Window::open("lights=1");
    for &what in Measurement::ALL {
        let shown = match what {
            Measurement::PassTimes => "wall-clock ms",
            Measurement::Tradeoffs => "post-depth-mask",
            Measurement::ResolveErrors => "RMS error",
            Measurement::AlphaRamp => "fewest in a pixel",
            Measurement::StencilMethods => "bit-planes",
            Measurement::EarlyStencil => "hidden, exported",
            Measurement::ViewCosts => "shades/pixel",
            Measurement::Memory => "G-buffer bytes/pixel",
        };
        assert!(!window.says(shown), "{what:?}");
        window.clicks(&["Measure", what.name()]);
        window.until(|window| window.says(shown));
        window.press(Key::Escape);
    }
}

#[test]
fn the_window_answers_during_a_measurement_and_cancel_ends_it() {
    let mut window = Window::open("view=deferred");
    // Another job holds the turn, so that this one lasts for as long as the test needs.
    let ((release, held), (began, under_way)) = (channel::<()>(), channel());
    let ctx = window.0.ctx.clone();
    let _other = window.app().lab.start(&ctx, move |_, _: &Reporter| {
        began.send(()).unwrap();
        held.recv()
    });
    under_way.recv().unwrap();
    window.clicks(&["Measure", Measurement::Tradeoffs.name()]);
    window.press(Key::Num4);
    assert!(window.frame().settings.view == View::Stencil && window.says("Waiting for other work"));
    // Its bar is there already, so Cancel will not move when the work begins.
    assert!(window.0.query_by_role(Role::ProgressIndicator).is_some());
    window.click("Cancel");
    drop(release);
    window.until(|window| !window.0.state().lab.jobs.busy());
    assert!(!window.says("Cancel") && !window.says("post-depth-mask"));
}

#[test]
fn a_comparison_draws_side_b_with_its_changes() {
    let mut window = Window::open("view=deferred");
    window.press(Key::C);
    window.choose("Comparison", "side-by-side");
    assert_eq!(window.settings().compare.mode, CompareMode::SideBySide);
    window.clicks(&["Side B has", "Keep these, and add"]);
    let lighting = window.0.get_all_by_label_contains("Lighting");
    let entries = lighting.filter(|it| it.accesskit_node().role() == Role::Button);
    entries.max_by_key(|it| it.rect().left() as u32).unwrap().click();
    window.settle();
    window.click("per-pixel");
    let shot = window.app().lab.print().unwrap();
    let b = &shot.side(crate::figure::Side::B).settings;
    assert_eq!((b.post_depth, b.deferred.lighting), (false, Lighting::PerPixel));
}

#[test]
fn a_view_offers_only_what_it_reads_and_notes_what_does_nothing() {
    let mut window = Window::open(
        "view=shaded coverage.show=mask compare.mode=wipe compare.b=['coverage.alpha=sharpened']",
    );
    assert!(
        window.says("On side B, coverage.alpha has no effect") && !window.says("coverage.show")
    );
    window.clicks(&["Side B has"]);
    assert!(window.says("Shading"));
    assert!(!window.says("Draw order") && !window.says("raster.shading"));
    window.press(Key::Escape);
    window.clicks(&["More settings", "Cut-outs and shading rate"]);
    window.choose("Cut-outs", "sharpened");
    assert!(window.says("raster.alpha has no effect here: nothing in the scene is cut out"));
    window.choose("View", "Coverage");
    assert!(!window.says("Cut-outs and shading rate") && !window.says("raster.alpha"));
}

#[test]
fn an_object_is_found_hidden_isolated_and_framed() {
    let mut window = Window::open("view=shaded");
    let triangles = |window: &Window| {
        let dump = (0..64).filter_map(|x| {
            crate::inspect::pixel(&window.frame(), [x, 24]).unwrap().samples[0].owner
        });
        dump.collect::<std::collections::BTreeSet<_>>()
    };
    let all = triangles(&window);
    window.click("Objects");
    window.0.get_by_label("Search the objects").focus();
    window.0.event(egui::Event::Paste("ORANGE".into()));
    window.settle();
    assert!(window.says("Draw orange triangle") && !window.says("Draw green triangle"));
    window.click("Draw orange triangle");
    assert!(all.contains(&1) && !triangles(&window).contains(&1));
    window.click("Isolate orange triangle");
    assert_eq!(triangles(&window), [1].into());
    window.click("Frame orange triangle");
    let scene = window.0.state().lab.scene();
    let (bounds, to_clip) =
        (scene.bounds_of(&scene.instances[1]), window.frame().camera.world_to_clip());
    let reach = bounds
        .corners()
        .map(|corner| to_clip.project_point3(corner).truncate().abs().max_element());
    assert!((0.5..1.0).contains(&reach.into_iter().fold(0.0, f32::max)), "{reach:?}");
    assert!(to_clip.project_point3(bounds.centre()).truncate().length() < 1e-3);
    window.click("Show all");
    assert_eq!(window.frame().settings.objects, Default::default());
}

#[test]
fn one_button_shows_incoming_masks_beside_surviving_ones() {
    let mut window = Window::open("coverage.show=mask");
    window.clicks(&["More settings", "Cut-out alpha"]);
    window.click("Incoming mask beside surviving");
    assert!(window.says("Samples covered") && window.says("Samples surviving"));
    window.click("Incoming mask beside surviving");
    assert!(!window.says("Samples surviving"));
}

#[test]
fn show_the_shader_copies_the_main_pass_of_the_listing() {
    let mut window = Window::open("");
    window.clicks(&["Display", "Shaders and GL calls…"]);
    window.0.get_by_label("Copy").click();
    window.0.step();
    let [egui::OutputCommand::CopyText(copied)] = &window.0.output().platform_output.commands[..]
    else {
        panic!("nothing was copied");
    };
    let listing = window.frame().listing().unwrap();
    let mut texts = listing.passes.iter().flat_map(|pass| &pass.stages);
    assert!(texts.any(|(_, text)| text == copied) && copied.contains("gl_SampleMaskIn"));
}

#[test]
fn highlighting_keeps_every_character_of_any_text() {
    let pieces = ["/*", "*/", "//", "\n", "#", "é", "€", "1.", "gl_", "ivec2", " ", "_", "/", "٣"];
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let text: String =
            (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        assert_eq!(highlight::glsl(&text).text, text);
    }
    use highlight::Tint::{BuiltIn, Comment, Keyword, Number, Plain, Type};
    let tokens = highlight::tokens("in uvec2 material gl_X 0xFu // in").filter(|(_, t)| *t != " ");
    let kinds: Vec<_> = tokens.map(|(kind, _)| kind).collect();
    assert_eq!(kinds, [Keyword, Type, Plain, BuiltIn, Number, Comment]);
}

#[test]
fn escape_closes_a_menu_before_it_lets_go_of_the_pin() {
    let mut window = Window::open("compare.mode=wipe picture.pinned=[3,4]");
    window.clicks(&["Side B has"]);
    assert!(window.says("Draw order"));
    window.press(egui::Key::Escape);
    assert!(!window.says("Draw order"));
    assert_eq!(window.settings().picture.pinned, Some([3, 4]));
}

#[test]
fn a_panel_keeps_its_width_whatever_it_holds() {
    let show = |ui: &mut egui::Ui| {
        let panel = egui::Panel::right("right").default_size(200.0).show(ui, |ui| {
            crate::ui::form::scrolling(ui, "wide", |ui| ui.set_min_width(300.0));
        });
        assert_eq!(panel.response.rect.width(), 200.0);
    };
    egui_kittest::Harness::new_ui(show).run_steps(3);
}

#[test]
fn the_menu_of_side_b_calls_each_setting_what_its_control_is_called() {
    for &view in View::ALL {
        let changes =
            "scene=foliage size=[16,12] quality.show=picture compare.mode=wipe post_depth=off";
        let mut window =
            Window::sized([1280.0, 4000.0], &format!("{changes} view={}", view.name()));
        // The scores bring controls of their own, which must not arrive between the two listings.
        wait_for_jobs(&mut window);
        let mut controls = vec![];
        for tab in if view == View::Shader { &["Inputs", "Scene and state"][..] } else { &["File"] }
        {
            window.click(tab);
            window.press(Key::Escape);
            window.unfold_all();
            controls.extend(window.controls());
        }
        window.clicks(&["Side B has"]);
        let entries = window.controls().into_iter().filter(|name| !controls.contains(name));
        let entries: Vec<_> = entries.filter(|name| !name.starts_with("Keep these")).collect();
        let has_control =
            |entry: &&String| controls.iter().any(|own| own.starts_with(entry.trim_end()));
        let strangers: Vec<_> = entries.iter().filter(|entry| !has_control(entry)).collect();
        assert!(strangers.is_empty(), "{view:?}: {strangers:?}");
    }
}

impl Window {
    fn unfold_all(&mut self) {
        let folded = |node: &egui_kittest::kittest::AccessKitNode| {
            node.data().is_expanded() == Some(false) && node.role() == Role::DisclosureTriangle
        };
        while self.0.query_all_by(folded).next().map(|fold| fold.click()).is_some() {
            self.settle();
        }
    }
}

#[test]
fn help_has_the_glossary_and_the_manual_whose_links_lead_to_its_pages() {
    let mut window = Window::open("");
    window.clicks(&["Help", "Glossary"]);
    assert!(window.says("A number from 0 to 255 for each sample"));
    window.click("The window");
    window
        .0
        .get_all_by_role(Role::Link)
        .find(|link| link.accesskit_node().label().is_some_and(|it| it == "glossary"))
        .unwrap()
        .click();
    window.settle();
    assert!(window.says("A number from 0 to 255 for each sample"));
}
