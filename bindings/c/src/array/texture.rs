//! Transfers between arrays and an application's textures.

use std::ffi::c_uint;

use quadpass::{DynArray, HostTexture};

use super::{ArrayMut, input, output, qp_array};
use crate::boundary::call;
use crate::status::{Result, invalid, qp_status};

// GL's own numbers, which the header leaves to GL's.
const GL_TEXTURE_2D: c_uint = 0x0DE1;
const GL_TEXTURE_RECTANGLE: c_uint = 0x84F5;

/// Describes a texture of the array's size. The library checks that it is one.
fn texture_like(array: &DynArray, target: c_uint, name: c_uint) -> Result<HostTexture> {
    match target {
        GL_TEXTURE_2D => Ok(HostTexture::new(name, array.shape())),
        GL_TEXTURE_RECTANGLE => Ok(HostTexture::rectangle(name, array.shape())),
        _ => Err(invalid!(
            "target is {target:#06x}, which is neither GL_TEXTURE_2D nor GL_TEXTURE_RECTANGLE"
        )),
    }
}

/// Overwrites an array of an adopted context with level 0 of a texture of the same size, on the GPU.
/// `target` is `GL_TEXTURE_2D` or `GL_TEXTURE_RECTANGLE`.
///
/// An element takes the first channels of a texel. Row 0 is the row at `t = 0`: nothing is flipped.
#[unsafe(no_mangle)]
pub extern "C" fn qp_import(dst: ArrayMut, target: c_uint, texture: c_uint) -> qp_status {
    call("qp_import", || {
        let mut dst = output(dst, "dst")?;
        let texture = texture_like(&dst, target, texture)?;
        Ok(dst.import_from(&texture)?)
    })
}

/// Draws an array into a texture, as `qp_import` takes one out. Colours that the array lacks become 0,
/// and alpha 1. The application's next GL command sees the result.
#[unsafe(no_mangle)]
pub extern "C" fn qp_export(src: Option<&qp_array>, target: c_uint, texture: c_uint) -> qp_status {
    call("qp_export", || {
        let src = input(src, "src")?;
        let texture = texture_like(&src, target, texture)?;
        Ok(src.export(&texture)?)
    })
}
