//! The number of each position in its line, and records that carry it.

use super::builder::pass;
use super::digits::{self, EXAM_RADIX, exam_digit};
use super::folded::{Folded, from_corner};
use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Uniforms;
use crate::geom::{Rect, X, Y};
use crate::grid::Grid;
use crate::shader::{BuiltIn, built_in};

static RECORDS: BuiltIn = built_in!(
    "numbering",
    ["src"],
    [
        "primitives/order.glsl",
        "primitives/numbering.glsl",
        "primitives/records.glsl"
    ],
    exam
);

/// How the positions of a grid are numbered.
#[derive(Clone, Copy, Debug)]
pub(super) enum Numbering {
    /// From 0, along an axis.
    Axis(usize),
    /// In row order, in rows of `width`, from a number that starts a row.
    Folded { width: usize, first: u64 },
}

impl Numbering {
    /// Sets what `glsl/primitives/numbering.glsl` needs for a piece.
    pub fn set(self, uniforms: &Uniforms<'_>, context: &Context, piece: Rect) {
        for (name, numbers) in self.uniforms(digits::radix(context), piece.corner()) {
            uniforms.floats(name, numbers.len(), &numbers);
        }
    }

    pub fn set_exam(self, exam: &mut Exam<'_>) {
        for (name, numbers) in self.uniforms(EXAM_RADIX as u64, [0, 0]) {
            exam.floats(name, numbers.len(), &numbers);
        }
    }

    /// # Example
    /// With a radix of 4096 and rows of 64, the high digit goes up every 64 rows. A piece whose corner
    /// is in row 130 starts with a high digit of 2, and 2 rows into the period.
    fn uniforms(self, radix: u64, corner: [usize; 2]) -> [(&'static str, Vec<f32>); 3] {
        let (major, step, start, minor) = match self {
            Self::Axis(axis) => (axis, 1, corner[axis] as u64, 0.0),
            Self::Folded { width, first } => {
                let width = width as u64;
                (Y, width, first / width + corner[Y] as u64, 1.0)
            }
        };
        let period = radix / step;
        let is_major = |axis: usize| f32::from(axis == major);
        let [high, within] = [start / period, start % period].map(|number| number as f32);
        [
            ("worth", vec![is_major(X), is_major(Y), step as f32, minor]),
            ("corner", vec![high, within, corner[X] as f32]),
            ("period", vec![period as f32, (period as f32).recip()]),
        ]
    }
}

/// A record for each element of a plane: its value, and its place along `axis`.
pub(super) fn records_along(plane: &Grid, axis: usize) -> Result<Grid> {
    let size = plane.shape().xy();
    // The end lies past the last row, so there is no padding.
    let end = [0, size[Y]];
    records(plane, Numbering::Axis(axis), size[axis] as u64, end, 0.0)
}

/// A record for each element of a folded plane. Those of the padding have the value `padding`.
pub(super) fn records_of(line: &Folded<'_>, padding: f32) -> Result<Folded<'static>> {
    let numbering = Numbering::Folded {
        width: line.width(),
        first: 0,
    };
    let grid = records(
        &line.grid,
        numbering,
        line.len,
        line.place(line.len),
        padding,
    )?;
    Ok(Folded::new(grid, line.len))
}

fn records(
    plane: &Grid,
    numbering: Numbering,
    len: u64,
    end: [usize; 2],
    padding: f32,
) -> Result<Grid> {
    let context = &plane.context;
    let channels = 1 + digits::count(context, len);
    let pass = pass(context, &RECORDS).point(plane);
    pass.make(plane.shape(), channels, |piece, uniforms| {
        numbering.set(uniforms, context, piece);
        uniforms.ints("end", from_corner(end, piece));
        uniforms.floats("padding", 1, &[padding]);
    })
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    const WIDTH: usize = 4;
    const LEN: usize = 11;
    const PADDING: f32 = 2.0;
    let size = [WIDTH, LEN.div_ceil(WIDTH)];
    let digits = exam.output().channels - 1;
    let src = exam.input(size, 0);
    let numbering = Numbering::Folded {
        width: WIDTH,
        first: 0,
    };
    numbering.set_exam(exam);
    exam.ints("end", [(LEN % WIDTH) as i64, (LEN / WIDTH) as i64]);
    exam.floats("padding", 1, &[PADDING]);
    Answer::new(size, move |at, lane| {
        let number = at[Y] as usize * WIDTH + at[X] as usize;
        match lane {
            0 if number < LEN => src.at(at, 0),
            0 => f64::from(PADDING),
            _ => exam_digit(number, digits, lane - 1),
        }
    })
}
