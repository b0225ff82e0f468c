//! Swapping rows and columns.

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::exec::{Input, MOVE, Pass, Shader, exam_of_move};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::host::{Element, HostView, HostViewMut};
use crate::op::{self, Corners, Op};
use crate::plan::{Footprint, Reach};
use crate::shader::{BuiltIn, Form, glsl};
use crate::stream::{Stream, Summary};

static WORKGROUPS: BuiltIn = BuiltIn {
    name: "transpose",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("compute/transpose.comp")],
    numbers: &[],
    exam: exam_of_move,
};

pub(super) struct Transpose;

impl Op for Transpose {
    fn shape(&self, input: Shape) -> Shape {
        input.transposed()
    }

    fn reach(&self) -> Footprint {
        [Reach::along(Y), Reach::along(X)]
    }

    fn run(&self, src: &Grid, dst: &Grid, _: Corners) -> Result<()> {
        self.run_onto(src, dst, None)
    }
}

impl Transpose {
    /// Writes the transpose of `src`, plus a multiple of `base`.
    pub fn run_onto(&self, src: &Grid, dst: &Grid, base: Option<(Input<'_>, f32)>) -> Result<()> {
        let inputs = [Input::new(src, self.reach())];
        src.context.on_either_path(|| {
            Pass {
                base,
                // It only moves numbers.
                cost: 2,
                ..Pass::new(shader(src, dst).define([("TRANSPOSE", 1)]), &inputs)
            }
            .run(dst)
        })
    }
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

/// Returns `src` with its rows as columns.
///
/// # Errors
/// Only those of every op.
pub fn transpose<T: Element>(src: &Array2<T>) -> Result<Array2<T>> {
    src.inner.transpose().map(Array2::wrap)
}

/// As [`transpose`], into `dst`.
///
/// # Errors
/// Only those of every op.
pub fn transpose_into<T: Element>(src: &Array2<T>, dst: &mut Array2<T>) -> Result<()> {
    src.inner.transpose_into(&mut dst.inner)
}

impl DynArray {
    /// As [`ops::transpose`](transpose), with its errors.
    pub fn transpose(&self) -> Result<Self> {
        op::allocate(&Transpose, self)
    }

    /// As [`ops::transpose_into`](transpose_into), with its errors.
    pub fn transpose_into(&self, dst: &mut Self) -> Result<()> {
        op::overwrite(&Transpose, self, dst)
    }
}

impl Stream {
    /// As [`ops::transpose_into`](transpose_into).
    pub fn transpose(&self, src: HostView<'_>, dst: HostViewMut<'_>) -> Result<Summary> {
        self.apply(&Transpose, src, dst)
    }
}
