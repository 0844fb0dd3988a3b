//! Sampler objects, one for each value of [`Sampler`] that has been used.

use glow::HasContext;

use super::context::Gl;
use crate::capture::state::{GlEnum, Sampler};

const TEXTURE_SRGB_DECODE: u32 = 0x8A48;
const SKIP_DECODE: u32 = 0x8A4A;

impl Gl {
    /// With none, the unit's texture is read through its own parameters.
    pub(super) fn bind_sampler_of(&self, unit: u32, wanted: Option<&Sampler>) {
        let object = wanted.and_then(|wanted| {
            let mut known = self.samplers.borrow_mut();
            if let Some((_, object)) = known.iter().find(|(sampler, _)| sampler == wanted) {
                return Some(*object);
            }
            let object = self.make_sampler(wanted)?;
            known.push((*wanted, object));
            Some(object)
        });
        // SAFETY: the context is current, and samplers live as long as it does.
        unsafe { self.bind_sampler(unit, object) }
    }

    /// What needs an extension that the driver lacks is left out.
    fn make_sampler(&self, own: &Sampler) -> Option<glow::Sampler> {
        let has = |name: &str| self.supported_extensions().contains(name);
        let compare = if own.compare.is_some() { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE };
        // SAFETY: the context is current, and the border colour has its four values.
        unsafe {
            let object = self.create_sampler().ok()?;
            let set = |name, value: u32| self.sampler_parameter_i32(object, name, value as i32);
            let set_float = |name, value| self.sampler_parameter_f32(object, name, value);
            set(glow::TEXTURE_MIN_FILTER, own.minify.gl());
            set(glow::TEXTURE_MAG_FILTER, own.magnify.gl());
            set(glow::TEXTURE_WRAP_S, own.wrap[0].gl());
            set(glow::TEXTURE_WRAP_T, own.wrap[1].gl());
            set(glow::TEXTURE_WRAP_R, own.wrap[2].gl());
            set(glow::TEXTURE_COMPARE_MODE, compare);
            own.compare.inspect(|compare| set(glow::TEXTURE_COMPARE_FUNC, compare.gl()));
            self.sampler_parameter_f32_slice(object, glow::TEXTURE_BORDER_COLOR, &own.border);
            set_float(glow::TEXTURE_LOD_BIAS, own.lod_bias);
            set_float(glow::TEXTURE_MIN_LOD, own.lod_range[0]);
            set_float(glow::TEXTURE_MAX_LOD, own.lod_range[1]);
            let is_anisotropic = ["ARB", "EXT"]
                .iter()
                .any(|vendor| has(&format!("GL_{vendor}_texture_filter_anisotropic")));
            if own.anisotropy > 1.0 && is_anisotropic {
                set_float(glow::TEXTURE_MAX_ANISOTROPY, own.anisotropy);
            }
            if own.skip_srgb_decode && has("GL_EXT_texture_sRGB_decode") {
                set(TEXTURE_SRGB_DECODE, SKIP_DECODE);
            }
            Some(object)
        }
    }
}
