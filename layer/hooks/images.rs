//! The calls, other than draws, that change an image. What was read of it is then out of date.

use super::{array, hooks, lists};
use crate::control;
use crate::gl::{self, names::*};
use crate::record::{self, Corner, Kind, Recorder};

hooks! {
    glTexImage1D glTexImage2D glTexImage3D glTexImage3DEXT glTexImage3DOES glTexSubImage1D
    glTexSubImage2D glTexSubImage2DEXT glTexSubImage3D glTexSubImage3DEXT glTexSubImage3DOES
    glCompressedTexImage1D glCompressedTexImage2D glCompressedTexImage2DARB glCompressedTexImage3D
    glCompressedTexImage3DARB glCompressedTexSubImage1D glCompressedTexSubImage2D
    glCompressedTexSubImage2DARB glCompressedTexSubImage3D glCompressedTexSubImage3DARB
    glTexImage2DMultisample glTexImage3DMultisample glTexStorage1D glTexStorage2D glTexStorage2DEXT
    glTexStorage3D glTexStorage3DEXT glTexStorage2DMultisample glTexStorage3DMultisample
    glCopyTexImage1D glCopyTexSubImage1D glEGLImageTargetTexture2DOES
    (target: u32, a, b, c, d, e, f, g, h, i, j) |call| {
        control::update(|recorder| match gl::bound_texture(target) {
            Some(texture) => recorder.changing(Kind::Texture, texture),
            None => Ok(()),
        });
        lists::change_state(call)
    }
    glTextureSubImage1D glTextureSubImage2D glTextureSubImage3D glCompressedTextureSubImage1D
    glCompressedTextureSubImage2D glCompressedTextureSubImage3D glTextureStorage1D
    glTextureStorage2D glTextureStorage3D glCopyTextureSubImage1D glClearTexImage glClearTexImageEXT
    glClearTexSubImage glClearTexSubImageEXT glInvalidateTexImage glInvalidateTexSubImage
    glTextureImage2DEXT glTextureImage3DEXT glTextureSubImage2DEXT glTextureSubImage3DEXT
    glCompressedTextureImage2DEXT glCompressedTextureSubImage2DEXT glCopyTextureImage2DEXT
    glCopyTextureSubImage2DEXT (texture: u32, a, b, c, d, e, f, g, h, i, j, k) |call| {
        control::update(|recorder| recorder.changing(Kind::Texture, texture));
        call()
    }
    glRenderbufferStorage glRenderbufferStorageEXT glRenderbufferStorageMultisample
    glRenderbufferStorageMultisampleEXT (a, b, c, d, e) |call| {
        control::update(|recorder| {
            recorder.changing(Kind::Renderbuffer, gl::int(GL_RENDERBUFFER_BINDING))
        });
        call()
    }
    glNamedRenderbufferStorage glNamedRenderbufferStorageMultisample (name: u32, a, b, c, d) |call| {
        control::update(|recorder| recorder.changing(Kind::Renderbuffer, name));
        call()
    }
    glDeleteTextures glDeleteTexturesEXT glDeleteRenderbuffers glDeleteRenderbuffersEXT
    (count: i32, names: *const u32) |call| {
        control::update(|recorder| {
            let kind = if NAME.contains("Textures") { Kind::Texture } else { Kind::Renderbuffer };
            // SAFETY: as the program promises the driver.
            unsafe { array(names, count) }.iter().try_for_each(|&name| recorder.deleting(kind, name))
        });
        call()
    }
    glInvalidateFramebuffer glInvalidateSubFramebuffer glInvalidateNamedFramebufferData
    glInvalidateNamedFramebufferSubData glDiscardFramebufferEXT (a, b, c, d, e, f, g) |call| {
        // It is only a hint, and what it would throw away may still have to be read.
        if !control::armed() {
            call();
        }
    }
    glTextureView glTextureViewEXT glTextureViewOES (view: u32, a, original: u32, b, c, d, e, f)
    |call| {
        record::share_storage(view, original);
        call()
    }

    glGenerateMipmap glGenerateMipmapEXT (target: u32) |call| {
        control::update(|recorder| recorder.mipmapping(gl::bound_texture(target).unwrap_or(0)));
        call()
    }
    glGenerateTextureMipmap glGenerateTextureMipmapEXT (texture: u32, a) |call| {
        control::update(|recorder| recorder.mipmapping(texture));
        call()
    }

    glCopyTexImage2D (target: u32, level: u32, format, x: i32, y: i32, w: i32, h: i32, border)
    |call| {
        copy(call, || bound(target, level, [0; 3]), [x, y], [w, h])
    }
    glCopyTexSubImage2D glCopyTexSubImage2DEXT
    (target: u32, level: u32, u: i32, v: i32, x: i32, y: i32, w: i32, h: i32) |call| {
        copy(call, || bound(target, level, [u, v, 0]), [x, y], [w, h])
    }
    glCopyTexSubImage3D
    (target: u32, level: u32, u: i32, v: i32, layer: i32, x: i32, y: i32, w: i32, h: i32) |call| {
        copy(call, || bound(target, level, [u, v, layer]), [x, y], [w, h])
    }
    glCopyTextureSubImage2D
    (name: u32, level: u32, u: i32, v: i32, x: i32, y: i32, w: i32, h: i32) |call| {
        copy(call, || corner(name, GL_TEXTURE_2D, level, [u, v, 0]), [x, y], [w, h])
    }
    glCopyTextureSubImage3D
    (name: u32, level: u32, u: i32, v: i32, layer: i32, x: i32, y: i32, w: i32, h: i32) |call| {
        copy(call, || corner(name, GL_TEXTURE_3D, level, [u, v, layer]), [x, y], [w, h])
    }
    glCopyImageSubData glCopyImageSubDataEXT glCopyImageSubDataOES (
        from: u32, from_target: u32, from_level: u32, x: i32, y: i32, z: i32,
        to: u32, to_target: u32, to_level: u32, u: i32, v: i32, layer: i32,
        width: i32, height: i32, depth: i32
    ) |call| {
        let from = corner(from, from_target, from_level, [x, y, z]);
        let to = corner(to, to_target, to_level, [u, v, layer]);
        control::update(Recorder::close_pass);
        call();
        control::update(|recorder| recorder.copied_image(from, to, [width, height, depth]));
    }
}

fn corner(name: u32, target: u32, level: u32, at: [i32; 3]) -> Corner {
    let kind = if target == GL_RENDERBUFFER { Kind::Renderbuffer } else { Kind::Texture };
    Corner { kind, name, level, at }
}

fn bound(target: u32, level: u32, [x, y, layer]: [i32; 3]) -> Corner {
    let layer = gl::face(target).map_or(layer, |face| face as i32);
    corner(gl::bound_texture(target).unwrap_or(0), target, level, [x, y, layer])
}

/// A copy is recorded once it is made, since it may be what gives the texture its storage.
fn copy(call: impl Fn(), to: impl Fn() -> Corner, from: [i32; 2], size: [i32; 2]) {
    control::update(Recorder::close_pass);
    call();
    control::update(|recorder| recorder.copied_pixels(from, to(), size));
}
