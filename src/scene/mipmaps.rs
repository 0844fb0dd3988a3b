//! Mipmaps for cut-outs, whose colour is in sRGB.
//!
//! A plain average mixes in the colour of clear texels, which is often black, and pulls alpha
//! towards its mean, so sparse leaves fall below the cut-off and vanish with distance.

use glam::Vec4;

use super::{Image, Srgb};

/// Every level, down to one texel, with colours weighted by their alpha.
pub fn weighted(image: Image) -> Vec<Image> {
    let next = |last: &Image| (last.width * last.height > 1).then(|| halved(last));
    std::iter::successors(Some(image), next).collect()
}

/// As in OpenGL, an odd side is rounded down, so a texel there takes in parts of three.
fn halved(image: &Image) -> Image {
    let [columns, rows] = [image.width, image.height].map(|side| {
        let half = (side / 2).max(1);
        let span = move |k: u32| {
            let (from, to) = (k * side, (k + 1) * side);
            let share =
                |at: u32| (to.min((at + 1) * half) - from.max(at * half)) as f32 / side as f32;
            Vec::from_iter((from / half..to.div_ceil(half)).map(|at| (at, share(at))))
        };
        Vec::from_iter((0..half).map(span))
    });
    let (srgb, mut rgba) = (Srgb::tables(), Vec::with_capacity(4 * columns.len() * rows.len()));
    for (across, down) in rows.iter().flat_map(|down| columns.iter().map(move |it| (it, down))) {
        let (mut sum, mut alpha) = (Vec4::ZERO, 0.0);
        for &(y, height) in down {
            for &(x, width) in across {
                let texel = srgb.decode(image.texel(x, y));
                // The small extra weight gives a plain average where every texel is clear.
                sum += texel.with_w(1.0) * (texel.w + 1e-6) * width * height;
                alpha += texel.w * width * height;
            }
        }
        rgba.extend(srgb.encode((sum / sum.w).with_w(alpha)));
    }
    Image { width: columns.len() as u32, height: rows.len() as u32, rgba }
}

/// With each wholly clear texel in the colour of the nearest that are not, so that filtering
/// between the two leaves no fringe.
pub fn bled(image: &Image) -> Image {
    let mut levels = weighted(image.clone());
    let mut coarse = levels.pop().expect("the image itself is a level");
    while let Some(mut fine) = levels.pop() {
        let texels = (0..).zip(fine.rgba.as_chunks_mut::<4>().0);
        for (at, texel) in texels.filter(|(_, texel)| texel[3] == 0) {
            let (x, y) = (at % fine.width, at / fine.width);
            // The coarse texel over this one may be clear too while the next is not.
            let [x, y] = [(x, coarse.width), (y, coarse.height)].map(|(k, size)| {
                [k / 2, (k / 2 + k % 2 * 2).saturating_sub(1)].map(|k| k.min(size - 1))
            });
            let near = [(1, 1), (0, 1), (1, 0), (0, 0)].map(|(i, j)| coarse.texel(x[i], y[j]));
            let [r, g, b, _] = near.into_iter().max_by_key(|texel| texel[3]).unwrap_or_default();
            *texel = [r, g, b, 0];
        }
        coarse = fine;
    }
    coarse
}

/// Scales the alpha of each level but the first, so that as much of it passes `cutoff` as of the
/// first. From Ignacio Castaño, "Computing Alpha Mipmaps" (2010).
///
/// No scale can do that for a fine, regular pattern, whose small levels are one even grey. So
/// alpha is first varied by a few per cent, which lets such a level break up into specks.
pub fn keep_coverage(levels: &mut [Image], cutoff: f32) {
    let Some((first, smaller)) = levels.split_first_mut().filter(|_| cutoff > 0.0) else { return };
    let passing = first.texels().iter().filter(|texel| f32::from(texel[3]) >= cutoff * 255.0);
    let share = passing.count() as f32 / first.texels().len() as f32;
    if share == 0.0 || share == 1.0 {
        return;
    }
    let mut rng = fastrand::Rng::with_seed(5);
    for level in smaller {
        let varied = |texel: &[u8; 4]| f32::from(texel[3]) * (0.94 + 0.12 * rng.f32());
        let alphas = Vec::from_iter(level.texels().iter().map(varied));
        let mut seen = between_texels(&alphas, level.width as usize);
        let failing = ((1.0 - share) * seen.len() as f32) as usize;
        let at = failing.min(seen.len() - 1);
        let threshold = seen.select_nth_unstable_by(at, f32::total_cmp).1.max(1.0);
        // One texel passes or fails as a whole, so it goes with the majority.
        let lean = if alphas.len() == 1 { 1.0 + 0.1 * (share - 0.5).signum() } else { 1.0 };
        for (texel, alpha) in level.rgba.as_chunks_mut::<4>().0.iter_mut().zip(alphas) {
            texel[3] = (alpha * lean * cutoff * 255.0 / threshold + 0.5) as u8;
        }
    }
}

/// What bilinear filtering gives at four points in each texel.
fn between_texels(values: &[f32], width: usize) -> Vec<f32> {
    let around = |at: usize| {
        let right = at - at % width + (at + 1) % width;
        let [a, b, c, d] = [at, right, at + width, right + width].map(|k| values[k % values.len()]);
        [(0.125, 0.625), (0.375, 0.125), (0.625, 0.875), (0.875, 0.375)]
            .map(|(x, y): (f32, f32)| (a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y)
    };
    (0..values.len()).flat_map(around).collect()
}
