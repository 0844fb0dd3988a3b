//! In Vulkan y runs down the screen (Vulkan 1.3, 27.9 and 28.3), and in OpenGL up.

use crate::glsl::declaration::{Declaration, between_commas, code_at, group_end, is_at};
use crate::glsl::dialect::declarations_of;
use crate::glsl::unit::Unit;

const DERIVATIVES: [&str; 3] = ["dFdy", "dFdyFine", "dFdyCoarse"];

impl Unit {
    /// Flips y in derivatives and in offsets within a pixel. Returns whether the shader uses any.
    pub fn point_y_down(&mut self) -> bool {
        for Declaration(code) in &mut self.declarations {
            let Some(body) = code.iter().position(|token| token.is("{") || token.is("=")) else {
                continue;
            };
            for at in (body..code.len()).rev() {
                let (like, is_call) = (code[at].clone(), is_at(code, at + 1, "("));
                let mut wrap = |range: std::ops::Range<usize>, before: &str| {
                    code.splice(range.end..range.end, code_at(&like, ")"));
                    code.splice(range.start..range.start, code_at(&like, before));
                };
                match &*like.text {
                    "gl_SamplePosition" => wrap(at..at + 1, "(vec2(0, 1) + vec2(1, -1) *"),
                    "interpolateAtOffset" if is_call => {
                        let inside = at + 2..group_end(code, at + 1) - 1;
                        if let [_, offset] = &between_commas(code, inside)[..] {
                            code.splice(offset.end..offset.end, code_at(&like, ")"));
                            code.splice(
                                offset.start..offset.start,
                                code_at(&like, "vec2(1, -1) * ("),
                            );
                        }
                    }
                    word if is_call && DERIVATIVES.contains(&word) => {
                        code.splice(at..at, code_at(&like, "-"));
                    }
                    _ => {}
                }
            }
        }
        let mut turned =
            DERIVATIVES.into_iter().chain(["gl_SamplePosition", "interpolateAtOffset"]);
        turned.any(|word| self.mentions(word))
    }

    /// The redeclaration that moves `gl_FragCoord`'s origin, if there is one.
    pub fn frag_coord(&self) -> Option<&Declaration> {
        self.declarations.iter().find(|own| own.names() == ["gl_FragCoord"])
    }

    pub fn count_rows_from_the_top(&mut self) {
        if self.frag_coord().is_none() {
            let moved = declarations_of("layout(origin_upper_left) in vec4 gl_FragCoord;");
            self.declarations.splice(..0, moved);
        }
    }
}
