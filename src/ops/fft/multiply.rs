//! Multiplies complex numbers by those of a table.

use super::{Gain, tables};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader, Step, Uniforms};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, built_in};

static MULTIPLY: BuiltIn = built_in!(
    "fft's product",
    ["src", "table"],
    ["ops/fft_multiply.glsl"],
    exam
);

/// An array of `shape`: `src` times `table`.
///
/// A table of one row, or of one column, is repeated. Where it is 0 so is the result, whatever
/// `src` holds. So `shape` may be smaller than that of `src`, or larger if the table pads it.
pub(super) fn multiply(src: &Grid, table: &Grid, gain: Gain, shape: Shape) -> Result<Grid> {
    let follows = table.tiling.size.map(|len| len > 1);
    let reach = |axis: usize| match follows[axis] {
        true => Reach::along(axis),
        false => Reach::all(1),
    };
    let inputs = [Input::point(src), Input::new(table, [X, Y].map(reach))];
    let set_uniforms = |_: &Step, uniforms: &Uniforms<'_>| {
        uniforms.ints("follows", follows.map(i64::from));
        uniforms.floats("gain", 2, &gain);
    };

    let dst = src.floats_like(shape)?;
    Pass {
        uniforms: &set_uniforms,
        ..Pass::new(Shader::portable(&src.context, &MULTIPLY), &inputs)
    }
    .run(&dst)?;
    Ok(dst)
}

/// Every row times the conjugate of one row.
fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let src = exam.input(size, 0);
    let table = exam.input([size[X], 1], 0);
    exam.ints("follows", [1, 0]);
    exam.floats("gain", 2, &[1.0, -1.0]);
    Answer::new(size, move |at, lane| {
        let conjugate = [table.at([at[X], 0], 0), -table.at([at[X], 0], 1)];
        tables::product([src.at(at, 0), src.at(at, 1)], conjugate)[lane]
    })
}
