//! A program with a bug, on purpose: white sparkles run along the outline of its knot. It is where
//! `--scene sparkles` comes from, and `docs/your-program.md` tells how the bug is found.
//!
//!     cargo run --example sparkles -- sparkles.png [--cured] [--time]
//!
//! `--cured` applies the one-word fix. `--time` prints how long a frame takes.
#![allow(unsafe_code)]

use std::f32::consts::{PI, TAU};
use std::time::Instant;

use glam::{Vec3, vec3};
use glow::{HasContext, PixelPackData};
use glutin::api::egl;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GlDisplay;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const WIDTH: i32 = 640;
const HEIGHT: i32 = 360;

const SCREEN: &str = "#version 450 core
out float vHeight;
void main() {
    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);
    vHeight = 0.5 + 0.5 * gl_Position.y;
}";

const MESH: &str = "#version 450 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 vNormal;
out float vRim;
const vec3 EYE = vec3(0.0, 0.0, 12.0);
void main() {
    const float TILT = 0.2, NEAR = 6.0, FAR = 20.0;
    mat3 turn = mat3(1, 0, 0, 0, cos(TILT), sin(TILT), 0, -sin(TILT), cos(TILT));
    vec3 seen = turn * position - EYE;
    vNormal = turn * normal;
    vRim = 1.0 - max(dot(vNormal, normalize(-seen)), 0.0);
    float depth = (seen.z * (NEAR + FAR) + 2.0 * NEAR * FAR) / (NEAR - FAR);
    gl_Position = vec4(seen.xy * 3.4 * vec2(9.0 / 16.0, 1.0), depth, -seen.z);
}";

const SKY: &str = "#version 450 core
in float vHeight;
out vec3 color;
void main() {
    color = mix(vec3(0.045, 0.016, 0.04), vec3(0.002, 0.004, 0.016), smoothstep(0.0, 0.9, vHeight));
}
";

const STONE: &str = "#version 450 core
in vec3 vNormal;
uniform vec3 uColor;
out vec3 color;
void main() {
    float light = 0.5 + 0.5 * dot(normalize(vNormal), vec3(-0.48, 0.64, 0.6));
    color = uColor * (0.06 + light * light * light);
}
";

/// `vRim` is between 0 and 1 at every vertex. Its author took it to stay there.
const GLAZE: &str = "#version 450 core
in vec3 vNormal;
in float vRim;
uniform vec3 uColor;
out vec3 color;

void main() {
    vec3 sun = vec3(-0.48, 0.64, 0.6);
    float light = dot(normalize(vNormal), sun);
    light = 0.5 + 0.5 * light;
    color = uColor * (0.04 + light * light * light);
    color += 0.3 * smoothstep(0.95, 1.0, light);

    // A soft glow along the outline.
    float glow = pow(max(vRim, 0.0), 16.0);
    color += vec3(0.2, 0.25, 0.28) * glow;
}
";

const TONE_MAP: &str = "#version 450 core
uniform sampler2D uScene;
out vec4 color;
void main() {
    vec3 light = 1.6 * texelFetch(uScene, ivec2(gl_FragCoord.xy), 0).rgb;
    color = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1.0);
}
";

/// A position and a normal for each corner of each triangle.
type Mesh = Vec<[Vec3; 2]>;

/// A surface over the unit square, cut into so many steps each way.
fn surface([across, around]: [u32; 2], at: impl Fn(f32, f32) -> [Vec3; 2]) -> Mesh {
    let cells = (0..across).flat_map(|u| (0..around).map(move |v| (u, v)));
    let corners = cells.flat_map(|(u, v)| {
        [(0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1)].map(|(du, dv)| (u + du, v + dv))
    });
    corners.map(|(u, v)| at(u as f32 / across as f32, v as f32 / around as f32)).collect()
}

/// A tube round a closed path.
fn tube(steps: [u32; 2], radius: f32, path: impl Fn(f32) -> Vec3) -> Mesh {
    surface(steps, |u, v| {
        let (t, angle) = (TAU * u.fract(), TAU * v.fract());
        let along = (path(t + 0.01) - path(t - 0.01)).normalize();
        let side = along.cross(path(t)).normalize();
        let normal = side * angle.cos() + along.cross(side) * angle.sin();
        [path(t) + radius * normal, normal]
    })
}

fn ball(centre: Vec3, radius: f32) -> Mesh {
    surface([12, 24], |u, v| {
        let (down, angle) = (PI * u, TAU * v.fract());
        let normal = vec3(down.sin() * angle.cos(), down.cos(), down.sin() * angle.sin());
        [centre + radius * normal, normal]
    })
}

