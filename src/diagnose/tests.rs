//! Faults in models. Those in captured frames are tested from outside, on a real program.

use glam::{Mat4, Vec3, Vec4};

use super::report::Finding;
use super::*;
use crate::scene::{Material, Scene, Vertex};

/// Adds flat, unlit triangles on the ground.
fn add(scene: &mut Scene, name: &str, color: [f32; 3], corners: &[Vec3]) {
    let vertices: Vec<_> = corners.iter().map(|&at| Vertex::new(at, Vec3::Y, [0.0; 2])).collect();
    let mesh = scene.add_mesh(&vertices, &Vec::from_iter(0..corners.len() as u32));
    let base_color = Vec4::from((Vec3::from(color), 1.0));
    let material = Material {
        name: name.into(),
        base_color,
        unlit: true,
        double_sided: true,
        ..Material::default()
    };
    let material = scene.add_material(material);
    scene.add_object(name, mesh, material, Mat4::from_rotation_x(0.4) * Mat4::from_rotation_y(0.3));
}

fn tile([x0, z0, x1, z1]: [f32; 4], height: f32) -> [Vec3; 6] {
    [[x0, z0], [x0, z1], [x1, z1], [x0, z0], [x1, z1], [x1, z0]]
        .map(|[x, z]| Vec3::new(x, height, z))
}

fn findings(scene: Scene) -> Vec<Finding> {
    let renderer = Renderer::new(crate::gpu::for_test(), scene).unwrap();
    let settings = Settings { size: Some([240, 160]), ..Settings::default() };
    let report = run(&renderer, &settings, &Reporter::silent()).unwrap();
    assert!(report.replays <= case::MOST_REPLAYS);
    report.findings
}

#[test]
fn a_sign_in_the_plane_of_its_road_fights_and_one_above_it_does_not() {
    let with_sign_at = |height| {
        let mut scene = Scene::default();
        add(&mut scene, "road", [0.05; 3], &tile([-2.0, -2.0, 2.0, 2.0], 0.0));
        add(&mut scene, "sign", [0.9, 0.8, 0.0], &tile([-1.1, -0.7, 1.3, 0.9], height));
        findings(scene)
    };
    let [found] = &with_sign_at(0.0)[..] else { panic!("not one finding") };
    assert_eq!((found.kind, &found.draws[..]), (Kind::ZFighting, &[0, 1][..]));
    assert_eq!(found.cure.pixels_left, Some(0));
    assert_eq!(with_sign_at(0.02), []);
}

#[test]
fn a_floor_with_t_junctions_has_cracks_and_a_welded_one_has_none() {
    let floor = |pieces_of: fn(u32) -> u32| {
        let (mut scene, mut corners) = (Scene::default(), vec![]);
        let at = |step: u32, steps: u32| 4.0 * step as f32 / steps as f32 - 2.0;
        for (row, pieces) in (0..40).map(|row| (row, pieces_of(row))) {
            let piece =
                |n| tile([at(n, pieces), at(row, 40), at(n + 1, pieces), at(row + 1, 40)], 0.0);
            corners.extend((0..pieces).flat_map(piece));
        }
        add(&mut scene, "floor", [0.0; 3], &corners);
        findings(scene).iter().map(|finding| finding.kind).collect::<Vec<_>>()
    };
    assert_eq!(floor(|row| if row % 2 == 0 { 1 } else { 7 }), [Kind::Crack]);
    assert_eq!(floor(|_| 7), []);
}

#[test]
fn a_users_shader_on_a_model_is_diagnosed_too() {
    let mut scene = Scene::default();
    add(&mut scene, "card", [1.0; 3], &tile([-1.0, -1.0, 1.0, 1.0], 0.0));
    let renderer = Renderer::new(crate::gpu::for_test(), scene).unwrap();
    let kinds = |body: &str| {
        let mut settings =
            crate::render::tests::settings([160, 120], 4, "view=shader shader.geometry=scene");
        let source = format!(
            "in vec3 vWorldPosition; out vec4 color; void main() {{ color = vec4(1); {body} }}"
        );
        settings.shader.source = Some(source);
        let report = run(&renderer, &settings, &Reporter::silent()).unwrap();
        report.findings.iter().map(|finding| finding.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds("color.g = 0.5 + 0.1 * vWorldPosition.x;"), []);
    assert_eq!(kinds("if (length(vWorldPosition) > 0.7) discard;"), [Kind::HardCutout]);
    assert_eq!(kinds("color.g = sqrt(vWorldPosition.x);"), [Kind::NotFinite]);
}
