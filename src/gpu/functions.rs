//! The OpenGL entry points that glow lacks.

use std::ffi::{CStr, c_void};

use super::error::{GpuError, Result};

macro_rules! functions {
    ($($(#[$only:meta])? $field:ident = $name:literal ($($arg:ty),*) $(-> $ret:ty)?;)*) => {
        pub struct Functions {
            $($(#[$only])? pub $field: unsafe extern "system" fn($($arg),*) $(-> $ret)?,)*
            // Loaders answer for any name, so call these only if their extension is advertised.
            pub sample_locations: Option<unsafe extern "system" fn(u32, u32, i32, *const f32)>,
            pub evaluate_depth: Option<unsafe extern "system" fn()>,
            pub format_sample_nv: Option<unsafe extern "system" fn(u32, u32, i32, u32, i32, *mut i32)>,
        }

        impl Functions {
            pub fn load(find: &dyn Fn(&CStr) -> *const c_void) -> Result<Self> {
                let lacks = |name| GpuError::NoContext(format!("the driver lacks {name:?}"));
                // SAFETY: each field has the signature that the specification gives its name.
                unsafe {
                    Ok(Self {
                        $($(#[$only])? $field: cast(find($name)).ok_or_else(|| lacks($name))?,)*
                        sample_locations: cast(find(c"glFramebufferSampleLocationsfvARB")),
                        evaluate_depth: cast(find(c"glEvaluateDepthValuesARB")),
                        format_sample_nv: cast(find(c"glGetInternalformatSampleivNV")),
                    })
                }
            }
        }
    };
}

/// # Safety
/// `F` must be the function pointer type of what is at `address`.
unsafe fn cast<F>(address: *const c_void) -> Option<F> {
    // SAFETY: the caller vouches for the type, and the address is not null.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy(&address) })
}

functions! {
    get_multisample = c"glGetMultisamplefv"(u32, u32, *mut f32);
    min_sample_shading = c"glMinSampleShading"(f32);
    sample_mask = c"glSampleMaski"(u32, u32);
    texture_storage_multisample = c"glTextureStorage2DMultisample"(u32, i32, u32, i32, i32, u8);
    texture_barrier = c"glTextureBarrier"();
    texture_view = c"glTextureView"(u32, u32, u32, u32, u32, u32, u32, u32);
    clear_texture = c"glClearTexImage"(u32, i32, u32, u32, *const c_void);
    clear_buffer = c"glClearNamedBufferSubData"(u32, u32, isize, isize, u32, u32, *const c_void);
    get_buffer = c"glGetNamedBufferSubData"(u32, isize, isize, *mut c_void);
    get_texture = c"glGetTextureImage"(u32, i32, u32, u32, i32, *mut c_void);
    multi_draw_indirect = c"glMultiDrawElementsIndirect"(u32, u32, *const c_void, i32, i32);
    framebuffer_parameter = c"glFramebufferParameteri"(u32, u32, i32);
    binding_divisor = c"glVertexArrayBindingDivisor"(u32, u32, u32);
    program_interface = c"glGetProgramInterfaceiv"(u32, u32, u32, *mut i32);
    resource_name = c"glGetProgramResourceName"(u32, u32, u32, i32, *mut i32, *mut u8);
    program_parameter = c"glProgramParameteri"(u32, u32, i32);
    resource_values = c"glGetProgramResourceiv"(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    get_uniform = c"glGetUniformdv"(u32, i32, *mut f64);
    uniform_1d = c"glUniform1dv"(i32, i32, *const f64);
    uniform_2d = c"glUniform2dv"(i32, i32, *const f64);
    uniform_3d = c"glUniform3dv"(i32, i32, *const f64);
    uniform_4d = c"glUniform4dv"(i32, i32, *const f64);
    texture_storage_1d = c"glTextureStorage1D"(u32, i32, u32, i32);
    texture_storage_multisample_3d = c"glTextureStorage3DMultisample"(u32, i32, u32, i32, i32, i32, u8);
    texture_buffer = c"glTextureBuffer"(u32, u32, u32);
    viewport = c"glViewportIndexedf"(u32, f32, f32, f32, f32);
    clip_control = c"glClipControl"(u32, u32);
    provoking_vertex = c"glProvokingVertex"(u32);
    point_size = c"glPointSize"(f32);
    point_parameter = c"glPointParameteri"(u32, i32);
    logic_op = c"glLogicOp"(u32);
    copy_buffer = c"glCopyNamedBufferSubData"(u32, u32, isize, isize, isize);
    texels_1d = c"glTextureSubImage1D"(u32, i32, i32, i32, u32, u32, *const c_void);
    texels_2d = c"glTextureSubImage2D"(u32, i32, i32, i32, i32, i32, u32, u32, *const c_void);
    texels_3d = c"glTextureSubImage3D"(u32, i32, i32, i32, i32, i32, i32, i32, u32, u32, *const c_void);
    blocks_2d = c"glCompressedTextureSubImage2D"(u32, i32, i32, i32, i32, i32, u32, i32, *const c_void);
    blocks_3d = c"glCompressedTextureSubImage3D"(u32, i32, i32, i32, i32, i32, i32, i32, u32, i32, *const c_void);
    reset_status = c"glGetGraphicsResetStatus"() -> u32;
    #[cfg(test)]
    is_vertex_array = c"glIsVertexArray"(u32) -> u8;
}
