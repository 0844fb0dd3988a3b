//! A frame's passes, retold for the CPU reference at one pixel.
//!
//! The triangles are found here, not taken from the driver's list, so that one which the driver
//! drops is noticed, and one which only another count's samples hit is there for that count.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4};

use super::outline::{crosses, items_near, outline};
use super::{Fragment, Reason};
use crate::gpu::{Clear, DepthTest, Extension, Multisample, Pass, Rect, Work};
use crate::reference::{self, Bits, Cull, Grid, Pixel, Rules, StencilTest, Timing, Triangle};
use crate::render::{Draws, Frame, Replay};
use crate::scene::{Alpha, Material};
use crate::settings::{StencilPattern, View};

/// The most triangles, in objects whose bounds touch the pixel, that are searched for each pass.
const MOST_SEARCHED: usize = 1 << 20;

/// What the reference expects of one fragment.
pub struct Predicted {
    pub triangle: u32,
    /// Before `GL_SAMPLE_MASK`, as the inspector lists it.
    pub raster: Bits,
    pub post_depth: Bits,
}

enum Event {
    Clear { depth: f32, stencil: u8 },
    StencilPattern,
    Draw(Draw),
}

struct Draw {
    id: u32,
    triangle: Triangle,
    rules: Rules,
    /// What `gl_SampleMask` keeps. Like the sample mask, it does nothing at 1x.
    keep: u32,
    /// Whether the inspector lists it, as it does not a depth pre-pass.
    listed: bool,
}

/// All that happens to the pixel, at any sample count.
pub struct Script<'a> {
    frame: &'a Frame,
    rect: Rect,
    observed: &'a [Fragment],
    events: Vec<Event>,
    /// What the reference cannot know of it.
    pub unknowns: BTreeSet<&'static str>,
}

/// A triangle that may touch the pixel.
struct Near<'a> {
    id: u32,
    triangle: Triangle,
    material: &'a Material,
}

impl<'a> Script<'a> {
    /// Nothing, if there are too many triangles to search.
    pub fn of(frame: &'a Frame, pixel: [u32; 2], observed: &'a [Fragment]) -> Option<Self> {
        let rect = frame.rect_of(pixel).ok()?;
        let mut script = Self { frame, rect, observed, events: vec![], unknowns: BTreeSet::new() };
        let mut prepass = None;
        for step in &frame.steps {
            let pass = &step.pass;
            match (&step.replay, &pass.work) {
                (Replay::No, _) => {}
                (Replay::Whole, Work::Nothing) => script.add_clears(pass),
                (Replay::Whole, Work::Fullscreen) => script.events.push(Event::StencilPattern),
                (Replay::Whole, _) => prepass = Some(pass),
                (Replay::Fragments { draws, cutout_depth }, _) => {
                    script.add_solids(pass, prepass.take(), draws, *cutout_depth)?;
                }
                (Replay::Glass(draws), _) => {
                    for near in script.search(draws)? {
                        let rules = Rules { color: false, ..script.rules(pass, pass.state.depth) };
                        script.add_draw(&near, rules, u32::MAX, true);
                    }
                }
            }
        }
        Some(script)
    }

    fn add_clears(&mut self, pass: &Pass) {
        self.events.extend(pass.clears.iter().filter_map(|clear| match *clear {
            Clear::DepthStencil(depth, stencil) => Some(Event::Clear { depth, stencil }),
            _ => None,
        }));
    }

    /// A pre-pass draws only the cut-outs if they have a depth test of their own, or else all.
    fn add_solids(
        &mut self,
        pass: &Pass,
        prepass: Option<&Pass>,
        draws: &Draws,
        cutout_depth: Option<DepthTest>,
    ) -> Option<()> {
        let found = self.search(draws)?;
        for near in found.iter().filter(|near| cutout_depth.is_none() || is_cut_out(near.material))
        {
            let Some(prepass) = prepass else { break };
            let rules = self.rules(prepass, prepass.state.depth);
            let rules = Rules { color: false, kept: self.kept(near), ..rules };
            self.add_draw(near, rules, u32::MAX, false);
        }
        let keep = self.frame.settings.coverage.keep;
        let keep = keep.filter(|_| pass.shader.defines.contains_key("KEEP")).unwrap_or(u32::MAX);
        for near in &found {
            let depth = cutout_depth.filter(|_| is_cut_out(near.material)).or(pass.state.depth);
            let rules = Rules { kept: self.kept(near), ..self.rules(pass, depth) };
            self.add_draw(near, rules, keep, true);
        }
        Some(())
    }

