//! Ops that put elements in place, and compute none.

use crate::array::{self, AnyArray};
use crate::error::{Result, ensure};
use crate::geom::{Region, Shape};
use crate::passes::reshape::reshaped;
use crate::private::Private;

/// Returns the elements of `src`, in row order, as an array of another shape.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the shapes differ in their
/// number of elements.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let row = Context::new()?.upload((1, 4), &[1.0_f32, 2.0, 3.0, 4.0])?;
/// let square = ops::reshape(&row, (2, 2))?;
/// assert_eq!(ops::transpose(&square)?.to_vec()?, [1.0, 3.0, 2.0, 4.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn reshape<A: AnyArray>(src: &A, shape: impl Into<Shape>) -> Result<A> {
    let shape = shape.into().validate()?;
    let src = array::grid_of(src)?;
    ensure!(
        shape.area() == src.shape().area(),
        InvalidArgument,
        "an array of {} has {} elements, and cannot become one of {shape}, which has {}",
        src.shape(),
        src.shape().area(),
        shape.area()
    );
    let result = src.context.in_passes(1, || reshaped(src, shape))?;
    Ok(array::holding(result))
}

/// Sets every element of `dst` to `value`, which has one number, or one for each channel.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for any other count of numbers.
pub fn fill(dst: &mut dyn AnyArray, value: &[f32]) -> Result<()> {
    let dst = dst.untyped_mut(Private);
    ensure!(
        value.len() == 1 || value.len() == dst.channels(),
        InvalidArgument,
        "an array of {} channels cannot be filled with {} numbers; give one, or one for each channel",
        dst.channels(),
        value.len()
    );
    let lanes = std::array::from_fn(|lane| value[lane % value.len()]);
    let context = dst.context().clone();
    dst.overwrite(&context, dst.shape(), |grid| grid.fill(lanes))
}

/// Overwrites a region of `dst` with `src`, which has the region's shape.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is not inside
/// `dst`, or `src` has another shape or other channels.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let gpu = Context::new()?;
/// let mut row = gpu.zeros::<f32>((1, 4))?;
/// ops::paste(&mut row, (0..1, 1..3), &gpu.upload((1, 2), &[5.0_f32, 6.0])?)?;
/// assert_eq!(row.to_vec()?, [0.0, 5.0, 6.0, 0.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn paste<A: AnyArray>(dst: &mut A, region: impl Into<Region>, src: &A) -> Result<()> {
    let dst = dst.untyped_mut(Private);
    let region = region.into();
    let rect = region.within(dst.shape())?;
    let src = array::grid_of(src)?;
    dst.context()
        .ensure_same(&src.context, "the array to paste")?;
    ensure!(
        (src.shape(), src.channels()) == (region.shape(), dst.channels()),
        InvalidArgument,
        "the region is {} with {} channels, but the array to paste is {} with {}",
        region.shape(),
        dst.channels(),
        src.shape(),
        src.channels()
    );
    src.context.in_passes(2, || dst.paste(rect, src))?;
    dst.written();
    Ok(())
}
