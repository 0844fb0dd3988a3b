//! Exact MSAA deferred shading with no multisampled G-buffer. `shaders/techniques/compact.glsl` has
//! the idea. As in an engine, the colour is in half floats and no frame waits for the GPU. This
//! writes a PNG, and fails unless it matches lighting every sample in full floats.
//!
//!     cargo run --example compact_deferred -- compact.png
#![allow(unsafe_code)]

use glow::{Framebuffer, HasContext, Program, Texture};
use glutin::api::egl;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GlDisplay;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const WIDTH: i32 = 640;
const HEIGHT: i32 = 360;
const SAMPLES: i32 = 4;
const LISTS: usize = SAMPLES as usize;
const EXTENSION: &str = "#extension GL_ARB_post_depth_coverage : require\n";
const CORE: &str = include_str!("../shaders/techniques/compact.glsl");

/// The camera, the G-buffer's entry and the lighting: what a renderer has of its own.
const RENDERER: &str = "
const vec2 ZOOM = vec2(3.0 * SIZE.y / SIZE.x, 3.0);
vec3 sky(ivec2 pixel) {
    float sun = 2000.0 * step(distance(vec2(pixel), 0.5 * SIZE), 24.0); // behind the spheres
    return mix(vec3(0.4, 0.5, 0.6), vec3(0.1, 0.2, 0.5), pixel.y / SIZE.y) + sun;
}
// Lighting may depend on the pixel but never on the sample, so the view depth is stored too.
uvec4 pack_entry(uint mask, float depth, vec3 normal, vec3 albedo) {
    return uvec4(mask, floatBitsToUint(depth), packSnorm4x8(normalize(normal).xyzz), packUnorm4x8(albedo.rgbb));
}
vec3 light(uvec4 entry, ivec2 pixel) {
    vec3 at = vec3(((pixel + 0.5) / SIZE * 2.0 - 1.0) / ZOOM, -1.0) * uintBitsToFloat(entry.y);
    vec3 normal = normalize(unpackSnorm4x8(entry.z).xyz), sum = vec3(0.06);
    for (int i = 0; i < 16; i++) {
        vec3 to = vec3(6.0 * sin(2.4 * i), 1.0 + 3.0 * cos(1.7 * i), -7.0) - at;
        sum += 1.4 * max(dot(normal, normalize(to)), 0.0) / dot(to, to);
    }
    return sum * unpackUnorm4x8(entry.w).rgb;
}
struct Extra { uint entry[4], place; };
layout(std430, binding = 0) buffer Extras { uint counts[SAMPLES]; Extra extras[]; };
layout(location = 0) uniform uint uStarts[SAMPLES + 1]; // list k lies between k and k + 1
";

/// 25 spheres that cut through each other. The last has the place of the first, so they tie.
const SPHERES: &str = "
out vec3 vNormal; out float vDepth; flat out vec3 vAlbedo;
invariant gl_Position; // GL_EQUAL needs the same depth from two programs
void main() {
    int quad = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6], k = gl_InstanceID % 24;
    vec2 angle = vec2((quad + (corner & 1)) % 32, quad / 32 + corner / 2) * (3.14159265 / 16.0);
    vNormal = vec3(sin(angle.y) * sin(angle.x), -cos(angle.y), sin(angle.y) * cos(angle.x));
    vec3 at = vec3(1.3 * (k % 8) - 4.55, 1.5 * (k / 8) - 1.5, sin(5.0 * k) * 0.4 - 11.0) + 0.9 * vNormal;
    vAlbedo = 0.5 + 0.45 * cos(0.9 * gl_InstanceID + vec3(0.0, 2.0, 4.0));
    vDepth = -at.z;
    gl_Position = vec4(at.xy * ZOOM, -1.5 * at.z - 10.0, -at.z);
}";

const STORE: &str = "
layout(post_depth_coverage) in;
in vec3 vNormal; in float vDepth; flat in vec3 vAlbedo;
layout(rgba32ui, binding = 0) writeonly uniform uimage2D uFirst;
void main() {
    uint mask = gl_SampleMaskIn[0];
    if (gl_HelperInvocation || mask == 0u) return;
    uvec4 e = pack_entry(mask, vDepth, vNormal, vAlbedo);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int list = list_of(mask);
    if (list == 0) {
        imageStore(uFirst, pixel, e);
        return;
    }
    uint at = uStarts[list] + atomicAdd(counts[list], 1u);
    if (at < uStarts[list + 1]) extras[at] = Extra(uint[](e.x, e.y, e.z, e.w), pack_place(pixel));
}";

