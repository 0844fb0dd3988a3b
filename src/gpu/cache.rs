//! The targets, buffers and programs that are kept from frame to frame.

use std::rc::Rc;
use std::time::Instant;

use super::buffer::Buffer;
use super::device::Gpu;
use super::error::Result;
use super::process::{Thrift, trim_heaps};
use super::program::Program;
use super::reflect::Interface;
use super::shader::Shader;
use super::texture::{Texture, TextureDesc};

/// Enough for the two sides of any comparison, with their legends and the inspector.
const PROGRAMS_KEPT: usize = 40;
/// Enough for one picture. Each takes over a megabyte in Mesa.
const FEW_PROGRAMS: usize = 12;

/// Frees the idlest spare targets, until they take no more than those in use do, or than a little.
fn free_spares(pool: &mut Vec<(Texture, u32)>) {
    const A_LITTLE: u64 = 24 << 20;
    let bytes = |pool: &[(Texture, u32)], spare: bool| -> u64 {
        let kind = pool.iter().filter(|(texture, _)| texture.is_unshared() == spare);
        kind.map(|(texture, _)| texture.desc().bytes()).sum()
    };
    let (most, count) = (bytes(pool, false).max(A_LITTLE), pool.len());
    pool.sort_by_key(|&(_, idle)| idle);
    while bytes(pool, true) > most
        && let Some(idlest) =
            pool.iter().rposition(|(texture, idle)| texture.is_unshared() && *idle > 1)
    {
        pool.remove(idlest);
    }
    if pool.len() < count {
        trim_heaps();
    }
}

impl Gpu {
    /// A render target with undefined contents, which returns to the pool with its last handle.
    pub fn target(&self, desc: TextureDesc) -> Result<Texture> {
        let mut pool = self.pool.borrow_mut();
        if let Some((texture, idle)) =
            pool.iter_mut().find(|(t, _)| t.is_unshared() && t.desc() == desc)
        {
            *idle = 0;
            return Ok(texture.clone());
        }
        // Targets of another size are unlikely to be wanted again, and may be in the way.
        pool.retain(|(texture, _)| !texture.is_unshared() || texture.desc().size == desc.size);
        free_spares(&mut pool);
        let texture = self.texture(desc).or_else(|_| {
            pool.retain(|(texture, _)| !texture.is_unshared());
            self.texture(desc)
        })?;
        pool.push((texture.clone(), 0));
        Ok(texture)
    }

    /// Frees the targets that no recent frame has used.
    pub fn age_targets(&self) {
        const PATIENCE: u32 = 4;
        let mut pool = self.pool.borrow_mut();
        let count = pool.len();
        pool.retain_mut(|(texture, idle)| {
            *idle = if texture.is_unshared() { *idle + 1 } else { 0 };
            *idle <= PATIENCE
        });
        if pool.len() < count {
            trim_heaps();
        }
    }

    /// As [`Self::storage`], for large buffers that every frame wants anew: a few are kept.
    pub fn pooled_storage(&self, bytes: usize) -> Result<Buffer> {
        const SPARES: usize = 3;
        let mut pool = self.buffers.borrow_mut();
        if let Some(spare) =
            pool.iter().find(|buffer| buffer.is_unshared() && buffer.bytes() == bytes)
        {
            return Ok(spare.clone());
        }
        let mut surplus =
            pool.iter().filter(|buffer| buffer.is_unshared()).count().saturating_sub(SPARES);
        pool.retain(|buffer| {
            let oldest = surplus > 0 && buffer.is_unshared();
            surplus -= usize::from(oldest);
            !oldest
        });
        let buffer = self.storage(bytes)?;
        pool.push(buffer.clone());
        Ok(buffer)
    }

    /// What `shader` declares. It may be a fragment stage alone.
    pub fn reflect(&self, shader: &Shader) -> Result<Interface> {
        Ok(Program::link(&self.gl, shader)?.resources().interface())
    }

    pub(super) fn program(&self, shader: &Shader) -> Result<Rc<Program>> {
        let mut programs = self.programs.borrow_mut();
        if let Some(program) = programs.get(shader) {
            program.last_used.set(Instant::now());
            return Ok(program.clone());
        }
        let program = Rc::new(Program::link(&self.gl, shader)?);
        programs.insert(shader.clone(), program.clone());
        Ok(program)
    }

    /// Frees all but the most recently used programs. Each mix of settings, and each edit of the
    /// user's shader, makes new ones, and a driver can take megabytes for each. The programs of an
    /// open captured frame all stay, since it may need hundreds.
    pub fn age_programs(&self) {
        self.keep_programs(PROGRAMS_KEPT);
    }

    /// The same, for work that seldom goes back to an earlier picture.
    pub fn keep_few_programs(&self) {
        self.keep_programs(if Thrift::is_roomy() { PROGRAMS_KEPT } else { FEW_PROGRAMS });
    }

    /// Frees every spare target and buffer, before work that has others.
    pub fn empty_pools(&self) {
        self.pool.borrow_mut().retain(|(texture, _)| !texture.is_unshared());
        self.buffers.borrow_mut().retain(|buffer| !buffer.is_unshared());
        trim_heaps();
    }

    /// Frees what can be freed without slowing the next picture much.
    pub fn shed(&self) {
        self.keep_few_programs();
        self.empty_pools();
    }

    fn keep_programs(&self, most: usize) {
        let mut programs = self.programs.borrow_mut();
        let idle = programs.iter().filter(|(shader, _)| !shader.is_wanted());
        let mut uses: Vec<_> = idle.map(|(_, program)| program.last_used.get()).collect();
        uses.sort_by(|a, b| b.cmp(a));
        if let Some(&oldest_kept) = uses.get(most - 1).filter(|_| uses.len() > most) {
            programs.retain(|shader, program| {
                shader.is_wanted() || program.last_used.get() >= oldest_kept
            });
            trim_heaps();
        }
    }

    /// The files in `shaders/` that are in no program that this context has linked.
    #[cfg(test)]
    pub fn unused_shader_files(&self) -> Vec<String> {
        super::shader::unused_files(self.programs.borrow().keys())
    }

    #[cfg(test)]
    pub fn programs_kept(&self) -> usize {
        self.programs.borrow().len()
    }

    /// Compiles and links `shader` without running it.
    pub fn compile(&self, shader: &Shader) -> Result<()> {
        self.program(shader).map(drop)
    }
}
