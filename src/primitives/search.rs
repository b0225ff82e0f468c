//! Each element of the output looks for its own number among sorted keys.
//!
//! This is how a fragment shader scatters. It cannot send a value to a cell, but once the values are
//! sorted by their cells, each cell can find its own by binary search.

use super::builder::{PassBuilder, pass};
use super::digits::{self, exam_keys};
use super::folded::{Folded, Part};
use super::numbering::Numbering;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Input;
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, built_in};

static SEARCH: BuiltIn = built_in!(
    "binary search",
    ["keys"],
    [
        "primitives/digits.glsl",
        "primitives/numbering.glsl",
        "primitives/window.glsl",
        "primitives/search.glsl"
    ],
    exam
);

/// A search by each element of a plane for its own number. Each result is such a plane.
pub(super) struct Search<'a> {
    keys: &'a Grid,
    /// The channels of a key.
    digits: usize,
    /// The keys that one element searches.
    window: Part,
    /// The plane, and how it is numbered.
    shape: Shape,
    numbering: Numbering,
}

impl<'a> Search<'a> {
    /// By each number of a part of a folded line, in sorted keys that are no longer than a window.
    pub fn new(keys: &'a Folded<'_>, digits: usize, numbers: Part) -> Self {
        Self {
            keys: &keys.grid,
            digits,
            window: keys.whole(),
            shape: numbers.shape(),
            numbering: Numbering::Folded {
                width: numbers.width,
                first: numbers.start,
            },
        }
    }

    /// By the numbers below `count`, in each row of a plane of keys. The rows are sorted, and their
    /// length is a power of two.
    pub fn in_each_row(keys: &'a Grid, count: usize) -> Self {
        let Shape { rows, cols } = keys.shape();
        Self {
            keys,
            digits: 1,
            window: Part {
                width: cols,
                start: 0,
                len: cols as u64,
            },
            shape: Shape::new(rows, count),
            numbering: Numbering::Axis(X),
        }
    }

    /// How many keys are no greater than each number.
    pub fn counts_up_to(&self) -> Result<Grid> {
        self.run(self.pass(), 0.0, false)
    }

    /// How many keys equal each number, plus any `base`.
    pub fn counts(&self, base: Option<Input<'_>>) -> Result<Grid> {
        // Subtracting first keeps every sum small enough to be exact.
        let mut subtract = self.pass().times(-1.0);
        if let Some(base) = base {
            subtract = subtract.plus(base);
        }
        let less_those_below = self.run(subtract, -1.0, false)?;
        let add = self.pass().plus(Input::point(&less_those_below));
        self.run(add, 0.0, false)
    }

    /// The index of the last key that equals each number, or -1.
    pub fn last_equal(&self) -> Result<Grid> {
        self.run(self.pass(), 0.0, true)
    }

    fn is_by_rows(&self) -> bool {
        matches!(self.numbering, Numbering::Axis(_))
    }

    fn pass(&self) -> PassBuilder<'_> {
        let mut footprint = self.window.anywhere();
        if self.is_by_rows() {
            footprint[Y] = Reach::along(Y);
        }
        let probes = self.window.len.ilog2() as usize + 1;
        let pass = pass(&self.keys.context, &SEARCH).define("DIGITS", self.digits);
        pass.input(self.keys, footprint).reads(2 * probes)
    }

    fn run(&self, pass: PassBuilder<'_>, shift: f32, wants_equal: bool) -> Result<Grid> {
        let context = &self.keys.context;
        let first_stride = 1_u64 << self.window.len.ilog2();
        pass.make(self.shape, 1, |piece, uniforms| {
            digits::set_radix(uniforms, context);
            self.numbering.set(uniforms, context, piece);
            self.window.set_window(uniforms);
            uniforms.floats("shift", 1, &[shift]);
            uniforms.floats("first_stride", 1, &[first_stride as f32]);
            uniforms.ints("wants_equal", [wants_equal.into()]);
            uniforms.ints("by_rows", [self.is_by_rows().into()]);
        })
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    const WIDTH: usize = 4;
    const LEN: usize = 11;
    let size = [WIDTH, LEN.div_ceil(WIDTH)];
    // With two digits, the keys go past the radix.
    let digits = exam.define("DIGITS");
    let key = move |index: usize| index * 2 / 3 * digits;
    exam_keys(exam, size, |at| key(at[Y] * WIDTH + at[X].min(WIDTH - 1)));

    let window = Part {
        width: WIDTH,
        start: 0,
        len: LEN as u64,
    };
    window.set_exam_window(exam);
    let numbering = Numbering::Folded {
        width: WIDTH,
        first: 0,
    };
    numbering.set_exam(exam);
    exam.floats("shift", 1, &[0.0]);
    exam.floats("first_stride", 1, &[(1 << LEN.ilog2()) as f32]);
    exam.ints("wants_equal", [0]);
    exam.ints("by_rows", [0]);
    Answer::new(size, move |at, _| {
        let number = at[Y] as usize * WIDTH + at[X] as usize;
        (0..LEN).filter(|&index| key(index) <= number).count() as f64
    })
}
