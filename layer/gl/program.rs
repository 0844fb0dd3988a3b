//! Building programs, and asking what is in them.

use std::ffi::CString;

use super::names::*;
use super::*;
use crate::formats::{Scalar, Shape};
use crate::loader::Real;

/// In the order in which they run.
pub const STAGES: [u32; 5] = [
    GL_VERTEX_SHADER,
    GL_TESS_CONTROL_SHADER,
    GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER,
    GL_FRAGMENT_SHADER,
];

/// The text of one shader object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub stage: u32,
    pub text: String,
}

/// The text that `get` writes, given the room for it.
fn text(room: u32, get: impl FnOnce(u32, &mut u32, *mut u8)) -> String {
    let (mut bytes, mut length) = (vec![0; room as usize + 1], 0);
    get(room + 1, &mut length, bytes.as_mut_ptr());
    String::from_utf8_lossy(&bytes[..length.min(room) as usize]).into_owned()
}

fn c_string(name: &str) -> CString {
    CString::new(name).unwrap_or_default()
}

pub fn parameter(program: u32, key: u32) -> u32 {
    first::<_, 1>(|values| glGetProgramiv(program, key, values))[0] as u32
}

pub fn attached_sources(program: u32) -> Vec<Source> {
    let mut shaders = vec![0; parameter(program, GL_ATTACHED_SHADERS) as usize];
    // SAFETY: there is room for that many.
    unsafe { glGetAttachedShaders(program, shaders.len() as u32, &mut 0, shaders.as_mut_ptr()) };
    let source = |shader| {
        let [stage, length] = [GL_SHADER_TYPE, GL_SHADER_SOURCE_LENGTH]
            .map(|key| answer(|value| glGetShaderiv(shader, key, value)));
        // SAFETY: `text` gives the room that it says.
        let text = text(length, |room, n, to| unsafe { glGetShaderSource(shader, room, n, to) });
        Source { stage, text }
    };
    shaders.into_iter().map(source).collect()
}

/// The program that runs a stage now, or 0. A program that is in use need not have the stage.
pub fn running(stage: u32) -> u32 {
    match (int(GL_CURRENT_PROGRAM), int(GL_PROGRAM_PIPELINE_BINDING)) {
        (0, pipeline @ 1..) => answer(|value| glGetProgramPipelineiv(pipeline, stage, value)),
        (program, _) => program,
    }
}

/// What is chosen for the subroutine uniforms of each stage that has any.
pub struct Subroutines(pub Vec<(u32, Vec<u32>)>);

impl Subroutines {
    pub fn current() -> Self {
        let of_stage = |stage| {
            let key = GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS;
            let count = answer(|count| glGetProgramStageiv(running(stage), stage, key, count));
            let chosen = (0..count).map(|at| answer(|v| glGetUniformSubroutineuiv(stage, at, v)));
            (count > 0).then(|| (stage, chosen.collect()))
        };
        Self(STAGES.into_iter().chain([GL_COMPUTE_SHADER]).filter_map(of_stage).collect())
    }

    pub fn choose(&self) {
        for (stage, chosen) in &self.0 {
            // SAFETY: it reads that many.
            unsafe { glUniformSubroutinesuiv(*stage, chosen.len() as u32, chosen.as_ptr()) };
        }
    }
}

/// A program of the layer's own, being built.
pub struct Builder(pub u32);

impl Builder {
    pub fn new<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Result<Self> {
        let program = Self(glCreateProgram());
        for Source { stage, text: source } in sources {
            let shader = glCreateShader(*stage);
            let _delete = defer(move || glDeleteShader(shader));
            // SAFETY: one text, with its length.
            unsafe { glShaderSource(shader, 1, &source.as_ptr(), &(source.len() as u32)) };
            glCompileShader(shader);
            if answer(|status| glGetShaderiv(shader, GL_COMPILE_STATUS, status)) == 0 {
                // SAFETY: `text` gives the room that it says.
                return Err(text(300, |r, n, to| unsafe { glGetShaderInfoLog(shader, r, n, to) }));
            }
            glAttachShader(program.0, shader);
        }
        Ok(program)
    }

    pub fn separable(self) -> Self {
        glProgramParameteri(self.0, GL_PROGRAM_SEPARABLE, 1);
        self
    }

    pub fn bind_attribute(&self, name: &str, location: u32) {
        // SAFETY: the name ends with a NUL.
        unsafe { glBindAttribLocation(self.0, location, c_string(name).as_ptr()) }
    }

    pub fn feeding_back<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().map(c_string).collect();
        let pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let count = pointers.len() as u32;
        // SAFETY: that many C strings, which outlive the call.
        unsafe {
            glTransformFeedbackVaryings(self.0, count, pointers.as_ptr(), GL_INTERLEAVED_ATTRIBS);
        }
        self
    }

    /// The caller is to delete the program.
    pub fn link(self) -> Result<u32> {
        glLinkProgram(self.0);
        if parameter(self.0, GL_LINK_STATUS) == 0 {
            // SAFETY: `text` gives the room that it says.
            return Err(text(300, |r, n, to| unsafe { glGetProgramInfoLog(self.0, r, n, to) }));
        }
        Ok(std::mem::ManuallyDrop::new(self).0)
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        glDeleteProgram(self.0);
    }
}