    fn add_draw(&mut self, near: &Near, rules: Rules, keep: u32, listed: bool) {
        let triangle = near.triangle.clone();
        self.events.push(Event::Draw(Draw { id: near.id, triangle, rules, keep, listed }));
    }

    fn rules(&mut self, pass: &Pass, depth: Option<DepthTest>) -> Rules {
        let defined = |name| pass.shader.defines.contains_key(name);
        let early =
            defined("EARLY_TESTS") || Extension::POST_DEPTH.iter().any(|e| defined(e.define()));
        Rules {
            admitted: self.admitted(&pass.state.multisample),
            kept: Bits::ALL,
            timing: if early { Timing::Early } else { Timing::Late },
            // Only the coverage view's test can fail, and that one writes nothing.
            stencil: pass.state.stencil.map(|test| StencilTest {
                compare: test.compare,
                reference: test.reference,
                read_mask: test.read_mask,
                ..StencilTest::KEEP
            }),
            depth: depth
                .map(|DepthTest { compare, write }| reference::DepthTest { compare, write }),
            color: true,
        }
    }

    fn admitted(&mut self, state: &Multisample) -> Bits {
        let by_coverage = match state.coverage {
            None | Some((1.0, false) | (0.0, true)) => Bits::ALL,
            Some((0.0, false) | (1.0, true)) => Bits::default(),
            Some(_) => {
                self.unknowns.insert("which samples GL_SAMPLE_COVERAGE keeps");
                Bits::UNKNOWN
            }
        };
        by_coverage & Bits::exactly(state.mask.unwrap_or(u32::MAX))
    }

    /// The reference runs no shader. Where one may drop samples, the guess is that it discards
    /// the fragment if it did so on the driver, and otherwise keeps it all.
    fn kept(&mut self, near: &Near) -> Bits {
        let settings = &self.frame.settings;
        self.unknowns.insert(match settings.view {
            View::Shader => "what your shader discards, masks or writes as depth",
            View::Stencil if settings.stencil.discard_below > 0 => "which IDs are discarded",
            _ if is_cut_out(near.material) => {
                "what discard and alpha-to-coverage leave of a cut-out"
            }
            _ => return Bits::ALL,
        });
        let mut same = self.observed.iter().filter(|fragment| fragment.triangle == near.id);
        let dropped = same.any(|fragment| {
            let by_shader = |reason| matches!(reason, Reason::Discard | Reason::AlphaToCoverage);
            fragment.written_mask == 0 && fragment.lost.iter().any(|loss| by_shader(loss.reason))
        });
        Bits { value: if dropped { 0 } else { u32::MAX }, ..Bits::UNKNOWN }
    }

    fn grid(&self, positions: &[[f32; 2]]) -> Grid {
        let plan = &self.frame.plan;
        let subpixel_bits = plan.caps.limits.subpixel_bits;
        Grid { size: plan.size, subpixel_bits, positions: positions.to_vec() }
    }

