//! Runs passes one after another, each reading what the last wrote.

use crate::error::Result;
use crate::grid::{Grid, Outline};

/// Reads the first grid and overwrites the second.
pub(crate) type Stage<'a> = Box<dyn Fn(&Grid, &Grid) -> Result<()> + 'a>;

/// How many scratch arrays so many stages need. They ping-pong between the output and one array;
/// between two, if the output cannot hold floats.
fn scratch_arrays(stages: usize, dst: Outline<'_>) -> usize {
    let most = if dst.holds_floats() { 1 } else { 2 };
    stages.saturating_sub(1).min(most)
}

/// The bytes that [`run`] holds for so many stages.
pub(crate) fn scratch(stages: usize, dst: Outline<'_>) -> u64 {
    scratch_arrays(stages, dst) as u64 * dst.floats_like(dst.size).bytes()
}

/// Takes `src` through `stages` into `dst`, whose shape and channels they all write.
pub(crate) fn run(src: &Grid, dst: &Grid, stages: &[Stage<'_>]) -> Result<()> {
    if stages.is_empty() {
        return dst.copy_from(dst.rect(), src, [0, 0]);
    }
    let mut scratch = Vec::new();
    for _ in 0..scratch_arrays(stages.len(), dst.outline()) {
        scratch.push(dst.floats_like(dst.shape())?);
    }
    let mut from = src;
    for (index, stage) in stages.iter().enumerate() {
        // Counted from the end, so that the last stage lands in `dst`.
        let to = match stages.len() - 1 - index {
            0 => dst,
            later if later % 2 == 1 => &scratch[0],
            _ => scratch.get(1).unwrap_or(dst),
        };
        dst.context
            .as_part(index, stages.len(), || stage(from, to))?;
        from = to;
    }
    Ok(())
}
