//! Running a pass.

use std::ops::Range;
use std::time::{Duration, Instant};

use glow::HasContext;

use super::buffer::VertexArray;
use super::caps::Extension;
use super::device::Gpu;
use super::error::Result;
use super::framebuffer::{bind_targets, framebuffer};
use super::pass::{Batch, Blit, Clear, DrawCommand, Pass, Pause, Targets, Work};
use super::state::{apply_depth, apply_offset};
use super::texture::{Holds, Texture};
use crate::capture::state::{GlEnum, Primitive, State};

impl Gpu {
    /// Starts a pass. Errors that the driver reports come from the next [`Gpu::check`].
    pub fn run(&self, pass: &Pass) -> Result<()> {
        (self.before_pass)(self)?;
        self.start(pass).map_err(|error| self.gl.blame(error))
    }

    fn start(&self, pass: &Pass) -> Result<()> {
        let gl = &self.gl;
        bind_targets(gl, &pass.targets)?;
        self.place_samples(&pass.targets);
        let turned = (pass.targets.textures().next().filter(|_| pass.targets.upside_down))
            .map(|target| pass.state.upside_down(target.desc().size[1]));
        let state = turned.as_ref().unwrap_or(&pass.state);
        if !pass.clears.is_empty() {
            let State { scissor, unencoded, .. } = *state;
            State { scissor, unencoded, targets: state.targets.clone(), ..State::default() }
                .apply(gl);
            pass.clears.iter().for_each(|clear| self.clear(clear, &pass.targets));
        }
        state.apply(gl);
        match &pass.work {
            Work::Nothing => Ok(()),
            Work::Resolve(source) => self.blit(&Blit::whole(source), &pass.targets),
            Work::Blit(blit) => self.blit(blit, &pass.targets),
            Work::Assemble { texture, parts, mipmaps } => {
                parts.iter().for_each(|(part, place)| texture.copy_in(part, *place));
                if *mipmaps {
                    texture.generate_mipmaps();
                }
                Ok(())
            }
            _ => {
                let program = self.program(&pass.shader)?;
                program.bind(&pass.inputs)?;
                if pass.may_read_a_target() {
                    // SAFETY: the context is current.
                    unsafe { (gl.extra.texture_barrier)() };
                }
                self.launch(pass, program.set_switch(&pass.inputs));
                self.settle_depth(&pass.targets);
                if program.has_side_effects() && !self.holds_barriers.get() {
                    self.barrier();
                }
                Ok(())
            }
        }
    }

