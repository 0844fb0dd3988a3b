//! A frame's passes, retold for the CPU reference at one pixel.
//!
//! The triangles are found here, not taken from the driver's list, so that one which the driver
//! drops is noticed, and one which only another count's samples hit is there for that count.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4};

use super::outline::{crosses, outline};
use super::{Fragment, Reason};
use crate::gpu::{DepthTest, Rect};
use crate::reference::{
    self, Bits, Dropped, Pixel, Rules, SampleGrid, StencilRule, Timing, Triangle,
};
use crate::render::{Frame, GeometryPass, RasterRules, Replay, Role, Unknown, cutoff};
use crate::scene::Material;
use crate::settings::{StencilPattern, Tests};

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
    Clear(u8),
    Pattern(StencilPattern),
    Draw(Draw),
}

struct Draw {
    id: u32,
    triangle: Triangle,
    rules: Rules,
    /// What `gl_SampleMask` keeps. Like the sample mask, it does nothing at 1x.
    keep: u32,
    /// Whether its shader may write a depth of its own.
    any_depth: bool,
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
        for step in &frame.steps {
            match &step.replay {
                Replay::No => {}
                Replay::SetUp | Replay::Other(..) => return None,
                &Replay::Clear(stencil) => script.events.push(Event::Clear(stencil)),
                &Replay::Pattern(pattern) => script.events.push(Event::Pattern(pattern)),
                Replay::Prepass(pass) => script.add_draws(pass, Role::Prepass)?,
                Replay::Solid(pass) => script.add_draws(pass, Role::Solid)?,
                Replay::Glass(pass) => script.add_draws(pass, Role::Glass)?,
            }
        }
        Some(script)
    }

    fn add_draws(&mut self, pass: &GeometryPass, role: Role) -> Option<()> {
        for near in self.search(pass)? {
            let cutout = cutoff(near.material).is_some();
            if pass.skips(cutout) {
                continue;
            }
            let rules = Rules {
                admitted: self.admitted(&pass.raster),
                kept: if role == Role::Glass { Bits::ALL } else { self.kept(pass, &near) },
                timing: if pass.tests == Tests::Late { Timing::Late } else { Timing::Early },
                // An exported value is not known, but no test that can fail depends on one.
                stencil: pass.stencil.map(|test| StencilRule {
                    compare: test.compare,
                    reference: test.reference,
                    read_mask: test.read_mask,
                    write_mask: test.write_mask,
                    on_fail: test.on_fail,
                    on_depth_fail: test.on_depth_fail,
                    on_pass: test.on_pass,
                }),
                depth: (pass.depth_of(cutout))
                    .map(|DepthTest { compare, write }| reference::DepthRule { compare, write }),
                color: role == Role::Solid,
            };
            self.events.push(Event::Draw(Draw {
                id: near.id,
                triangle: near.triangle,
                rules,
                keep: pass.raster.kept.unwrap_or(u32::MAX),
                any_depth: pass.unknown == Some(Unknown::Anything),
                listed: role != Role::Prepass,
            }));
        }
        Some(())
    }

    fn admitted(&mut self, rules: &RasterRules) -> Bits {
        let by_coverage = match rules.coverage {
            None | Some((1.0, false) | (0.0, true)) => Bits::ALL,
            Some((0.0, false) | (1.0, true)) => Bits::default(),
            Some(_) => {
                self.unknowns.insert("which samples GL_SAMPLE_COVERAGE keeps");
                Bits::UNKNOWN
            }
        };
        by_coverage & Bits::exactly(rules.sample_mask.unwrap_or(u32::MAX))
    }

    /// The reference runs no shader. Where one may drop samples, the guess is that it discards
    /// the fragment if it did so on the driver, and otherwise keeps it all.
    fn kept(&mut self, pass: &GeometryPass, near: &Near) -> Bits {
        self.unknowns.insert(match pass.unknown {
            Some(Unknown::Discards(what)) => what,
            Some(_) => "what your shader discards, masks or writes as depth",
            None if cutoff(near.material).is_some() => {
                "what discard and alpha-to-coverage leave of a cut-out"
            }
            None => return Bits::ALL,
        });
        let mut same = self.observed.iter().filter(|fragment| fragment.triangle == near.id);
        let dropped = same.any(|fragment| {
            let by_shader = |reason| matches!(reason, Reason::Discard | Reason::AlphaToCoverage);
            fragment.written_mask == 0 && fragment.lost.iter().any(|loss| by_shader(loss.reason))
        });
        Bits { value: if dropped { 0 } else { u32::MAX }, ..Bits::UNKNOWN }
    }

    fn grid(&self, positions: &[[f32; 2]]) -> SampleGrid {
        let plan = &self.frame.plan;
        let subpixel_bits = plan.caps.limits.subpixel_bits;
        SampleGrid { size: plan.size, subpixel_bits, positions: positions.to_vec() }
    }

    /// In draw order.
    fn search(&self, pass: &GeometryPass) -> Option<Vec<Near<'a>>> {
        let (frame, grid) = (self.frame, self.grid(&[]));
        let (scene, items) = (&frame.scene.scene, pass.items_near(frame, self.rect));
        if items.iter().map(|item| item.triangles.len()).sum::<usize>() > MOST_SEARCHED {
            return None;
        }
        let (world_to_clip, mut found) = (frame.scene_to_clip, vec![]);
        let outside = outside_of(self.rect, frame.plan.size);
        for item in items {
            let instance = &scene.instances[item.instance as usize];
            let material = scene.material_of(instance);
            let cull = match instance.transform.as_dmat4().determinant() < 0.0 {
                _ if material.double_sided => Dropped::Nothing,
                true => Dropped::CounterClockwise,
                false => Dropped::Clockwise,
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
                &Event::Clear(stencil) => pixel = Pixel::cleared(positions.len(), 1.0, stencil),
                &Event::Pattern(pattern) => self.mark_stencil(pattern, &mut pixel, positions),
                Event::Draw(draw) => predicted.extend(self.draw(draw, &grid, &mut pixel)),
            }
        }
        (predicted, pixel)
    }

    fn draw(&self, draw: &Draw, grid: &SampleGrid, pixel: &mut Pixel) -> Option<Predicted> {
        let mut coverage = draw.triangle.cover([self.rect.x, self.rect.y], grid)?;
        if draw.any_depth {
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
    fn mark_stencil(&self, pattern: StencilPattern, pixel: &mut Pixel, positions: &[[f32; 2]]) {
        let stripes = pattern == StencilPattern::Stripes;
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