const LIGHT_FIRST: &str = "
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32ui, binding = 0) readonly uniform uimage2D uFirst;
layout(rgba16f, binding = 1) writeonly uniform image2D uColor;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uvec4 entry = imageLoad(uFirst, pixel);
    vec3 lit = entry.x != 0u ? light(entry, pixel) : vec3(0.0);
    imageStore(uColor, pixel, part_of(lit, entry.x, SAMPLES));
}";

const LIGHT_LIST: &str = "
layout(local_size_x = 64) in;
layout(location = 40) uniform int uList;
layout(rgba16f, binding = 1) uniform image2D uColor;
void main() {
    if (gl_GlobalInvocationID.x >= min(counts[uList], uStarts[uList + 1] - uStarts[uList])) return;
    Extra extra = extras[uStarts[uList] + gl_GlobalInvocationID.x];
    uvec4 entry = uvec4(extra.entry[0], extra.entry[1], extra.entry[2], extra.entry[3]);
    ivec2 pixel = unpack_place(extra.place);
    imageStore(uColor, pixel, imageLoad(uColor, pixel) + part_of(light(entry, pixel), entry.x, SAMPLES));
}";

const FINISH: &str = "
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform sampler2DMS uDepth;
layout(rgba16f, binding = 1) uniform image2D uColor;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = imageLoad(uColor, pixel);
    if (sum.a == 1.0) return;
    uint covered = 0u;
    for (int s = 0; s < SAMPLES; s++) covered |= uint(texelFetch(uDepth, pixel, s).x < 1.0) << s;
    imageStore(uColor, pixel, vec4(finish(sum, sky(pixel), covered, SAMPLES), 1.0));
}";

const STORE_SAMPLES: &str = "
in vec3 vNormal; in float vDepth; flat in vec3 vAlbedo; out uvec4 oEntry;
void main() { oEntry = pack_entry(1u, vDepth, vNormal, vAlbedo); }";

const LIGHT_SAMPLES: &str = "
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform usampler2DMS uGBuffer;
layout(rgba32f, binding = 2) writeonly uniform image2D uColor;
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 sum = vec3(0.0);
    for (int s = 0; s < SAMPLES; s++) {
        uvec4 entry = texelFetch(uGBuffer, pixel, s);
        sum += entry.x != 0u ? light(entry, pixel) : sky(pixel);
    }
    imageStore(uColor, pixel, vec4(sum / SAMPLES, 1.0));
}";

