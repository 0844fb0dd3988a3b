//! What a user's `#extension` lines come to under desktop GLSL 4.50.

use std::collections::BTreeSet;

use super::declaration::listed;
use super::preprocess::Version;

/// Those of GLSL ES whose features GLSL 4.50 has, without their vendor's prefix.
const OF_ES: &str = "sample_variables shader_multisample_interpolation standard_derivatives \
    texture_storage_multisample_2d_array shader_image_atomic shader_io_blocks gpu_shader5 \
    texture_3D texture_buffer texture_cube_map_array frag_depth draw_buffers shader_texture_lod \
    shadow_samplers geometry_shader clip_cull_distance conservative_depth blend_func_extended \
    shader_noperspective_interpolation shader_implicit_conversions separate_shader_objects \
    shader_non_constant_global_initializers EGL_image_external EGL_image_external_essl3 \
    extension_pack_es31a";

/// Those that GLSL 4.50 took in, or that are translated away.
const ABSORBED: &str = "sample_shading texture_multisample shading_language_420pack \
    explicit_attrib_location explicit_uniform_location uniform_buffer_object enhanced_layouts \
    shader_storage_buffer_object shader_image_load_store shader_image_size shader_atomic_counters \
    shader_bit_encoding shading_language_packing texture_gather texture_query_levels texture_array \
    texture_rectangle derivative_control shader_texture_image_samples fragment_coord_conventions \
    fragment_layer_viewport arrays_of_arrays gpu_shader4 gpu_shader_fp64 cull_distance \
    ES3_1_compatibility compatibility shading_language_include include_directive \
    cpp_style_line_directive nonuniform_qualifier samplerless_texture_functions multiview \
    multiview2 scalar_block_layout control_flow_attributes debug_printf terminate_invocation \
    vulkan_glsl shader_16bit_storage shader_8bit_storage shader_explicit_arithmetic_types \
    shader_explicit_arithmetic_types_float16 shader_explicit_arithmetic_types_float32 \
    shader_explicit_arithmetic_types_int8 shader_explicit_arithmetic_types_int16 \
    shader_explicit_arithmetic_types_int32 gpu_shader_half_float shader_subgroup_uniform_control_flow \
    shader_image_load_formatted ray_query ray_tracing buffer_reference buffer_reference2";

/// Extensions that have a stand-in, or are left out with a note, where the driver lacks them.
const HANDLED: &str = "post_depth_coverage shader_stencil_export fragment_shader_interlock \
    demote_to_helper_invocation shader_samples_identical";

/// Words that need an extension which the text may not ask for: GLSL 4.60 has it, or the user's
/// program adds the line. The first that the driver has is used.
const IMPLIED: [(&str, &str); 10] = [
    ("anyInvocationARB allInvocationsARB allInvocationsEqualARB", "GL_ARB_shader_group_vote"),
    ("gl_BaseVertexARB gl_BaseInstanceARB gl_DrawIDARB", "GL_ARB_shader_draw_parameters"),
    ("beginInvocationInterlockARB", "GL_ARB_fragment_shader_interlock"),
    ("beginInvocationInterlockNV", "GL_NV_fragment_shader_interlock"),
    ("demote helperInvocationEXT", "GL_EXT_demote_to_helper_invocation"),
    ("int64_t uint64_t i64vec2 u64vec2", "GL_ARB_gpu_shader_int64"),
    ("ballotARB readFirstInvocationARB readInvocationARB", "GL_ARB_shader_ballot"),
    ("textureSamplesIdenticalEXT", "GL_EXT_shader_samples_identical"),
    ("textureQueryLOD", "GL_ARB_texture_query_lod"),
    (
        "atomicCounterAddARB atomicCounterSubtractARB atomicCounterMinARB atomicCounterMaxARB \
         atomicCounterAndARB atomicCounterOrARB atomicCounterXorARB atomicCounterExchangeARB \
         atomicCounterCompSwapARB",
        "GL_ARB_shader_atomic_counter_ops",
    ),
];

/// The name without `GL_` and its vendor.
pub fn feature(name: &str) -> &str {
    name.splitn(3, '_').nth(2).unwrap_or(name)
}

/// Whether the line can be left out, whatever the driver has.
pub fn is_needless(name: &str) -> bool {
    // NVIDIA's and AMD's own add to the extensions whose names they share.
    let own = ["GL_NV_gpu_shader5", "GL_AMD_gpu_shader_half_float"].contains(&name);
    !own && [OF_ES, ABSORBED, HANDLED].iter().any(|list| listed(list, feature(name)))
}

/// Whether a driver that lacks it can run the shader all the same.
pub fn is_optional(name: &str) -> bool {
    is_needless(name)
        || feature(name) == "bindless_texture"
        || ["GL_NV_gpu_shader5", "GL_AMD_gpu_shader_half_float"].contains(&name)
}

pub fn implied_by(mentions: impl Fn(&str) -> bool) -> impl Iterator<Item = &'static str> {
    let used = move |(words, _): &(&str, &str)| words.split_ascii_whitespace().any(&mentions);
    IMPLIED.into_iter().filter(used).map(|(_, extension)| extension)
}

/// Whether its macro is defined, for a text of this version.
pub fn is_defined(name: &str, version: Option<Version>, advertised: &BTreeSet<String>) -> bool {
    if version.is_some_and(|version| version.es) {
        let is_of_es = ["GL_OES_", "GL_EXT_"].iter().any(|vendor| name.starts_with(vendor));
        (is_of_es && listed(OF_ES, feature(name)))
            || (advertised.contains(name) && !name.starts_with("GL_ARB_"))
    } else {
        advertised.contains(name)
    }
}
