//! The pass that swaps rows and columns.

use crate::error::Result;
use crate::exec::{Input, MOVE, Pass, Shader, exam_of_move};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::plan::{Footprint, Reach};
use crate::shader::{BuiltIn, Form, glsl};

static WORKGROUPS: BuiltIn = BuiltIn {
    name: "transpose",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("compute/transpose.comp")],
    numbers: &[],
    exam: exam_of_move,
};

/// How an element of the result reads the input.
pub(crate) fn footprint() -> Footprint {
    [Reach::along(Y), Reach::along(X)]
}

/// The transpose of `src`, in floats.
pub(crate) fn transposed(src: &Grid) -> Result<Grid> {
    let dst = src.floats_like(src.shape().transposed())?;
    run(src, &dst, None)?;
    Ok(dst)
}

/// Writes the transpose of `src`, plus a multiple of `base`.
pub(crate) fn run(src: &Grid, dst: &Grid, base: Option<(Input<'_>, f32)>) -> Result<()> {
    let inputs = [Input::new(src, footprint())];
    src.context.on_either_path(|| {
        let pass = Pass {
            base,
            // It only moves numbers.
            cost: 2,
            ..Pass::new(shader(src, dst).define([("TRANSPOSE", 1)]), &inputs)
        };
        pass.run(dst)
    })
}

fn shader(src: &Grid, dst: &Grid) -> Shader {
    /// A workgroup's invocations across: four quads are 64 bytes, which memory moves at once.
    const THREADS_X: usize = 4;

    // The workgroups turn whole quads, so every piece must start on a multiple of four rows.
    let is_tiled = |grid: &Grid| grid.tiling.is_tiled(X) || grid.tiling.is_tiled(Y);
    if !src.context.uses_compute() || is_tiled(src) || is_tiled(dst) {
        return Shader::portable(&src.context, &MOVE);
    }
    // An invocation turns a square of this side, so with a larger one fewer are needed.
    let side = src.layout().per_quad();
    let threads = if side == 1 { 128 } else { 64 };
    let covers = [THREADS_X, threads / THREADS_X * side];
    Shader::workgroups(&WORKGROUPS, threads, covers)
        .define([("THREADS_X", THREADS_X), ("UNROLL_ALL", 1)])
}
