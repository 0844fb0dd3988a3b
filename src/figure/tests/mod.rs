mod book;
mod print;

use egui::{Pos2, Rect, pos2, vec2};

use super::command::{Shell, arguments};
use super::placement::Placement;
use super::theme::rgb;
use super::*;
use crate::files::png::Bitmap;
use crate::inspect;
use crate::job::Reporter;
use crate::render::tests::{Flat, PIXEL, SMALL, built_in, plain_counts, settings};
use crate::render::{self, Detail, Renderer};
use crate::settings::{Picture, Settings, Style, presets};

const SIZE: [u32; 2] = [60, 40];

impl Bitmap {
    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let first = 4 * (y * self.size[0] + x) as usize;
        std::array::from_fn(|k| self.rgba[first + k])
    }
}

fn capture(renderer: &Renderer, settings: &Settings) -> render::Result<Bitmap> {
    export::capture(renderer, settings, &Reporter::silent()).map(|still| still.bitmap)
}

fn pixels([width, height]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

#[test]
fn a_bare_comparison_is_made_of_its_two_frames() {
    let renderer = built_in("solids");
    let shot = |words: &str| capture(&renderer, &settings(SIZE, 4, words)).unwrap();
    let (a, b) = (shot(""), shot("post_depth=off"));
    let (both, wipe) =
        (shot("compare.mode=side-by-side"), shot("compare.mode=wipe compare.wipe=0.25"));
    assert_eq!((both.size, wipe.size), ([120, 40], SIZE));
    for (x, y) in pixels(SIZE) {
        assert_eq!([both.at(x, y), both.at(x + 60, y)], [a.at(x, y), b.at(x, y)]);
        assert_eq!(wipe.at(x, y), if x < 15 { a.at(x, y) } else { b.at(x, y) });
    }

    let (difference, legend) = frames::difference(&a, &b);
    assert_eq!(shot("compare.mode=difference"), difference);
    let is_grey = |[r, g, b]: [u8; 3]| r == g && g == b;
    assert!(pixels(SIZE).all(|(x, y)| is_grey(difference.at(x, y)) == (a.at(x, y) == b.at(x, y))));
    let same = pixels(SIZE).filter(|&(x, y)| a.at(x, y) == b.at(x, y)).count();
    assert!(same < 60 * 40 && legend.entries[0].count == Some(same as u64));
}

#[test]
fn a_figure_holds_the_frame_exactly_at_any_scale() {
    let renderer = built_in("solids");
    for (size, scale) in [([61, 37], 1), ([61, 37], 3), ([173, 41], 7)] {
        let bare = capture(&renderer, &settings(size, 4, "")).unwrap();
        let words = format!("figure.style=figure figure.scale={scale}");
        let figure = capture(&renderer, &settings(size, 4, &words)).unwrap();
        let (left, top) = pixels(figure.size).find(|&(x, y)| figure.at(x, y) != [255; 3]).unwrap();
        for (x, y) in pixels(size.map(|side| side * scale)) {
            assert_eq!(
                figure.at(left + x, top + y),
                bare.at(x / scale, y / scale),
                "{x},{y} at {scale}"
            );
        }
    }
}

#[test]
fn the_microscope_puts_each_owners_colour_where_the_driver_has_the_sample() {
    let slanted = [[0.0, 3.1, 0.2], [16.0, 8.3, 0.2], [0.0, 16.0, 0.2]];
    let scene = Flat::new(SMALL).with_cover(0.6, [1.0; 4]).with(&slanted, [1.0; 4]);
    let renderer = scene.renderer();
    for samples in plain_counts() {
        let mut settings = settings(SMALL, samples, "picture.zoom=16");
        settings.picture.center = PIXEL.map(|at| (at as f32 + 0.5) / 16.0);
        let ctx = egui::Context::default();
        let shot = crate::figure::shot::Shot::new(
            &ctx,
            Frames::render(&renderer, &settings, Detail::Samples).unwrap(),
        )
        .unwrap();
        let mut canvas = Canvas::new(renderer.gpu(), ctx).unwrap();
        let show = |ui: &mut egui::Ui| {
            drop(shot.print.paint(ui.painter(), ui.max_rect(), &settings, &shot.slides()))
        };
        let bitmap = canvas.paint([320; 2], 1.0, show).unwrap();

        let history = inspect::pixel(shot.frame(Side::A), PIXEL).unwrap();
        assert!(samples == 1 || history.fragments.iter().filter(|f| f.owned_mask != 0).count() > 1);
        for ([x, y], owner) in history.samples.iter().map(|sample| (sample.position, sample.owner))
        {
            let [x, y] = [x, 1.0 - y].map(|share| ((share * 320.0) as u32).min(319));
            let tints = Tints::of_histories(shot.frame(Side::A), std::slice::from_ref(&history));
            assert_eq!(rgb(bitmap.at(x, y)), tints.of(owner.unwrap()), "{samples}x");
        }
    }
}

#[test]
fn a_samples_colour_is_shown_as_the_picture_would_show_it() {
    let frame =
        built_in("bright").render(&settings(SIZE, 1, "view=shaded exposure=-1.5"), Detail::Samples);
    let frame = frame.unwrap();
    let colors = frame.sample_colors(crate::gpu::Rect::whole(SIZE)).unwrap().unwrap();
    for (&color, pixel) in colors.values.iter().zip(frame.pixels().unwrap().chunks(4)) {
        assert!(frame.shown_color(color).iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= 1));
    }
}

