//! What a linked program takes and gives, as the driver itself tells.

use glow::HasContext;

use super::context::Gl;
use super::types::Type;

#[derive(Clone, Debug)]
pub struct Variable {
    /// Without the `[0]` that ends an array's.
    pub name: String,
    pub kind: Type,
    /// For an array; 0 if its buffer decides.
    pub length: Option<usize>,
}

impl Variable {
    /// Its name, or that of each of its elements.
    pub fn element_names(&self) -> Vec<String> {
        match self.length {
            Some(length) => (0..length).map(|index| format!("{}[{index}]", self.name)).collect(),
            None => vec![self.name.clone()],
        }
    }
}

/// Where a block keeps a variable, in bytes.
#[derive(Clone, Debug)]
pub struct Member {
    pub variable: Variable,
    pub offset: usize,
    pub array_stride: usize,
    pub matrix_stride: usize,
    pub row_major: bool,
    /// In a storage block, the length and stride of the array of structures that holds this member.
    /// The length is 0 if the buffer's size decides it.
    pub outer: Option<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub struct BufferBlock {
    pub name: String,
    /// Its size, counting one element for an array of no declared size.
    pub bytes: u64,
    pub members: Vec<Member>,
}

/// Only what is active. Built-in variables are left out.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// Those of the first stage.
    pub inputs: Vec<Variable>,
    /// Those of the last stage, each with its location, its index for blending, and its component.
    pub outputs: Vec<(Variable, [u32; 3])>,
    /// Those in no block, each with the numbers that it starts with.
    pub uniforms: Vec<(Variable, Vec<f64>)>,
    pub uniform_blocks: Vec<BufferBlock>,
    pub storage_blocks: Vec<BufferBlock>,
    /// Named by [`counters_name`].
    pub counter_buffers: Vec<BufferBlock>,
}

impl Interface {
    /// Every uniform and every member of a block.
    pub fn values(&self) -> impl Iterator<Item = &Variable> {
        let blocks = self.uniform_blocks.iter().chain(&self.storage_blocks);
        let members = blocks.flat_map(|block| &block.members).map(|member| &member.variable);
        self.uniforms.iter().map(|(variable, _)| variable).chain(members)
    }
}

/// The name under which a pass gives the buffer of the atomic counters at a binding point.
pub fn counters_name(binding: u32) -> String {
    format!("counters at binding {binding}")
}

pub struct Resources<'a> {
    pub gl: &'a Gl,
    pub program: glow::Program,
}

