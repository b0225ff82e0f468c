//! Taps at any offsets, summed from a list of uniforms.

use super::Taps;
use crate::context::Context;
use crate::error::Result;
use crate::exam::{self, Answer, Exam};
use crate::exec::{Input, Pass, Shader};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::shader::{BuiltIn, Form, glsl};

static LIST: BuiltIn = BuiltIn {
    name: "correlate",
    form: Form::Quad,
    inputs: &["src"],
    files: &[glsl!("ops/correlate.glsl")],
    numbers: &[glsl!("numbers/correlate.glsl")],
    exam,
};

/// The uniform vectors that a pass needs for itself.
const RESERVED_VECTORS: usize = 8;
/// A longer list would save few passes.
const LONGEST: usize = 120;
/// Old cards pay for each entry in instructions or in constants, and this many fit them. A list of
/// 32 or fewer is no smaller, since Mesa then unrolls its loop.
const SHORT: usize = 36;
/// So few that they fit when unrolled, even on a card that has no loops.
const TINY: usize = 2;
/// The work for one tap of one number: a fetch, its address and a multiply-add.
const TAP_COST: u64 = 4;

/// The lengths of list that are worth trying, the longest first.
pub(super) fn lengths(context: &Context) -> impl Iterator<Item = usize> {
    let vectors = context.caps().limits.uniform_vectors;
    let room = vectors
        .saturating_sub(RESERVED_VECTORS)
        .clamp(TINY, LONGEST);
    let shorter = [SHORT, TINY]
        .into_iter()
        .filter(move |&length| length < room);
    [room].into_iter().chain(shorter)
}

/// Applies the taps, at most `length` of them in each pass.
pub(super) fn run(taps: &Taps, length: usize, input: Input<'_>, dst: &Grid) -> Result<()> {
    let across = taps.bounds(X) != [0, 0];
    let defines = [("MAX_TAPS", length), ("ACROSS", across.into())];
    let shader = Shader::portable(&dst.context, &LIST).define(defines);

    let (first, sum) = taps.extent();
    let mut max_slice = [length, (length / sum[X]).max(1)];
    let mut cost = TAP_COST;
    if taps.len() <= length {
        // One slice takes them all, however thinly they are spread over their rectangle.
        max_slice = sum;
        cost = (TAP_COST * taps.len() as u64).div_ceil(sum[X] as u64 * sum[Y] as u64);
    }
    Pass {
        sum,
        max_slice,
        cost,
        uniforms: &|step, uniforms| {
            let numbers = taps.within(first, step.slice);
            uniforms.ints("count", [numbers.len() as i64 / 3]);
            uniforms.floats("taps", 3, &numbers);
        },
        ..Pass::new(shader, &[input])
    }
    .run(dst)
}

/// A full list, whose taps go round and round a square of three by three.
fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let src = exam.input(size, 1);
    let across = exam.define("ACROSS") as i64;
    let count = exam.define("MAX_TAPS");
    let tap = |(index, weight): (i64, f32)| {
        (
            [across * (index % 3 - 1), (index + index / 3) % 3 - 1],
            weight,
        )
    };
    let taps: Vec<_> = (0..).zip(exam::weights(count)).map(tap).collect();
    let numbers = taps
        .iter()
        .flat_map(|&([dx, dy], weight)| [dx as f32, dy as f32, weight]);
    exam.ints("count", [count as i64]);
    exam.floats("taps", 3, &numbers.collect::<Vec<_>>());
    Answer::new(size, move |[x, y], lane| {
        let term = |&([dx, dy], weight): &([i64; 2], f32)| {
            f64::from(weight) * src.at([x + dx, y + dy], lane)
        };
        taps.iter().map(term).sum()
    })
}
