//! GLSL as text. No GL.
//!
//! One preprocessor serves the lab's shaders and the user's. The user's are then translated, a
//! [`Unit`] for each stage, from whatever dialect they are in to desktop GLSL 4.50.

mod built_ins;
mod changes;
mod condition;
mod declaration;
mod dialect;
pub mod extensions;
mod lex;
mod line_map;
mod loops;
mod macros;
mod portable;
mod preprocess;
mod readable;
mod refusals;
pub mod sections;
#[cfg(test)]
mod tests;
pub mod tidy;
mod unit;
mod vulkan;

pub use declaration::{Declaration, listed};
pub use dialect::{as_written, declarations_of};
pub use line_map::LineMap;
pub use loops::{GuardedLoop, LOOP_PRELUDE, Loops};
pub use preprocess::{
    Expanded, File, Host, MOST_BYTES, MOST_INCLUDES, Version, expand, named_files,
};
pub use readable::{Lines, resolve};
pub use refusals::other_language;
pub use sections::UserStage;
pub use unit::{Destination, Unit, is_variable};
pub use vulkan::{may_sample, opaque_parts};
