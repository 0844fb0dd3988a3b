//! Grids, insets, crops, annotations and fonts.

use super::super::digits::{Lettering, readable_pixel};
use super::super::placement::{dot_radius, place};
use super::*;
use crate::settings::{Annotation, AnnotationKind, Digits, Pen};

/// Direct3D's standard patterns, in sixteenths of a pixel from its top left.
#[rustfmt::skip]
const PATTERNS: [&[[u8; 2]]; 3] = [
    &[[6, 2], [14, 6], [2, 10], [10, 14]],
    &[[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]],
    &[
        [9, 9], [7, 5], [5, 10], [12, 7], [3, 6], [10, 13], [13, 11], [11, 3],
        [6, 14], [8, 1], [4, 2], [2, 12], [0, 8], [15, 4], [14, 15], [1, 0],
    ],
];

pub(super) fn figure(scene: &str, settings: &Settings) -> Still {
    let mut settings = settings.clone();
    (settings.scene, settings.figure.style) = (scene.into(), Style::Figure);
    export::capture(&built_in(scene), &settings, &Reporter::silent()).unwrap()
}

/// The colour that a figure has over a point of the frame.
fn seen(still: &Still, tile: &Tile, point: Pos2) -> [u8; 3] {
    let at = tile.placement.to_screen(point) * (still.bitmap.size[0] as f32 / still.points.x);
    still.bitmap.at(at.x as u32, at.y as u32)
}

#[test]
fn no_dot_covers_a_digit_and_two_masks_fit_where_an_inset_counts_on_it() {
    let mut rng = fastrand::Rng::with_seed(4);
    let standard = PATTERNS
        .map(|all| all.iter().map(|&[x, y]| [x, 16 - y].map(|n| f32::from(n) / 16.0)).collect());
    let random =
        [2, 4, 8].map(|count| (0..count).map(|_| [rng.f32(), rng.f32()]).collect::<Vec<_>>());
    for (k, positions) in standard.iter().chain(&random).enumerate() {
        let (samples, hex) = (positions.len(), positions.len().div_ceil(4));
        let least = readable_pixel(samples as u32);
        for (side, count) in
            [1.0, 1.3, 2.5].into_iter().flat_map(|by| (1..=4).map(move |n| (by * least, n)))
        {
            let mut lettering = Lettering::new(Digits::Clear, side, positions, Some(hex)).unwrap();
            let letters = (hex + 2 * usize::from(lettering.prefixed)) as f32;
            let (spots, cell) =
                (lettering.spots(count), Rect::from_min_size(Pos2::ZERO, vec2(side, side)));
            let readable = spots.centres.len() == count && spots.size >= 9.0;
            assert!(
                readable || k >= 3 || count > 2,
                "{count} at {samples}x in {side}: {}",
                spots.size
            );
            let text = |&centre: &Pos2| {
                Rect::from_center_size(centre, vec2(0.6 * letters, 0.99) * spots.size)
            };
            for (n, plate) in spots.centres.iter().map(text).enumerate() {
                let clear =
                    |&at| plate.distance_to_pos(place(cell, at)) >= side * dot_radius(samples);
                assert!(positions.iter().all(clear) && cell.contains_rect(plate), "{samples}x");
                assert!(spots.centres[..n].iter().all(|other| !text(other).intersects(plate)));
            }
        }
    }
}

#[test]
fn each_cell_of_a_cropped_grid_and_each_inset_is_its_own_frame_exactly() {
    let mut all = settings(SIZE, 4, "figure.scale=3 figure.crop=[8,4,40,30]");
    all.figure.grid =
        ["samples=1,4", "view=shaded,coverage"].map(|axis| axis.to_owned().into()).into();
    all.set_named("figure.insets", "[{at=[2,2],rows=12},{at=[57,38],rows=14}]").unwrap();
    let (still, renderer) = (figure("solids", &all), built_in("solids"));
    assert_eq!(still.tiles.len(), 4 * 3);
    for tile in &still.tiles {
        let (samples, view) = [(1, "shaded"), (4, "shaded"), (1, "coverage"), (4, "coverage")]
            [tile.picture as usize - 1];
        let bare = capture(&renderer, &settings(SIZE, samples, &format!("view={view}"))).unwrap();
        let shown = tile.placement.visible(tile.area).unwrap();
        let expected = [[8, 4, 40, 30], [0, 0, 12, 12], [46, 26, 14, 14]][tile.inset as usize];
        assert_eq!([shown.x, shown.y, shown.width, shown.height], expected);
        // The boxes and their letters lie over the picture's two corners.
        let clear =
            |&(x, y): &(u32, u32)| tile.inset > 0 || (x > 20 || y > 20) && (x < 36 || y < 18);
        let inside = pixels([shown.width, shown.height]).map(|(x, y)| (shown.x + x, shown.y + y));
        for (x, y) in inside.filter(clear) {
            assert_eq!(
                seen(&still, tile, pos2(x as f32 + 0.5, y as f32 + 0.5)),
                bare.at(x, y),
                "{tile:?} {x},{y}"
            );
        }
    }
}