    /// In draw order.
    fn search(&self, draws: &Draws) -> Option<Vec<Near<'a>>> {
        let (frame, grid) = (self.frame, self.grid(&[]));
        let (scene, items) = (&frame.scene.scene, items_near(frame, &draws.items, self.rect));
        if items.iter().map(|item| item.triangles.len()).sum::<usize>() > MOST_SEARCHED {
            return None;
        }
        let (world_to_clip, mut found) = (frame.camera.world_to_clip(), vec![]);
        let outside = outside_of(self.rect, frame.plan.size);
        for item in items {
            let instance = &scene.instances[item.instance as usize];
            let material = scene.material_of(instance);
            let cull = match instance.transform.as_dmat4().determinant() < 0.0 {
                _ if material.double_sided => Cull::Nothing,
                true => Cull::CounterClockwise,
                false => Cull::Clockwise,
            };
            for index in item.triangles {
                let corners = scene.corners(instance, index).map(|corner| {
                    world_to_clip * instance.transform.transform_point3(corner).extend(1.0)
                });
                if outside(corners[0]) & outside(corners[1]) & outside(corners[2]) != 0 {
                    continue;
                }
                let id = frame.scene.first_triangle(item.instance) + index;
                let triangle = Triangle::new(corners, cull, &grid);
                let touching = triangle.filter(|t| t.touches([self.rect.x, self.rect.y]));
                found.extend(touching.map(|triangle| Near { id, triangle, material }));
            }
        }
        Some(found)
    }

    /// The triangles that cross the pixel but made no fragment there, with their outlines.
    pub fn near_misses(&self) -> impl Iterator<Item = (u32, Vec<[f32; 2]>)> {
        let listed = self.events.iter().filter_map(|event| match event {
            Event::Draw(draw) if draw.listed => Some(draw.id),
            _ => None,
        });
        listed
            .filter(|&id| self.observed.iter().all(|fragment| fragment.triangle != id))
            .filter(|&id| crosses(self.frame, id, self.rect))
            .map(|id| (id, outline(self.frame, id, self.rect)))
    }

    /// The listed fragments, and the pixel at the end, with samples at these positions.
    pub fn play(&self, positions: &[[f32; 2]]) -> (Vec<Predicted>, Pixel) {
        let (grid, mut predicted) = (self.grid(positions), vec![]);
        let mut pixel = Pixel::cleared(positions.len(), 1.0, 0);
        for event in &self.events {
            match event {
                &Event::Clear { depth, stencil } => {
                    pixel = Pixel::cleared(positions.len(), depth.into(), stencil);
                }
                Event::StencilPattern => self.mark_stencil(&mut pixel, positions),
                Event::Draw(draw) => predicted.extend(self.draw(draw, &grid, &mut pixel)),
            }
        }
        (predicted, pixel)
    }

    fn draw(&self, draw: &Draw, grid: &Grid, pixel: &mut Pixel) -> Option<Predicted> {
        let mut coverage = draw.triangle.cover([self.rect.x, self.rect.y], grid)?;
        if self.frame.settings.view == View::Shader {
            coverage.tolerance = 1.0;
        }
        let rules = match grid.positions.len() {
            1 => Rules { admitted: Bits::ALL, ..draw.rules },
            _ => Rules { kept: draw.rules.kept & Bits::exactly(draw.keep), ..draw.rules },
        };
        let post_depth = pixel.draw(draw.id, &coverage, &rules).post_depth;
        draw.listed.then_some(Predicted { triangle: draw.id, raster: coverage.mask, post_depth })
    }

    /// As `coverage/stencil_pattern.frag` does, give or take its rounding.
    fn mark_stencil(&self, pixel: &mut Pixel, positions: &[[f32; 2]]) {
        let stripes = self.frame.settings.coverage.stencil_pattern == StencilPattern::Stripes;
        for (index, (sample, [x, y])) in pixel.samples.iter_mut().zip(positions).enumerate() {
            let along = self.rect.x as f32 + x + 0.37 * (self.rect.y as f32 + y);
            let marked = |shift: f32| match stripes {
                true => (along + shift).rem_euclid(48.0) < 12.0,
                false => index % 2 == 1,
            };
            (sample.stencil, sample.stencil_open) =
                (marked(0.0).into(), marked(-0.01) != marked(0.01));
        }
    }
}

/// Gives a bit for each side of `rect`, grown by a pixel, that a point in clip space is beyond.
fn outside_of(rect: Rect, [width, height]: [u32; 2]) -> impl Fn(Vec4) -> u32 {
    let half = Vec2::new(width as f32, height as f32) / 2.0;
    let corner = Vec2::new(rect.x as f32, rect.y as f32);
    let (low, high) = ((corner - 1.0) / half - 1.0, (corner + 2.0) / half - 1.0);
    move |point| {
        let place = point.truncate().truncate();
        place.cmplt(low * point.w).bitmask() | place.cmpgt(high * point.w).bitmask() << 2
    }
}

/// Views that draw glass as solid cut away what its texture makes invisible.
fn is_cut_out(material: &Material) -> bool {
    match material.alpha {
        Alpha::Opaque => false,
        Alpha::Mask(_) => true,
        Alpha::Blend => material.base_color_texture.is_some(),
    }
}
