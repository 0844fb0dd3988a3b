//! Clears, blits and copies.

use super::images::{Kind, Place};
use super::passes::Access;
use super::targets::Targets;
use super::{Recorder, Result, state};
use crate::frame::{Blit, Clear, ClearColor, Step};
use crate::gl::{self, names::*};
use crate::hooks::queries;
use crate::state::Rect;

const COLOR: u32 = GL_COLOR_BUFFER_BIT;
const DEPTH: u32 = GL_DEPTH_BUFFER_BIT;
const STENCIL: u32 = GL_STENCIL_BUFFER_BIT;

pub struct ClearValues {
    /// For one draw buffer, or for all.
    pub color: Option<(Option<u32>, [u32; 4])>,
    pub depth: Option<f32>,
    pub stencil: Option<u32>,
}

impl ClearValues {
    /// Those of `glClear`.
    pub fn current(mask: u32) -> Self {
        let color = gl::floats(GL_COLOR_CLEAR_VALUE).map(f32::to_bits);
        Self {
            color: (mask & COLOR != 0).then_some((None, color)),
            depth: (mask & DEPTH != 0).then(|| gl::float(GL_DEPTH_CLEAR_VALUE)),
            stencil: (mask & STENCIL != 0).then(|| gl::int(GL_STENCIL_CLEAR_VALUE)),
        }
    }
}

/// Where in an image a copy starts.
#[derive(Clone, Copy)]
pub struct Corner {
    pub kind: Kind,
    pub name: u32,
    pub level: u32,
    pub at: [i32; 3],
}

fn covers(scissor: Option<Rect>, [width, height]: [u32; 2]) -> bool {
    scissor.is_none_or(|r| r.x == 0 && r.y == 0 && r.width >= width && r.height >= height)
}

/// The access of a step that writes `aspects`, and overwrites every texel of those that are also in `wholly`.
fn writing(aspects: u32, wholly: u32) -> Access {
    Access { needs: aspects & !wholly, replaces: aspects & wholly, writes: aspects != 0 }
}

fn rectangle([x, y]: [i32; 2], [width, height]: [i32; 2]) -> [i32; 4] {
    [x, y, x.saturating_add(width), y.saturating_add(height)]
}

impl Recorder {
    pub fn clear(&mut self, values: ClearValues) -> Result {
        let is_made = !gl::enabled(GL_RASTERIZER_DISCARD) && !queries::is_dropped();
        let Some(targets) = self.targets().filter(|_| is_made) else { return Ok(()) };
        let color = |(index, place): (u32, &Option<Place>)| {
            let (only, words) = place.and(values.color)?;
            let mask = state::color_mask(index);
            (only.is_none_or(|only| only == index) && mask != [false; 4])
                .then_some(ClearColor { words, mask })
        };
        let stencil_mask = gl::int(GL_STENCIL_WRITEMASK) as u8;
        let clear = Clear {
            colors: (0..).zip(&targets.colors).map(color).collect(),
            depth: values
                .depth
                .filter(|_| targets.aspects & DEPTH != 0 && gl::int(GL_DEPTH_WRITEMASK) != 0),
            stencil: values
                .stencil
                .filter(|_| targets.aspects & STENCIL != 0)
                .map(|v| [v as u8, stencil_mask]),
            scissor: state::scissor(),
            unencoded: state::unencoded(),
        };
        if clear.colors.iter().all(Option::is_none)
            && clear.depth.is_none()
            && clear.stencil.is_none()
        {
            return Ok(());
        }
        self.step(targets, Step::Clear(clear.clone()), |buffer, size| {
            let (aspects, wholly) = match buffer.map(|index| clear.colors[index]) {
                Some(None) => (0, 0),
                Some(Some(color)) => (COLOR, if color.mask == [true; 4] { COLOR } else { 0 }),
                None => (
                    clear.depth.map_or(0, |_| DEPTH) | clear.stencil.map_or(0, |_| STENCIL),
                    if stencil_mask == u8::MAX { DEPTH | STENCIL } else { DEPTH },
                ),
            };
            writing(aspects, if covers(clear.scissor, size) { wholly } else { 0 })
        })
    }

