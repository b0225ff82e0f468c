//! An array's ever smaller levels, for a sampler.

use std::ffi::c_int;
use std::rc::Rc;

use quadpass::{Context, Mipmaps};

use crate::array::{self, qp_array};
use crate::boundary::{Local, args, call, clear, create, free};
use crate::status::{Result, qp_status};

/// A copy of an array with ever smaller versions of it, for a sampler's level of detail.
pub struct qp_mipmaps(Local<Rc<Levels>>);

/// What the handle shares with the kernels that it is bound to.
pub(super) struct Levels {
    pub context: Rc<Context>,
    pub mipmaps: Mipmaps,
    pub channels: usize,
}

pub(super) fn get(handle: Option<&qp_mipmaps>) -> Result<&Rc<Levels>> {
    args::required(handle, "mipmaps")?.0.get("mipmaps")
}

/// Builds the levels on the GPU. Each is the area average of the one before, at half the size. With
/// `srgb` they are averaged in linear light, for a sampler that decodes sRGB.
#[unsafe(no_mangle)]
pub extern "C" fn qp_mipmaps_new(
    src: Option<&qp_array>,
    srgb: c_int,
    out: Option<&mut *mut qp_mipmaps>,
) -> qp_status {
    create("qp_mipmaps_new", out, || {
        let src = array::get(src, "src")?;
        let array = src.read();
        let mipmaps = match srgb {
            0 => array.mipmaps()?,
            _ => array.srgb_mipmaps()?,
        };
        Ok(qp_mipmaps(Local::new(Rc::new(Levels {
            context: Rc::clone(&src.context),
            mipmaps,
            channels: array.channels(),
        }))))
    })
}

/// Gives the number of levels, the array itself included.
#[unsafe(no_mangle)]
pub extern "C" fn qp_mipmaps_levels(
    mipmaps: Option<&qp_mipmaps>,
    mut levels: Option<&mut usize>,
) -> qp_status {
    clear(&mut levels, 0);
    call("qp_mipmaps_levels", || {
        let levels = args::required(levels, "levels")?;
        *levels = get(mipmaps)?.mipmaps.levels();
        Ok(())
    })
}

/// Frees the handle. A kernel that it is bound to keeps the levels until that input is bound again.
#[unsafe(no_mangle)]
pub extern "C" fn qp_mipmaps_free(mipmaps: Option<Box<qp_mipmaps>>) {
    free(mipmaps);
}
