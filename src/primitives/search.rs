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
use crate::geom::{X, Y};
use crate::grid::Grid;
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

/// A search for each number of a part of a folded line. Each result is a plane of that part's shape.
pub(super) struct Search<'a> {
    /// Sorted, and no longer than a window.
    pub keys: &'a Folded<'a>,
    /// The channels of a key.
    pub digits: usize,
    pub numbers: Part,
}

impl Search<'_> {
    /// How many keys are no greater than each number.
    pub fn counts_up_to(&self) -> Result<Grid> {
        self.run(self.pass(), 0.0, false)
    }

    /// `base`, plus how many keys equal each number.
    pub fn add_counts(&self, base: Input<'_>) -> Result<Grid> {
        // Subtracting first keeps every sum small enough to be exact.
        let less_those_below = self.run(self.pass().times(-1.0).plus(base), -1.0, false)?;
        self.run(
            self.pass().plus(Input::point(&less_those_below)),
            0.0,
            false,
        )
    }

    /// The index of the last key that equals each number, or -1.
    pub fn last_equal(&self) -> Result<Grid> {
        self.run(self.pass(), 0.0, true)
    }

    fn pass(&self) -> PassBuilder<'_> {
        let keys = &*self.keys.grid;
        let probes = self.keys.len.ilog2() as usize + 1;
        let pass = pass(&keys.context, &SEARCH).define("DIGITS", self.digits);
        pass.input(keys, self.keys.whole().anywhere())
            .reads(2 * probes)
    }

    fn run(&self, pass: PassBuilder<'_>, shift: f32, wants_equal: bool) -> Result<Grid> {
        let context = &self.keys.grid.context;
        let numbering = Numbering::Folded {
            width: self.numbers.width,
            first: self.numbers.start,
        };
        let first_stride = 1_u64 << self.keys.len.ilog2();
        pass.make(self.numbers.shape(), 1, |piece, uniforms| {
            digits::set_radix(uniforms, context);
            numbering.set(uniforms, context, piece);
            self.keys.whole().set_window(uniforms);
            uniforms.floats("shift", 1, &[shift]);
            uniforms.floats("first_stride", 1, &[first_stride as f32]);
            uniforms.ints("wants_equal", [wants_equal.into()]);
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
    Answer::new(size, move |at, _| {
        let number = at[Y] as usize * WIDTH + at[X] as usize;
        (0..LEN).filter(|&index| key(index) <= number).count() as f64
    })
}