fn knot(t: f32) -> Vec3 {
    let reach = 1.75 + 0.8 * (5.0 * t).cos();
    vec3(reach * (2.0 * t).sin(), reach * (2.0 * t).cos() - 0.15, 0.7 * (5.0 * t).sin())
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let has = |flag: &str| arguments.iter().any(|own| own == flag);
    let glaze = match has("--cured") {
        true => GLAZE.replace("in float vRim", "centroid in float vRim"),
        false => GLAZE.into(),
    };
    let (gl, _context) = open()?;
    // SAFETY: the context is current, and no call passes a pointer without its length.
    unsafe {
        let (sky, stone) = (link(&gl, "sky", SCREEN, SKY)?, link(&gl, "stone", MESH, STONE)?);
        let glaze = link(&gl, "glaze", MESH, &glaze)?;
        let tone_map = link(&gl, "tone map", SCREEN, TONE_MAP)?;
        let things = [
            ("left moon", stone, [0.7, 0.3, 0.12], ball(vec3(-4.5, -1.3, -1.0), 0.9)),
            ("right moon", stone, [0.35, 0.25, 0.6], ball(vec3(4.7, 1.2, -2.0), 0.65)),
            ("knot", glaze, [0.02, 0.36, 0.4], tube([150, 22], 0.21, knot)),
        ];
        let corners: Vec<_> = things.iter().flat_map(|thing| &thing.3).flatten().collect();
        let floats: Vec<_> = corners.into_iter().flat_map(Vec3::to_array).collect();
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(
            glow::ARRAY_BUFFER,
            bytemuck::cast_slice(&floats),
            glow::STATIC_DRAW,
        );
        for index in 0..2 {
            gl.enable_vertex_attrib_array(index);
            gl.vertex_attrib_pointer_f32(index, 3, glow::FLOAT, false, 24, 12 * index as i32);
        }

        let scene = framebuffer(&gl, "scene")?;
        let buffers = [
            (glow::COLOR_ATTACHMENT0, glow::R11F_G11F_B10F),
            (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
        ];
        for (place, format) in buffers {
            let buffer = Some(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
            gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, 4, format, WIDTH, HEIGHT);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
        }
        let with_texture = |name, format| -> Result<_> {
            let (target, texture) = (framebuffer(&gl, name)?, gl.create_texture()?);
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.tex_storage_2d(glow::TEXTURE_2D, 1, format, WIDTH, HEIGHT);
            gl.framebuffer_texture(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, Some(texture), 0);
            Ok(target)
        };
        // The resolved texture is made last, and so stays bound for the tone map.
        let screen = with_texture("tone map", glow::RGBA8)?;
        let resolved = with_texture("resolve", glow::R11F_G11F_B10F)?;
        gl.viewport(0, 0, WIDTH, HEIGHT);
        gl.enable(glow::CULL_FACE);

        let draw = |name: &str, program, first: usize, count: usize| {
            gl.push_debug_group(glow::DEBUG_SOURCE_APPLICATION, 0, name);
            gl.use_program(Some(program));
            gl.draw_arrays(glow::TRIANGLES, first as i32, count as i32);
            gl.pop_debug_group();
        };
        let frame = || {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(scene));
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            draw("sky", sky, 0, 3);
            gl.enable(glow::DEPTH_TEST);
            let mut first = 0;
            for (name, program, color, mesh) in &things {
                let location = gl.get_uniform_location(*program, "uColor");
                gl.program_uniform_3_f32_slice(*program, location.as_ref(), color);
                draw(name, *program, first, mesh.len());
                first += mesh.len();
            }
            gl.disable(glow::DEPTH_TEST);

            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(resolved));
            let (color, nearest) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.blit_framebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, color, nearest);

            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(screen));
            gl.clear(glow::COLOR_BUFFER_BIT);
            draw("tone map", tone_map, 0, 3);
            gl.finish();
        };
        frame();
        if has("--time") {
            let timed = |start: Instant| (frame(), start.elapsed()).1;
            let mut times: Vec<_> = (0..51).map(|_| timed(Instant::now())).collect();
            times.sort();
            println!("The median of 51 frames took {:.2?}.", times[25]);
        }

        let mut bytes = vec![0; (3 * WIDTH * HEIGHT) as usize];
        let into = PixelPackData::Slice(Some(&mut bytes));
        gl.read_pixels(0, 0, WIDTH, HEIGHT, glow::RGB, glow::UNSIGNED_BYTE, into);
        assert_eq!(gl.get_error(), glow::NO_ERROR);
        let rows = bytes.chunks(3 * WIDTH as usize).rev().collect::<Vec<_>>().concat();
        let path = arguments.iter().find(|own| !own.starts_with("--"));
        let path = path.map_or("sparkles.png", String::as_str);
        Ok(image::save_buffer(path, &rows, WIDTH as u32, HEIGHT as u32, image::ColorType::Rgb8)?)
    }
}

/// Labels and debug groups are where a capture finds its names.
unsafe fn link(
    gl: &glow::Context,
    name: &str,
    vertex: &str,
    fragment: &str,
) -> Result<glow::Program> {
    // SAFETY: the caller's context is current.
    unsafe {
        let program = gl.create_program()?;
        for (stage, text) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.object_label(glow::PROGRAM, program.0.get(), Some(name));
        match gl.get_program_link_status(program) {
            true => Ok(program),
            false => Err(format!("{name}: {}", gl.get_program_info_log(program)).into()),
        }
    }
}

/// Makes, binds and labels one.
unsafe fn framebuffer(gl: &glow::Context, name: &str) -> Result<glow::Framebuffer> {
    // SAFETY: the caller's context is current.
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.object_label(glow::FRAMEBUFFER, framebuffer.0.get(), Some(name));
        Ok(framebuffer)
    }
}

/// OpenGL 4.5 with no window, on the first EGL device. It is current while the context lives.
fn open() -> Result<(glow::Context, egl::context::PossiblyCurrentContext)> {
    let device = egl::device::Device::query_devices()?.next().ok_or("EGL lists no device")?;
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL);
    let template = template.with_surface_type(ConfigSurfaceTypes::empty());
    let api = ContextApi::OpenGl(Some(Version::new(4, 5)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
    // SAFETY: no native handle is passed, and the functions are loaded once the context is current.
    unsafe {
        let display = egl::display::Display::with_device(&device, None)?;
        let config = display.find_configs(template.build())?.next().ok_or("EGL has no config")?;
        let context = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        gl.bind_vertex_array(Some(gl.create_vertex_array()?));
        Ok((gl, context))
    }
}
