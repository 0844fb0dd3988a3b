//! Each stop of the tour, in the small window: what it asks is done, and what it promises is seen.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use super::{SIZES, Window};
use crate::figure::Side::{self, A, B};
use crate::inspect::{self, History, hex};
use crate::render::Legend;
use crate::settings::{Quality, View, presets};
use crate::ui::action::Action;
use crate::ui::tour::{Part, stops};

/// The menus, and the buttons that lead from stop to stop.
const ALWAYS_THERE: usize = 9;

impl Window {
    fn pixels(&self, side: Side) -> Vec<[u8; 4]> {
        self.side(side).pixels().unwrap().as_chunks().0.to_vec()
    }

    /// How many pixels the two sides differ in, by more than this many 255ths.
    fn apart(&self, tolerance: u8) -> usize {
        let [a, b] = [A, B].map(|side| self.side(side).pixels().unwrap());
        crate::render::differing_pixels(&a, &b, tolerance)
    }

    fn sparkles(&self) -> usize {
        self.pixels(A).into_iter().filter(|&color| color == [255; 4]).count()
    }

    fn legend(&self, side: Side) -> Legend {
        self.side(side).legend().unwrap().unwrap()
    }

    /// The count of all that the legend gives a colour.
    fn coloured(&self, side: Side) -> u64 {
        let entries = self.legend(side).entries.into_iter();
        entries.filter(|entry| entry.color.is_some()).filter_map(|entry| entry.count).sum()
    }

    fn pinned(&self, side: Side) -> History {
        inspect::pixel(&self.side(side), self.settings().picture.pinned.unwrap()).unwrap()
    }

    /// The masks that the owners of the pinned pixel were given.
    fn given(&self, side: Side) -> Vec<u32> {
        let owners = self.pinned(side).fragments.into_iter().filter(|it| it.owned_mask != 0);
        owners.flat_map(|fragment| fragment.given_masks).collect()
    }

    /// Clicks a pixel of one side that is in sight, and not the pinned one.
    fn click_pixel(&mut self, side: Side, wanted: impl Fn(&Self, [u32; 2], [u8; 4]) -> bool) {
        let width = self.frame().plan.size[0];
        let area = self.app().viewport.panes[side as usize].area;
        let all = (0..).zip(self.pixels(side)).map(|(k, color)| ([k % width, k / width], color));
        let mut seen = all.filter(|&(at, _)| area.shrink(40.0).contains_rect(self.cell(side, at)));
        let is_new = |at| Some(at) != self.settings().picture.pinned;
        let (pixel, _) = seen.find(|&(at, color)| is_new(at) && wanted(self, at, color)).unwrap();
        let at = self.cell(side, pixel).center();
        self.drag(PointerButton::Primary, at, at);
        self.until(|window| window.shows(&format!("Pixel {}, {}", pixel[0], pixel[1])));
    }

    fn slide_to(&mut self, slider: &str, value: f64) {
        self.0.get_by_role_and_label(Role::Slider, slider).set_value_accesskit(value);
        self.settle();
    }

    /// Waits for a truth, in the quality view.
    fn finish(&mut self) {
        self.settle();
        self.until(|window| !window.0.state().lab.is_busy());
    }

    /// The share of the window that the frame's own pixels take.
    fn share_of_the_picture(&self) -> f32 {
        let panes = self.0.state().viewport.panes.iter();
        let area: f32 = panes.map(|pane| pane.area.intersect(pane.placement.rect()).area()).sum();
        area / self.0.ctx.content_rect().area()
    }

    /// `choose` makes side A what side B is.
    fn sides_come_to_agree(&mut self, choose: impl FnOnce(&mut Self)) {
        assert!(self.apart(2) > 50);
        choose(self);
        assert_eq!(self.apart(2), 0);
    }
}

