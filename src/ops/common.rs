//! What the ops that take any array share: their checks, and the way that they run.

use crate::error::{Result, ensure};
use crate::geom::Shape;
use crate::grid::Grid;
use crate::limits::MAX_INDEXED;

/// Runs work of about so many passes on the context of `src`. If its compute shaders are refused, it
/// runs again without them.
pub(super) fn run<R>(src: &Grid, passes: usize, work: impl Fn() -> Result<R>) -> Result<R> {
    let context = &src.context;
    context.in_passes(passes, || context.on_either_path(&work))
}

pub(super) fn ensure_indexable(shape: Shape) -> Result<()> {
    ensure!(
        shape.area() <= MAX_INDEXED,
        LimitExceeded,
        "an array of {shape} has more than the {MAX_INDEXED} elements that can be indexed"
    );
    Ok(())
}

/// Refuses `grid`, which the message calls `what`, unless it has the context and the shape of `model`,
/// and so many channels.
pub(super) fn ensure_alike(what: &str, grid: &Grid, model: &Grid, channels: usize) -> Result<()> {
    model.context.ensure_same(&grid.context, what)?;
    ensure!(
        grid.shape() == model.shape(),
        InvalidArgument,
        "{what} must be {}, but is {}",
        model.shape(),
        grid.shape()
    );
    ensure_channels(what, grid.channels(), channels)
}

pub(super) fn ensure_channels(what: &str, given: usize, wanted: usize) -> Result<()> {
    let plural = if wanted == 1 { "" } else { "s" };
    ensure!(
        given == wanted,
        InvalidArgument,
        "{what} must have {wanted} channel{plural}, but has {given}"
    );
    Ok(())
}
