//! Holding settings against what the driver can draw.

use crate::gpu::Caps;
use crate::render::{self, RenderError};
use crate::settings::{Settings, change, key};
use crate::ui::notices::Notices;

/// Refuses settings if either side of them cannot be drawn here.
pub fn check(settings: &Settings, caps: &Caps) -> render::Result<()> {
    let b = settings.side_b().map_err(|error| RenderError::Refused(error.0))?;
    b.iter().chain([settings]).try_for_each(|side| render::plan(side, caps).map(drop))
}

/// Of two counts that are equally near, the higher, so that 2x does not turn MSAA off.
pub fn nearest_count(caps: &Caps, wanted: u32) -> u32 {
    let distance = |count: &u32| count.ilog2().abs_diff(wanted.max(1).ilog2());
    caps.counts().into_iter().rev().min_by_key(distance).unwrap_or(1)
}

/// Moves the sample counts in saved settings to the nearest that this driver has.
pub fn adapt(settings: &mut Settings, caps: &Caps, notices: &mut Notices) {
    let mut nearest = |wanted: u32| {
        let count = nearest_count(caps, wanted);
        if count != wanted {
            notices
                .warn(format!("This driver has no {wanted}x, so the view is shown at {count}x."));
        }
        count
    };
    let count = nearest(settings.samples);
    if std::mem::replace(&mut settings.samples, count) != count {
        settings.coverage.sample_positions.clear();
    }
    for change in &mut settings.compare.b {
        if let Ok((key, wanted)) = change.parts()
            && key == key!(samples)
            && let Ok(wanted) = wanted.parse()
        {
            *change = change!(samples = nearest(wanted));
        }
    }
}
