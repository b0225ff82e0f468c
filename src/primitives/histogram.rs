//! Counts the values in each of some equal bins.
//!
//! Without atomics, it is a scatter whose keys are the bins. There are no values to add: a bin's count
//! is the distance between two searches.

use super::buffers::{self, atomics};
use super::builder::pass;
use super::digits::{self, EXACT_IN_A_FLOAT};
use super::folded::Folded;
use super::scatter::Cells;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Uniforms;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::shader::{BuiltIn, built_in};

static BIN: BuiltIn = built_in!(
    "bins",
    ["src"],
    ["primitives/bins.glsl", "primitives/bin.glsl"],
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
    let context = &values.grid.context;
    let pass = pass(context, &BIN).point(&values.grid);
    let keys = pass.make(values.grid.shape(), 1, |_, uniforms| {
        bins.set(uniforms);
    })?;

    // A bin's number is exact in a float, so it can be a single digit even past the radix.
    let cells = Cells::new(context, bins.count as u64)?;
    let keys = Folded::new(keys, values.len);
    cells.take_in(&keys, 1, |search, base| search.add_counts(base))?;
    cells.0.unfold(bins.shape())
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let bins = Bins {
        low: 1.0,
        high: 9.0,
        count: 4,
    };
    let src = exam.input_of(size, |at, _| digits::exam_number(at, 11) as f64 + 0.5);
    exam.floats("range", 3, &bins.range());
    exam.floats("bins", 2, &[bins.count as f32, bins.density()]);
    Answer::new(size, move |at, _| match src.at(at, 0) {
        value @ 1.0..9.0 => ((value - 1.0) / 2.0).floor(),
        _ => bins.count as f64,
    })
}
