//! Where a figure's pictures and insets go.
//!
//! They are placed in whole pixels, so that each of a frame's pixels is an exact square. Text is
//! sized in points, and a point grows with the figure, so a large one looks like a small one.

use egui::{Rect, Vec2, pos2, vec2};

use super::digits::readable_pixel;
use super::frames::Side;
use super::grid::Grid;
use super::placement::extent;
use super::words::refused;
use crate::render::Result;
use crate::settings::{CompareMode, DEFAULT_SIZE, Figure, Inset, Settings};

/// The pictures together are this many points wide, or this many high, unless they are small.
const NOMINAL: Vec2 = vec2(880.0, 760.0);
/// The same for a grid or several insets, which may fill a page.
const TALL: Vec2 = vec2(880.0, 1250.0);
/// In print, a point is a quarter of a millimetre: the smallest text is then 7.8 printer's points.
const POINTS_IN_A_MM: f32 = 4.0;
/// A figure for print has at least this many pixels in a point, which is 305 in an inch.
const PRINT_DENSITY: f32 = 3.0;
/// On a narrower page, an inset goes under its picture, where it can be larger.
const WIDE_PAGE_MM: f32 = 150.0;
const MARGIN: f32 = 22.0;
/// A book has margins of its own.
const PRINT_MARGIN: f32 = 2.0;
const LEAST_WIDTH: f32 = 480.0;
pub(super) const GAP: f32 = 10.0;
/// The room for the name of a column, a row or an inset.
pub(super) const HEAD: f32 = 22.0;
/// The most rows that an inset has unless it is told otherwise.
const USUAL_ROWS: u32 = 6;

/// What an inset is called among several, counting from 0.
pub fn inset_letter(index: usize) -> char {
    ('a'..='z').nth(index).unwrap_or('z')
}

/// The left, top, width and height of the part of the frame that an export keeps.
pub(super) fn crop_of(settings: &Settings) -> Result<[u32; 4]> {
    let [width, height] = settings.size.unwrap_or(DEFAULT_SIZE);
    let Some(crop @ [x, y, across, down]) = settings.figure.crop else {
        return Ok([0, 0, width, height]);
    };
    if across.min(down) == 0 || x.saturating_add(across) > width || y.saturating_add(down) > height
    {
        return Err(refused(format_args!(
            "figure.crop is a left, a top, a width and a height inside the frame, which is \
             {width}x{height}; {crop:?} is empty or reaches outside it"
        )));
    }
    Ok(crop)
}

/// One side's copy of one inset.
pub(super) struct InsetSlot {
    pub rect: Rect,
    pub side: Side,
    /// Among [`Figure::all_insets`].
    pub index: usize,
    pub inset: Inset,
    /// Whether its name has room above it.
    pub headed: bool,
}

/// In pixels, unless it says otherwise.
#[derive(Default)]
pub(super) struct Plates {
    pub pixels_per_point: f32,
    /// The side of one of the frame's pixels.
    pub scale: u32,
    /// The page's width without its margins, and then one margin, both in points.
    pub width: f32,
    pub margin: f32,
    /// A cell's one picture, or two side by side, from its top left.
    pub pictures: Vec<Rect>,
    pub insets: Vec<InsetSlot>,
    /// Where each cell of the grid lies.
    pub cells: Vec<Rect>,
    pub size: Vec2,
}

impl Plates {
    pub fn new(settings: &Settings, grid: &Grid) -> Result<Self> {
        let [_, _, width, height] = crop_of(settings)?;
        let mut insets = checked_insets(settings)?;
        // In print, an inset with few rows is there for its masks, and loses rows to keep them readable.
        let yielding = if settings.figure.width_mm.is_some() { USUAL_ROWS } else { 0 };
        let chosen: Vec<_> = insets.iter().map(|inset| inset.rows > yielding).collect();
        insets.iter_mut().filter(|it| it.rows == 0).for_each(|it| it.rows = USUAL_ROWS);
        let arranged = |scale: u32, insets: &[Inset], pixels_per_point: f32| {
            let gap = (GAP * pixels_per_point / 2.0).round() * 2.0;
            let head = (HEAD * pixels_per_point).round();
            let picture = extent([width, height]) * scale as f32;
            Self::cell(settings, picture, insets, gap, head).repeated(grid, gap, head)
        };
        let mut scale = settings.figure.scale;
        let tight = arranged(scale, &insets, 0.0).size;
        let printed = settings.figure.width_mm.map(|mm| mm * POINTS_IN_A_MM - 2.0 * PRINT_MARGIN);
        // In print, the gaps depend on the size of a point, which depends on the width that they add.
        let (gaps_at, pixels_per_point) = match printed {
            Some(points) => {
                let least = PRINT_DENSITY * points / tight.x * scale as f32;
                scale = scale.max(least.ceil() as u32);
                let filling = |guess| arranged(scale, &insets, guess).size.x / points;
                let guess = (0..4).fold(0.0, |guess, _| filling(guess));
                (guess, filling(guess))
            }
            None => {
                let nominal = if grid.cells.len().max(insets.len()) > 1 { TALL } else { NOMINAL };
                [(tight / nominal).max_elem().max(1.0); 2].into()
            }
        };
        let arrange = |insets: &[Inset]| arranged(scale, insets, gaps_at);

        let sides =
            grid.cells.iter().flat_map(|cell| [cell.side_b().ok().flatten(), Some(cell.clone())]);
        let pixel = readable_pixel(sides.flatten().map(|side| side.samples).max().unwrap_or(1));
        for slot in arrange(&insets).insets.iter().filter(|slot| !chosen[slot.index]) {
            let rows = (slot.rect.height() / pixels_per_point / pixel) as u32;
            insets[slot.index].rows = rows.max(2).min(slot.inset.rows);
        }
        let plates = arrange(&insets);
        let (pixels_per_point, width, margin) = match printed {
            Some(points) => (plates.size.x / points, points, PRINT_MARGIN),
            None => (pixels_per_point, (plates.size.x / pixels_per_point).max(LEAST_WIDTH), MARGIN),
        };
        Ok(Self { pixels_per_point, scale, width, margin, ..plates })
    }