#[test]
fn a_figure_says_what_is_emulated() {
    let renderer = built_in("triangles");
    let has_warning = |words: &str| {
        let words = format!("figure.style=figure figure.scale=16 view=stencil {words}");
        let figure = capture(&renderer, &settings([100, 8], 4, &words)).unwrap();
        let warning = theme::Theme::on(crate::settings::Ground::Light).warning;
        pixels(figure.size).any(|(x, y)| rgb(figure.at(x, y)) == warning)
    };
    let lacking = "['ARB_shader_stencil_export','AMD_shader_stencil_export']";
    assert!(has_warning(&format!("disabled_extensions={lacking}")));
    assert!(!has_warning("view=shaded post_depth=off"));
}

#[test]
fn every_preset_renders_on_a_driver_with_neither_extension() {
    for preset in presets::all() {
        let mut settings = preset.settings.clone();
        assert!(!settings.figure.title.is_empty() && settings.figure.caption.len() > 100);
        settings.disabled_extensions = crate::gpu::Extension::ALL.map(|e| e.name().into()).into();
        settings.resize([96, 54], None);
        settings.figure.style = Style::Figure;
        let figure = capture(&built_in(&settings.scene), &settings);
        assert!(figure.is_ok(), "{}: {:?}", preset.name, figure.err());
    }
}

#[test]
fn any_legend_stays_within_its_width_and_a_modest_height() {
    use crate::render::{Legend, LegendEntry};
    let mut rng = fastrand::Rng::with_seed(5);
    let mut canvas = Canvas::new(&crate::gpu::for_test(), egui::Context::default()).unwrap();
    canvas.pass([100; 2], 1.0, |ui| {
        for count in [0, 1, 5, 9, 10, 40, 256] {
            let entry = |id: usize| LegendEntry {
                color: Some([id as u8; 3]),
                is_zero: id == 0,
                label: "name ".repeat(rng.usize(1..30)),
                count: Some(rng.u64(..1 << 30)),
                id: Some(id as u8),
            };
            let legend = Legend {
                title: "IDs".into(),
                entries: (0..count).map(entry).collect(),
                note: None,
            };
            let ink = theme::Theme::on(crate::settings::Ground::Dark).ink;
            let size =
                legend::Key::new(ui.painter(), &legend, 300.0, 1, legend::MOST_ROWS, ink).size;
            assert!(size.x <= 300.5 && size.y < 420.0, "{count} entries take {size:?}");
        }
    });
}

