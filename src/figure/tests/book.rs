//! What makes a figure fit for a book: its width, its type, its ground and its colours.

use super::print::figure;
use super::*;

fn file(kind: FileKind, settings: &Settings) -> render::Result<Vec<u8>> {
    let export =
        Export { settings: settings.clone(), kind, animation: None, sharing: Default::default() };
    let renderer = std::rc::Rc::new(built_in("triangles"));
    Ok(export.run(&renderer, &Reporter::silent(), |_, _| unreachable!())?.0)
}

/// Each number that follows `before` in `text`.
fn numbers(text: &str, before: &str) -> Vec<f32> {
    let digits =
        |rest: &str| rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok();
    text.split(before).skip(1).filter_map(digits).collect()
}

#[test]
fn every_format_has_the_printed_width_and_the_type_can_be_read_at_it() {
    const POINTS_IN_A_MM: f32 = 72.0 / 25.4;
    for (mm, more) in [(85.0, "figure.inset=[30,20]"), (170.0, "compare.mode=side-by-side")] {
        let words =
            format!("figure.style=figure figure.title=Edges figure.width_mm={mm} figure.key=on");
        let settings = settings(SIZE, 4, &format!("{words} {more}"));
        let text = |kind| String::from_utf8_lossy(&file(kind, &settings).unwrap()).into_owned();
        let svg = text(FileKind::Svg);
        assert!(svg.contains(&format!(" width=\"{mm}mm\"")));
        assert!(
            (numbers(&text(FileKind::Pdf), "/MediaBox [0 0 ")[0] - mm * POINTS_IN_A_MM).abs()
                < 0.01
        );
        let png = std::io::Cursor::new(file(FileKind::Png, &settings).unwrap());
        let png = png::Decoder::new(png).read_info().unwrap();
        let (pixels, in_a_metre) =
            (png.info().width as f32, png.info().pixel_dims.unwrap().xppu as f32);
        assert!((1000.0 * pixels / in_a_metre - mm).abs() < 0.05 && in_a_metre * 0.0254 >= 300.0);

        for line in svg.lines().filter(|line| line.contains("font-size=")) {
            let points = numbers(line, "font-size=\"")[0] * mm / pixels * POINTS_IN_A_MM;
            let least = if line.contains("monospace") { 6.0 } else { 7.5 };
            assert!(points >= least, "{points} points at {mm} mm: {line}");
        }
        assert_eq!(svg.contains("a triangle’s edge"), more.contains("inset"));
    }
}

#[test]
fn the_footer_can_go_but_what_is_emulated_stays() {
    let lacking = "disabled_extensions=['ARB_post_depth_coverage','EXT_post_depth_coverage']";
    for footer in [true, false] {
        let settings =
            settings(SIZE, 4, &format!("figure.style=figure figure.footer={footer} {lacking}"));
        let svg = String::from_utf8(file(FileKind::Svg, &settings).unwrap()).unwrap();
        assert_eq!(svg.contains("OpenGL"), footer);
        assert!(svg.contains("emulated"));
    }
}

#[test]
fn a_transparent_figure_laid_on_white_is_the_figure_on_white() {
    let mut settings =
        settings(SIZE, 4, "figure.style=figure figure.title=Edges figure.inset=[9,9]");
    let read = |settings: &Settings| {
        image::load_from_memory(&file(FileKind::Png, settings).unwrap()).unwrap().into_rgba8()
    };
    let on_white = read(&settings);
    settings.figure.transparent = true;
    let clear = read(&settings);
    assert_eq!((clear.dimensions(), clear[(0, 0)][3]), (on_white.dimensions(), 0));
    for (clear, opaque) in clear.pixels().zip(on_white.pixels()) {
        let alpha = f32::from(clear[3]) / 255.0;
        let laid = |k: usize| f32::from(clear[k]) * alpha + 255.0 * (1.0 - alpha);
        assert!(
            (0..3).all(|k| (laid(k) - f32::from(opaque[k])).abs() <= 3.0),
            "{clear:?} {opaque:?}"
        );
    }
    assert!(file(FileKind::Gif, &settings).unwrap_err().to_string().contains("transparent"));
}

#[test]
fn a_triangle_is_shown_in_the_colour_that_it_is_named_for() {
    let frame = built_in("triangles").render(&settings(SIZE, 4, ""), Detail::Bare).unwrap();
    let tints = Tints::new(&frame, 0..4);
    let [blue, orange, green, pink] = [0, 1, 2, 3].map(|triangle| tints.of(triangle));
    assert!(blue.b() > blue.g() && blue.g() > blue.r(), "{blue:?}");
    assert!(orange.r() > orange.g() && orange.g() > orange.b(), "{orange:?}");
    assert!(green.g() > green.b() && green.g() > green.r(), "{green:?}");
    assert!(pink.r() > pink.b() && pink.b() > pink.g(), "{pink:?}");
}

#[test]
fn nothing_drawn_and_a_whole_pixel_have_different_swatches() {
    for show in ["covered", "mask"] {
        let settings = settings(SIZE, 4, &format!("coverage.show={show}"));
        let frame = built_in("triangles").render(&settings, Detail::Counted).unwrap();
        let entries = frame.legend().unwrap().unwrap().entries;
        let swatches: std::collections::HashSet<_> = entries.iter().map(legend::color_of).collect();
        assert_eq!(swatches.len(), entries.len());
    }
}

#[test]
fn a_long_name_keeps_both_its_ends() {
    let mut canvas = Canvas::new(&crate::gpu::for_test(), egui::Context::default()).unwrap();
    canvas.pass([100; 2], 1.0, |ui| {
        let (font, name) =
            (egui::FontId::proportional(13.0), format!("wall{}.017", "é_".repeat(9000)));
        let short = shortened(ui.painter(), &name, &font, 120.0);
        assert!(short.starts_with("wall") && short.ends_with(".017") && short.contains('…'));
        assert_eq!(shortened(ui.painter(), "wall.017", &font, 120.0), "wall.017");
        let width = ui.painter().layout_no_wrap(short, font, egui::Color32::WHITE).size().x;
        assert!((100.0..=120.0).contains(&width));
    });
}

#[test]
fn a_magnified_dense_mesh_shows_through_its_outlines() {
    let plain = settings([48, 27], 4, "scene=dense view=shaded");
    let bare = capture(&built_in("dense"), &plain).unwrap();
    let mut magnified = plain.clone();
    (magnified.figure.crop, magnified.figure.scale) = (Some([20, 12, 8, 6]), 60);
    magnified.picture.digits = crate::settings::Digits::Off;
    let Still { bitmap, tiles, .. } = figure("dense", &magnified);
    let like_its_pixel = |&(x, y): &(u32, u32)| {
        let at = tiles[0].area.min + vec2(x as f32, y as f32);
        let (seen, own) = (bitmap.at(at.x as u32, at.y as u32), bare.at(20 + x / 60, 12 + y / 60));
        seen.iter().zip(own).all(|(seen, own)| seen.abs_diff(own) <= 48)
    };
    let share = pixels([480, 360]).filter(like_its_pixel).count() as f32 / (480.0 * 360.0);
    assert!(share > 0.8, "{share}");
}
