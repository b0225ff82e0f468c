//! Correlation with the caller's own weights.

use crate::array::Array2;
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::host::{Element, HostView};
use crate::limits::MAX_WEIGHTS;
use crate::passes::chain::{self, Stage};
use crate::passes::filter::Taps;

/// Correlates each channel with `weights`, an array of `shape` given row by row.
///
/// As in SciPy, the weights are not flipped, and the one at `(rows / 2, cols / 2)` lies on the
/// element being computed. An input under a weight of zero is not read.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if `weights` is empty, does not
/// match `shape` or is not finite; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded)
/// past [`MAX_WEIGHTS`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Border, Context};
/// let src = Context::new()?.upload((1, 3), &[1.0_f32, 4.0, 9.0])?;
/// let slope = ops::correlate(&src, (1, 2), &[-1.0, 1.0], Border::Clamp)?;
/// assert_eq!(slope.to_vec()?, [0.0, 3.0, 5.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn correlate<T: Element>(
    src: &Array2<T>,
    shape: impl Into<Shape>,
    weights: &[f32],
    border: Border,
) -> Result<Array2<T>> {
    let (src, taps) = (
        src.grid()?,
        taps(shape.into(), weights, src.shape(), border)?,
    );
    Array2::compute(&src.context, src.shape(), |dst| taps.run(src, dst, border))
}

/// As [`correlate`], into `dst`.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    shape: impl Into<Shape>,
    weights: &[f32],
    border: Border,
) -> Result<()> {
    let (src, taps) = (
        src.grid()?,
        taps(shape.into(), weights, src.shape(), border)?,
    );
    dst.inner
        .overwrite(&src.context, src.shape(), |dst| taps.run(src, dst, border))
}

/// As [`correlate`] with the weights `down[row] * across[col]`, in two cheaper passes.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_separable<T: Element>(
    src: &Array2<T>,
    across: &[f32],
    down: &[f32],
    border: Border,
) -> Result<Array2<T>> {
    let (src, stages) = (src.grid()?, separable(across, down, src.shape(), border)?);
    Array2::compute(&src.context, src.shape(), |dst| {
        chain::run(src, dst, &stages)
    })
}

/// As [`correlate_separable`], into `dst`.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_separable_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    across: &[f32],
    down: &[f32],
    border: Border,
) -> Result<()> {
    let (src, stages) = (src.grid()?, separable(across, down, src.shape(), border)?);
    dst.inner.overwrite(&src.context, src.shape(), |dst| {
        chain::run(src, dst, &stages)
    })
}

fn taps(shape: Shape, weights: &[f32], array: Shape, border: Border) -> Result<Taps> {
    HostView::new(shape, weights)?;
    ensure!(
        weights.len() <= MAX_WEIGHTS,
        LimitExceeded,
        "{} weights are past the limit of {MAX_WEIGHTS}",
        weights.len()
    );
    let bad = weights
        .iter()
        .position(|weight| !weight.is_finite())
        .unwrap_or(0);
    ensure!(
        weights[bad].is_finite(),
        InvalidArgument,
        "weight {bad} is {}; weights must be finite",
        weights[bad]
    );
    let offset = |i: usize| {
        let at = [i % shape.cols, i / shape.cols];
        [X, Y].map(|axis| at[axis] as i64 - (shape.xy()[axis] / 2) as i64)
    };
    let taps = weights
        .iter()
        .enumerate()
        .map(|(i, &weight)| (offset(i), f64::from(weight)));
    Ok(Taps::new(taps, array.xy(), border.edge()))
}

fn separable(
    across: &[f32],
    down: &[f32],
    array: Shape,
    border: Border,
) -> Result<[Stage<'static>; 2]> {
    // The first pass would have turned a constant row into this.
    let outer = match border {
        Border::Constant(value) => Border::Constant(
            (f64::from(value) * across.iter().copied().map(f64::from).sum::<f64>()) as f32,
        ),
        other => other,
    };
    let stage = |shape, weights, border| -> Result<Stage<'static>> {
        let taps = taps(shape, weights, array, border)?;
        Ok(Box::new(move |src: &Grid, dst: &Grid| {
            taps.run(src, dst, border)
        }))
    };
    Ok([
        stage(Shape::new(1, across.len()), across, border)?,
        stage(Shape::new(down.len(), 1), down, outer)?,
    ])
}
