//! Cut-outs that cut nothing. Exporters often keep the alpha mode of a texture that they have saved
//! as a JPEG, and a cut-out costs a pre-pass in every lit view.

use super::LoadLog;
use crate::scene::{Alpha, Instance, Material, Scene};

/// Makes a textured cut-out opaque if its alpha is 1 in every texel and at every vertex.
pub fn drop_idle(scene: &mut Scene, report: &mut LoadLog) {
    // Each image and each mesh is looked through once at most.
    let (mut images, mut meshes) = (vec![None; scene.images.len()], vec![None; scene.meshes.len()]);
    let has_solid_texture = |material: &Material| {
        let (Alpha::Mask(..=1.0), 1.0, Some(map)) =
            (material.alpha, material.base_color.w, material.base_color_texture)
        else {
            return false;
        };
        let image = scene.textures[map.texture as usize].image as usize;
        let texels = scene.images[image].texels();
        *images[image].get_or_insert_with(|| texels.iter().all(|texel| texel[3] == u8::MAX))
    };
    let mut idle = Vec::from_iter(scene.materials.iter().map(has_solid_texture));
    for &Instance { mesh, material, .. } in &scene.instances {
        let mut corners = scene.vertices_of(&scene.meshes[mesh as usize]);
        idle[material as usize] = idle[material as usize]
            && *meshes[mesh as usize]
                .get_or_insert_with(|| corners.all(|at| scene.vertices[at].color[3] == u16::MAX));
    }
    for (material, _) in scene.materials.iter_mut().zip(idle).filter(|(_, is_idle)| *is_idle) {
        material.alpha = Alpha::Opaque;
        report.warn(format!(
            "Material {:?} is marked as a cut-out, but its alpha is 1 throughout, so it is drawn as opaque.",
            material.name
        ));
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Vec3};

    use super::*;
    use crate::scene::{Image, SampledImage, TextureUse, Vertex};

    #[test]
    fn only_a_cut_out_with_no_alpha_below_one_becomes_opaque() {
        let outcome = |change: fn(&mut Scene)| {
            let mut scene = Scene::default();
            let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|at| Vertex::new(at, at, [0.0; 2]));
            let mesh = scene.add_mesh(&corners, &[0, 1, 2]);
            scene.images.push(Image { width: 2, height: 1, rgba: vec![255; 8] });
            scene.textures.push(SampledImage::plain(0));
            let (alpha, base_color_texture) = (Alpha::Mask(0.5), Some(TextureUse::plain(0)));
            let material = Material { alpha, base_color_texture, ..Material::default() };
            let material = scene.add_material(material);
            scene.add_object("", mesh, material, Mat4::IDENTITY);
            change(&mut scene);
            let mut report = LoadLog::new(&|_| {});
            drop_idle(&mut scene, &mut report);
            (scene.materials[0].alpha, report.into_notes().len())
        };
        assert_eq!(outcome(|_| {}), (Alpha::Opaque, 1));
        let kept = (Alpha::Mask(0.5), 0);
        assert_eq!(outcome(|scene| scene.images[0].rgba[7] = 254), kept);
        assert_eq!(outcome(|scene| scene.vertices[2].color[3] = 0), kept);
        assert_eq!(outcome(|scene| scene.materials[0].base_color.w = 0.9), kept);
        let all_cut = outcome(|scene| scene.materials[0].alpha = Alpha::Mask(1.5));
        assert_eq!(all_cut, (Alpha::Mask(1.5), 0));
        assert_eq!(outcome(|scene| scene.materials[0].alpha = Alpha::Blend), (Alpha::Blend, 0));
    }
}