#[test]
fn names_stay_text_in_svg() {
    let mut scene = Flat::new(SMALL).with_cover(0.5, [1.0; 4]);
    scene.0.objects.fill("<b>&\u{1}é".into());
    scene.0.name = "</svg><script>".into();
    let frame =
        scene.renderer().render(&settings(SMALL, 4, "figure.title=a<b"), Detail::Samples).unwrap();
    let svg = svg(&frame, &inspect::pixel(&frame, PIXEL).unwrap(), &frame.settings.figure);
    assert!(svg.contains(">&lt;b&gt;&amp; é<") && svg.contains(">0xF<") && svg.contains(">1111<"));
    let known = ["svg", "title", "polygon", "polyline", "circle", "text"];
    for tag in svg.split('<').skip(1) {
        assert!(
            known.contains(&tag.trim_start_matches('/').split([' ', '>']).next().unwrap()),
            "{tag}"
        );
    }
    assert_eq!(svg.matches("</svg>").count(), 1);
}

#[test]
fn a_point_maps_to_the_pixel_whose_square_holds_it() {
    let mut rng = fastrand::Rng::with_seed(9);
    let area = Rect::from_min_size(pos2(30.0, 50.0), vec2(700.0, 500.0));
    for _ in 0..500 {
        let picture = Picture {
            zoom: 1.0 + 40.0 * rng.f32(),
            center: [rng.f32(), rng.f32()],
            ..Picture::default()
        };
        let placement = Placement::new(area, [rng.u32(1..900), rng.u32(1..900)], &picture);
        assert!(placement.rect().lerp_inside(picture.center).distance(area.center()) < 0.1);
        let point: Pos2 = area.shrink(placement.pixel / 500.0).lerp_inside([rng.f32(), rng.f32()]);
        let Some([x, y]) = placement.pixel_at(point) else { continue };
        let seen = placement.visible(area).unwrap();
        assert!(placement.cell([x, y]).expand(0.01).contains(point));
        assert!(
            (seen.x..seen.x + seen.width).contains(&x)
                && (seen.y..seen.y + seen.height).contains(&y)
        );
    }
}

#[test]
fn a_sweep_steps_through_ranges_and_lists() {
    let frames = |text: &str, count| text.parse::<Sweep>()?.frames(&Settings::default(), count);
    let yaws = |text| frames(text, 4).unwrap().iter().map(|s| s.camera.yaw).collect::<Vec<_>>();
    assert_eq!(yaws("camera.yaw=0..360"), [0.0, 90.0, 180.0, 270.0]);
    assert_eq!(yaws("camera.yaw=-1.5..=1.5"), [-1.5, -0.5, 0.5, 1.5]);
    assert_eq!(yaws("camera.yaw=7, 3"), [7.0, 3.0]);
    assert!(frames("lights=0..=5", 4).unwrap().iter().map(|s| s.lights).eq([0, 2, 3, 5]));
    for refused in
        ["camera.yaw", "camera.yaw=3", "camera.yaw=a..b", "scene=wires,glass", "view=0..2"]
    {
        assert!(frames(refused, 4).is_err(), "{refused}");
    }
}

#[test]
fn a_copied_command_gives_back_the_settings() {
    let mut rng = fastrand::Rng::with_seed(2);
    let awkward =
        ["on", "12", " x", "'", "\"", "$(a)", "`", "\\", "é", "=", "[1]", "a b", "#", "-"];
    for preset in presets::all().iter().filter(|preset| preset.settings.shader.source.is_none()) {
        let mut settings = preset.settings.clone();
        settings.figure.title =
            (0..rng.usize(1..4)).map(|_| *rng.choice(&awkward).unwrap()).collect();
        settings.camera.pan = [rng.f32(), -rng.f32(), 1e-7];
        settings.compare.label_a = Some(String::new());
        let line = Shell::Posix.line(&arguments(&settings).unwrap()).unwrap();
        assert_eq!(crate::cli::settings_of(&shlex::split(&line).unwrap()[2..]), settings, "{line}");
    }
}

#[test]
fn what_flags_cannot_say_safely_needs_a_file() {
    let mut edited = Settings::default();
    edited.shader.source = Some("void main() {}".into());
    assert_eq!(command_line(&edited), None);
    let line = |word: &str| Shell::Windows.line(&[word.into()]);
    assert_eq!(
        line(r"C:\my models\a&b.glb").unwrap(),
        r#"samplescope render "C:\my models\a&b.glb""#
    );
    assert_eq!([line("%PATH%"), line("$x"), line("a\"b"), line("a\nb")], [const { None }; 4]);
}
