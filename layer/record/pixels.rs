//! `glBitmap`, `glDrawPixels` and `glCopyPixels`, carried as a textured quad. The call is made once
//! more into an image of the layer's own, which then holds exactly its fragments.

use super::inputs::Partly;
use super::{Recorder, Result};
use crate::formats::{Format, Texel};
use crate::frame::*;
use crate::gl::{self, Object, names::*};
use crate::state::*;

/// In every channel of a pixel that got no fragment.
const UNTOUCHED: f32 = -1.0;

const SHADER: &str = "#version 330
// A bitmap or a rectangle of pixels, as a texture.
uniform sampler2D pixels;
in vec2 place;
out vec4 color;
void main() {
    color = texture(pixels, place);
    if (color.a < 0.0) discard;
}
";

impl Recorder {
    /// No fragment is further than `reach` pixels from the raster position, before the zoom.
    pub fn pixels(&mut self, call: &str, reach: u32, run: &dyn Fn()) -> Result {
        if gl::int(GL_CURRENT_RASTER_POSITION_VALID) == 0 {
            return Ok(());
        }
        self.add_draw(call, |recorder, draw, state| recorder.carry_pixels(reach, run, draw, state))
    }

    fn carry_pixels(
        &mut self,
        reach: u32,
        run: &dyn Fn(),
        draw: &mut Draw,
        state: &mut State,
    ) -> Partly<()> {
        let color = self.targets().and_then(|targets| targets.colors.first().copied().flatten());
        let Some(color) =
            color.filter(|_| !gl::counts_samples() && gl::int(GL_CURRENT_PROGRAM) == 0)
        else {
            return Ok(Err(
                "pixels are not carried under a query or a shader, or into no colour".into()
            ));
        };
        let size = self.known(color.key)?.storage.area_at(color.level);
        let [x, y, depth] = gl::floats(GL_CURRENT_RASTER_POSITION);
        let span = |centre: f32, zoom, side: u32| {
            let reach = reach as f32 * gl::float(zoom).abs().max(1.0) + 1.0;
            [centre - reach, centre + reach + 1.0].map(|end| (end as u32).min(side))
        };
        let ([left, right], [bottom, top]) =
            (span(x, GL_ZOOM_X, size[0]), span(y, GL_ZOOM_Y, size[1]));
        let area = Rect { x: left, y: bottom, width: right - left, height: top - bottom };
        let Ok(texels) = fragments(size, area, run) else {
            return Ok(Err("pixels of depth or stencil are not carried".into()));
        };

        let varyings = vec![Varying { name: "place".into(), kind: GL_FLOAT_VEC2, length: None }];
        let shader = Shader {
            name: String::new(),
            sources: vec![SHADER.into()],
            es: false,
            varyings,
            outputs: vec![],
        };
        draw.shader = Some(self.intern(shader, |frame| &mut frame.shaders));
        draw.carried = Carried::Whole;
        if texels.is_empty() {
            return Ok(Ok(()));
        }
        let corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|corner: [u8; 2]| {
            let [u, v] = corner.map(f32::from);
            [2.0 * u - 1.0, 2.0 * v - 1.0, 2.0 * depth - 1.0, 1.0, u, v].map(f32::to_le_bytes)
        });
        (draw.primitives, draw.vertices) =
            (2, self.spool.add(corners.as_flattened().as_flattened())?);
        let value = Value::Sampled(self.float_texture(area, &texels)?);
        draw.inputs.push(Input { name: "pixels".into(), value });
        let viewport = Some([area.x, area.y, area.width, area.height].map(|part| part as f32));
        (state.rasterizer, state.cull) =
            (Rasterizer { viewport, ..Rasterizer::default() }, Some(Faces::Neither));
        Ok(Ok(()))
    }

    fn float_texture(&mut self, area: Rect, texels: &[u8]) -> Result<Sampled> {
        let format = Format::holding(Texel::Float, 4).expect("RGBA32F is listed");
        let image =
            super::textures::plain_image(GL_TEXTURE_2D, format, [area.width, area.height, 1]);
        let image = self.intern(image, |frame| &mut frame.images);
        let texture = Texture {
            image,
            slices: vec![Slice {
                image,
                level: 0,
                layer: 0,
                contents: Contents::Stored(self.spool.add(texels)?),
            }],
            levels: [0, 0],
            generated_mipmaps: false,
            swizzle: [Swizzle::Red, Swizzle::Green, Swizzle::Blue, Swizzle::Alpha],
            reads_stencil: false,
        };
        let nearest = TexelFilter::Nearest;
        let sampler = Sampler {
            minify: nearest,
            magnify: nearest,
            wrap: [Wrap::Edge; 3],
            ..Sampler::default()
        };
        Ok(Sampled { texture: self.intern(texture, |frame| &mut frame.textures), sampler })
    }
}

/// What `run` draws in `area` of a framebuffer of that size, before any test or blending.
fn fragments([width, height]: [u32; 2], area: Rect, run: &dyn Fn()) -> Result<Vec<u8>> {
    gl::glPushAttrib(GL_CURRENT_BIT | GL_COLOR_BUFFER_BIT | GL_SCISSOR_BIT);
    let _attributes = gl::defer(gl::glPopAttrib);
    let (texture, framebuffer) = (Object::texture(), Object::framebuffer());
    let _own = gl::bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.name);
    {
        // The call may be textured, so the program's texture must be back by then.
        let _bound = gl::bind_texture(GL_TEXTURE_2D, texture.name);
        gl::glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, width, height);
    }
    gl::glFramebufferTexture2D(
        GL_DRAW_FRAMEBUFFER,
        GL_COLOR_ATTACHMENT0,
        GL_TEXTURE_2D,
        texture.name,
        0,
    );
    [GL_BLEND, GL_ALPHA_TEST, GL_COLOR_LOGIC_OP].into_iter().for_each(gl::glDisable);
    gl::glEnable(GL_SCISSOR_TEST);
    gl::glScissor(area.x, area.y, area.width, area.height);
    gl::glColorMask(1, 1, 1, 1);
    gl::glClearBufferfv(GL_COLOR, 0, &[UNTOUCHED; 4]);
    gl::checked(run)?;
    let _read = gl::together([
        gl::bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer.name),
        gl::tight_packing(),
    ]);
    let mut texels = vec![0; 16 * area.width as usize * area.height as usize];
    // SAFETY: there is room for that many, packed tightly.
    unsafe {
        gl::glReadPixels(
            area.x,
            area.y,
            area.width,
            area.height,
            GL_RGBA,
            GL_FLOAT,
            texels.as_mut_ptr(),
        )
    };
    Ok(texels)
}
