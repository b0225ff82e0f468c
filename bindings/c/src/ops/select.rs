//! Sorting, and picking elements out.

use quadpass::ops;

use crate::array::int_array::{self, qp_int_array};
use crate::array::{self, ArrayMut, input, qp_array, replace};
use crate::boundary::{call, create, create_if_any};
use crate::choices::{self, qp_along};
use crate::status::qp_status;

/// Writes each line in ascending order, channel by channel, in the shape of `src`. NaN comes last.
#[unsafe(no_mangle)]
pub extern "C" fn qp_sort(src: Option<&qp_array>, dst: ArrayMut, along: qp_along) -> qp_status {
    call("qp_sort", || {
        let along = choices::along(along)?;
        let src = array::get(src, "src")?;
        replace(src, dst, src.shape(), |src| ops::sort(src, along))
    })
}

/// Makes an array that tells where in its line each element of `qp_sort`'s result came from. Equal values
/// keep their order.
#[unsafe(no_mangle)]
pub extern "C" fn qp_argsort(
    src: Option<&qp_array>,
    along: qp_along,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_argsort", out, || {
        let along = choices::along(along)?;
        qp_int_array::from_op(src, |src| Ok(ops::argsort(src, along)?))
    })
}

/// Writes the element of `src` that each index names, in the shape of `indices`. An index is a place in
/// a line, as `qp_argsort` gives it. Indices of one channel take whole elements.
#[unsafe(no_mangle)]
pub extern "C" fn qp_take(
    src: Option<&qp_array>,
    indices: Option<&qp_int_array>,
    dst: ArrayMut,
    along: qp_along,
) -> qp_status {
    call("qp_take", || {
        let along = choices::along(along)?;
        let src = array::get(src, "src")?;
        let indices = int_array::get(indices, "indices")?;
        replace(src, dst, indices.shape(), |src| {
            ops::take(src, indices, along)
        })
    })
}

/// Makes one row of the elements of `src` where `mask`, which has one channel, is not 0. It waits for the
/// GPU.
///
/// No array is empty, so if nothing is kept the call succeeds and `*out` is NULL. Check for that before you
/// use the result, in a scope too.
#[unsafe(no_mangle)]
pub extern "C" fn qp_compact(
    src: Option<&qp_array>,
    mask: Option<&qp_array>,
    out: Option<&mut *mut qp_array>,
) -> qp_status {
    create_if_any("qp_compact", out, || {
        let src = array::get(src, "src")?;
        let mask = input(mask, "mask")?;
        let kept = ops::compact(&*src.read(), &*mask)?;
        Ok(kept.map(|kept| qp_array::new(&src.context, kept)))
    })
}

/// As `qp_compact`, for the indices of those elements, counted over all in row order.
#[unsafe(no_mangle)]
pub extern "C" fn qp_nonzero(
    mask: Option<&qp_array>,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create_if_any("qp_nonzero", out, || {
        let mask = array::get(mask, "mask")?;
        let indices = ops::nonzero(&*mask.read())?;
        Ok(indices.map(|indices| qp_int_array::new(&mask.context, indices)))
    })
}
