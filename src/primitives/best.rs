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
        let digits = digits::count(&plane.context, along.len(plane.shape()));
        let mut records = self.first_records(plane, along, digits)?;
        while along.len(records.shape()) > 1 {
            let groups = Groups::to_fold(&[&records], next_axis(&records, along));
            records = self.of_groups(&records, groups, digits, 0)?;
        }
        lanes::select(&records, 1..1 + digits)
    }

    fn first_records(self, plane: &Grid, along: Along, digits: usize) -> Result<Grid> {
        // Workgroups number the values as they read them, which saves writing a record for each.
        if along != Along::Columns && groups::suit_workgroups(plane, X) {
            let row_worth = if along == Along::All {
                plane.shape().cols
            } else {
                0
            };
            return self.of_groups(plane, Groups::to_fold(&[plane], X), digits, row_worth);
        }
        match along.axis() {
            Some(axis) => records_along(plane, axis),
            None => {
                // The padding has the worst value there is and the last numbers, so it never wins.
                let worst = -self.direction() * f32::INFINITY;
                records_of(&Folded::of(plane)?, worst)?.grid.into_owned()
            }
        }
    }

    /// The best record of each group. `src` has records, or else values, of which each row adds
    /// `row_worth` to the numbers.
    fn of_groups(
        self,
        src: &Grid,
        groups: Groups,
        digits: usize,
        row_worth: usize,
    ) -> Result<Grid> {
        let context = &src.context;
        let mut pass = groups.pass(context, [&PORTABLE, &WORKGROUPS]);
        let mut layout = Layout::packed(context.floats(), 1 + digits);
        if groups.by_workgroups {
            pass = pass.define("RECORDS", (src.channels() > 1).into());
            pass = pass.define("DIGITS", digits);
            layout = Layout::wide(context.floats(), 1 + digits);
        }

        let dst = Grid::new(context, groups.shape(src.shape()), layout)?;
        let pass = pass.input(src, groups.footprint());
        pass.run(&dst, |piece, uniforms| {
            groups.set(uniforms, src.shape(), piece);
            uniforms.floats("direction", 1, &[self.direction()]);
            let first = piece[Y].start * row_worth + piece[X].start * groups.len;
            uniforms.ints("numbers", [first as i64, row_worth as i64]);
            uniforms.ints("radix", [digits::radix(context) as i64]);
        })?;
        Ok(dst)
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let groups = ExamGroups::new(exam);
    let axis = exam.define("AXIS");
    let digits = exam.output().channels - 1;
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
        match lane {
            0 => src.at(least, 0),
            _ => digit(least[axis] as usize, lane - 1),
        }
    })
}