    fn barrier(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl.memory_barrier(glow::ALL_BARRIER_BITS) };
    }

    /// For passes that read nothing of each other's stores: one barrier follows them all.
    pub fn unordered<T>(&self, run_passes: impl FnOnce() -> T) -> T {
        self.holds_barriers.set(true);
        let outcome = run_passes();
        self.holds_barriers.set(false);
        self.barrier();
        outcome
    }

    /// Runs passes `repeats` times over, and gives the wall-clock time of one round.
    /// `GL_TIME_ELAPSED` is not used: llvmpipe can report a twentieth of the truth.
    pub fn time(&self, passes: &[Pass], repeats: u32) -> Result<Duration> {
        self.finish();
        let start = Instant::now();
        (0..repeats).flat_map(|_| passes).try_for_each(|pass| self.run(pass))?;
        self.finish();
        let elapsed = start.elapsed();
        self.check().map(|()| elapsed / repeats)
    }

    /// Runs a pass inside a `GL_SAMPLES_PASSED` query.
    pub fn samples_passed(&self, pass: &Pass) -> Result<u64> {
        let gl = &self.gl;
        // SAFETY: the context is current, and the query is ended before it is read.
        unsafe {
            let query = gl.create_query().map_err(|why| gl.refusal(why))?;
            gl.begin_query(glow::SAMPLES_PASSED, query);
            let ran = self.run(pass);
            gl.end_query(glow::SAMPLES_PASSED);
            let passed = gl.get_query_parameter_u32(query, glow::QUERY_RESULT);
            gl.delete_query(query);
            ran.map(|()| passed.into())
        }
    }

    /// Binds `target`, or the window, and clears it, with the state that `egui_glow` assumes but
    /// does not set. `color` is already sRGB-encoded, as all that egui draws is.
    pub fn begin_ui(&self, target: Option<&Texture>, [r, g, b, a]: [f32; 4]) -> Result<()> {
        let gl = &self.gl;
        State::default().apply(gl);
        gl.applied.take();
        gl.bind_sampler_of(0, None);
        // SAFETY: the context is current.
        unsafe {
            match target {
                Some(texture) => bind_targets(gl, &Targets::color(texture))?,
                None => gl.bind_framebuffer(glow::FRAMEBUFFER, None),
            }
            gl.disable(glow::FRAMEBUFFER_SRGB);
            gl.clear_color(r, g, b, a);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
        Ok(())
    }

    fn place_samples(&self, targets: &Targets) {
        const PROGRAMMABLE_SAMPLE_LOCATIONS: u32 = 0x9342;
        let multisampled = targets.textures().any(|texture| texture.desc().samples() > 1);
        let advertised = self.caps.compiles.contains_key(&Extension::SampleLocations);
        let Some(set) = self.gl.extra.sample_locations.filter(|_| multisampled && advertised)
        else {
            return;
        };
        let on = targets.sample_locations.is_some();
        // SAFETY: the context is current, the extension is there, and the pairs are counted.
        unsafe {
            (self.gl.extra.framebuffer_parameter)(
                glow::FRAMEBUFFER,
                PROGRAMMABLE_SAMPLE_LOCATIONS,
                on.into(),
            );
            if let Some(pairs) = &targets.sample_locations {
                set(glow::FRAMEBUFFER, 0, pairs.len() as i32, pairs.as_ptr().cast());
            }
        }
    }

    /// A GPU may store depth as plane equations, which a texture read would evaluate at the default
    /// sample positions. So depth that was drawn at moved positions is evaluated now.
    fn settle_depth(&self, targets: &Targets) {
        let moved = targets.sample_locations.is_some() && targets.depth_stencil.is_some();
        // The call crashes llvmpipe, which does not need it, and is not known to be safe in other
        // Mesa drivers.
        if moved && !self.caps.driver.version.contains("Mesa") {
            self.evaluate_depth();
        }
    }

    /// `glEvaluateDepthValuesARB`, on the last pass's targets. It can crash Mesa.
    pub fn evaluate_depth(&self) {
        let advertised = self.caps.compiles.contains_key(&Extension::SampleLocations);
        if let Some(evaluate) = self.gl.extra.evaluate_depth.filter(|_| advertised) {
            // SAFETY: the context is current, and the extension is there.
            unsafe { evaluate() };
        }
    }

    fn clear(&self, clear: &Clear, targets: &Targets) {
        let gl = &self.gl;
        // SAFETY: the context is current, and each slice has the values that its buffer takes.
        unsafe {
            match clear {
                Clear::Colors(color) => {
                    for (index, texture) in (0..).zip(&targets.colors) {
                        match texture.as_ref().map(|texture| texture.desc().format.is_integer()) {
                            Some(true) => gl.clear_buffer_u32_slice(glow::COLOR, index, &[0; 4]),
                            Some(false) => gl.clear_buffer_f32_slice(glow::COLOR, index, color),
                            None => {}
                        }
                    }
                }
                &Clear::Color(at, ref words) => {
                    let target = targets.colors.get(at as usize).and_then(Option::as_ref);
                    match target.map(|texture| texture.desc().format.holds()) {
                        Some(Holds::Uint) => gl.clear_buffer_u32_slice(glow::COLOR, at, words),
                        Some(Holds::Int) => {
                            gl.clear_buffer_i32_slice(glow::COLOR, at, &words.map(|w| w as i32))
                        }
                        Some(_) => {
                            gl.clear_buffer_f32_slice(glow::COLOR, at, &words.map(f32::from_bits))
                        }
                        None => {}
                    }
                }
                &Clear::Stencil { value, write_mask } => {
                    gl.applied.take();
                    gl.stencil_mask(write_mask.into());
                    gl.clear_buffer_i32_slice(glow::STENCIL, 0, &[value.into()]);
                }
                Clear::Restore { buffer, from } => {
                    let names = [from, buffer].map(|buffer| buffer.raw().0.get());
                    (gl.extra.copy_buffer)(names[0], names[1], 0, 0, from.bytes() as isize);
                }
                Clear::Depth(depth) => gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[*depth]),
                Clear::DepthStencil(depth, value) => {
                    gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, *depth, (*value).into());
                }
                Clear::Buffer(buffer) => buffer.zero(buffer.bytes()),
                Clear::Counters(buffer, bytes) => buffer.zero(*bytes),
                Clear::Image(texture) => texture.zero(),
                Clear::Supplied(texture, texel) => texture.fill(*texel),
            }
        }
    }

    fn blit(&self, blit: &Blit, targets: &Targets) -> Result<()> {
        let format = blit.source.desc().format;
        let (from, buffers) = if format.has_depth() || format.has_stencil() {
            let bit = |wanted: bool, bit| if wanted { bit } else { 0 };
            let depth = bit(blit.depth && format.has_depth(), glow::DEPTH_BUFFER_BIT);
            let stencil = bit(blit.stencil && format.has_stencil(), glow::STENCIL_BUFFER_BIT);
            (Targets::new(&[], Some(&blit.source)), depth | stencil)
        } else {
            (Targets::color(&blit.source), glow::COLOR_BUFFER_BIT)
        };
        let from = Some(framebuffer(&self.gl, &from)?);
        let to = Some(framebuffer(&self.gl, targets)?);
        let ([a, b, c, d], [e, f, g, h]) = (blit.from, blit.to);
        let filter = if blit.linear { glow::LINEAR } else { glow::NEAREST };
        // SAFETY: the context is current, and both framebuffers are alive.
        unsafe {
            self.gl.blit_named_framebuffer(from, to, a, b, c, d, e, f, g, h, buffers, filter)
        };
        Ok(())
    }

    pub(super) fn launch(&self, pass: &Pass, switch_to: impl Fn(u32)) {
        let gl = &self.gl;
        // SAFETY: the context is current and the objects are alive. The indirect pointer is an
        // offset into the bound buffer. Loaders refuse indices that are out of range.
        unsafe {
            let draw =
                |primitive: Primitive, vertices: Option<&VertexArray>, range: &Range<u32>| {
                    gl.bind_vertex_array(Some(vertices.unwrap_or(&self.no_vertices).raw()));
                    gl.draw_arrays(primitive.gl(), range.start as i32, range.len() as i32);
                };
            match &pass.work {
                Work::Nothing | Work::Resolve(_) | Work::Blit(_) | Work::Assemble { .. } => {}
                Work::Fullscreen => draw(Primitive::Triangles, None, &(0..3)),
                Work::Arrays { primitive, vertices, range } => {
                    draw(*primitive, vertices.as_ref(), range)
                }
                Work::Batches { vertices, commands, batches } => {
                    gl.bind_vertex_array(Some(vertices.raw()));
                    gl.bind_buffer(glow::DRAW_INDIRECT_BUFFER, Some(commands.raw()));
                    gl.applied.take();
                    for batch in batches {
                        match batch.after {
                            Some(Pause::Flush) => gl.flush(),
                            Some(Pause::Finish) => gl.finish(),
                            None => {}
                        }
                        switch_to(batch.set);
                        batch.cull.apply(gl);
                        pass.state.cull.inspect(|faces| faces.apply(gl));
                        apply_depth(gl, batch.depth.or(pass.state.depth));
                        let raise = if batch.raised { Batch::RAISE } else { 0.0 };
                        let own = pass.state.rasterizer.polygon_offset;
                        let raised = own.unwrap_or_default().map(|part| part + raise);
                        apply_offset(gl, if batch.raised { Some(raised) } else { own });
                        let offset = batch.commands.start as usize * size_of::<DrawCommand>();
                        let (offset, count) =
                            (std::ptr::without_provenance(offset), batch.commands.len() as i32);
                        (gl.extra.multi_draw_indirect)(
                            batch.primitive.gl(),
                            glow::UNSIGNED_INT,
                            offset,
                            count,
                            0,
                        );
                    }
                }
                Work::Dispatch([x, y]) => gl.dispatch_compute(*x, *y, 1),
                Work::DispatchIndirect(counts, offset) => {
                    gl.bind_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(counts.raw()));
                    gl.dispatch_compute_indirect(*offset as i32);
                }
                Work::DispatchBySet(counts, sets) => {
                    gl.bind_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(counts.raw()));
                    for &(set, offset) in sets {
                        switch_to(set);
                        gl.dispatch_compute_indirect(offset as i32);
                    }
                }
            }
        }
    }
}
