//! Taps in an unbroken line, summed from a window that slides through registers.

use crate::context::Context;
use crate::error::Result;
use crate::exam::{self, Answer, Exam};
use crate::exec::{Input, Pass, Shader};
use crate::geom::{Y, oriented};
use crate::grid::Grid;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static BUNDLES: BuiltIn = BuiltIn {
    name: "line filter",
    form: Form::Bundle,
    inputs: &["src"],
    files: &[glsl!("ops/filter_bundle.glsl")],
    numbers: &[],
    exam,
};
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "line filter",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("compute/filter_line.comp")],
    numbers: &[],
    exam,
};

/// The most taps in one pass: what the shaders' `weights` holds.
const MAX_TAPS: usize = 256;

/// The sizes of bundle that are worth trying, in quads.
pub(super) fn bundles(context: &Context) -> impl Iterator<Item = usize> {
    let crashes = context.caps().quirks.crashes_on_sliding_windows;
    let most = if crashes { 1 } else { context.bundle_quads() };
    [8, 4].into_iter().filter(move |&quads| quads <= most)
}

pub(super) fn bundle(axis: usize, quads: usize) -> Shader {
    Shader::bundles(&BUNDLES, oriented(axis, [quads, 1]))
}

/// `per_quad` is how many taps it takes to move by one quad along `axis`.
pub(super) fn workgroups(context: &Context, axis: usize, per_quad: usize) -> Shader {
    /// The most that ES 3.1 promises.
    const THREADS: usize = 128;
    /// The most taps by which the window slides at once. More would only unroll more code.
    const MAX_SLIDE: usize = 8;
    let [lines, run] = context.sizes(match (axis, per_quad) {
        (Y, _) => &tuning::FILTER_DOWN,
        (_, 1) => &tuning::FILTER_WIDE,
        _ => &tuning::FILTER_NARROW,
    });
    let covers = oriented(axis, [THREADS / lines * run, lines]);
    Shader::workgroups(&WORKGROUPS, THREADS, covers).define([
        ("LINES", lines),
        ("RUN", run),
        ("STEP", run.min(MAX_SLIDE) / per_quad),
        ("UNROLL_ALL", 1),
    ])
}

/// Applies `weights`, of which the first lies at the offset `first` along `axis`.
pub(super) fn run(
    shader: Shader,
    axis: usize,
    first: i64,
    weights: &[f32],
    input: Input<'_>,
    dst: &Grid,
) -> Result<()> {
    let sum = oriented(axis, [weights.len(), 1]);
    let weights = in_vectors(weights);
    // Every slice is a multiple of four taps long, so they all start at the same phase.
    let phase = first.rem_euclid(input.grid.tiling.align(axis) as i64);
    let shader = shader.define([("AXIS", axis), ("PHASE", phase as usize)]);
    Pass {
        sum,
        max_slice: [MAX_TAPS; 2],
        // A multiply-add, and a share of a fetch.
        cost: 2,
        uniforms: &|step, uniforms| {
            let slice = step.slice[axis];
            uniforms.ints("first", [first + slice.start as i64]);
            uniforms.ints("taps", [slice.len() as i64]);
            uniforms.floats(
                "weights",
                4,
                &weights[slice.start..slice.end.next_multiple_of(4)],
            );
        },
        ..Pass::new(shader, &[input])
    }
    .run(dst)
}

/// Pads weights to whole vectors of four.
fn in_vectors(weights: &[f32]) -> Vec<f32> {
    let mut padded = weights.to_vec();
    padded.resize(weights.len().next_multiple_of(4), 0.0);
    padded
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    // Where there is room, that is more than one slide of any window, with some taps left over.
    let reach = exam.max_reach().min(12);
    let taps = 2 * reach - 3;
    let size = exam.piece();
    let src = exam.input(size, reach);
    let axis = exam.define("AXIS");
    let first = exam.define("PHASE") as i64 - reach as i64;
    let weights = exam::weights(taps);
    exam.ints("first", [first]);
    exam.ints("taps", [taps as i64]);
    exam.floats("weights", 4, &in_vectors(&weights));
    Answer::new(size, move |at, lane| {
        let term = |(offset, &weight): (i64, &f32)| {
            let mut from = at;
            from[axis] += offset;
            f64::from(weight) * src.at(from, lane)
        };
        (first..).zip(&weights).map(term).sum()
    })
}
