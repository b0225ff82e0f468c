//! Cuts the output into pieces.
//!
//! It starts with one piece for each tile of the output. A piece is then cut in two, and so are its
//! halves, for as long as there is a reason to: see [`next_cut`].

use super::Parts;
use super::cut::Cut;
use super::job::Job;
use super::seam::seam_cut;
use super::slices::SLICES_IN_A_GROUP;
use super::source::Source;
use super::tiling::WORKGROUP_MULTIPLE;
use super::view::View;
use crate::error::{Result, error};
use crate::geom::{Rect, X, Y};
use crate::layout::{QUAD_MULTIPLE, ROW_ALIGNMENT};

/// The pieces of the job's region. Together they cover it once.
pub(super) fn pieces(job: &Job<'_>, slices: &[Rect]) -> Result<Parts<Rect>> {
    let mut pieces = Parts::new();
    let mut pending = Parts::new();
    for in_one_tile in job.region.cut_at_multiples(job.output.tile) {
        pending.push(in_one_tile);
        while let Some(piece) = pending.pop() {
            let Some(cut) = next_cut(job, piece, slices)? else {
                pieces.push(piece);
                continue;
            };
            let (before, after) = cut.split(piece);
            // The last one in is the first one out, so the pieces come out in order.
            pending.push(after);
            pending.push(before);
        }
    }
    Ok(pieces)
}

/// Where to cut `piece`, or none if it can run as it is.
fn next_cut(job: &Job<'_>, piece: Rect, slices: &[Rect]) -> Result<Option<Cut>> {
    // Seams come first: once their strips are cut off, most of a piece needs no staging texture.
    for source in job.sources {
        for axis in [X, Y] {
            if let Some(cut) = seam_cut(job, piece, source, axis) {
                return Ok(Some(cut));
            }
        }
    }
    for source in job.sources {
        if let Some(cut) = staging_cut(job, piece, source, slices)? {
            return Ok(Some(cut));
        }
    }
    Ok(size_cut(job, piece, slices))
}

/// A cut that shrinks what `piece` reads of `source`, if that is too large to gather.
fn staging_cut(
    job: &Job<'_>,
    piece: Rect,
    source: &Source,
    slices: &[Rect],
) -> Result<Option<Cut>> {
    let tiling = &source.tiling;
    if !tiling.is_tiled(X) && !tiling.is_tiled(Y) {
        return Ok(None);
    }
    // To read less along an axis of the input, halve the axis of the output that it follows.
    let read_less_along = |axis: usize| {
        let output_axis = source.footprint[axis].follows?;
        halve(job, piece, output_axis)
    };

    for &slice in slices {
        let reading = source.reading(piece, slice);
        if reading.tile.is_some() {
            continue;
        }
        let staged = reading.views.map(View::len);

        // A texture's sides are a hard limit: if no cut helps, the pass cannot run.
        for axis in [X, Y] {
            if staged[axis] <= tiling.tile[axis] {
                continue;
            }
            let Some(cut) = read_less_along(axis) else {
                let unit = if axis == X { "columns" } else { "rows" };
                return Err(error!(
                    LimitExceeded,
                    "one element reads {} {unit} of an input, but a texture holds only {} of them",
                    staged[axis],
                    tiling.tile[axis]
                ));
            };
            return Ok(Some(cut));
        }

        // Its bytes are a soft limit: if this cut cannot be made, the pool may still have room.
        let staged_bytes = padded_bytes(staged, tiling.layout.element_bytes(), ROW_ALIGNMENT);
        if staged_bytes > job.max_scratch {
            let [longer, _] = longer_axis_first(staged);
            if let Some(cut) = read_less_along(longer) {
                return Ok(Some(cut));
            }
        }
    }
    Ok(None)
}

/// A cut that shrinks a piece with too much work or too large a scratch texture.
fn size_cut(job: &Job<'_>, piece: Rect, slices: &[Rect]) -> Option<Cut> {
    if piece[X].len() > job.max_columns {
        return halve(job, piece, X);
    }
    let most_terms = slices.iter().map(|slice| slice.area()).max().unwrap_or(1);
    let terms_in_a_step = piece.area().saturating_mul(most_terms);
    let work = terms_in_a_step.saturating_mul(job.cost);

    // The limit is on each scratch texture by itself, so only the largest counts.
    let mut scratch_bytes = padded_bytes(
        piece.size(),
        job.scratch_per_element,
        job.scratch_row_multiple,
    );
    if slices.len() > 1 {
        let element_bytes = job.output.layout.lanes * size_of::<f32>();
        // A sum of very many slices holds one more for each level of groups, and they share the limit.
        let held = 1 + u64::from((slices.len() - 1).ilog(SLICES_IN_A_GROUP));
        scratch_bytes =
            scratch_bytes.max(held * padded_bytes(piece.size(), element_bytes, ROW_ALIGNMENT));
    }

    if work <= job.max_work && scratch_bytes <= job.max_scratch {
        return None;
    }
    let [longer, shorter] = longer_axis_first(piece.size());
    halve(job, piece, longer).or_else(|| halve(job, piece, shorter))
}

/// The memory for `size` elements, in rows that are padded to a multiple of `row_multiple` bytes.
fn padded_bytes(size: [usize; 2], element_bytes: usize, row_multiple: usize) -> u64 {
    let row = (size[X] as u64 * element_bytes as u64).next_multiple_of(row_multiple as u64);
    row * size[Y] as u64
}

/// A cut at or just past the middle of `piece`, or none if it is one quad wide or one row high.
fn halve(job: &Job<'_>, piece: Rect, axis: usize) -> Option<Cut> {
    let span = piece[axis];
    let half = span.len().div_ceil(2);
    // Cut at the roundest place that the piece is long enough for.
    let multiple = if half > WORKGROUP_MULTIPLE {
        WORKGROUP_MULTIPLE
    } else if span.len() > QUAD_MULTIPLE {
        QUAD_MULTIPLE
    } else {
        1
    };
    let at = span.start + half.next_multiple_of(multiple.max(job.align(axis)));
    (at < span.end).then_some(Cut { axis, at })
}

/// The two axes of a rectangle of `size`. A square is cut between rows, so there `Y` is first.
fn longer_axis_first(size: [usize; 2]) -> [usize; 2] {
    if size[X] > size[Y] { [X, Y] } else { [Y, X] }
}
