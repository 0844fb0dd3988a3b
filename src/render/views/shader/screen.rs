//! The whole screen as a scene, so that the inspector lists its fragments as it does any others.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Mat4, Vec3};

use super::guess;
use super::stages::Stages;
use crate::glsl::as_written;
use crate::gpu::{Numeric, Type, Variable};
use crate::render::error::Result;
use crate::render::frame::Recorder;
use crate::render::scene::GpuScene;
use crate::scene::camera::Camera;
use crate::scene::{Material, Scene, Vertex};
use crate::settings::{Geometry, UserShader};

/// It leaves positions as they are.
pub const CAMERA: Camera =
    Camera { view: Mat4::IDENTITY, projection: Mat4::IDENTITY, near: -1.0, far: 1.0 };

/// Whether the shader is drawn over the screen, and not on the scene.
pub fn is_wanted(own: &UserShader, stages: &Stages) -> bool {
    if own.geometry != Geometry::Auto {
        return own.geometry == Geometry::Screen;
    }
    let interface = &stages.interface;
    if let Some(vertex) = &stages.vertex {
        let is_mat4 = |kind| matches!(kind, Type::Numeric(Numeric { columns: 4, .. }));
        let has_camera = interface.values().any(|variable| is_mat4(variable.kind))
            && vertex.tokens().any(|token| token.text.starts_with("mat4"));
        let has_depth = |kind| matches!(kind, Type::Numeric(Numeric { rows: 3.., .. }));
        let is_flat =
            |input: &Variable| input.name.to_lowercase().contains("pos") && !has_depth(input.kind);
        let inputs = &interface.inputs;
        return !has_camera
            || inputs.iter().any(is_flat)
            || !inputs.iter().any(|input| has_depth(input.kind));
    }
    let is_of_a_surface = interface.inputs.iter().any(|input| match input.kind {
        Type::Numeric(kind) => {
            guess::input(&as_written(&input.name), kind, false).contains("normal")
        }
        _ => false,
    });
    let is_read = |name: &String| stages.images.get(name).is_none_or(|(_, is_written)| !is_written);
    let mut read = interface.uniforms.iter().filter_map(|(variable, _)| match variable.kind {
        Type::Opaque(kind) if is_read(&variable.name) && variable.name != "uMaskTexture" => {
            Some((&variable.name, kind))
        }
        _ => None,
    });
    let by_pixel = interface.inputs.is_empty()
        && stages.fragment.mentions("gl_FragCoord")
        && !stages.fragment.mentions("gl_SampleMaskIn");
    stages.is_shadertoy()
        || (!is_of_a_surface
            && read.any(|(name, kind)| {
                guess::reads_a_frame(name, kind) || (by_pixel && !kind.is_shadow)
            }))
}

#[derive(Default)]
struct Screens(RefCell<Vec<Rc<GpuScene>>>);

/// One oversized triangle, as most engines draw. A vertex shader gets the square that its
/// attributes expect, or as many vertices as its own table of corners has.
pub fn scene(frame: &Recorder, stages: &Stages) -> Result<Rc<GpuScene>> {
    const TRIANGLE: &[[f32; 2]] = &[[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]];
    const STRIP: &[[f32; 2]] = &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    const PAIR: &[[f32; 2]] =
        &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let has_code = |code: &str| stages.vertex.as_ref().is_some_and(|unit| unit.has_code(code));
    let has_table = |length| has_code(&format!("[{length}]"));
    // A shader that splits `gl_VertexID` into two bits makes a quad's corners. If it makes an
    // oversized triangle instead, the second triangle is off the screen.
    let splits_its_index = [["& 1", ">> 1"], ["% 2", "/ 2"]]
        .iter()
        .any(|both| both.iter().all(|step| has_code(&format!("gl_VertexID {step}"))));
    let (corners, indices): (_, &[u32]) = match () {
        () if has_table(6) => (PAIR, &[0, 1, 2, 3, 4, 5]),
        () if has_table(4)
            || splits_its_index
            || (stages.vertex.is_some() && !stages.interface.inputs.is_empty()) =>
        {
            (STRIP, &[0, 1, 2, 2, 1, 3])
        }
        () => (TRIANGLE, &[0, 1, 2]),
    };
    let screens = frame.stock.memory.of::<Screens>();
    let mut screens = screens.0.borrow_mut();
    if let Some(known) = screens.iter().find(|known| known.scene.vertices.len() == corners.len()) {
        return Ok(known.clone());
    }
    let vertex = |&[u, v]: &[f32; 2]| {
        Vertex::new(Vec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0), Vec3::Z, [u, v])
    };
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(&corners.iter().map(vertex).collect::<Vec<_>>(), indices);
    let material =
        Material { base_color: glam::Vec4::ONE, double_sided: true, ..Material::default() };
    let material = scene.add_material(material);
    scene.add_object("the screen", mesh, material, Mat4::IDENTITY);
    let scene = Rc::new(GpuScene::upload(frame.gpu, &scene.into())?);
    screens.push(scene.clone());
    Ok(scene)
}