fn do_as_asked(window: &mut Window, preset: &str) {
    match preset {
        "samples" => {
            let shades = |window: &Window| {
                let [x, y] = window.settings().picture.pinned.unwrap().map(|at| at as usize);
                let pixels = window.pixels(A);
                let near = (0..25).map(|k| pixels[(y + k / 5 - 2) * 320 + x + k % 5 - 2]);
                near.map(|color| color.map(|channel| channel / 8))
                    .collect::<std::collections::HashSet<_>>()
                    .len()
            };
            assert!(window.app().viewport.shows_samples());
            let blended = shades(window);
            window.choose("Samples", "1 sample");
            assert!(window.pinned(A).samples.len() == 1 && shades(window) < blended);
        }
        "masks" => {
            assert!(
                window.given(A).contains(&0x5) && window.shows("0x5") && window.given(A).len() == 2
            );
            for _ in 0..2 {
                window.press(Key::ArrowDown);
            }
            window.until(|window| window.0.query_by_label("0xF").is_some());
            assert!(window.given(A) == [0xF] && window.0.query_by_label("0x5").is_none());
        }
        "post-depth" => {
            assert_eq!(window.given(A), [0xF, 0xF]);
            let (before, fragments) = (window.coloured(A), window.pinned(A).fragments);
            let won = fragments.iter().rfind(|it| it.owned_mask != 0).unwrap().owned_mask;
            window.click("Post-depth coverage");
            window.until(|window| window.shows(&hex(won, 4)));
            assert!(window.given(A).contains(&won) && window.coloured(A) > before + 50);
        }
        "missed-edges" => {
            let is_yellow = |[r, g, b, _]: [u8; 4]| r > 240 && g > 220 && b < 100;
            assert!(!window.pixels(B).into_iter().any(is_yellow));
            window.click_pixel(A, |_, _, color| is_yellow(color));
            assert!(
                window.shows("0xF, unlike the other side") && window.given(B) != window.given(A)
            );
        }
        "stencil-buffer" => {
            let ids =
                |window: &Window| Vec::from_iter(window.legend(A).entries.iter().map(|it| it.id));
            let before = window.pixels(A);
            assert_eq!(ids(window), [Some(0), Some(7)]);
            window.slide_to("Reference", 90.0);
            assert!(ids(window) == [Some(0), Some(90)] && window.pixels(A) != before);
        }
        "stencil-export" => {
            let legend = window.0.state().lab.print().unwrap().legends()[0].clone();
            let (before, entries) = (window.coloured(A), legend.entries);
            let entry = entries[1..].iter().max_by_key(|entry| entry.count).unwrap();
            assert!(entries.len() == 5 && window.shows(&entry.label) && window.shows("stencil"));
            window.0.get_by_role_and_label(Role::Button, &entry.label).click();
            window.settle();
            assert!(Some(window.coloured(A)) == entry.count && window.coloured(A) < before);
        }
        "captured" => {
            assert!(window.sparkles() > 50);
            window.choose("Samples", "1 sample");
            assert_eq!(window.sparkles(), 0);
        }
        "extrapolation" => {
            assert!(window.shows("vRim = 1.") && window.shows("outside its corners"));
            window.click_pixel(A, |_, _, color| color == [255; 4]);
            assert!(window.shows("vRim = 1.") && window.shows("outside its corners"));
        }
        "cure" => {
            assert!(window.sparkles() > 50 && window.shows("outside its corners"));
            window.click("Centroid interpolation");
            window.until(|window| !window.says("vRim = "));
            assert_eq!(window.sparkles(), 0);
        }
        "edges" => {
            assert!(window.coloured(A) > 1000);
            window.choose("Samples", "1 sample");
            assert_eq!(window.coloured(A), 0);
        }
        "thin" => {
            window.press(Key::Z);
            assert!(window.app().viewport.shows_samples() && window.shows("none, unlike"));
            assert!(window.given(B).len() > window.given(A).len());
        }
        "early-tests" => {
            assert_eq!(window.apart(0), 0);
            window.click("Post-depth coverage");
            assert!(window.apart(0) > 50);
        }
        "per-sample" => {
            assert!(window.shows("2 runs"));
            window.press(Key::F);
            let whole = |side| window.legend(side).entries.pop().unwrap().count;
            assert!(whole(A) > Some(1000) && whole(B) == Some(0));
            assert!(!window.app().viewport.shows_samples());
        }
        "selective-discard" => window.sides_come_to_agree(|window| window.click("Early tests")),
        "shades" => {
            let shades = |window: &Window, side| window.side(side).stats().unwrap().shades;
            assert!(shades(window, A) > shades(window, B));
            window.choose("Lighting", "packed");
            let both = format!("{0} {0:>8}", crate::figure::grouped(shades(window, B)));
            window.until(|window| window.shows(&both));
        }
        "compact" => {
            let listed = |window: &Window| {
                window
                    .legend(B)
                    .entries
                    .iter()
                    .skip(1)
                    .filter_map(|it| it.color)
                    .collect::<Vec<_>>()
            };
            let colors = listed(window);
            window.click_pixel(B, |_, _, [r, g, b, _]| colors.contains(&[r, g, b]));
            let entries = window.pinned(B).entries;
            assert!(entries.len() > 1 && entries.iter().all(|entry| window.shows(&entry.place())));
        }
        "resolve-first" => {
            window.sides_come_to_agree(|window| window.choose("Lighting", "compact"))
        }
        "transparency" => {
            let masks = |window: &Window, side| {
                Vec::from_iter(window.pinned(side).nodes.iter().map(|it| it.mask))
            };
            let (raster, trimmed) = (masks(window, A), masks(window, B));
            assert!(
                raster != trimmed && window.shows("Side B") && window.shows(&hex(trimmed[0], 4))
            );
            window.click("Post-depth coverage");
            assert_eq!(masks(window, A), trimmed);
        }
        "resolve" => {
            let before = window.apart(24);
            window.slide_to("Exposure", -6.0);
            assert!(window.apart(24) < before / 2, "{} of {before}", window.apart(24));
        }
        "alpha-to-coverage" => window.sides_come_to_agree(|it| it.choose("Alpha", "sharpened")),
        "centroid" => window.sides_come_to_agree(|it| it.choose("Samples", "1 sample")),
        "truth" => {
            let before = window.apart(24);
            window.choose("Samples", "1 sample");
            window.finish();
            assert!(window.apart(24) > before);
        }
        "shimmer" => {
            let worst = |window: &Window| {
                window.legend(A).entries.iter().rev().take(2).filter_map(|it| it.count).sum::<u64>()
            };
            let before = worst(window);
            window.click("Specular anti-aliasing");
            window.finish();
            assert!(worst(window) < before, "{} of {before}", worst(window));
        }
        "causes" => {
            let blue = |window: &Window| {
                window.pixels(A).iter().filter(|[r, _, b, _]| b / 2 > *r && *b > 120).count()
            };
            let before = blue(window);
            window.choose("Samples", "1 sample");
            window.finish();
            assert!(blue(window) > before);
        }
        "dissolve" => {
            let before = window.pixels(A);
            window.press(Key::Space);
            window.press(Key::Space);
            assert_ne!(window.pixels(A), before);
        }
        "unwritten-export" => {
            let text = window.settings().shader.source.clone().unwrap();
            window.0.get_by_label("Fragment shader").focus();
            window.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
            window
                .0
                .event(Event::Paste(text.replace("= 7;", "= 7; else gl_FragStencilRefARB = 42;")));
            window.until(|window| window.frame().settings.shader.source.as_ref() != Some(&text));
            assert_eq!(window.apart(0), 0);
        }
        other => panic!("no test does what the stop `{other}` asks"),
    }
}

