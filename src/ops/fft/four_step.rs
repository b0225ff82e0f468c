//! Transforms all the elements of an array as one smooth line, by the four-step method.
//!
//! The line is folded into a matrix of `rows` by `cols`, whose own lines are short:
//!
//! 1. Transform each column.
//! 2. Multiply the element in row `r` and column `c` by the line's root to the power `r * c`.
//! 3. Transform each row.
//! 4. Transpose. In row order, that is the line's transform.
//!
//! To see why, write an input's index as `j = a * cols + c` and an output's as `k = r + b * rows`.
//! Then `j * k` is `a * r * cols + r * c + b * c * rows`, and a multiple of the length, which a
//! root does not notice. Those three terms are the first three steps.

use super::method::transform as transform_along;
use super::multiply::multiply;
use super::{Direction, lengths, tables};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Along, Shape};
use crate::grid::Grid;
use crate::passes::reshape::reshaped;
use crate::passes::transpose::transposed;

pub(super) fn transform(src: &Grid, direction: Direction) -> Result<Grid> {
    let shape = lengths::folded(src.shape().area());
    // Each step takes the place of the one before, so that few arrays are held at a time.
    let mut matrix = if src.shape() == shape {
        transform_along(src, Along::Columns, direction)?
    } else {
        transform_along(&reshaped(src, shape)?, Along::Columns, direction)?
    };
    // For the inverse, the two short transforms have between them divided by the whole length.
    let gain = direction.gain(1);
    matrix = multiply(&matrix, &twiddles(&src.context, shape)?, gain, shape)?;
    matrix = transform_along(&matrix, Along::Rows, direction)?;
    matrix = transposed(&matrix)?;
    if matrix.shape() == src.shape() {
        return Ok(matrix);
    }
    reshaped(&matrix, src.shape())
}

/// The factors of the second step.
fn twiddles(context: &Context, shape: Shape) -> Result<Grid> {
    let cols = shape.cols as u64;
    let entry = |index: u64| tables::root((index / cols) * (index % cols), shape.area());
    tables::remembered(context, "fft of four steps", shape, [0; 3], || {
        tables::upload(context, shape, entry)
    })
}