fn main() -> Result {
    let (gl, _context) = open()?;
    let size =
        format!("const int SAMPLES = {SAMPLES};\nconst vec2 SIZE = vec2({WIDTH}, {HEIGHT});\n");
    let common = [EXTENSION, &size, CORE, RENDERER].concat();
    // SAFETY: the context is current, and no call passes a pointer without its length.
    unsafe {
        let geometry = |text| {
            program(&gl, &common, &[(glow::VERTEX_SHADER, SPHERES), (glow::FRAGMENT_SHADER, text)])
        };
        let compute = |text| program(&gl, &common, &[(glow::COMPUTE_SHADER, text)]);
        let draw = || gl.draw_arrays_instanced(glow::TRIANGLES, 0, 6 * 32 * 16, 25);
        let (prepass, store) = (geometry("void main() {}")?, geometry(STORE)?);
        let (light_first, light_list) = (compute(LIGHT_FIRST)?, compute(LIGHT_LIST)?);
        let finish = compute(FINISH)?;
        let (first, color) = (texture(&gl, glow::RGBA32UI, 1)?, texture(&gl, glow::RGBA16F, 1)?);
        let depth = texture(&gl, glow::DEPTH24_STENCIL8, SAMPLES)?;
        let (to_first, to_depth) =
            (target(&gl, Some(first), None)?, target(&gl, None, Some(depth))?);
        let (lists, late_counts) = (gl.create_buffer()?, gl.create_buffer()?);
        gl.bind_image_texture(0, Some(first), 0, false, 0, glow::READ_WRITE, glow::RGBA32UI);
        gl.bind_image_texture(1, Some(color), 0, false, 0, glow::READ_WRITE, glow::RGBA16F);
        gl.bind_texture_unit(1, Some(depth));
        gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, 0, Some(lists));
        gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(late_counts));
        gl.buffer_data_size(glow::COPY_WRITE_BUFFER, 4 * SAMPLES, glow::STREAM_READ);
        gl.enable(glow::DEPTH_TEST);
        gl.enable(glow::CULL_FACE);

        let tiles = [WIDTH, HEIGHT].map(|side| (side as u32).div_ceil(8));
        let frame = |starts: &[u32]| {
            gl.buffer_sub_data_u8_slice(glow::SHADER_STORAGE_BUFFER, 0, &[0; 4 * LISTS]);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(to_first));
            gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]);

            // 1. Depth alone.
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(to_depth));
            gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, 1.0, 0);
            gl.use_program(Some(prepass));
            draw();

            // 2. An entry for each visible fragment. The stencil keeps the first of a tie.
            gl.depth_func(glow::EQUAL);
            gl.enable(glow::STENCIL_TEST);
            gl.stencil_func(glow::EQUAL, 0, 0xFF);
            gl.stencil_op(glow::KEEP, glow::KEEP, glow::INCR);
            gl.use_program(Some(store));
            gl.uniform_1_u32_slice(Some(&glow::NativeUniformLocation(0)), starts);
            draw();
            gl.depth_func(glow::LESS);
            gl.disable(glow::STENCIL_TEST);
            let stores = glow::SHADER_IMAGE_ACCESS_BARRIER_BIT | glow::SHADER_STORAGE_BARRIER_BIT;
            gl.memory_barrier(stores);

            // 3. The first fragments.
            gl.use_program(Some(light_first));
            gl.dispatch_compute(tiles[0], tiles[1], 1);

            // 4. The others, list by list. A dispatch covers the list's room, so no count is read.
            gl.use_program(Some(light_list));
            gl.uniform_1_u32_slice(Some(&glow::NativeUniformLocation(0)), starts);
            for list in 1..LISTS {
                gl.memory_barrier(glow::SHADER_IMAGE_ACCESS_BARRIER_BIT);
                gl.uniform_1_i32(Some(&glow::NativeUniformLocation(40)), list as i32);
                gl.dispatch_compute((starts[list + 1] - starts[list]).div_ceil(64), 1, 1);
            }

            // 5. The sky.
            gl.memory_barrier(glow::SHADER_IMAGE_ACCESS_BARRIER_BIT);
            gl.use_program(Some(finish));
            gl.dispatch_compute(tiles[0], tiles[1], 1);
            let updates = glow::BUFFER_UPDATE_BARRIER_BIT | glow::TEXTURE_UPDATE_BARRIER_BIT;
            gl.memory_barrier(stores | updates | glow::FRAMEBUFFER_BARRIER_BIT);
        };

        // The counts of one frame size the lists of later ones, whenever the GPU has them ready. An
        // engine would start with ample room. These start with none, to show a frame that overflows.
        let (mut starts, mut counts) = ([0u32; LISTS + 1], [0u32; LISTS]);
        let (mut starved, mut list_bytes) = (None, 0);
        while list_bytes == 0 || (0..LISTS).any(|k| starts[k] + counts[k] > starts[k + 1]) {
            (0..LISTS).for_each(|k| starts[k + 1] = starts[k] + counts[k] + counts[k] / 8);
            list_bytes = 4 * SAMPLES + 20 * (starts[LISTS] as i32 + 1);
            gl.buffer_data_size(glow::SHADER_STORAGE_BUFFER, list_bytes, glow::DYNAMIC_COPY);
            frame(&starts);
            let (from, to) = (glow::SHADER_STORAGE_BUFFER, glow::COPY_WRITE_BUFFER);
            gl.copy_buffer_sub_data(from, to, 0, 0, 4 * SAMPLES);
            let copied = gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0)?;
            while gl.client_wait_sync(copied, glow::SYNC_FLUSH_COMMANDS_BIT, 0)
                == glow::TIMEOUT_EXPIRED
            {
                frame(&starts);
            }
            gl.delete_sync(copied);
            gl.get_buffer_sub_data(to, 0, bytemuck::cast_slice_mut(&mut counts));
            // Only for the check below.
            starved.get_or_insert_with(|| read(&gl, color));
        }
        let picture = read(&gl, color);

        // The slow, obvious way: a multisampled G-buffer, with every sample lit.
        let (gbuffer, full) =
            (texture(&gl, glow::RGBA32UI, SAMPLES)?, texture(&gl, glow::RGBA32F, 1)?);
        target(&gl, Some(gbuffer), Some(depth))?;
        gl.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]);
        gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, 1.0, 0);
        gl.use_program(Some(geometry(STORE_SAMPLES)?));
        draw();
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(to_depth));
        gl.bind_texture_unit(0, Some(gbuffer));
        gl.bind_image_texture(2, Some(full), 0, false, 0, glow::WRITE_ONLY, glow::RGBA32F);
        gl.use_program(Some(compute(LIGHT_SAMPLES)?));
        gl.dispatch_compute(tiles[0], tiles[1], 1);
        gl.memory_barrier(glow::TEXTURE_UPDATE_BARRIER_BIT);
        let reference = read(&gl, full);
        assert_eq!(gl.get_error(), glow::NO_ERROR);

        let path = std::env::args().nth(1).unwrap_or("compact_deferred.png".into());
        let srgb =
            |x: f32| if x < 0.0031308 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
        let rows = picture.chunks(3 * WIDTH as usize).rev();
        let bytes: Vec<_> = rows.flatten().map(|&x| (255.0 * srgb(x)).round() as u8).collect();
        image::save_buffer(&path, &bytes, WIDTH as u32, HEIGHT as u32, image::ColorType::Rgb8)?;

        // Each of a pixel's five stores can lose a thousandth.
        let agrees =
            |(a, b): &(&[f32], &[f32])| (0..3).all(|c| (a[c] - b[c]).abs() <= 0.005 * b[c]);
        let wrong_in =
            |it: &[f32]| it.chunks(3).zip(reference.chunks(3)).filter(|p| !agrees(p)).count();
        let (wrong, rough) = (wrong_in(&picture), wrong_in(&starved.unwrap_or_default()));
        let (dropped, slow_bytes) = (counts.iter().sum::<u32>() as usize, 16 * SAMPLES);
        let bytes = 16.0 + list_bytes as f32 / (WIDTH * HEIGHT) as f32;
        println!(
            "{path}: {wrong} wrong pixels, from {bytes:.1} bytes a pixel in place of {slow_bytes}"
        );
        println!(
            "With no room in the lists: {rough} wrong pixels, from {dropped} dropped fragments"
        );
        let is_right = wrong == 0 && rough <= dropped;
        if is_right { Ok(()) } else { Err("it differs from lighting every sample".into()) }
    }
}