#[test]
fn a_grid_has_one_legend_unless_a_colour_means_two_things() {
    let (renderer, ctx) = (built_in("solids"), egui::Context::default());
    let shot = |samples, words| {
        crate::figure::shot::Shot::new(
            &ctx,
            Frames::render(&renderer, &settings(SIZE, samples, words), Detail::Counted).unwrap(),
        )
        .unwrap()
    };
    let shots = [shot(4, ""), shot(4, "post_depth=off"), shot(4, "view=shaded"), shot(1, "")];
    let legends = keys::shared(&shots);
    assert_eq!(legends[0].cells[..2], [0, 1]);
    for (cell, shot) in shots.iter().enumerate() {
        let own: Vec<_> = legends.iter().filter(|it| it.cells.contains(&cell)).collect();
        assert_eq!(own.len(), shot.print.legends().len());
        for entry in shot.print.legends().iter().flat_map(|legend| &legend.entries) {
            assert!(
                own[0]
                    .legend
                    .entries
                    .iter()
                    .any(|it| (&it.label, it.color) == (&entry.label, entry.color))
            );
        }
    }
}

#[test]
fn an_annotation_stays_on_its_spot_in_its_own_picture_at_any_size() {
    let mut marked = settings(SIZE, 4, "view=shaded figure.scale=6 compare.mode=side-by-side");
    let (kind, color) = (AnnotationKind::Box, Pen::Cyan);
    let boxed = Annotation {
        kind,
        color,
        from: [10.0, 20.0],
        to: [30.0, 30.0],
        picture: 2,
        ..Default::default()
    };
    marked.figure.annotations = vec![boxed.clone(), Annotation { inset: 1, ..boxed }];
    marked.figure.crop = Some([6, 10, 40, 26]);
    for times in [1.0, 2.0] {
        marked.resize(SIZE.map(|side| side * times as u32), None);
        let still = figure("solids", &marked);
        let has_it = |tile| seen(&still, tile, pos2(20.0, 30.0) * times) == [86, 220, 255];
        assert_eq!(still.tiles.iter().map(has_it).collect::<Vec<_>>(), [false, true]);
        assert_eq!(marked.figure.crop, Some([6, 10, 40, 26].map(|n| n * times as u32)));
        assert!(still.notes.iter().any(|note| note.starts_with("annotation 2 is outside")));
    }
}

#[test]
fn a_stencil_legend_names_objects_and_materials() {
    let renderer = built_in("solids");
    let scene = renderer.scene();
    let materials = scene.materials.iter().map(|material| material.name.clone()).collect();
    for (source, names) in [("object", scene.objects.clone()), ("material", materials)] {
        let words = format!("view=stencil stencil.source={source}");
        let frames =
            Frames::render(&renderer, &settings(SIZE, 4, &words), Detail::Counted).unwrap();
        let entries = frames.legend(Side::A, true).unwrap().unwrap().entries;
        let drawn: Vec<_> = entries.iter().filter(|entry| entry.id > Some(0)).collect();
        assert!(drawn.len() > 2);
        for entry in drawn {
            let id = usize::from(entry.id.unwrap());
            assert!(entry.label.starts_with(&format!("{id} {}", names[id - 1])), "{}", entry.label);
        }
    }
}

#[test]
fn a_missing_glyph_gets_a_note_unless_the_users_font_has_it() {
    let mut titled = settings([8, 8], 1, "view=shaded");
    titled.figure.title = "Khử răng cưa: 1x → 4x ✓ ✗ ≤ αβγ Жук".into();
    assert_eq!(figure("triangles", &titled).notes, [""; 0]);
    // A bold mathematical A, which only the bold face has.
    titled.figure.title = "日 \u{1D5D4}".into();
    let notes = figure("triangles", &titled).notes.concat();
    assert!(notes.contains("U+65E5") && notes.contains("U+1D5D4"), "{notes}");

    let folder = tempfile::tempdir().unwrap();
    let path = titled.figure.font.insert(folder.path().join("bold.ttf")).clone();
    std::fs::write(&path, dejavu::sans::bold()).unwrap();
    let notes = figure("triangles", &titled).notes.concat();
    assert!(notes.contains("U+65E5") && !notes.contains("U+1D5D4"), "{notes}");
    for length in [0, 11, 400, 30_000] {
        std::fs::write(&path, &dejavu::sans::bold()[..length]).unwrap();
        assert!(fonts::read(&path).is_err(), "{length}");
    }
}
