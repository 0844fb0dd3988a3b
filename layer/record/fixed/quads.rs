//! OpenGL leaves a quad's diagonal to the driver. llvmpipe feeds back the one from the second corner,
//! but draws the other if a call is smooth, has no indices and needs no clipping.

use std::sync::OnceLock;

use crate::gl::program::{Builder, Source};
use crate::gl::{self, Object, names::*};
use crate::hooks::lists;
use crate::record::{Call, Result};

pub fn split_quads_as_drawn(bytes: &mut [u8], stride: usize, call: &Call) {
    static IN_LISTS: OnceLock<bool> = OnceLock::new();
    let size = 4 * stride;
    let is_inside = |vertex: &[u8]| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|i| f32::from_le_bytes(vertex.as_chunks().0[i]));
        x.abs().max(y.abs()).max(z.abs()) <= w
    };
    let is_turned = call.mode == GL_QUADS
        && gl::int(GL_SHADE_MODEL) == GL_SMOOTH
        && gl::int(GL_PROVOKING_VERTEX) != GL_FIRST_VERTEX_CONVENTION
        && gl::string(GL_RENDERER).starts_with("llvmpipe")
        && bytes.chunks(size).all(is_inside)
        && match call.name {
            "glCallList" => *IN_LISTS.get_or_init(|| lists_split_from_first() == Ok(true)),
            name => !name.contains("Elements"),
        };
    for quad in bytes.chunks_exact_mut(6 * size).filter(|_| is_turned) {
        // From corners 0 1 3 and 1 2 3, to 0 1 2 and 0 2 3.
        quad.copy_within(4 * size..5 * size, 2 * size);
        quad.copy_within(..size, 3 * size);
    }
}

/// Whether quads in a display list are split from their first corner, which depends on Mesa's
/// version. This draws one with two opposite corners white, and looks at its centre.
fn lists_split_from_first() -> Result<bool> {
    if gl::counts_samples() {
        return Ok(false);
    }
    let vertex = "varying float white;
        void main() { gl_Position = gl_Vertex; white = float(gl_Vertex.x == gl_Vertex.y); }";
    let fragment = "varying float white; void main() { gl_FragColor = vec4(white); }";
    let sources = [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, fragment)];
    let program =
        Builder::new(&sources.map(|(stage, text)| Source { stage, text: text.into() }))?.link()?;
    let (list, texture, framebuffer) =
        (lists::hidden_list(), Object::texture(), Object::framebuffer());
    gl::glPushAttrib(GL_ENABLE_BIT | GL_COLOR_BUFFER_BIT | GL_POLYGON_BIT | GL_VIEWPORT_BIT);
    let _state = gl::together([
        gl::defer(gl::glPopAttrib),
        gl::defer(move || lists::free(list)),
        gl::defer(move || gl::glDeleteProgram(program)),
        gl::own_programs(),
        gl::tight_packing(),
        gl::bind_texture(GL_TEXTURE_2D, texture.name),
        gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.name),
        gl::bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer.name),
    ]);
    gl::glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
    gl::glFramebufferTexture2D(
        GL_DRAW_FRAMEBUFFER,
        GL_COLOR_ATTACHMENT0,
        GL_TEXTURE_2D,
        texture.name,
        0,
    );
    let tests = [
        GL_BLEND,
        GL_ALPHA_TEST,
        GL_COLOR_LOGIC_OP,
        GL_CULL_FACE,
        GL_SCISSOR_TEST,
        GL_POLYGON_STIPPLE,
    ];
    tests.into_iter().chain(GL_CLIP_DISTANCE0..GL_CLIP_DISTANCE0 + 8).for_each(gl::glDisable);
    gl::glColorMask(1, 1, 1, 1);
    gl::glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl::glViewport(0, 0, 1, 1);
    gl::glUseProgram(program);
    gl::glNewList(list, GL_COMPILE);
    gl::glBegin(GL_QUADS);
    for [x, y] in [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]] {
        gl::glVertex2f(x, y);
    }
    gl::glEnd();
    gl::glEndList();
    gl::glCallList(list);
    // SAFETY: there is room for one byte, packed tightly.
    let centre: u8 =
        gl::answer(|red| unsafe { gl::glReadPixels(0, 0, 1, 1, GL_RED, GL_UNSIGNED_BYTE, red) });
    Ok(centre > 127)
}
