//! Edges that stay jagged although the frame has samples.

use super::case::{Case, VISIBLE};
use super::hits::{Group, Hit, Origins};
use super::plane::Planes;
use super::report::{Cure, Finding, Kind};
use super::shot::{Picture, Readout, gap, luminance};
use crate::capture::frame::Frame;
use crate::inspect::Reason;
use crate::render::Result;
use crate::settings::{AlphaRule, ShadingRate, Weighting, change};

/// Fewer pixels than this do not make a jagged edge.
const LEAST_PIXELS: usize = 12;

pub fn hard_cutout(case: &mut Case) -> Result<Vec<Finding>> {
    let sharpened = [change!(raster.alpha = AlphaRule::Sharpened)];
    let base = case.base.clone();
    if base.count == 1 {
        return Ok(vec![]);
    }
    let (truth, origins, planes) =
        (case.shade_each_sample()?, Origins::of(&*base.frame.subject), Planes::of(&base));
    let share = |shot: &Readout, pixel: usize, primitive: u32| {
        let is_its = |owner: &&u32| origins.object(**owner) == origins.object(primitive);
        shot.owners_of(pixel).iter().flatten().filter(is_its).count()
    };
    let is_hard =
        |shot: &Readout, hit: &Hit| share(shot, hit.pixel, hit.primitive) % base.count == 0;
    // Only a shader's own decision can give a sample to another owner when each is shaded alone.
    let hit = |pixel: usize| {
        let error =
            Some(base.picture.gap(&truth.picture, pixel)).filter(|&error| error >= VISIBLE)?;
        let sample =
            base.samples(pixel).find(|&sample| base.owners[sample] != truth.owners[sample])?;
        let cut =
            planes.in_front(base.owners[sample], truth.owners[sample], base.position(sample))?;
        Some(Hit::new(pixel, cut, error)).filter(|hit| is_hard(&base, hit) && !is_hard(&truth, hit))
    };
    let mut groups = vec![];
    for group in case.groups(
        Kind::HardCutout,
        &origins,
        base.pixels().filter_map(hit).collect(),
        LEAST_PIXELS,
        0,
    ) {
        for hit in group.hits.iter().take(3) {
            let fragments = Case::inspect(&truth, hit)?.fragments.into_iter();
            let mut losses =
                fragments.filter(|own| own.triangle == hit.primitive).flat_map(|own| own.lost);
            if losses.any(|loss| loss.reason == Reason::Discard) {
                groups.push(group);
                break;
            }
        }
    }
    let truth = case.keep_per_sample(truth);
    if groups.is_empty() {
        return Ok(vec![]);
    }
    let cured = case.readout(&sharpened)?;
    // Where alpha also blends, sharpening it changes the colour of samples that keep their owner.
    let is_spoilt = |&pixel: &usize| {
        let is_wrong = |shot: &Readout| shot.picture.gap(&truth.picture, pixel) >= VISIBLE;
        cured.owners_of(pixel) == truth.owners_of(pixel) && is_wrong(&cured) && !is_wrong(&base)
    };
    let jagged: usize = groups.iter().map(|group| group.hits.len()).sum();
    let helps = 2 * base.pixels().filter(is_spoilt).count() <= jagged;
    let finding = |group: &Group| {
        let left = group.count(|hit| {
            is_hard(&cured, hit) && cured.picture.gap(&truth.picture, hit.pixel) >= VISIBLE
        });
        let cure = match helps && 2 * left <= group.hits.len() as u64 {
            true => case.cure(group, &sharpened, left, format!(
                "call glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE). In {}, drop the `discard` or the alpha test, and \
                 write `(a - cutoff) / max(fwidth(a), 1e-4) + 0.5` as alpha.",
                group.shader
            )),
            false => case.cure(group, &[change!(raster.shading = ShadingRate::PerSample)], group.count(|hit| is_hard(&truth, hit)),
                "call glEnable(GL_SAMPLE_SHADING) and glMinSampleShading(1) for it. Alpha-to-coverage does not serve here."),
        };
        let text = "`discard` keeps or drops all of a pixel's samples together, so this outline is as jagged as without MSAA.";
        case.finding(Kind::HardCutout, group, text.into(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}

pub fn bright_edge(case: &mut Case) -> Result<Vec<Finding>> {
    let base = case.base.clone();
    // A pixel in which at most half of the samples are far brighter than white, and than the others.
    let brightest = |pixel: usize| {
        let lights = || {
            base.samples(pixel).map(|sample| (luminance(base.colors[sample]), base.owners[sample]))
        };
        let (most, owner) = lights().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let bright = lights().filter(|(light, _)| 4.0 * light > most).count();
        owner.filter(|_| most >= 2.0 && most.is_finite() && 2 * bright <= base.count)
    };
    let edges = base.pixels().filter(|&pixel| base.is_edge(pixel) && !case.is_explained(pixel));
    let suspects: Vec<_> = edges.filter_map(|pixel| Some((pixel, brightest(pixel)?))).collect();
    if suspects.len() < LEAST_PIXELS {
        return Ok(vec![]);
    }
    let weighting =
        if case.pass.is_some() { Weighting::InverseLuminance } else { Weighting::ToneMapFirst };
    let set = [change!(resolve.weighting = weighting)];
    let (mut seen, mut cured) = match case.presented(&[])?.zip(case.presented(&set)?) {
        Some(both) => both,
        None => (
            Picture { size: base.picture.size, pixels: base.picture.pixels.clone() },
            case.picture(&set)?,
        ),
    };
    // A program may turn the picture over on its way to the window.
    let agreement = |seen: &Picture, cured: &Picture| {
        suspects.iter().map(|&(pixel, _)| seen.gap(cured, pixel)).sum::<u32>()
    };
    if agreement(&seen.turned_over(), &cured.turned_over()) > agreement(&seen, &cured) {
        (seen, cured) = (seen.turned_over(), cured.turned_over());
    }
    // Such a pixel should look at most half way from its darkest neighbour to its brightest.
    let is_flooded = |picture: &Picture, pixel: usize| {
        let light = |pixel: usize| luminance(picture.pixels[pixel].map(f32::from));
        let [low, high] = [f32::min, f32::max]
            .map(|pick| picture.around(pixel, 1).map(light).fold(light(pixel), pick));
        light(pixel) > low + 0.8 * (high - low)
    };
    let hits =
        suspects.iter().map(|&(pixel, owner)| Hit::new(pixel, owner, seen.gap(&cured, pixel)));
    let hits =
        hits.filter(|hit| hit.error >= 2 * VISIBLE && is_flooded(&seen, hit.pixel)).collect();
    let origins = Origins::of(&*base.frame.subject);
    let groups = case.groups(Kind::BrightEdge, &origins, hits, LEAST_PIXELS, 0);
    let finding = |group: &Group| {
        let advice = "resolve in a shader: tone-map each sample before the average, or weigh it by 1 / (1 + luminance).";
        let left = group.count(|hit| is_flooded(&cured, hit.pixel));
        let cure = Cure { set: set.to_vec(), pixels_left: Some(left), text: advice.into() };
        let text = "The samples are averaged before the tone map, so one bright sample floods its whole pixel.";
        case.finding(Kind::BrightEdge, group, text.into(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}

/// The most samples of any later pass of the same size, if over one. They are wasted on a finished picture.
fn unused_samples(frame: &Frame, pass: usize) -> Option<u32> {
    let (size, later) = (frame.size_of(&frame.passes[pass]), frame.passes.iter().skip(pass + 1));
    let windows = later.filter(|own| frame.size_of(own) == size).map(|own| frame.samples_of(own));
    windows.max().filter(|&samples| samples > 1)
}

pub fn msaa_off(case: &mut Case) -> Result<Vec<Finding>> {
    let (base, Some(capture), Some(pass)) =
        (case.base.clone(), &case.renderer().scene().capture, case.pass)
    else {
        return Ok(vec![]);
    };
    let (frame, origins) = (&capture.frame, Origins::of(&*base.frame.subject));
    let is_off: Vec<_> =
        frame.draws().map(|draw| frame.states[draw.state as usize].multisample.off).collect();
    let has_off = capture.flow.draws_of(pass as usize).any(|draw| is_off[draw as usize]);
    let paid = unused_samples(frame, pass as usize)
        .filter(|paid| base.frame.plan.caps.positions.contains_key(paid));
    let (changes, text, advice) = match (base.count, paid) {
        (1, Some(paid)) => (
            [change!(samples = paid)]
                .into_iter()
                .chain(has_off.then(|| change!(capture.multisample = true)))
                .collect(),
            format!(
                "The scene is drawn with one sample, and only its finished picture goes into a target of {paid}."
            ),
            format!(
                "give this pass's attachments {paid} samples and resolve them; the later target then needs none."
            ),
        ),
        (2.., _) if has_off => (
            vec![change!(capture.multisample = true)],
            format!(
                "The target has {} samples, but GL_MULTISAMPLE is off, so they are all written alike.",
                base.count
            ),
            "call glEnable(GL_MULTISAMPLE) before the draw.".into(),
        ),
        _ => return Ok(vec![]),
    };
    let (cured, planes) = (case.shot(&changes)?, Planes::of(&base));
    let hit = |pixel: usize| {
        let error = Some(base.picture.gap(&cured.picture, pixel))
            .filter(|&error| error >= VISIBLE && cured.is_edge(pixel))?;
        let (centre, owners) =
            (base.position(pixel * base.count), cured.owners_of(pixel).iter().copied());
        let front = owners.reduce(|a, b| planes.in_front(a, b, centre))??;
        Some(Hit::new(pixel, front, error))
            .filter(|_| base.count == 1 || is_off[origins.object(front) as usize])
    };
    let mut groups = case.groups(
        Kind::MsaaOff,
        &origins,
        base.pixels().filter_map(hit).collect(),
        LEAST_PIXELS,
        0,
    );
    // One target is one fault, whatever is drawn into it.
    while base.count == 1 && groups.len() > 1 {
        let Group { hits, objects, .. } = groups.remove(1);
        groups[0].hits.extend(hits);
        groups[0].hits.sort_by_key(|hit| std::cmp::Reverse(hit.error));
        groups[0].objects.extend(objects);
    }
    let is_flat = |hit: &Hit| {
        cured
            .samples(hit.pixel)
            .all(|sample| gap(cured.shown(sample), cured.shown(hit.pixel * cured.count)) == 0)
    };
    let finding = |group: &Group| {
        let mut cure = case.cure(group, &changes, group.count(is_flat), advice.clone());
        cure.set.truncate(changes.len() + usize::from(base.count > 1));
        case.finding(Kind::MsaaOff, group, text.clone(), cure)
    };
    Ok(groups.iter().map(finding).collect())
}