/// An input, an output, a uniform or a block.
#[derive(Clone, Copy)]
pub struct Resource {
    program: u32,
    interface: u32,
    pub index: u32,
}

/// A resource that has a type.
#[derive(Clone)]
pub struct Variable {
    /// Without the `[0]` that ends an array's.
    pub name: String,
    pub kind: u32,
    pub length: Option<u32>,
    pub location: i32,
}

pub fn resources(program: u32, interface: u32) -> impl Iterator<Item = Resource> {
    let count = answer(|n| glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, n));
    (0..count).map(move |index| Resource { program, interface, index })
}

pub fn variables(program: u32, interface: u32) -> Vec<Variable> {
    resources(program, interface).map(Resource::variable).collect()
}

impl Resource {
    pub fn named(program: u32, interface: u32, name: &str) -> Option<Self> {
        // SAFETY: the name ends with a NUL.
        let index =
            unsafe { glGetProgramResourceIndex(program, interface, c_string(name).as_ptr()) };
        (index != u32::MAX).then_some(Self { program, interface, index })
    }

    pub fn get(self, key: u32) -> i32 {
        let Self { program, interface, index } = self;
        // SAFETY: one key, and room for one value.
        answer(|value| unsafe {
            glGetProgramResourceiv(program, interface, index, 1, &key, 1, &mut 0, value);
        })
    }

    pub fn name(self) -> String {
        let Self { program, interface, index } = self;
        // SAFETY: `text` gives the room that it says.
        text(self.get(GL_NAME_LENGTH) as u32, |room, length, to| unsafe {
            glGetProgramResourceName(program, interface, index, room, length, to);
        })
    }

    pub fn variable(self) -> Variable {
        let (name, size) = (self.name(), self.get(GL_ARRAY_SIZE).max(1) as u32);
        let stem = name.strip_suffix("[0]");
        Variable {
            length: (stem.is_some() || size > 1).then_some(size),
            name: stem.unwrap_or(&name).to_owned(),
            kind: self.get(GL_TYPE) as u32,
            location: self.get(GL_LOCATION),
        }
    }
}

impl Variable {
    /// Its name, or that of each of its elements.
    pub fn elements(&self) -> Vec<String> {
        match self.length {
            Some(length) => (0..length).map(|index| format!("{}[{index}]", self.name)).collect(),
            None => vec![self.name.clone()],
        }
    }
}

pub fn uniform_location(program: u32, name: &str) -> Option<i32> {
    // SAFETY: the name ends with a NUL.
    let location = unsafe { glGetUniformLocation(program, c_string(name).as_ptr()) };
    (location >= 0).then_some(location)
}

/// A sampler or an image is one `int`.
pub fn shape(kind: u32) -> Shape {
    Shape::of(kind).unwrap_or(Shape { scalar: Scalar::Int, columns: 1, rows: 1 })
}

pub fn uniform(program: u32, location: i32, shape: Shape) -> Words {
    let mut words = answer(|words| match shape.scalar {
        Scalar::Float => glGetUniformfv(program, location, words),
        Scalar::Double => glGetUniformdv(program, location, words),
        Scalar::Uint => glGetUniformuiv(program, location, words),
        Scalar::Int | Scalar::Bool => glGetUniformiv(program, location, words),
    });
    if shape.scalar == Scalar::Bool {
        words.0 = words.0.map(|word| word.min(1));
    }
    words
}

/// Of the program that is in use.
pub fn set_uniform(location: i32, Shape { scalar, columns, rows }: Shape, words: &Words) {
    macro_rules! setters {
        ($suffix:literal: $($size:literal)*) => {
            [$(Real::new(concat!("glUniform", $size, $suffix, "v\0"))),*]
        };
    }
    static VECTORS: [[Real; 4]; 4] = [
        setters!("f": 1 2 3 4),
        setters!("d": 1 2 3 4),
        setters!("ui": 1 2 3 4),
        setters!("i": 1 2 3 4),
    ];
    static MATRICES: [[Real; 9]; 2] = [
        setters!("f": "Matrix2" "Matrix2x3" "Matrix2x4" "Matrix3x2" "Matrix3" "Matrix3x4"
            "Matrix4x2" "Matrix4x3" "Matrix4"),
        setters!("d": "Matrix2" "Matrix2x3" "Matrix2x4" "Matrix3x2" "Matrix3" "Matrix3x4"
            "Matrix4x2" "Matrix4x3" "Matrix4"),
    ];
    let family = match scalar {
        Scalar::Float => 0,
        Scalar::Double => 1,
        Scalar::Uint => 2,
        Scalar::Int | Scalar::Bool => 3,
    };
    let setter = match columns {
        1 => &VECTORS[family][rows as usize - 1],
        _ => &MATRICES[family][((columns - 2) * 3 + rows - 2) as usize],
    };
    let address = setter.address().expect("the driver sets uniforms of the types that it lists");
    type Vector = extern "C" fn(i32, u32, &Words);
    type Matrix = extern "C" fn(i32, u32, u8, &Words);
    // SAFETY: these are the setters' signatures, and `Words` holds one value of any type.
    unsafe {
        match columns {
            1 => std::mem::transmute::<usize, Vector>(address)(location, 1, words),
            _ => std::mem::transmute::<usize, Matrix>(address)(location, 1, 0, words),
        }
    }
}
