//! Runs passes one after another, each reading what the last wrote.

use crate::error::Result;
use crate::grid::Grid;

/// Reads the first grid and overwrites the second.
pub(crate) type Stage<'a> = Box<dyn Fn(&Grid, &Grid) -> Result<()> + 'a>;

/// Takes `src` through `stages` into `dst`, whose shape and channels they all write.
///
/// They ping-pong between `dst` and one scratch array; between two, if `dst` cannot hold floats.
pub(crate) fn run(src: &Grid, dst: &Grid, stages: &[Stage<'_>]) -> Result<()> {
    let Some(last) = stages.len().checked_sub(1) else {
        return dst.copy_from(dst.rect(), src, [0, 0]);
    };
    let scratch = |needed: bool| needed.then(|| dst.floats_like(dst.shape())).transpose();
    let (odd, even) = (
        scratch(last >= 1)?,
        scratch(last >= 2 && !dst.holds_floats())?,
    );
    let mut from = src;
    for (index, stage) in stages.iter().enumerate() {
        let to = match last - index {
            0 => None,
            left if left % 2 == 1 => odd.as_ref(),
            _ => even.as_ref(),
        };
        let to = to.unwrap_or(dst);
        dst.context
            .as_part(index, stages.len(), || stage(from, to))?;
        from = to;
    }
    Ok(())
}