impl Resources<'_> {
    pub fn count(&self, interface: u32) -> u32 {
        let (query, mut count) = (self.gl.extra.program_interface, 0);
        // SAFETY: the context is current, and one value is written.
        unsafe { query(self.program.0.get(), interface, glow::ACTIVE_RESOURCES, &mut count) };
        count as u32
    }

    pub fn name(&self, interface: u32, index: u32) -> String {
        let [room] = self.get(interface, index, [glow::NAME_LENGTH]);
        let (mut name, mut length) = (vec![0; room.max(1) as usize], 0);
        let (query, program) = (self.gl.extra.resource_name, self.program.0.get());
        // SAFETY: the context is current, and the buffer's size is passed.
        unsafe { query(program, interface, index, room, &mut length, name.as_mut_ptr()) };
        String::from_utf8_lossy(&name[..length as usize]).into_owned()
    }

    pub fn get<const N: usize>(&self, interface: u32, index: u32, wanted: [u32; N]) -> [i32; N] {
        let (query, program) = (self.gl.extra.resource_values, self.program.0.get());
        let (mut values, count, no_length) = ([0; N], N as i32, std::ptr::null_mut());
        // SAFETY: the context is current, and both arrays have `count` elements.
        unsafe {
            query(
                program,
                interface,
                index,
                count,
                wanted.as_ptr(),
                count,
                no_length,
                values.as_mut_ptr(),
            )
        };
        values
    }

    pub fn variable(&self, interface: u32, index: u32) -> Variable {
        let name = self.name(interface, index);
        let [kind, length] = self.get(interface, index, [glow::TYPE, glow::ARRAY_SIZE]);
        let stem = name.strip_suffix("[0]");
        Variable {
            length: stem.map(|_| length as usize),
            name: stem.unwrap_or(&name).into(),
            kind: Type::of(kind as u32),
        }
    }

    fn variables(&self, interface: u32) -> impl Iterator<Item = (u32, Variable)> {
        let all = (0..self.count(interface)).map(move |at| (at, self.variable(interface, at)));
        all.filter(|(_, variable)| !variable.name.starts_with("gl_"))
    }

    fn member(&self, interface: u32, index: u32, variable: Variable) -> Member {
        let wanted = [glow::OFFSET, glow::ARRAY_STRIDE, glow::MATRIX_STRIDE, glow::IS_ROW_MAJOR];
        let [offset, array_stride, matrix_stride, row_major] =
            self.get(interface, index, wanted).map(|value| value.max(0) as usize);
        let outer =
            (interface == glow::BUFFER_VARIABLE && variable.name.contains("[0]")).then(|| {
                let wanted = [glow::TOP_LEVEL_ARRAY_SIZE, glow::TOP_LEVEL_ARRAY_STRIDE];
                self.get(interface, index, wanted).map(|value| value.max(0) as usize).into()
            });
        Member { variable, offset, array_stride, matrix_stride, row_major: row_major != 0, outer }
    }

    /// `blocks` and `members` are program interfaces, and `owner` is the property that gives a
    /// member's block.
    fn blocks(&self, blocks: u32, members: u32, owner: u32) -> Vec<BufferBlock> {
        let block = |index| {
            let [bytes, binding] =
                self.get(blocks, index, [glow::BUFFER_DATA_SIZE, glow::BUFFER_BINDING]);
            let name = match blocks {
                glow::ATOMIC_COUNTER_BUFFER => counters_name(binding as u32),
                _ => self.name(blocks, index),
            };
            BufferBlock { name, bytes: (bytes as u32).into(), members: vec![] }
        };
        let mut all: Vec<_> = (0..self.count(blocks)).map(block).collect();
        // The blocks of an array have the same members, but the driver lists those under only one block.
        let stem = |block: &BufferBlock| block.name.split('[').next().map(String::from);
        for (index, variable) in self.variables(members) {
            let [owner] = self.get(members, index, [owner]);
            let Some(owner) = all.get(owner as usize).map(stem) else { continue };
            let member = self.member(members, index, variable);
            all.iter_mut()
                .filter(|b| stem(b) == owner)
                .for_each(|b| b.members.push(member.clone()));
        }
        // The driver's own sum has 32 bits, and may have wrapped round.
        for block in &mut all {
            let least = |member: &Member| {
                let (length, stride) = member.outer.unwrap_or((0, 0));
                let own = member.variable.length.unwrap_or(0) as u64 * member.array_stride as u64;
                own.max(length as u64 * stride as u64)
            };
            block.bytes = block.members.iter().map(least).fold(block.bytes, u64::max);
        }
        all
    }

    /// Before anything has been set, these are a uniform's initial values.
    fn values(&self, variable: &Variable) -> Vec<f64> {
        let Type::Numeric(kind) = variable.kind else { return vec![] };
        let element = |name: String| {
            let mut values = [0.0; 16];
            // SAFETY: the context is current, and no type has over 16 components.
            unsafe {
                if let Some(at) = self.gl.get_uniform_location(self.program, &name) {
                    (self.gl.extra.get_uniform)(
                        self.program.0.get(),
                        at.0 as i32,
                        values.as_mut_ptr(),
                    );
                }
            }
            values.into_iter().take(kind.components())
        };
        variable.element_names().into_iter().flat_map(element).collect()
    }

    pub fn interface(&self) -> Interface {
        use glow::{BLOCK_INDEX, PROGRAM_OUTPUT, UNIFORM};
        let placed = |(index, variable)| {
            let place = self.get(
                PROGRAM_OUTPUT,
                index,
                [glow::LOCATION, glow::LOCATION_INDEX, glow::LOCATION_COMPONENT],
            );
            (variable, place.map(|value| value.max(0) as u32))
        };
        let is_loose = |(index, variable): &(u32, Variable)| {
            self.get(UNIFORM, *index, [BLOCK_INDEX]) == [-1] && variable.kind != Type::Counter
        };
        let valued = |(_, variable)| {
            let values = self.values(&variable);
            (variable, values)
        };
        let counted_in = glow::ATOMIC_COUNTER_BUFFER_INDEX;
        Interface {
            inputs: self.variables(glow::PROGRAM_INPUT).map(|(_, variable)| variable).collect(),
            outputs: self.variables(PROGRAM_OUTPUT).map(placed).collect(),
            uniforms: self.variables(UNIFORM).filter(is_loose).map(valued).collect(),
            uniform_blocks: self.blocks(glow::UNIFORM_BLOCK, UNIFORM, BLOCK_INDEX),
            storage_blocks: self.blocks(
                glow::SHADER_STORAGE_BLOCK,
                glow::BUFFER_VARIABLE,
                BLOCK_INDEX,
            ),
            counter_buffers: self.blocks(glow::ATOMIC_COUNTER_BUFFER, UNIFORM, counted_in),
        }
    }
}
