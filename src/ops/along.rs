//! Reductions and scans along lines, whose results stay on the GPU.

use super::common::{ensure_alike, ensure_indexable, run};
use crate::array::{self, AnyArray};
use crate::error::Result;
use crate::geom::Along;
use crate::int_array::IntArray;
use crate::passes::fold::Fold;
use crate::primitives::best::Best;
use crate::primitives::lanes;
use crate::primitives::reduce::{self, Terms};
use crate::primitives::scan::{self as scanning, Scan};

/// Returns the sum of each line, channel by channel: one column, one row, or one element.
///
/// # Errors
/// Only those of every op.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context};
/// let table = Context::new()?.upload((2, 3), &[1.0_f32, 2.0, 3.0, 10.0, 20.0, 30.0])?;
/// assert_eq!(ops::sum_along(&table, Along::Rows)?.to_vec()?, [6.0, 60.0]);
/// assert_eq!(ops::sum_along(&table, Along::Columns)?.to_vec()?, [11.0, 22.0, 33.0]);
/// assert_eq!(ops::sum_along(&table, Along::All)?.to_vec()?, [66.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn sum_along<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    fold_along(Fold::Sum, Terms::of(array::grid_of(src)?), along)
}

/// Returns the mean of each line, as [`sum_along`] does the sum. The terms are scaled down before
/// they are added, so it holds where that sum would overflow.
///
/// # Errors
/// Only those of every op.
pub fn mean_along<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    let src = array::grid_of(src)?;
    run(src, 1, || reduce::mean(src, along)).map(array::holding)
}

/// Returns the least value of each line, or NaN if it has one, as [`sum_along`] does the sum.
///
/// # Errors
/// Only those of every op.
pub fn min_along<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    fold_along(Fold::Min, Terms::of(array::grid_of(src)?), along)
}

/// Returns the greatest value of each line, or NaN if it has one, as [`sum_along`] does the sum.
///
/// # Errors
/// Only those of every op.
pub fn max_along<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    fold_along(Fold::Max, Terms::of(array::grid_of(src)?), along)
}

/// Returns the sum of the products of `a` and `b` along each line, channel by channel.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if they differ in shape or
/// channels.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context};
/// let v = Context::new()?.upload((1, 2), &[3.0_f32, 4.0])?;
/// assert_eq!(ops::dot(&v, &v, Along::All)?.to_vec()?, [25.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn dot<A: AnyArray>(a: &A, b: &A, along: Along) -> Result<A> {
    let a = array::grid_of(a)?;
    let b = array::grid_of(b)?;
    ensure_alike("the second factor", b, a, a.channels())?;
    let products = Terms {
        other: Some(b),
        ..Terms::of(a)
    };
    fold_along(Fold::Sum, products, along)
}

fn fold_along<A: AnyArray>(fold: Fold, terms: Terms<'_>, along: Along) -> Result<A> {
    run(terms.src, 1, || reduce::reduce(fold, terms, along, 1.0)).map(array::holding)
}

/// Returns the place of the least value in each line, channel by channel. The first wins a tie, and a
/// NaN wins over all.
///
/// # Errors
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past
/// [`MAX_INDEXED`](crate::limits::MAX_INDEXED) elements.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context};
/// let table = Context::new()?.upload((2, 3), &[5.0_f32, 2.0, 2.0, 1.0, 7.0, 9.0])?;
/// assert_eq!(ops::argmin(&table, Along::Rows)?.to_vec()?, [1, 0]);
/// assert_eq!(ops::argmin(&table, Along::All)?.to_vec()?, [3]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn argmin(src: &dyn AnyArray, along: Along) -> Result<IntArray> {
    places(Best::Least, src, along)
}

/// Returns the place of the greatest value in each line, as [`argmin`] does that of the least.
///
/// # Errors
/// As [`argmin`].
pub fn argmax(src: &dyn AnyArray, along: Along) -> Result<IntArray> {
    places(Best::Greatest, src, along)
}

fn places(best: Best, src: &dyn AnyArray, along: Along) -> Result<IntArray> {
    let src = array::grid_of(src)?;
    ensure_indexable(src.shape())?;
    let work = || lanes::each_plane(src, |plane| best.places(plane, along));
    let channels = run(src, 3 * src.channels(), work)?;
    Ok(IntArray::new(channels, along.len(src.shape())))
}

/// Returns the running sums along each line, in the shape of `src`.
///
/// # Errors
/// Only those of every op.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context, Scan};
/// let table = Context::new()?.upload((2, 2), &[1.0_f32, 2.0, 3.0, 4.0])?;
/// assert_eq!(ops::scan(&table, Along::Rows, Scan::Inclusive)?.to_vec()?, [1.0, 3.0, 3.0, 7.0]);
/// assert_eq!(ops::scan(&table, Along::All, Scan::Exclusive)?.to_vec()?, [0.0, 1.0, 3.0, 6.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn scan<A: AnyArray>(src: &A, along: Along, kind: Scan) -> Result<A> {
    let src = array::grid_of(src)?;
    // Each level has a quarter of the elements of the one before, and takes two passes.
    let passes = along.len(src.shape()).ilog2() as usize + 1;
    run(src, passes, || scanning::scan(src, along, kind)).map(array::holding)
}
