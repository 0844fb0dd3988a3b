//! Faults in what a shader is given, in what it writes, and in how often it runs.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::case::{Case, VISIBLE};
use super::hits::{Group, Hit, Origins};
use super::report::{Cure, Finding, Kind};
use super::shot::{Readout, Shot, gap};
use crate::render::Result;
use crate::settings::{Change, ShadingRate, View, change};

fn centroid() -> Change {
    change!(raster.centroid = true)
}

/// A hit if a sample's colour is outside the range that its object has near by, by enough to see.
/// `truth` is shaded per sample, and so takes no input outside its primitive. Colours are shown
/// as `base` shows them.
fn foreign_color(
    base: &Shot,
    shot: &Readout,
    truth: &Readout,
    origins: &Origins,
    pixel: usize,
) -> Option<Hit> {
    let mut worst = (0.0, None);
    let tamed = |sample: usize| {
        let own = Vec3::from(shot.colors[sample]);
        let Some(owner) = shot.owners[sample] else { return own.into() };
        let is_its = |&other: &usize| {
            truth.owners[other]
                .is_some_and(|id| id == owner || origins.object(id) == origins.object(owner))
        };
        let near =
            truth.picture.around(pixel, 2).flat_map(|other| truth.samples(other)).filter(is_its);
        let colors =
            near.map(|other| Vec3::from(truth.colors[other])).filter(|color| color.is_finite());
        let range = colors.fold(None, |range: Option<[Vec3; 2]>, color| {
            Some(range.map_or([color; 2], |[low, high]| [low.min(color), high.max(color)]))
        });
        let tamed = range.map_or(own, |[low, high]| own.max(low).min(high));
        let excess =
            if own.is_finite() { (own - tamed).abs().max_element() } else { f32::INFINITY };
        if excess > worst.0 {
            worst = (excess, Some(owner));
        }
        tamed.into()
    };
    let expected = base.resolved(shot.samples(pixel).map(tamed));
    let error = gap(base.resolved(shot.samples(pixel).map(|sample| shot.colors[sample])), expected);
    Some(Hit::new(pixel, worst.1?, error))
        .filter(|_| error >= VISIBLE && stands_out(shot, truth, pixel))
}

/// Whether a pixel is unlike any mix of two pixels of `truth` round it. Such a mix would pass for
/// an edge with slightly different coverage.
fn stands_out(shot: &Readout, truth: &Readout, pixel: usize) -> bool {
    let color =
        |shot: &Readout, pixel: usize| Vec3::from(shot.picture.pixels[pixel].map(f32::from));
    let (own, near) =
        (color(shot, pixel), || truth.picture.around(pixel, 1).map(|other| color(truth, other)));
    let is_between = |a: Vec3, b: Vec3| {
        let share = (own - a).dot(b - a) / (b - a).length_squared().max(1.0);
        (own - a.lerp(b, share.clamp(0.0, 1.0))).abs().max_element() < VISIBLE as f32
    };
    !near().any(|a| near().any(|b| is_between(a, b)))
}

fn foreign_colors(base: &Shot, shot: &Readout, truth: &Readout, origins: &Origins) -> Vec<Hit> {
    let is_suspect = |&pixel: &usize| {
        shot.is_edge(pixel) && shot.picture.gap(&truth.picture, pixel) >= VISIBLE / 2
    };
    shot.pixels()
        .filter(is_suspect)
        .filter_map(|pixel| foreign_color(base, shot, truth, origins, pixel))
        .collect()
}

