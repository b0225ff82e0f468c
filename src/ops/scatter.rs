//! Ops in which each element goes to a place that its value or its index names.

use std::ops::RangeInclusive;

use super::common::{ensure_alike, ensure_channels, ensure_indexable, run};
use crate::array::{self, AnyArray};
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::filter::Filter;
use crate::geom::{Along, Shape, X, Y};
use crate::grid::Grid;
use crate::int_array::IntArray;
use crate::limits::{MAX_BINS, MAX_DEPOSIT_POSITION};
use crate::passes::fold;
use crate::primitives::deposit::Deposit;
use crate::primitives::histogram::{self as counting, Bins};
use crate::primitives::lanes;
use crate::primitives::scatter::{self, passes_to_scatter};

/// Returns one row with how many values fall in each of `bins` equal parts of `range`, channel by
/// channel.
///
/// A bin holds its lower edge, and the last holds its upper edge too. NaN and values outside the range
/// are not counted.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for no bins, or a range that is
/// empty or not finite; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past [`MAX_BINS`]
/// or [`MAX_INDEXED`](crate::limits::MAX_INDEXED) elements.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let grey = Context::new()?.upload((1, 5), &[0_u8, 10, 100, 200, 255])?;
/// assert_eq!(ops::histogram(&grey, 2, 0.0..=1.0)?.to_vec()?, [3, 2]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn histogram(src: &dyn AnyArray, bins: usize, range: RangeInclusive<f32>) -> Result<IntArray> {
    let src = array::grid_of(src)?;
    ensure_indexable(src.shape())?;
    let bins = checked_bins(bins, range)?;

    let len = src.shape().area();
    let passes = src.channels() * passes_to_scatter(len, bins.count as u64);
    let work = || lanes::each_plane(src, |plane| counting::histogram(plane, bins));
    Ok(IntArray::new(run(src, passes, work)?, len + 1))
}

fn checked_bins(count: usize, range: RangeInclusive<f32>) -> Result<Bins> {
    let (low, high) = range.into_inner();
    ensure!(
        count > 0,
        InvalidArgument,
        "a histogram needs at least one bin"
    );
    ensure!(
        count <= MAX_BINS,
        LimitExceeded,
        "{count} bins are past the limit of {MAX_BINS}"
    );
    ensure!(
        low.is_finite() && high.is_finite() && low < high,
        InvalidArgument,
        "a histogram's range must be finite and must rise, but goes from {low} to {high}"
    );
    let bins = Bins { low, high, count };
    // A GPU may take a denormal for 0.
    ensure!(
        bins.density().is_normal() && (4.0 / bins.density()).is_normal(),
        InvalidArgument,
        "{count} bins from {low:e} to {high:e} are each too narrow or too wide for a float; scale the values first"
    );
    Ok(bins)
}

/// Returns `target` with each of `values` added to the element that its index names. An index counts
/// all the elements in row order, and values with the same index add up. On some GPUs they do so in
/// any order, so the last bits of a sum may differ from run to run.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for an index outside `target`, or
/// unless `indices` has one channel and `values` has its shape and the channels of `target`;
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past
/// [`MAX_INDEXED`](crate::limits::MAX_INDEXED) elements.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context, IntArray};
/// let gpu = Context::new()?;
/// let indices = IntArray::upload(&gpu, (1, 3), &[2, 0, 2])?;
/// let values = gpu.upload((1, 3), &[1.0_f32, 10.0, 100.0])?;
/// let sums = ops::scatter_add(&gpu.zeros((1, 3))?, &indices, &values)?;
/// assert_eq!(sums.to_vec()?, [10.0, 0.0, 101.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn scatter_add<A: AnyArray>(target: &A, indices: &IntArray, values: &A) -> Result<A> {
    let target = array::grid_of(target)?;
    let values = array::grid_of(values)?;
    ensure_channels("the array of indices", indices.channels(), 1)?;
    let keys = indices.digits(0);
    ensure_scatterable(target, "the array of indices", keys, values)?;

    let work = || {
        indices.ensure_inside(target.shape(), Along::All)?;
        let sums = lanes::map_planes(values, |plane| scatter::sums(keys, plane, target.shape()))?;
        scatter::add(target, &sums)
    };
    run(target, passes(target, values), work).map(array::holding)
}

/// Returns `target` with each of `values` added at its position, which has two channels: x and y.
///
/// This is sampling run backwards. Element `i` has its centre at `i + 0.5`. [`Filter::Nearest`] adds a
/// value to the element that its position lies in, and [`Filter::Linear`] shares it among the four
/// around. A share that falls outside goes where `border` would have read it from, and past a
/// [`Border::Constant`] is lost. It waits for the GPU, to check the positions.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for a position that is NaN or
/// further out than [`MAX_DEPOSIT_POSITION`], or unless `values` has the shape of `positions` and the
/// channels of `target`; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for a target
/// whose side is past that, and otherwise as [`scatter_add`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Border, Context, Filter};
/// let gpu = Context::new()?;
/// let position = gpu.upload((1, 1), &[[0.75_f32, 0.5]])?;
/// let mass = gpu.upload((1, 1), &[8.0_f32])?;
/// let field = gpu.zeros((1, 2))?;
/// let field = ops::deposit(&field, &position, &mass, Filter::Linear, Border::Wrap)?;
/// assert_eq!(field.to_vec()?, [6.0, 2.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn deposit<A: AnyArray>(
    target: &A,
    positions: &dyn AnyArray,
    values: &A,
    filter: Filter,
    border: Border,
) -> Result<A> {
    let target = array::grid_of(target)?;
    let positions = array::grid_of(positions)?;
    let values = array::grid_of(values)?;
    ensure_channels("the array of positions", positions.channels(), 2)?;
    ensure_scatterable(target, "the array of positions", positions, values)?;
    let Shape { rows, cols } = target.shape();
    ensure!(
        rows.max(cols) <= MAX_DEPOSIT_POSITION,
        LimitExceeded,
        "a target of {} is past the limit of {MAX_DEPOSIT_POSITION} a side for positions",
        target.shape()
    );

    let deposit = Deposit {
        positions,
        values,
        is_bilinear: filter == Filter::Linear,
        border,
    };
    let work = || {
        ensure_near(positions)?;
        deposit.onto(target)
    };
    run(
        target,
        deposit.corners().len() * passes(target, values),
        work,
    )
    .map(array::holding)
}

/// `places` says where each value goes, and messages call it `what`.
fn ensure_scatterable(target: &Grid, what: &str, places: &Grid, values: &Grid) -> Result<()> {
    target.context.ensure_same(&places.context, what)?;
    ensure_alike("the array of values", values, places, target.channels())?;
    ensure_indexable(target.shape())?;
    ensure_indexable(values.shape())
}

fn ensure_near(positions: &Grid) -> Result<()> {
    for extremes in fold::range(positions, positions.rect())? {
        for (axis, name) in [(X, "x"), (Y, "y")] {
            let extreme = extremes[axis];
            ensure!(
                extreme.abs() <= MAX_DEPOSIT_POSITION as f64,
                InvalidArgument,
                "a position has the {name} {extreme:e}, but each must be a number within {MAX_DEPOSIT_POSITION} of 0"
            );
        }
    }
    Ok(())
}

fn passes(target: &Grid, values: &Grid) -> usize {
    values.channels() * passes_to_scatter(values.shape().area(), target.shape().area())
}
