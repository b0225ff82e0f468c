//! Ops that put elements in another order, or pick some of them.

use super::common::{ensure_alike, ensure_channels, ensure_indexable, run};
use crate::array::{self, AnyArray};
use crate::error::{Result, ensure};
use crate::geom::Along;
use crate::grid::Grid;
use crate::int_array::IntArray;
use crate::primitives::sort::{self as sorting, passes_to_sort};
use crate::primitives::{compact as compacting, lanes, take as taking};

/// About how many passes a compaction takes.
const PASSES_TO_COMPACT: usize = 20;

/// Returns each line in ascending order, channel by channel, in the shape of `src`. NaN comes last.
///
/// # Errors
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past
/// [`MAX_INDEXED`](crate::limits::MAX_INDEXED) elements.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context};
/// let table = Context::new()?.upload((2, 2), &[4.0_f32, 1.0, 3.0, 2.0])?;
/// assert_eq!(ops::sort(&table, Along::Rows)?.to_vec()?, [1.0, 4.0, 2.0, 3.0]);
/// assert_eq!(ops::sort(&table, Along::All)?.to_vec()?, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn sort<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    let src = array::grid_of(src)?;
    let work = || lanes::map_planes(src, |plane| sorting::sort(plane, along));
    run_sort(src, along, work).map(array::holding)
}

/// Returns where in its line each element of [`sort`]'s result came from. Equal values keep their
/// order.
///
/// # Errors
/// As [`sort`].
pub fn argsort(src: &dyn AnyArray, along: Along) -> Result<IntArray> {
    let src = array::grid_of(src)?;
    let work = || lanes::each_plane(src, |plane| sorting::argsort(plane, along));
    let channels = run_sort(src, along, work)?;
    Ok(IntArray::new(channels, along.len(src.shape())))
}

fn run_sort<R>(src: &Grid, along: Along, work: impl Fn() -> Result<R>) -> Result<R> {
    ensure_indexable(src.shape())?;
    run(
        src,
        src.channels() * passes_to_sort(along.len(src.shape())),
        work,
    )
}

/// Returns the element of `src` that each index names, in the shape of `indices`.
///
/// An index is a place in a line, as [`argsort`] and [`argmax`](super::argmax) give it. So along
/// [`Along::Rows`] each row of `indices` takes from its own row of `src`, and along [`Along::All`] an
/// index counts all the elements in row order.
///
/// Indices of one channel take whole elements. Otherwise each channel has its own.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for an index outside its line,
/// or indices that have another number of lines, or whose channels are neither one nor those of
/// `src`; otherwise as [`sort`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context, IntArray};
/// let gpu = Context::new()?;
/// let palette = gpu.upload((1, 2), &[[1.0_f32, 0.0, 0.0], [0.0, 0.0, 1.0]])?;
/// let labels = IntArray::upload(&gpu, (1, 3), &[1, 1, 0])?;
/// assert_eq!(ops::take(&palette, &labels, Along::All)?.to_vec()?[0], [0.0, 0.0, 1.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn take<A: AnyArray>(src: &A, indices: &IntArray, along: Along) -> Result<A> {
    let src = array::grid_of(src)?;
    src.context
        .ensure_same(indices.context(), "the array of indices")?;
    ensure_indexable(src.shape())?;
    ensure_indexable(indices.shape())?;
    let [given, wanted] =
        [indices.shape(), src.shape()].map(|shape| shape.area() / along.len(shape));
    ensure!(
        given == wanted,
        InvalidArgument,
        "along {along:?}, an array of {} has {wanted} lines, but indices of {} have {given}",
        src.shape(),
        indices.shape()
    );
    ensure!(
        indices.channels() == 1 || indices.channels() == src.channels(),
        InvalidArgument,
        "indices of {} channels cannot take from an array of {}; they need one, or one for each",
        indices.channels(),
        src.channels()
    );

    let work = || {
        indices.ensure_inside(src.shape(), along)?;
        if indices.channels() == 1 {
            return taking::take(src, indices.digits(0), along);
        }
        let take_plane = |channel| {
            taking::take(
                &*lanes::plane(src, channel)?,
                indices.digits(channel),
                along,
            )
        };
        lanes::merge((0..src.channels()).map(take_plane).collect::<Result<_>>()?)
    };
    run(src, 2 * indices.channels(), work).map(array::holding)
}

/// Returns the elements of `src` where `mask` is not 0, in row order, as one row. It waits for the GPU,
/// to learn how many there are. If there are none it returns `None`, since no array is empty.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) unless `mask` has one channel and
/// the shape of `src`; otherwise as [`sort`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let gpu = Context::new()?;
/// let values = gpu.upload((2, 2), &[10.0_f32, 20.0, 30.0, 40.0])?;
/// let mask = gpu.upload((2, 2), &[0.0_f32, 1.0, 1.0, 0.0])?;
/// assert_eq!(ops::compact(&values, &mask)?.unwrap().to_vec()?, [20.0, 30.0]);
/// assert_eq!(ops::nonzero(&mask)?.unwrap().to_vec()?, [1, 2]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn compact<A: AnyArray>(src: &A, mask: &dyn AnyArray) -> Result<Option<A>> {
    let src = array::grid_of(src)?;
    let mask = array::grid_of(mask)?;
    ensure_alike("the mask", mask, src, 1)?;
    ensure_indexable(src.shape())?;
    let kept = run(src, PASSES_TO_COMPACT, || compacting::compact(src, mask))?;
    Ok(kept.map(array::holding))
}

/// Returns the indices of the elements that [`compact`] would keep.
///
/// # Errors
/// As [`compact`].
pub fn nonzero(mask: &dyn AnyArray) -> Result<Option<IntArray>> {
    let mask = array::grid_of(mask)?;
    ensure_channels("the mask", mask.channels(), 1)?;
    ensure_indexable(mask.shape())?;
    let kept = run(mask, PASSES_TO_COMPACT, || compacting::nonzero(mask))?;
    Ok(kept.map(|digits| IntArray::new(vec![digits], mask.shape().area())))
}
