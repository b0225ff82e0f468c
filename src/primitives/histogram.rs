//! Counts the values in each of some equal bins.
//!
//! Without atomics, it is a scatter whose keys are the bins. There are no values to add: a bin's count
//! is the distance between two searches. With few bins, each short row of the folded values is a batch,
//! and all the rows are sorted at once.

use super::buffers::{self, atomics};
use super::builder::pass;
use super::digits::{self, EXACT_IN_A_FLOAT};
use super::folded::{Folded, from_corner};
use super::network;
use super::reduce::{Terms, reduce};
use super::scatter::Cells;
use super::search::Search;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Uniforms;
use crate::geom::{Along, Shape, X, Y};
use crate::grid::Grid;
use crate::passes::fold::Fold;
use crate::passes::reshape::reshaped;
use crate::shader::{BuiltIn, built_in};

static BIN: BuiltIn = built_in!(
    "bins",
    ["src"],
    [
        "primitives/order.glsl",
        "primitives/bins.glsl",
        "primitives/bin.glsl"
    ],
    exam
);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bins {
    pub low: f32,
    pub high: f32,
    pub count: usize,
}

impl Bins {
    /// The bins for each unit of half a value. It is infinite if the range is too narrow for a float.
    pub fn density(self) -> f32 {
        let exact = 2.0 * self.count as f64 / (f64::from(self.high) - f64::from(self.low));
        // Rounding up sends a value that is exactly on an edge to the upper bin, where it belongs.
        let rounded = exact as f32;
        if f64::from(rounded) < exact {
            rounded.next_up()
        } else {
            rounded
        }
    }

    /// Sets what `glsl/primitives/bins.glsl` needs.
    pub(super) fn set(self, uniforms: &Uniforms<'_>) {
        uniforms.floats("range", 3, &self.range());
        uniforms.floats("bins", 2, &[self.count as f32, self.density()]);
    }

    fn range(self) -> [f32; 3] {
        [self.low, self.high, self.low / 2.0]
    }

    pub(super) fn shape(self) -> Shape {
        Shape::new(1, self.count)
    }
}

/// A row with the digits of each bin's count.
pub(crate) fn histogram(plane: &Grid, bins: Bins) -> Result<Grid> {
    let by_atomics = || atomics::histogram(plane, bins);
    let words = Some(bins.count as u64);
    buffers::or_portable(plane, words, by_atomics, || by_sorting(plane, bins))
}

fn by_sorting(plane: &Grid, bins: Bins) -> Result<Grid> {
    let context = &plane.context;
    let values = Folded::of(plane)?;
    let bound = values.len + 1;
    if values.len <= EXACT_IN_A_FLOAT {
        return digits::split(&counts(&values, bins)?, 0, bound);
    }

    // A float could not count them all, so the host adds up the counts of several parts.
    let mut totals = vec![0; bins.count];
    for part in values.parts(EXACT_IN_A_FLOAT) {
        let counts = counts(&values.part(part)?, bins)?;
        for (total, count) in totals
            .iter_mut()
            .zip(digits::read(&counts, counts.rect(), 1)?)
        {
            *total += count;
        }
    }
    digits::upload(context, bins.shape(), totals.into_iter(), bound)
}

/// A row with each bin's count as a float.
fn counts(values: &Folded<'_>, bins: Bins) -> Result<Grid> {
    /// Shorter rows would be sorted sooner, but make textures that are too thin.
    const SHORTEST_ROW: usize = 64;
    let context = &values.grid.context;
    // A row has as many values as there are bins, so searching it costs about a search for each value.
    let row_len = bins
        .count
        .next_power_of_two()
        .max(SHORTEST_ROW.min(values.width()));
    if row_len > values.width() {
        let cells = Cells::new(context, bins.count as u64)?;
        let keys = keys(values, bins)?;
        cells.take_in(&keys, 1, |_, search, base| search.counts(Some(base)))?;
        return cells.0.unfold(bins.shape());
    }

    let shape = Shape::new(values.len.div_ceil(row_len as u64) as usize, row_len);
    let in_rows = Folded::new(reshaped(&values.grid, shape)?, values.len);
    let keys = keys(&in_rows, bins)?;
    // The sort can use its memory.
    drop(in_rows);
    let sorted = network::sort_along(&keys.grid, X, 1)?;
    let of_each_row = Search::in_each_row(&sorted, bins.count).counts(None)?;
    reduce(Fold::Sum, Terms::of(&of_each_row), Along::Columns, 1.0)
}

/// Each value's bin. Its number is exact in a float, so it can be a single digit even past the radix.
fn keys(values: &Folded<'_>, bins: Bins) -> Result<Folded<'static>> {
    let pass = pass(&values.grid.context, &BIN).point(&values.grid);
    let grid = pass.make(values.grid.shape(), 1, |piece, uniforms| {
        bins.set(uniforms);
        uniforms.ints("end", from_corner(values.place(values.len), piece));
    })?;
    Ok(Folded::new(grid, values.len))
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let bins = Bins {
        low: 1.0,
        high: 9.0,
        count: 4,
    };
    let src = exam.input_of(size, |at, _| digits::exam_number(at, 11) as f64 + 0.5);
    exam.ints("end", [0, size[Y] as i64]);
    exam.floats("range", 3, &bins.range());
    exam.floats("bins", 2, &[bins.count as f32, bins.density()]);
    Answer::new(size, move |at, _| match src.at(at, 0) {
        value @ 1.0..9.0 => ((value - 1.0) / 2.0).floor(),
        _ => bins.count as f64,
    })
}
