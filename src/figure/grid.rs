//! The pictures of a figure: one, or one for each value of a setting, or for each pair of two.

use super::frames::{Frames, describe};
use super::words::refused;
use crate::files;
use crate::job::Reporter;
use crate::render::{self, Detail, RenderError, Renderer, Result};
use crate::scene::Scene;
use crate::settings::{Key, Settings, SettingsError, key, keys, split_list};

const MOST_CELLS: usize = 64;

pub(super) struct Grid {
    /// What sets each column apart, and each row; empty where nothing does.
    pub heads: [Vec<String>; 2],
    /// In reading order.
    pub cells: Vec<Settings>,
}

impl Grid {
    pub fn of(settings: &Settings) -> Result<Self> {
        let mut grid = Self { heads: Default::default(), cells: vec![settings.clone()] };
        if settings.figure.grid.len() > 2 {
            return Err(refused("a grid has one key across, and at most one more down"));
        }
        let mut keys = vec![];
        for (axis, heads) in settings.figure.grid.iter().zip(&mut grid.heads) {
            let failed = |why: &str| refused(format_args!("the grid cannot have `{axis}`: {why}"));
            let (key, values) =
                axis.parts().map_err(|error| match axis.as_str().contains('=') {
                    true => failed(&error.0),
                    false => failed("expected KEY=V,V,..., such as samples=1,4"),
                })?;
            let values = split_list(values);
            if key.is_among(keys![size, figure, compare]) {
                return Err(failed("its pictures share their size, their layout and their text"));
            } else if keys.contains(&key) {
                return Err(failed("its columns and its rows need a key each"));
            } else if values.iter().any(String::is_empty) {
                return Err(failed("one of its values is empty"));
            } else if values.len() * grid.cells.len() > MOST_CELLS {
                return Err(failed(&format!("it would pass the limit of {MOST_CELLS} pictures")));
            }
            keys.push(key);
            let mut cells = vec![];
            for value in &values {
                for cell in &grid.cells {
                    cells.push(varied(cell, key, value).map_err(|error| failed(&error.0))?);
                }
                heads.push(match files::PATH_KEYS.contains(&key) {
                    true => value.trim_matches('"').rsplit(['/', '\\']).take(1).collect(),
                    false => describe(key, &cells[cells.len() - 1]),
                });
            }
            grid.cells = cells;
        }
        Ok(grid)
    }

    /// A grid with one axis and more than four values wraps into rows.
    pub fn columns(&self) -> usize {
        match (self.heads[0].len(), self.heads[1].len()) {
            (count @ 5.., 0) => count.div_ceil(count.div_ceil(4)),
            (count, _) => count.max(1),
        }
    }

    /// What to call some of the cells: by their columns or their rows, if they fill those.
    pub fn name(&self, cells: &[usize]) -> String {
        let across = self.heads[0].len().max(1);
        let head = |axis: usize, cell: usize| {
            self.heads[axis].get([cell % across, cell / across][axis]).cloned().unwrap_or_default()
        };
        let fills = |&axis: &usize| {
            let shares = |other| cells.iter().any(|&cell| head(axis, cell) == head(axis, other));
            (0..self.cells.len()).all(|other| shares(other) == cells.contains(&other))
        };
        let whole = [0, 1].into_iter().find(fills);
        let mut names = vec![];
        for &cell in cells {
            let both = || format!("{} with {}", head(0, cell), head(1, cell));
            let name = whole.map_or_else(both, |axis| head(axis, cell));
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.join(", ")
    }

    /// Every cell's frames. `shown` is the settings whose scene `renderer` has.
    pub fn render(
        &self,
        renderer: &Renderer,
        shown: &Settings,
        detail: Detail,
        reporter: &Reporter,
    ) -> Result<Vec<Frames>> {
        let about = |cell: usize, error| match error {
            RenderError::Refused(why) | RenderError::Shader(why) if self.cells.len() > 1 => {
                refused(format_args!("in the grid, at {}: {why}", self.name(&[cell])))
            }
            error => error,
        };
        for (k, cell) in self.cells.iter().enumerate() {
            render::plan(cell, renderer.gpu().caps()).map_err(|error| about(k, error))?;
        }
        let (mut all, mut bytes) = (vec![], 0);
        let mut scenes: Vec<(&Settings, Renderer)> = vec![];
        for (k, cell) in self.cells.iter().enumerate() {
            reporter.step(k, self.cells.len() + 1, "rendering")?;
            let same = |other: &Settings| files::same_scene(cell, other);
            if !same(shown) && !scenes.iter().any(|(of, _)| same(of)) {
                let scene = files::load_scene(cell, &|_| ()).map_err(refused)?;
                scenes.push((cell, Renderer::new(renderer.gpu().clone(), scene)?));
            }
            let other = scenes.iter().find(|(of, _)| same(of)).map(|(_, other)| other);
            let frames = Frames::render(other.unwrap_or(renderer), cell, detail);
            let mut frames = frames.map_err(|error| about(k, error))?;
            if let Some(Scene { name, notes, .. }) = other.map(Renderer::scene) {
                frames.scene_notes = notes.iter().map(|note| format!("{name}: {note}")).collect();
            }
            bytes += frames.sides().iter().map(|&side| frames.frame(side).bytes()).sum::<u64>();
            let expected = (bytes / (k as u64 + 1) * self.cells.len() as u64) >> 20;
            if self.cells.len() > 1 && expected > shown.memory_budget_mib.into() {
                return Err(refused(format_args!(
                    "the grid's frames would take about {expected} MiB, over memory_budget_mib; \
                     use fewer, or a smaller size"
                )));
            }
            all.push(frames);
        }
        reporter.step(self.cells.len(), self.cells.len() + 1, "laying out")?;
        Ok(all)
    }
}

/// With one key changed, and all that naming it on the command line would bring.
pub(super) fn varied(base: &Settings, key: Key, text: &str) -> Result<Settings, SettingsError> {
    let mut settings = base.clone();
    settings.set(key, text)?;
    if key == key!(scene) {
        settings.model = None;
    }
    if key == key!(shader.file) && settings.shader.file != base.shader.file {
        settings.shader.source = None;
    }
    if key == key!(shader.vertex_file) && settings.shader.vertex_file != base.shader.vertex_file {
        settings.shader.vertex_source = None;
    }
    if key.table() == Some(key!(shader)) {
        files::read_stages(&mut settings.shader).map_err(|error| SettingsError(error.0))?;
    }
    Ok(settings)
}
