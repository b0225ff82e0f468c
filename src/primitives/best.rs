//! The place of the least or the greatest value in each line.
//!
//! It is a reduction of records: each value carries its number along. The first of equal values wins,
//! and a NaN wins over all.

use super::digits::{self, EXAM_RADIX, exam_digit};
use super::folded::Folded;
use super::groups::{self, ExamGroups, Groups};
use super::lanes;
use super::numbering::{records_along, records_of};
use super::reduce::next_axis;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::{Along, X, Y};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::shader::{BuiltIn, Form, built_in, glsl};

static PORTABLE: BuiltIn = built_in!(
    "argmin or argmax",
    ["src"],
    [
        "primitives/order.glsl",
        "primitives/groups.glsl",
        "primitives/best.glsl"
    ],
    exam
);
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "argmin or argmax",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[
        glsl!("compute/ranks.glsl"),
        glsl!("compute/lines.glsl"),
        glsl!("compute/best_line.comp"),
    ],
    numbers: &[],
    exam,
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Best {
    Least,
    Greatest,
}

impl Best {
    /// What a value is multiplied by, so that the best is the greatest.
    fn direction(self) -> f32 {
        match self {
            Self::Least => -1.0,
            Self::Greatest => 1.0,
        }
    }

    /// The digits of the best value's place in each line of a plane.
    pub fn places(self, plane: &Grid, along: Along) -> Result<Grid> {
        let contest = Contest {
            best: self,
            along,
            digits: digits::count(&plane.context, along.len(plane.shape())),
        };
        contest.run(plane)
    }
}

struct Contest {
    best: Best,
    along: Along,
    digits: usize,
}

impl Contest {
    fn run(&self, plane: &Grid) -> Result<Grid> {
        let mut winners = self.first_round(plane)?;
        while self.along.len(winners.shape()) > 1 {
            winners = self.round(&winners, next_axis(&winners, self.along))?;
        }
        if winners.channels() == self.digits {
            return Ok(winners);
        }
        lanes::select(&winners, 1..1 + self.digits)
    }

    fn first_round(&self, plane: &Grid) -> Result<Grid> {
        // Workgroups number the values as they read them, which saves writing a record for each.
        if self.along != Along::Columns && groups::suit_workgroups(plane, X) {
            return self.round(plane, X);
        }
        match self.along.axis() {
            Some(axis) => records_along(plane, axis),
            None => {
                // The padding has the worst value there is and the last numbers, so it never wins.
                let worst = -self.best.direction() * f32::INFINITY;
                records_of(&Folded::of(plane)?, worst)?.grid.into_owned()
            }
        }
    }

    /// The best record of each group of `src`, which has records or plain values. If workgroups take
    /// the last round, they give the digits alone.
    fn round(&self, src: &Grid, axis: usize) -> Result<Grid> {
        let context = &src.context;
        let groups = Groups::to_fold(&[src], axis);
        let shape = groups.shape(src.shape());
        let mut pass = groups.pass(context, [&PORTABLE, &WORKGROUPS]);
        let mut layout = Layout::packed(context.floats(), 1 + self.digits);
        if groups.by_workgroups {
            // A workgroup writes whole quads, which only in a single column have one element each.
            let is_last = self.along.len(shape) == 1 && shape.cols == 1;
            pass = pass.define("RECORDS", (src.channels() > 1).into());
            pass = pass.define("DIGITS", self.digits);
            pass = pass.define("LAST", is_last.into());
            layout = if is_last {
                Layout::packed(context.floats(), self.digits)
            } else {
                Layout::wide(context.floats(), 1 + self.digits)
            };
        }

        let row_worth = if self.along == Along::All {
            src.shape().cols
        } else {
            0
        };
        let dst = Grid::new(context, shape, layout)?;
        let pass = pass.input(src, groups.footprint());
        pass.run(&dst, |piece, uniforms| {
            groups.set(uniforms, src.shape(), piece);
            uniforms.floats("direction", 1, &[self.best.direction()]);
            let first = piece[Y].start * row_worth + piece[X].start * groups.len;
            uniforms.ints("numbers", [first as i64, row_worth as i64]);
            uniforms.ints("radix", [digits::radix(context) as i64]);
        })?;
        Ok(dst)
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let mut groups = ExamGroups::new(exam);
    let axis = exam.define("AXIS");
    let skipped = exam.define("LAST");
    if skipped == 1 && axis == Y {
        groups.size[X] = 1;
    }
    let digits = exam.output().channels + skipped - 1;
    // A single digit holds any number here, since no radix is applied to it.
    let digit = move |number: usize, lane| match digits {
        1 => number as f64,
        _ => exam_digit(number, digits, lane),
    };
    let src = exam.input_of(groups.size, |at, lane| match lane {
        0 => digits::exam_number(at, 23) as f64,
        _ => digit(at[axis], lane - 1),
    });
    exam.floats("direction", 1, &[-1.0]);
    exam.ints("numbers", [0, 0]);
    exam.ints("radix", [EXAM_RADIX as i64]);

    Answer::new(groups.output_size(), move |at, lane| {
        let members = groups.members(at);
        let least = members.min_by(|&a, &b| src.at(a, 0).total_cmp(&src.at(b, 0)));
        let least = least.expect("no group is empty");
        match skipped + lane {
            0 => src.at(least, 0),
            channel => digit(least[axis] as usize, channel - 1),
        }
    })
}