pub fn extrapolation(case: &mut Case) -> Result<Vec<Finding>> {
    /// One glaring sparkle, or a dozen faint ones.
    const LEAST_ERROR: u64 = 192;
    let base = case.base.clone();
    if base.count == 1 {
        return Ok(vec![]);
    }
    let (truth, origins) = (case.per_sample()?, Origins::of(&*base.frame.subject));
    let hits = foreign_colors(&base, &base, &truth, &origins);
    if hits.is_empty() {
        return Ok(vec![]);
    }
    // An aliasing texture gives foreign colours too, but `centroid` does not remove those. So an
    // object counts only if `centroid` cures most of its hits.
    let cured = case.readout(&[centroid()])?;
    let mut left = BTreeMap::<u32, usize>::new();
    for hit in foreign_colors(&base, &cured, &truth, &origins) {
        *left.entry(origins.object(hit.primitive)).or_default() += 1;
    }
    let hits = origins.sift(hits, |object, own| 4 * left.get(&object).unwrap_or(&0) <= own.len());
    let left_in = |shot: &Readout, group: &Group| {
        group.count(|hit| foreign_color(&base, shot, &truth, &origins, hit.pixel).is_some())
    };

    let mut findings = vec![];
    for group in case.groups(Kind::Extrapolation, &origins, hits, 1, LEAST_ERROR) {
        let (mut strays, mut has_inputs) = (BTreeSet::new(), false);
        for hit in group.hits.iter().take(3) {
            for fragment in Case::inspect(&base, hit)?
                .fragments
                .into_iter()
                .filter(|own| own.triangle == hit.primitive)
            {
                has_inputs |= !fragment.inputs.values.is_empty();
                strays.extend(fragment.inputs.outside);
            }
        }
        if has_inputs && strays.is_empty() {
            continue;
        }
        let mut cure = case.cure(&group, &[centroid()], left_in(&cured, &group), "");
        let suspects =
            if strays.len() > 1 && case.pass.is_some() { strays.clone() } else { BTreeSet::new() };
        for name in suspects {
            if !case.can_spare_a_replay() {
                break;
            }
            let only = change!(capture.centroid_inputs = vec![name.clone()]);
            let set = case.only_for(group.objects.keys().copied(), &[centroid(), only]);
            let narrow = case.picture(&set)?;
            let is_left = |hit: &Hit| {
                let is_nearer_the_fault =
                    narrow.gap(&base.picture, hit.pixel) < narrow.gap(&cured.picture, hit.pixel);
                is_nearer_the_fault
                    || foreign_color(&base, &cured, &truth, &origins, hit.pixel).is_some()
            };
            let left = group.count(is_left);
            if left <= cure.pixels_left.unwrap_or(0) + group.hits.len() as u64 / 10 {
                (cure.set, cure.pixels_left, strays) = (set, Some(left), [name].into());
                break;
            }
        }
        let names: Vec<_> = strays.iter().map(|name| format!("`{name}`")).collect();
        let (inputs, verb) = match &names[..] {
            [] => ("its inputs".into(), "are"),
            [one] => (one.clone(), "is"),
            more => (more.join(" and "), "are"),
        };
        cure.text = format!("declare {inputs} `centroid` in {}, in both stages.", group.shader);
        let text = format!(
            "Where an edge misses the pixel's centre, {inputs} {verb} still taken there, outside the \
             primitive. The shader then gives a colour that the surface does not have."
        );
        findings.push(case.finding(Kind::Extrapolation, &group, text, cure));
    }
    Ok(findings)
}

/// A hit for each sample where a NaN or an infinity was written, naming a primitive of the writer.
fn unwritable(shot: &Shot) -> Result<Vec<Hit>> {
    let writers = shot.frame.not_finite_writers()?;
    let hit = |sample: usize| {
        let is_stored = !Vec3::from(shot.colors[sample]).is_finite();
        let writer = writers.as_ref().and_then(|writers| writers[sample]);
        Some(Hit::new(
            sample / shot.count,
            writer.or(shot.owners[sample].filter(|_| is_stored))?,
            128,
        ))
    };
    Ok((0..shot.owners.len()).filter_map(hit).collect())
}

