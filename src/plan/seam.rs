//! Cuts off the strips of the output whose reads cross a seam.
//!
//! If any element of a piece reads across a seam, all that the piece reads must be gathered. Only
//! the elements near the seam do so. Once they are a piece of their own, a *strip*, the rest reads
//! its tile where it lies.

use super::cut::Cut;
use super::job::Job;
use super::source::Source;
use crate::border::Edge;
use crate::geom::{Rect, Span};

/// A strip is cut off only if this many would fit in a tile. Each costs steps of its own, which
/// pays when it spares most of the tile from being copied, and so only when the strip is thin.
const MIN_STRIPS_PER_TILE: i64 = 8;

/// A cut that parts the elements of `piece` whose reads cross a seam from those whose reads do not.
/// It looks at the seams along one `axis` of one input.
///
/// # Example
/// A row of 2000 floats, four to a quad, has a seam at 1024. Each output reads five elements to
/// either side.
///
/// - Output 1019 is the first that reads as far as 1024. Rounded down to a quad, that is 1016.
/// - Output 1029 is the first that reads nothing before 1024. Rounded up to a quad, that is 1032.
///
/// So the strip is 1016..1032. The output's own tiles have made the pieces 0..1024 and 1024..2000
/// already. The first is cut at 1016 and the second at 1032, and only 16 outputs need a gather.
pub(super) fn seam_cut(job: &Job<'_>, piece: Rect, source: &Source, axis: usize) -> Option<Cut> {
    let reach = source.footprint[axis];
    // If every output reads the same positions, no cut can part them.
    let output_axis = reach.follows?;
    // What follows needs each output to read a whole number of positions past the one before.
    let (stride, denominator) = reach.scale;
    if denominator != 1 {
        return None;
    }

    // The array's two ends count as seams if border code is to be kept to strips. They also do if
    // a tiled array wraps, since a read past one end then lands in another tile.
    let is_tiled = source.tiling.is_tiled(axis);
    let wraps = source.edges[axis] == Edge::Wrap;
    let ends_are_seams = job.split_borders || (is_tiled && wraps);
    if !is_tiled && !ends_are_seams {
        return None;
    }

    let outputs = piece[output_axis];
    let need = reach.need(piece, Rect::whole(job.sum));
    let stride = stride as i64;
    let first_output = outputs.start as i64;
    let last_output = outputs.end as i64 - 1;
    let reads = Reads {
        stride,
        low: need.low - first_output * stride,
        high: need.high - last_output * stride,
    };
    let array_len = source.tiling.size[axis] as i64;
    let tile_len = source.tiling.tile[axis] as i64;
    let strip_len = reads.high - reads.low;
    if strip_len * MIN_STRIPS_PER_TILE > tile_len.min(array_len) {
        return None;
    }

    let cut_beside = |seam: i64| {
        let is_crossed = need.low < seam && seam <= need.high;
        if !is_crossed {
            return None;
        }
        let strip_edges = reads.strip_edges(seam, job.align(output_axis));
        let at = first_within(outputs, strip_edges)?;
        Some(Cut {
            axis: output_axis,
            at,
        })
    };

    // Every tile that the piece reads, apart from the first, begins at a seam.
    let first_tile = need.low.max(0) / tile_len;
    let last_tile = need.high.min(array_len - 1) / tile_len;
    for tile in first_tile + 1..=last_tile {
        if let Some(cut) = cut_beside(tile * tile_len) {
            return Some(cut);
        }
    }
    if ends_are_seams {
        return cut_beside(0).or_else(|| cut_beside(array_len));
    }
    None
}

/// Over the whole sum, output `i` reads the input from `i * stride + low` to `i * stride + high`.
struct Reads {
    stride: i64,
    low: i64,
    high: i64,
}

impl Reads {
    /// The start and the end of the outputs that read on both sides of `seam`, moved outward to
    /// multiples of `align`. Either may lie outside the output.
    fn strip_edges(&self, seam: i64, align: usize) -> [i64; 2] {
        let first_to_reach_it = div_up(seam - self.high, self.stride);
        let first_wholly_past_it = div_up(seam - self.low, self.stride);

        let align = align as i64;
        let start = div_down(first_to_reach_it, align) * align;
        let end = div_up(first_wholly_past_it, align) * align;
        [start, end]
    }
}

/// The first of `positions` at which a cut would leave some of `outputs` on either side.
fn first_within(outputs: Span, positions: [i64; 2]) -> Option<usize> {
    for at in positions {
        if (outputs.start as i64) < at && at < outputs.end as i64 {
            return Some(at as usize);
        }
    }
    None
}

/// Divides and rounds down, even below zero, where `/` would round up.
fn div_down(value: i64, divisor: i64) -> i64 {
    value.div_euclid(divisor)
}

/// Divides and rounds up.
fn div_up(value: i64, divisor: i64) -> i64 {
    div_down(value + divisor - 1, divisor)
}