fn walk(chapter: usize) {
    let starts = (0..stops().len()).filter(|&at| stops()[at].chapter.is_some());
    let starts: Vec<_> = starts.chain([stops().len()]).collect();
    let mut window = Window::sized(SIZES[1], "");
    let own = window.settings().clone();
    for at in starts[chapter]..starts[chapter + 1] {
        let stop = &stops()[at];
        println!("at {}", stop.preset);
        window.ask(Action::Visit(at));
        let settings = &mut window.app().lab.settings;
        if stop.preset == "shimmer" {
            // At its own size, and with a truth that flickers less than the picture does.
            settings.quality.samples = 64;
        } else if settings.view == View::Quality {
            settings.quality.samples = Quality::FEWEST_SAMPLES;
            settings.size = Some([128, 72]);
        }
        window.finish();
        for size in SIZES {
            window.0.set_size(size.into());
            window.settle();
            assert!(window.share_of_the_picture() >= 0.6, "{}", window.share_of_the_picture());
            assert!(window.shows(&stop.figure().figure.caption) && window.shows(&stop.to_try));
        }
        let sliders = stop.shows.iter().filter(|it| matches!(it, Part::Exposure | Part::Reference));
        let most = ALWAYS_THERE + stop.shows.len() + sliders.count();
        assert!(window.controls().len() <= most, "{:?}", window.controls());
        do_as_asked(&mut window, &stop.preset);
        assert!(!window.app().notices.has_failure());
    }
    window.click("Leave the tour");
    window.rest();
    assert_eq!(*window.settings(), own);
}

macro_rules! chapters {
    ($($index:literal $name:ident,)*) => {
        $(#[test] fn $name() { walk($index) })*

        #[test]
        fn every_chapter_is_walked_and_every_preset_is_a_stop() {
            assert_eq!(stops().iter().filter(|it| it.chapter.is_some()).count(), [$($index),*].len());
            let is_stop = |name| stops().iter().any(|stop| stop.preset == name);
            assert!(presets::all().iter().all(|preset| is_stop(preset.name)));
        }
    };
}

chapters! {
    0 the_three_ideas,
    1 a_captured_frame,
    2 masks_closely,
    3 lighting_each_fragment_once,
    4 what_msaa_leaves,
    5 more_stencil_export,
}

#[test]
fn the_first_chapter_leads_through_six_stops_to_the_list_of_chapters() {
    let mut window = Window::sized(SIZES[1], "");
    window.clicks(&["Help", "Take the tour"]);
    for button in ["Next", "Back", "Next", "Next", "Next", "Next", "Next"] {
        window.click(button);
        window.rest();
    }
    assert!(window.says("6 of 6") && window.settings().figure.title == "Stencil export");
    window.clicks(&["More chapters", "More stencil export"]);
    window.until(|window| window.says("1 of 2"));
}
