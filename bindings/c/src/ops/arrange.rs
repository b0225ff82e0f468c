//! Ops that move elements about, or set them.

use quadpass::{Interpolation, ops};

use crate::array::region::{qp_region, region_of};
use crate::array::{self, ArrayMut, input, output, qp_array, replace};
use crate::boundary::{args, call};
use crate::choices::unknown;
use crate::status::qp_status;

/// One of the `QP_INTERPOLATION_` constants: how `qp_resize` finds a value.
pub type qp_interpolation = i32;

/// The element that the new one's centre falls in.
pub const QP_INTERPOLATION_NEAREST: qp_interpolation = 1000;
/// Between the two nearest centres on each axis.
pub const QP_INTERPOLATION_LINEAR: qp_interpolation = 1001;
/// The average over the new element's area, which does not alias when shrinking.
pub const QP_INTERPOLATION_AREA: qp_interpolation = 1002;

/// Writes `src` at the size of `dst`, with the centres of the elements aligned.
#[unsafe(no_mangle)]
pub extern "C" fn qp_resize(
    src: Option<&qp_array>,
    dst: ArrayMut,
    interpolation: qp_interpolation,
) -> qp_status {
    call("qp_resize", || {
        let interpolation = match interpolation {
            QP_INTERPOLATION_NEAREST => Interpolation::Nearest,
            QP_INTERPOLATION_LINEAR => Interpolation::Linear,
            QP_INTERPOLATION_AREA => Interpolation::Area,
            other => return Err(unknown(other, "QP_INTERPOLATION_")),
        };
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        Ok(src.resize_into(&mut dst, interpolation)?)
    })
}

/// Writes `src` with its rows as columns.
#[unsafe(no_mangle)]
pub extern "C" fn qp_transpose(src: Option<&qp_array>, dst: ArrayMut) -> qp_status {
    call("qp_transpose", || {
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        Ok(src.transpose_into(&mut dst)?)
    })
}

/// Writes the elements of `src`, in row order, in the shape of `dst`, which has as many.
#[unsafe(no_mangle)]
pub extern "C" fn qp_reshape(src: Option<&qp_array>, dst: ArrayMut) -> qp_status {
    call("qp_reshape", || {
        let src = array::get(src, "src")?;
        let shape = array::get(dst, "dst")?.shape();
        replace(src, dst, shape, |src| ops::reshape(src, shape))
    })
}

/// Sets every element of `dst` to `value`, whose `count` is 1 or the number of channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_fill(dst: ArrayMut, value: *const f32, count: usize) -> qp_status {
    call("qp_fill", || {
        // SAFETY: the caller vouches for the numbers.
        let value = unsafe { args::list(value, count, "value") }?;
        let mut dst = output(dst, "dst")?;
        Ok(ops::fill(&mut *dst, value)?)
    })
}

/// Writes a region of `src`, whose shape `dst` has. If `region` is NULL, that is all of `src`.
#[unsafe(no_mangle)]
pub extern "C" fn qp_crop(
    src: Option<&qp_array>,
    dst: ArrayMut,
    region: Option<&qp_region>,
) -> qp_status {
    call("qp_crop", || {
        let src = array::get(src, "src")?;
        let region = region_of(src.shape(), region)?;
        replace(src, dst, region.shape(), |src| src.crop(region))
    })
}

/// Overwrites a region of `dst` with `src`, which has the region's shape. If `region` is NULL, that is
/// all of `dst`.
#[unsafe(no_mangle)]
pub extern "C" fn qp_paste(
    src: Option<&qp_array>,
    dst: ArrayMut,
    region: Option<&qp_region>,
) -> qp_status {
    call("qp_paste", || {
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        let region = region_of(dst.shape(), region)?;
        Ok(ops::paste(&mut *dst, region, &src)?)
    })
}