pub fn not_finite(case: &mut Case) -> Result<Vec<Finding>> {
    let base = case.base.clone();
    let origins = Origins::of(&*base.frame.subject);
    let groups = case.groups(Kind::NotFinite, &origins, unwritable(&base)?, 1, 0);
    let mut left_by = |change: Change, is_tried: bool| -> Result<Option<BTreeSet<usize>>> {
        let left = is_tried.then(|| unwritable(&case.shot(&[change])?)).transpose()?;
        Ok(left.map(|hits| hits.iter().map(|hit| hit.pixel).collect()))
    };
    let is_at_edges = |group: &Group| group.hits.iter().all(|hit| base.is_edge(hit.pixel));
    let inside = left_by(centroid(), groups.iter().any(is_at_edges))?;
    let left_of = |left: &Option<BTreeSet<usize>>, group: &Group| {
        Some(group.count(|hit| left.as_ref().is_none_or(|left| left.contains(&hit.pixel))))
    };
    let is_cured =
        |group: &Group| 4 * left_of(&inside, group).unwrap_or(0) <= group.hits.len() as u64;
    let is_captured = base.frame.scene.scene.capture.is_some();
    let guarded =
        left_by(change!(capture.finite = true), is_captured && !groups.iter().all(is_cured))?;

    let finding = |group: &Group| {
        let guard =
            "keep the arguments of `pow`, `sqrt`, `log`, `normalize` and any division in range";
        let (changes, left, text): (&[Change], _, _) = match is_cured(group) {
            true => (
                &[centroid()],
                &inside,
                format!("declare the inputs of {} `centroid`, or {guard}.", group.shader),
            ),
            false if is_captured => (
                &[change!(capture.finite = true)],
                &guarded,
                format!("in {}, {guard}.", group.shader),
            ),
            false => (&[], &None, format!("in {}, {guard}.", group.shader)),
        };
        let cure = case.cure(group, changes, left_of(left, group).unwrap_or(0), text);
        let text = "The shader wrote a NaN or an infinity. A float target passes it on to every filter \
                    after it, and any other stores what the driver likes.";
        case.finding(Kind::NotFinite, group, text.into(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}

/// The primitive that has the whole pixel, and ran more than once in it.
fn shaded_per_sample(shot: &Readout, pixel: usize) -> Option<u32> {
    shot.owners_of(pixel)[0].filter(|_| !shot.is_edge(pixel) && shot.has_unlike_masks[pixel])
}

pub fn per_sample_cost(case: &mut Case) -> Result<Vec<Finding>> {
    /// Per-sample shading is wasted if it visibly changes fewer than one in this many of an object's pixels.
    const RARE: usize = 500;
    const LEAST_PIXELS: usize = 64;
    let base = case.base.clone();
    let hit = |pixel| Some(Hit::new(pixel, shaded_per_sample(&base, pixel)?, 0));
    let hits: Vec<_> = base.pixels().filter_map(hit).collect();
    if hits.len() < LEAST_PIXELS {
        return Ok(vec![]);
    }
    let is_lab = case.pass.is_none() && case.settings.view != View::Shader;
    let set = [if is_lab {
        change!(raster.shading = ShadingRate::PerPixel)
    } else {
        change!(capture.per_pixel = true)
    }];
    let (cured, origins) = (case.readout(&set)?, Origins::of(&*base.frame.subject));
    let mut gains = BTreeMap::<u32, usize>::new();
    for pixel in
        base.pixels().filter(|&pixel| base.picture.gap(&cured.picture, pixel) >= VISIBLE / 2)
    {
        let objects: BTreeSet<_> =
            base.owners_of(pixel).iter().flatten().map(|&owner| origins.object(owner)).collect();
        objects.into_iter().for_each(|object| *gains.entry(object).or_default() += 1);
    }
    let is_left = |hit: &Hit| shaded_per_sample(&cured, hit.pixel).is_some();
    let hits = origins.sift(hits, |object, own| {
        RARE * gains.get(&object).unwrap_or(&0) < own.len() && !own.iter().any(is_left)
    });
    let groups = case.groups(Kind::PerSampleCost, &origins, hits, LEAST_PIXELS, 0);
    let finding = |group: &Group| {
        let text = format!(
            "The shader runs for each of {} samples, and the picture is the same if it runs once a pixel.",
            base.count
        );
        let advice = "call glDisable(GL_SAMPLE_SHADING), and take `sample`, `gl_SampleID` and `gl_SamplePosition` out of";
        let cure: Cure =
            case.cure(group, &set, group.count(is_left), format!("{advice} {}.", group.shader));
        case.finding(Kind::PerSampleCost, group, text, cure)
    };
    Ok(groups.iter().map(finding).collect())
}
