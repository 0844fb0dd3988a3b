//! The quality view: a picture, the truth, and maps of what lies between them. [`Judge`] gives the
//! same as numbers.

mod blame;
mod causes;
mod cost;
mod judge;
mod kept;
mod motion;
mod noise;
mod owners;
mod sampler;
mod scores;
#[cfg(test)]
pub mod tests;
mod truth;

pub use blame::{Blame, CAUSES, Culprit};
pub use judge::{Judge, Judged, Scorer};
pub use kept::{Kept, Truth, show_objects};
pub use motion::Motion;
pub use scores::Flicker;

use glam::Vec2;

use crate::render::error::Result;
use crate::render::filtered;
use crate::render::frame::{Colors, Detail, Drawn, Recorder, Show};
use crate::render::plan::Footprint;
use crate::render::reads::Reads;
use crate::settings::{Choice, Quality, QualityShow, Settings, Style, key, keys};
use scores::Yardstick;

/// Besides that of the view that it scores.
pub fn footprint(_: &Settings) -> Footprint {
    Footprint { per_sample: 48, per_pixel: 320 }
}

/// Besides those of the view that it scores.
pub fn reads(reads: &mut Reads) {
    let (show, style) = (reads.settings.quality.show, reads.settings.figure.style);
    reads.always(keys![quality]);
    reads.only_if(false, keys![deferred.show, visibility.show], "the lit picture is scored");
    reads.only_for(style, &[Style::Figure], key!(figure.style), keys![quality.report]);
    let chosen = keys![quality.material, quality.object];
    reads.only_for(show, &[QualityShow::Causes], key!(quality.show), chosen);
    let why_not = format!("`quality.show` is `{}`", show.name());
    reads.shown_if(show.needs_truth(), keys![quality.samples], &why_not);
    if show == QualityShow::Truth {
        let sampling = keys![samples, quality.technique, raster, resolve, post];
        let filtering = keys![
            materials.minification,
            materials.anisotropy,
            materials.cutout_mipmaps,
            materials.specular_aa
        ];
        reads.shown_if(false, &[sampling, filtering].concat(), "it shows the truth");
    }
}

pub fn draw(frame: &mut Recorder) -> Result<Drawn> {
    let (own, settings) =
        (&frame.settings.quality, sampler::picture(frame.settings, &frame.stock.scene.scene));
    let mut lit =
        Recorder::new(frame.stock, &settings, frame.plan.clone(), frame.detail, Vec2::ZERO);
    let drawn = filtered::draw(&mut lit)?;
    let mut judge = lit.another(Detail::Bare);
    let drawn = match own.show {
        QualityShow::Picture => drawn,
        QualityShow::TriangleSize => {
            Drawn { show: Show::Heat(cost::triangle_size(&mut judge)?), ..drawn }
        }
        QualityShow::Overshading => {
            Drawn { show: Show::Heat(cost::overshading(&mut judge)?), ..drawn }
        }
        _ => against_truth(&mut judge, drawn, own).inspect(|_| frame.gpu.empty_pools())?,
    };
    frame.adopt(lit, judge);
    Ok(drawn)
}

fn against_truth(frame: &mut Recorder, drawn: Drawn, own: &Quality) -> Result<Drawn> {
    let unreported = &|_, _| Ok(());
    let truth = truth::of(frame, unreported)?;
    if truth.samples < Quality::ENOUGH_SAMPLES {
        frame.note(format!("An estimate: this truth has only {} samples a pixel.", truth.samples));
    }
    if own.show == QualityShow::Truth {
        let colors = Colors { resolved: frame.gpu.upload_colors(&truth.linear)?, ..drawn.colors };
        let show = Show::Plain(frame.gpu.upload_colors(&truth.shown)?, None);
        return Ok(Drawn { colors, show, ..drawn });
    }
    if own.show == QualityShow::Causes {
        let causes = causes::of(frame, &truth, unreported)?;
        return Ok(Drawn { show: blame::show(frame, &causes, own)?, ..drawn });
    }
    let (yardstick, colors) = (&Yardstick::new(frame, &truth)?, &drawn.colors);
    let show = Show::Heat(match own.show {
        QualityShow::Flicker => scores::flicker_heat(frame, yardstick, colors, Motion::Slow)?,
        QualityShow::FastFlicker => scores::flicker_heat(frame, yardstick, colors, Motion::Fast)?,
        _ => scores::error_heat(frame, yardstick, colors)?,
    });
    Ok(Drawn { show, ..drawn })
}