/// Links a program from a text for each stage, after `common`.
unsafe fn program(gl: &glow::Context, common: &str, stages: &[(u32, &str)]) -> Result<Program> {
    // SAFETY: the caller's context is current.
    unsafe {
        let program = gl.create_program()?;
        for &(stage, text) in stages {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &format!("#version 450 core\n{common}\n{text}"));
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader).into());
            }
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        let linked = gl.get_program_link_status(program);
        if linked { Ok(program) } else { Err(gl.get_program_info_log(program).into()) }
    }
}

/// A texture of the picture's size. Integer ones are incomplete unless their filter is nearest.
unsafe fn texture(gl: &glow::Context, format: u32, samples: i32) -> Result<Texture> {
    // SAFETY: the caller's context is current.
    unsafe {
        let texture = gl.create_texture()?;
        if samples > 1 {
            let target = glow::TEXTURE_2D_MULTISAMPLE;
            gl.bind_texture(target, Some(texture));
            gl.tex_storage_2d_multisample(target, samples, format, WIDTH, HEIGHT, true);
        } else {
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            gl.texture_storage_2d(texture, 1, format, WIDTH, HEIGHT);
            gl.texture_parameter_i32(texture, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            gl.texture_parameter_i32(texture, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
        }
        Ok(texture)
    }
}

/// Makes and binds a framebuffer.
unsafe fn target(
    gl: &glow::Context,
    color: Option<Texture>,
    depth: Option<Texture>,
) -> Result<Framebuffer> {
    // SAFETY: the caller's context is current.
    unsafe {
        let framebuffer = gl.create_framebuffer()?;
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
        gl.framebuffer_texture(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, color, 0);
        gl.framebuffer_texture(glow::FRAMEBUFFER, glow::DEPTH_STENCIL_ATTACHMENT, depth, 0);
        gl.viewport(0, 0, WIDTH, HEIGHT);
        Ok(framebuffer)
    }
}

/// A picture's linear red, green and blue, from the bottom row up.
unsafe fn read(gl: &glow::Context, picture: Texture) -> Vec<f32> {
    let mut floats = vec![0f32; (3 * WIDTH * HEIGHT) as usize];
    let into = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut floats)));
    // SAFETY: the caller's context is current, and `floats` has room for the whole texture.
    unsafe {
        gl.bind_texture(glow::TEXTURE_2D, Some(picture));
        gl.get_tex_image(glow::TEXTURE_2D, 0, glow::RGB, glow::FLOAT, into);
    }
    floats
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