    pub fn blit(&mut self, from: [i32; 4], to: [i32; 4], mask: u32, filter: u32) -> Result {
        // An empty blit raises the errors that the real one would, except those about its size.
        let is_valid =
            gl::checked(|| gl::glBlitFramebuffer(0, 0, 0, 0, 0, 0, 0, 0, mask, filter)).is_ok();
        let size = |[x0, y0, x1, y1]: [i32; 4]| [x0.abs_diff(x1), y0.abs_diff(y1)];
        let is_scaled = size(from) != size(to) && [GL_NEAREST, GL_LINEAR].contains(&filter);
        let resolves = || {
            let _source =
                gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, gl::int(GL_READ_FRAMEBUFFER_BINDING));
            gl::int(GL_SAMPLES) > 0
        };
        if !is_valid || is_scaled && resolves() {
            self.note(
                "The driver refused a blit of the program's with a GL error, so it is left out.",
            );
            return Ok(());
        }
        let is_made = !queries::is_dropped();
        let Some(targets) = self.targets().filter(|_| is_made) else { return Ok(()) };
        let wanted = mask & (targets.aspects | if targets.colors.is_empty() { 0 } else { COLOR });
        let points = [
            (COLOR, gl::int(GL_READ_BUFFER)),
            (DEPTH, GL_DEPTH_ATTACHMENT),
            (STENCIL, GL_STENCIL_ATTACHMENT),
        ];
        let sources = points.map(|(aspect, point)| {
            self.attached(GL_READ_FRAMEBUFFER, point).filter(|_| wanted & aspect != 0)
        });
        let blit = Blit {
            linear: filter != GL_NEAREST,
            scissor: state::scissor(),
            unencoded: state::unencoded(),
            ..plain_blit(from, to)
        };
        self.transfer(targets, sources, blit)
    }

    /// `sources` are for colour, depth and stencil.
    fn transfer(
        &mut self,
        targets: Targets,
        sources: [Option<Place>; 3],
        mut blit: Blit,
    ) -> Result {
        let (mut aspects, mut is_inside) = (0, true);
        let slots =
            [(COLOR, &mut blit.color), (DEPTH, &mut blit.depth), (STENCIL, &mut blit.stencil)];
        for (source, (aspect, slot)) in sources.into_iter().zip(slots) {
            let Some(source) = source else { continue };
            *slot = Some(self.source(source, aspect)?);
            aspects |= aspect;
            let size = self.known(source.key)?.storage.area_at(source.level);
            is_inside &= (0..4).all(|i| (0..=size[i % 2] as i32).contains(&blit.from[i]));
        }
        if aspects == 0 {
            return Ok(());
        }
        let (to, scissor) = (blit.to, blit.scissor);
        self.step(targets, Step::Blit(blit), |buffer, size| {
            let spans =
                |i: usize| to[i].min(to[i + 2]) <= 0 && to[i].max(to[i + 2]) >= size[i] as i32;
            let is_whole = is_inside && spans(0) && spans(1) && covers(scissor, size);
            let own = aspects & if buffer.is_some() { COLOR } else { DEPTH | STENCIL };
            writing(own, if is_whole { own } else { 0 })
        })
    }

    /// After `glCopyTexImage2D` and its like.
    pub fn copied_pixels(&mut self, from: [i32; 2], to: Corner, size: [i32; 2]) -> Result {
        let Some(target) = self.copy_target(to, 0)? else { return Ok(()) };
        let is_color = self.known(target.key)?.storage.format.is_color();
        let point = if is_color { gl::int(GL_READ_BUFFER) } else { GL_DEPTH_ATTACHMENT };
        let Some(source) = self.attached(GL_READ_FRAMEBUFFER, point) else { return Ok(()) };
        let blit = plain_blit(rectangle(from, size), rectangle([to.at[0], to.at[1]], size));
        self.copy(source, target, blit)
    }

    /// After `glCopyImageSubData`.
    pub fn copied_image(
        &mut self,
        from: Corner,
        to: Corner,
        [width, height, layers]: [i32; 3],
    ) -> Result {
        let [source, target] = [from, to].map(|corner| {
            self.known(self.key(corner.kind, corner.name)).ok().map(|known| known.storage)
        });
        let (Some(source), Some(target)) = (source, target) else { return Ok(()) };
        let has_level = (source.levels[0]..source.levels[1]).contains(&from.level);
        let has_layers = || {
            from.at[2] >= 0
                && from.at[2].saturating_add(layers) <= source.size_at(from.level)[2] as i32
        };
        if source.format != target.format || !has_level || !has_layers() {
            return self.changing(to.kind, to.name);
        }
        let [from_area, to_area] =
            [from, to].map(|c| rectangle([c.at[0], c.at[1]], [width, height]));
        for layer in 0..layers {
            if let Some(target) = self.copy_target(to, layer)? {
                let source = source.key.place(from.level, (from.at[2] + layer) as u32);
                self.copy(source, target, plain_blit(from_area, to_area))?;
            }
        }
        Ok(())
    }

    /// None if a blit could not do the same. The image is then stored when it is next read.
    fn copy_target(&mut self, to: Corner, offset: i32) -> Result<Option<Place>> {
        let key = self.key(to.kind, to.name);
        let place = key.place(to.level, to.at[2].wrapping_add(offset) as u32);
        // The copy may have given it new storage.
        let (old, fresh) = (self.images.remove(&key), self.known(key).ok());
        let Some(fresh) = fresh else { return Ok(None) };
        let storage = fresh.storage;
        let can_blit = storage.legacy.is_none()
            && storage.format.transfer().is_some()
            && storage.target != GL_TEXTURE_1D_ARRAY
            && (storage.levels[0]..storage.levels[1]).contains(&place.level)
            && place.layer < storage.size_at(place.level)[2];
        if let Some(old) = old.filter(|old| old.index == fresh.index && can_blit) {
            *fresh = old;
        }
        if !can_blit {
            self.note(
                "A copy into a compressed or legacy texture is not carried; its result is frozen.",
            );
        }
        Ok(can_blit.then_some(place))
    }

    fn copy(&mut self, source: Place, target: Place, blit: Blit) -> Result {
        let aspects = self.known(target.key)?.storage.aspects();
        let common = aspects & self.known(source.key)?.storage.aspects();
        let targets = Targets {
            colors: if aspects == COLOR { vec![Some(target)] } else { vec![] },
            depth_stencil: (aspects != COLOR).then_some(target),
            aspects: aspects & !COLOR,
            layered: false,
        };
        let sources =
            [COLOR, DEPTH, STENCIL].map(|aspect| (common & aspect != 0).then_some(source));
        // The pass is not the bound framebuffer's, whose label and samples it must not take.
        let _unbound = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, 0);
        self.transfer(targets, sources, blit)?;
        self.close_pass()
    }

    /// Before a compute shader runs.
    pub fn dispatch(&mut self) -> Result {
        self.note("Compute shaders are not carried. What they wrote is frozen.");
        self.forget_writable_images()
    }

    /// Before a shader that may store into images.
    pub(super) fn forget_writable_images(&mut self) -> Result {
        for unit in 0..gl::int(GL_MAX_IMAGE_UNITS) {
            let texture = gl::int_at(GL_IMAGE_BINDING_NAME, unit);
            if texture != 0 && gl::int_at(GL_IMAGE_BINDING_ACCESS, unit) != GL_READ_ONLY {
                self.changing(Kind::Texture, texture)?;
            }
        }
        Ok(())
    }
}

fn plain_blit(from: [i32; 4], to: [i32; 4]) -> Blit {
    Blit {
        color: None,
        depth: None,
        stencil: None,
        from,
        to,
        linear: false,
        scissor: None,
        unencoded: true,
    }
}
