//! Counting, and adding values where indices or positions say.

use quadpass::ops;

use crate::array::int_array::{self, qp_int_array};
use crate::array::{ArrayMut, input, output, qp_array};
use crate::boundary::{call, create};
use crate::choices::{self, qp_border, qp_filter};
use crate::status::qp_status;

/// Makes one row with how many values fall in each of `bins` equal parts of `low` to `high`, channel by
/// channel. The last bin holds `high` too. NaN and values outside are not counted.
#[unsafe(no_mangle)]
pub extern "C" fn qp_histogram(
    src: Option<&qp_array>,
    bins: usize,
    low: f32,
    high: f32,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_histogram", out, || {
        qp_int_array::from_op(src, |src| Ok(ops::histogram(src, bins, low..=high)?))
    })
}

/// Adds each of `values` to the element of `dst` that its index names, counting over all in row order.
/// Values with the same index add up. It needs memory for one more array the size of `dst`, which after a
/// failure is as it was.
#[unsafe(no_mangle)]
pub extern "C" fn qp_scatter_add(
    indices: Option<&qp_int_array>,
    values: Option<&qp_array>,
    dst: ArrayMut,
) -> qp_status {
    call("qp_scatter_add", || {
        let indices = int_array::get(indices, "indices")?;
        let values = input(values, "values")?;
        let mut dst = output(dst, "dst")?;
        *dst = ops::scatter_add(&*dst, indices, &values)?;
        Ok(())
    })
}

/// As `qp_scatter_add`, at `positions` of two channels, x and y. Element `i` has its centre at `i + 0.5`.
/// A share that falls outside goes where `border` would have read it from, and past a constant one is lost.
#[unsafe(no_mangle)]
pub extern "C" fn qp_deposit(
    positions: Option<&qp_array>,
    values: Option<&qp_array>,
    dst: ArrayMut,
    filter: qp_filter,
    border: qp_border,
) -> qp_status {
    call("qp_deposit", || {
        let filter = choices::filter(filter)?;
        // Nothing is read outside, so a constant border needs no value.
        let border = choices::border(border, 0.0)?;
        let positions = input(positions, "positions")?;
        let values = input(values, "values")?;
        let mut dst = output(dst, "dst")?;
        *dst = ops::deposit(&*dst, &*positions, &values, filter, border)?;
        Ok(())
    })
}
