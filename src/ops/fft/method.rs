//! Chooses how to transform an array's lines.
//!
//! Only two methods do a transform themselves, and they need smooth lines that each lie in one
//! texture. Every other method turns its problem into simpler ones, and comes back here.

use super::workgroups::Workgroups;
use super::{CHANNELS, Direction, bluestein, four_step, lengths, rounds};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Along, Rect, Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::passes::transpose::transposed;

#[derive(Debug)]
enum Method {
    /// With a pass for each round, along this axis.
    Rounds(usize),
    Workgroups(Workgroups),
    /// The lines fare better along the other axis: they are those of the transpose.
    Transposed(Along),
    /// One row, or one column, is all that the array has. The other name for its line is simpler.
    Renamed(Along),
    Bluestein,
    FourStep,
    /// Each row by itself, since it is too long for a texture and must be folded.
    RowByRow,
}

fn choose(context: &Context, shape: Shape, along: Along) -> Method {
    let is_smooth = lengths::is_smooth(along.len(shape));
    let Some(axis) = along.axis() else {
        return match shape {
            Shape { rows: 1, .. } if is_short(context, shape, X) => Method::Renamed(Along::Rows),
            Shape { cols: 1, .. } if is_short(context, shape, Y) => Method::Renamed(Along::Columns),
            _ if is_smooth => Method::FourStep,
            _ => Method::Bluestein,
        };
    };

    if !is_short(context, shape, axis) {
        return match along {
            _ if shape.xy()[1 - axis] == 1 => Method::Renamed(Along::All),
            Along::Rows => Method::RowByRow,
            _ => Method::Transposed(Along::Rows),
        };
    }
    if !is_smooth {
        return Method::Bluestein;
    }

    let workgroups = |shape: Shape, axis: usize| {
        let workgroups = Workgroups::new(context, axis, shape.xy()[axis]);
        workgroups.filter(|_| has_no_seam(context, shape, axis))
    };
    if let Some(workgroups) = workgroups(shape, axis) {
        return Method::Workgroups(workgroups);
    }
    // Two transposes and one pass are quicker than a pass for each round.
    if workgroups(shape.transposed(), 1 - axis).is_some() || !has_no_seam(context, shape, axis) {
        return Method::Transposed([Along::Columns, Along::Rows][axis]);
    }
    Method::Rounds(axis)
}

/// Whether each line along `axis` lies in one tile.
fn has_no_seam(context: &Context, shape: Shape, axis: usize) -> bool {
    let outline = Outline::floats(context, shape.xy(), CHANNELS);
    !outline.tiling().is_tiled(axis)
}

/// Whether a line along `axis`, with any padding that it needs, can lie in one tile: either as it
/// is, or in the transpose.
fn is_short(context: &Context, shape: Shape, axis: usize) -> bool {
    let mut size = shape.xy();
    let len = size[axis] as u64;
    if !lengths::is_smooth(len) {
        size[axis] = usize::try_from(lengths::padded(len)).unwrap_or(usize::MAX);
    }
    // No texture holds more than two elements to a texel. This also keeps the sizes below small.
    if size[axis] > 2 * context.caps().limits.texture_size {
        return false;
    }
    let padded = Shape::from_xy(size);
    has_no_seam(context, padded, axis) || has_no_seam(context, padded.transposed(), 1 - axis)
}

/// Returns the transform of each line of `src`, which holds floats.
pub(super) fn transform(src: &Grid, along: Along, direction: Direction) -> Result<Grid> {
    match choose(&src.context, src.shape(), along) {
        Method::Rounds(axis) => rounds::transform(src, axis, direction),
        Method::Workgroups(workgroups) => workgroups.transform(src, direction),
        Method::Transposed(along) => {
            let result = transform(&transposed(src)?, along, direction)?;
            transposed(&result)
        }
        Method::Renamed(along) => transform(src, along, direction),
        Method::Bluestein => bluestein::transform(src, along, direction),
        Method::FourStep => four_step::transform(src, direction),
        Method::RowByRow => row_by_row(src, direction),
    }
}

/// About how many passes [`transform`] takes, for its reports of progress.
pub(super) fn count_passes(context: &Context, shape: Shape, along: Along) -> usize {
    let count = |shape, along| count_passes(context, shape, along);
    match choose(context, shape, along) {
        Method::Rounds(axis) => rounds::radices(shape.xy()[axis]).len(),
        Method::Workgroups(_) => 1,
        Method::Transposed(along) => count(shape.transposed(), along) + 2,
        Method::Renamed(along) => count(shape, along),
        // Two transforms and three products.
        Method::Bluestein => 2 * count(bluestein::padded_shape(shape, along), along) + 3,
        Method::FourStep => {
            let matrix = lengths::folded(shape.area());
            // Two transforms, a product, a transpose, and a change of shape at each end.
            count(matrix, Along::Columns) + count(matrix, Along::Rows) + 4
        }
        Method::RowByRow => {
            let of_a_row = count(Shape::new(1, shape.cols), Along::All) + 2;
            shape.rows.saturating_mul(of_a_row)
        }
    }
}

fn row_by_row(src: &Grid, direction: Direction) -> Result<Grid> {
    let Shape { rows, cols } = src.shape();
    let dst = src.floats_like(src.shape())?;
    for row in 0..rows {
        let rect = Rect::at([0, row], [cols, 1]);
        let result = transform(&src.extract(rect, src.layout())?, Along::All, direction)?;
        dst.copy_from(rect, &result, [0, 0])?;
    }
    Ok(dst)
}
