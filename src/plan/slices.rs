//! Cuts the sum into slices.

use super::Parts;
use super::job::Job;
use super::tiling::round_down;
use crate::geom::{Rect, Span, X, Y};
use crate::layout::QUAD_MULTIPLE;

/// How many slices are added in one chain. Each addition may be off by 2^-24 of the sum, so this
/// many on each of a few levels stay well inside a bound of 1e-5.
pub(crate) const SLICES_IN_A_GROUP: usize = 32;

/// A sliding window reads about as many elements as its piece and its slice have together, and they
/// must fit in one staging texture. So each of the two gets half of a tile's side.
const SHARES_OF_A_TILE: usize = 2;

/// The slices of the job's sum, row by row.
///
/// No slice is larger than the shader can take. A tiled input adds a rule of its own:
///
/// - If its position depends on the sum alone, as in a matrix product, the sum is cut at the
///   input's seams. No slice then crosses one, and nothing has to be gathered.
/// - If it depends on the output too, as in a filter, each element meets a seam at a different
///   term, so no cut of the sum avoids it. Slices are kept short enough to gather instead.
///
/// # Example
/// A sum has 700 terms, the shader takes 256 at most, and the input's tiles are 300 wide.
///
/// - For a product, the seams give 0..300, 300..600 and 600..700. Cutting each of those to length
///   gives 0..256, 256..300, 300..556, 556..600 and 600..700.
/// - For a filter, half a tile is 150, or 148 in whole quads. That gives 0..148, 148..296,
///   296..444, 444..592 and 592..700.
pub(super) fn slices(job: &Job<'_>) -> Parts<Rect> {
    let all_columns = spans_along(job, X);
    let all_rows = spans_along(job, Y);

    let mut slices = Parts::new();
    for &rows in &all_rows {
        for &columns in &all_columns {
            slices.push(Rect([columns, rows]));
        }
    }
    slices
}

/// Cuts one axis of the sum.
fn spans_along(job: &Job<'_>, sum_axis: usize) -> Parts<Span> {
    let mut between_seams = Parts::from([Span::new(0, job.sum[sum_axis])]);
    let mut longest = job.max_slice[sum_axis];

    for source in job.sources {
        for axis in [X, Y] {
            let reach = source.footprint[axis];
            if reach.summed != Some(sum_axis) || !source.tiling.is_tiled(axis) {
                continue;
            }
            let tile_len = source.tiling.tile[axis];
            if reach.follows.is_some() {
                let share = round_down(tile_len / SHARES_OF_A_TILE, QUAD_MULTIPLE);
                longest = longest.min(share);
            } else {
                between_seams = cut_at_seams(&between_seams, tile_len);
            }
        }
    }

    let mut spans = Parts::new();
    for span in between_seams {
        spans.extend(span.chunks(longest));
    }
    spans
}

fn cut_at_seams(spans: &[Span], tile_len: usize) -> Parts<Span> {
    let mut shorter = Parts::new();
    for span in spans {
        shorter.extend(span.cut_at_multiples(tile_len));
    }
    shorter
}
