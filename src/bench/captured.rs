//! A captured frame: drawing it again, and pinning one of its pixels.

use super::timer::{Contender, race};
use super::views::pin;
use super::{Effort, Group, Row};
use crate::render::{Detail, RenderError, Renderer, Result};
use crate::settings::{Settings, View};

pub fn replay(renderer: &Renderer, settings: &Settings, effort: &Effort) -> Result<Vec<Row>> {
    let Some(capture) = &renderer.scene().capture else {
        let why = "the replay group needs a captured frame, such as `--scene sparkles`";
        return Err(RenderError::Refused(why.into()));
    };
    let shaded = Settings { view: View::Shaded, ..settings.clone() };
    let replay = |name, presented| {
        let mut settings = shaded.clone();
        settings.capture.presented = presented;
        let stats = renderer.render(&settings, Detail::Bare)?.stats()?;
        let row = Row {
            wrong_pixels: stats.figure("wrong_pixels"),
            draws: Some(stats.draw_calls.into()),
            ..Row::new(Group::Replay, name, settings.samples)
        };
        Ok(Contender::of_rendering(renderer, row, settings))
    };
    let mut contenders = vec![replay("pass", false)];
    contenders.extend(capture.frame.presented.map(|_| replay("final", true)));
    contenders.push(pin(Group::Replay, renderer, &shaded));
    race(renderer.gpu(), effort, contenders)
}
