//! Reductions and running sums.

use quadpass::{Along, DynArray, Scan, Shape, ops};

use crate::array::int_array::qp_int_array;
use crate::array::{self, Array, ArrayMut, input, qp_array, replace};
use crate::boundary::{args, call, create};
use crate::choices::{self, qp_along, unknown};
use crate::status::{Result, ensure, qp_status};

/// The body of a reduction of a whole array into the caller's memory.
///
/// # Safety
/// `values` is null, or has room for `count` floats.
unsafe fn reduce(
    function: &str,
    src: Option<&qp_array>,
    values: *mut f32,
    count: usize,
    op: fn(&DynArray) -> quadpass::Result<Vec<f32>>,
) -> qp_status {
    call(function, || {
        let src = input(src, "src")?;
        let channels = src.channels();
        ensure!(
            count == channels,
            "src has {channels} channels, but count is {count}"
        );
        // SAFETY: the caller's promise is the same.
        let values = unsafe { args::list_mut(values, count, "values") }?;
        values.copy_from_slice(&op(&src)?);
        Ok(())
    })
}

/// Waits for the GPU and gives the sum of each channel. `count` is the number of channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_sum(
    src: Option<&qp_array>,
    values: *mut f32,
    count: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the room.
    unsafe { reduce("qp_sum", src, values, count, DynArray::sum) }
}

/// As `qp_sum`, for the mean.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_mean(
    src: Option<&qp_array>,
    values: *mut f32,
    count: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the room.
    unsafe { reduce("qp_mean", src, values, count, DynArray::mean) }
}

/// As `qp_sum`, for the least value; or NaN, if the channel has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_min(
    src: Option<&qp_array>,
    values: *mut f32,
    count: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the room.
    unsafe { reduce("qp_min", src, values, count, DynArray::min) }
}

/// As `qp_sum`, for the greatest value; or NaN, if the channel has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_max(
    src: Option<&qp_array>,
    values: *mut f32,
    count: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the room.
    unsafe { reduce("qp_max", src, values, count, DynArray::max) }
}

/// The body of a reduction of each line of `src`.
fn reduce_along(
    src: &Array,
    dst: ArrayMut,
    along: qp_along,
    op: impl FnOnce(&DynArray, Along) -> quadpass::Result<DynArray>,
) -> Result<()> {
    let along = choices::along(along)?;
    let shape = match along {
        Along::Rows => Shape::new(src.shape().rows, 1),
        Along::Columns => Shape::new(1, src.shape().cols),
        Along::All => Shape::new(1, 1),
    };
    replace(src, dst, shape, |src| op(src, along))
}

/// Writes the sum of each line, channel by channel. `dst` is one column, one row or one element.
#[unsafe(no_mangle)]
pub extern "C" fn qp_sum_along(
    src: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_sum_along", || {
        reduce_along(array::get(src, "src")?, dst, along, ops::sum_along)
    })
}

/// As `qp_sum_along`, for the mean.
#[unsafe(no_mangle)]
pub extern "C" fn qp_mean_along(
    src: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_mean_along", || {
        reduce_along(array::get(src, "src")?, dst, along, ops::mean_along)
    })
}

/// As `qp_sum_along`, for the least value; or NaN, if the line has one.
#[unsafe(no_mangle)]
pub extern "C" fn qp_min_along(
    src: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_min_along", || {
        reduce_along(array::get(src, "src")?, dst, along, ops::min_along)
    })
}

/// As `qp_sum_along`, for the greatest value; or NaN, if the line has one.
#[unsafe(no_mangle)]
pub extern "C" fn qp_max_along(
    src: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_max_along", || {
        reduce_along(array::get(src, "src")?, dst, along, ops::max_along)
    })
}

/// As `qp_sum_along`, for the products of `a` and `b`, which have one shape.
#[unsafe(no_mangle)]
pub extern "C" fn qp_dot(
    a: Option<&qp_array>,
    b: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_dot", || {
        let a = array::get(a, "a")?;
        let b = input(b, "b")?;
        reduce_along(a, dst, along, |a, along| ops::dot(a, &b, along))
    })
}

/// Makes an array with the place of the least value in each line, channel by channel. The first wins a
/// tie, and a NaN wins over all.
#[unsafe(no_mangle)]
pub extern "C" fn qp_argmin(
    src: Option<&qp_array>,
    along: qp_along,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_argmin", out, || {
        let along = choices::along(along)?;
        qp_int_array::from_op(src, |src| Ok(ops::argmin(src, along)?))
    })
}

/// As `qp_argmin`, for the greatest value.
#[unsafe(no_mangle)]
pub extern "C" fn qp_argmax(
    src: Option<&qp_array>,
    along: qp_along,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_argmax", out, || {
        let along = choices::along(along)?;
        qp_int_array::from_op(src, |src| Ok(ops::argmax(src, along)?))
    })
}

/// One of the `QP_SCAN_` constants: whether an element counts in its own running sum.
pub type qp_scan_kind = i32;

/// It does: `1 2 3` gives `1 3 6`.
pub const QP_SCAN_INCLUSIVE: qp_scan_kind = 1100;
/// It does not: `1 2 3` gives `0 1 3`.
pub const QP_SCAN_EXCLUSIVE: qp_scan_kind = 1101;

/// Writes the running sums along each line, in the shape of `src`.
#[unsafe(no_mangle)]
pub extern "C" fn qp_scan(
    src: Option<&qp_array>,
    dst: ArrayMut,
    along: qp_along,
    kind: qp_scan_kind,
) -> qp_status {
    call("qp_scan", || {
        let along = choices::along(along)?;
        let kind = match kind {
            QP_SCAN_INCLUSIVE => Scan::Inclusive,
            QP_SCAN_EXCLUSIVE => Scan::Exclusive,
            other => return Err(unknown(other, "QP_SCAN_")),
        };
        let src = array::get(src, "src")?;
        replace(src, dst, src.shape(), |src| ops::scan(src, along, kind))
    })
}