    fn cell(settings: &Settings, picture: Vec2, insets: &[Inset], gap: f32, head: f32) -> Self {
        let ((width, height), mode) = (picture.into(), settings.compare.mode);
        let at = |x, y, size: Vec2| Rect::from_min_size(pos2(x, y), size.round().max(Vec2::ONE));
        let mut pictures = vec![at(0.0, 0.0, picture)];
        pictures.extend((mode == CompareMode::SideBySide).then(|| at(width + gap, 0.0, picture)));
        let slot = |rect, side, index: usize, headed| InsetSlot {
            rect,
            side,
            index,
            inset: insets[index].clone(),
            headed,
        };
        let pair = |[a, b]: [Rect; 2]| vec![slot(a, Side::A, 0, false), slot(b, Side::B, 0, false)];
        let narrow = settings.figure.width_mm.is_some_and(|mm| mm < WIDE_PAGE_MM);
        let alone = settings.figure.grid.is_empty() && !narrow;
        // Each inset is a whole number of the frame's pixels both ways.
        let slots = match (insets, mode) {
            ([_], CompareMode::Off) if alone => {
                vec![slot(at(width + gap, 0.0, Vec2::splat(height)), Side::A, 0, false)]
            }
            ([Inset { rows, .. }], CompareMode::SideBySide) if alone => {
                let rows = *rows as f32;
                let size =
                    vec2(width, width * rows / (2.0 * rows).max(width / height * rows).ceil());
                pair([0.0, width + gap].map(|x| at(x, height + gap, size)))
            }
            ([Inset { rows, .. }], _) if alone => {
                let (rows, half) = (*rows as f32, ((height - gap) / 2.0).floor());
                let size = vec2(half * (1.75 * rows).round() / rows, half);
                pair([0.0, height - half].map(|y| at(width + gap, y, size)))
            }
            // Otherwise they are squares, under the picture that they come from.
            _ => {
                let sides: &[&[Side]] = match mode {
                    CompareMode::Off => &[&[Side::A]],
                    CompareMode::SideBySide => &[&[Side::A], &[Side::B]],
                    CompareMode::Wipe | CompareMode::Difference => &[&[Side::A, Side::B]],
                };
                let count = insets.len() * sides[0].len();
                let most = if alone && pictures.len() == 1 { 4 } else { 2 };
                let across = match sides[0].len() {
                    1 => count.div_ceil(count.div_ceil(most).max(1)).max(1),
                    _ => count.clamp(1, most),
                };
                let side = ((width - gap * (across - 1) as f32) / across as f32).floor().max(1.0);
                let pitch = (width - side) / (across - 1).max(1) as f32;
                let head = if count > 1 { head } else { gap };
                let mut slots = vec![];
                for (above, sides) in pictures.iter().zip(sides) {
                    for k in 0..count {
                        let x = above.left() + ((k % across) as f32 * pitch).round();
                        let y = height + head + (k / across) as f32 * (side + head);
                        let rect = at(x, y, Vec2::splat(side));
                        slots.push(slot(rect, sides[k % sides.len()], k / sides.len(), count > 1));
                    }
                }
                slots
            }
        };
        let rects = pictures.iter().chain(slots.iter().map(|slot| &slot.rect));
        let size = rects.fold(Vec2::ZERO, |all, rect| all.max(rect.max.to_vec2()));
        Self { pictures, insets: slots, size, ..Self::default() }
    }

    fn repeated(self, grid: &Grid, gap: f32, head: f32) -> Self {
        let [above, left] = grid.heads.each_ref().map(|it| if it.is_empty() { 0.0 } else { head });
        // Each row of a folded list has its own heads, and insets stay nearer their own picture.
        let apart = if left == 0.0 || !self.insets.is_empty() { above } else { 0.0 };
        let pitch = self.size + vec2(gap, gap + apart);
        let place = |k: usize| vec2((k % grid.columns()) as f32, (k / grid.columns()) as f32);
        let cells: Vec<_> = (0..grid.cells.len())
            .map(|k| Rect::from_min_size(pos2(left, above) + place(k) * pitch, self.size))
            .collect();
        let size = cells.iter().fold(Vec2::ZERO, |all, cell| all.max(cell.max.to_vec2()));
        Self { cells, size, ..self }
    }
}

fn checked_insets(settings: &Settings) -> Result<Vec<Inset>> {
    let (insets, [width, height]) =
        (settings.figure.all_insets(), settings.size.unwrap_or(DEFAULT_SIZE));
    if insets.len() > Figure::MOST_INSETS {
        return Err(refused(format_args!("a figure has at most {} insets", Figure::MOST_INSETS)));
    }
    match insets.iter().find(|Inset { at: [x, y], .. }| *x >= width || *y >= height) {
        Some(Inset { at: [x, y], .. }) => Err(refused(format_args!(
            "the inset at {x},{y} is outside the frame, which is {width}x{height}"
        ))),
        None => Ok(insets),
    }
}
