//! Transforms smooth lines that each lie in one texture, by Stockham's method.
//!
//! There is a *round* for each factor of the length `n`, and that factor is its *radix*. Before a
//! round, the line is a series of finished transforms, each of `span` elements. The round joins
//! them, `radix` at a time, into transforms of `wide = span * radix`:
//!
//! ```text
//! out[i] = sum over r < radix of  in[i / wide * span + i % span + r * n / radix]
//!                                 * exp(-2 pi i * r * (i % wide) / wide)
//! ```
//!
//! The first span is 1, and the last round leaves one transform of `n`. Unlike the better known
//! method, this one needs no pass that reverses digits, and each element gathers what it needs, as
//! a fragment must.
//!
//! # Example
//! For `a b c d`, in two rounds of radix 2:
//!
//! | Span | Element 0 | 1 | 2 | 3 |
//! | --- | --- | --- | --- | --- |
//! | 1 | `a` | `b` | `c` | `d` |
//! | 2 | `a+c` | `a-c` | `b+d` | `b-d` |
//! | 4 | `(a+c) + (b+d)` | `(a-c) - i(b-d)` | `(a+c) - (b+d)` | `(a-c) + i(b-d)` |

use super::{Direction, lengths, tables};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader, Step, Uniforms};
use crate::geom::{X, oriented};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};

static ROUND: BuiltIn = BuiltIn {
    name: "fft",
    form: Form::Element,
    inputs: &["src", "roots"],
    files: &[glsl!("ops/fft_round.glsl"), glsl!("ops/fft_sum.glsl")],
    numbers: &[glsl!("ops/fft_round.glsl"), glsl!("numbers/fft_sum.glsl")],
    exam,
};

/// An element reads `radix` others. So a round of 4 reads as much as two of 2, and writes half.
const RADICES: [usize; 7] = [4, 2, 3, 5, 7, 11, 13];

/// The work for one term of one number: two reads, their addresses and their products.
const COST_OF_A_TERM: u64 = 8;

/// The radix of each round for a smooth length.
pub(super) fn radices(len: usize) -> Vec<usize> {
    lengths::factor(len as u64, &RADICES).expect("these radices have every smooth prime")
}

/// Transforms the lines along `axis`.
pub(super) fn transform(src: &Grid, axis: usize, direction: Direction) -> Result<Grid> {
    let context = &src.context;
    let len = src.tiling.size[axis];
    // The table lies along the same axis, so it fits in a texture whenever a line does.
    let shape = tables::line(axis, len);
    let roots = tables::remembered(context, "fft roots", shape, [0; 3], || {
        tables::upload(context, shape, |power| tables::root(power, len as u64))
    })?;

    let mut latest = None;
    let mut span = 1;
    for radix in radices(len) {
        let round = Round {
            axis,
            len,
            radix,
            span,
        };
        latest = Some(round.run(latest.as_ref().unwrap_or(src), &roots, direction)?);
        span *= radix;
    }
    // A line of one element takes no round, and is its own transform.
    latest.map_or_else(|| src.extract(src.rect(), src.layout()), Ok)
}

#[derive(Clone, Copy)]
struct Round {
    axis: usize,
    len: usize,
    radix: usize,
    span: usize,
}

impl Round {
    fn run(self, src: &Grid, roots: &Grid, direction: Direction) -> Result<Grid> {
        let is_last = self.span * self.radix == self.len;
        let gain = direction.gain(if is_last { self.len as u64 } else { 1 });

        let mut whole_line = Reach::POINT;
        whole_line[self.axis] = Reach::all(self.len);
        let inputs = [
            Input::new(src, whole_line),
            Input::new(roots, Reach::within(roots.rect())),
        ];
        let set_uniforms = |step: &Step, uniforms: &Uniforms<'_>| {
            uniforms.ints("corner", [step.piece[self.axis].start as i64]);
            uniforms.ints("len", [self.len as i64]);
            uniforms.ints("radix", [self.radix as i64]);
            for (name, pair) in self.pairs() {
                uniforms.ints(name, pair);
            }
            uniforms.floats("gain", 2, &gain);
        };

        let dst = src.floats_like(src.shape())?;
        Pass {
            uniforms: &set_uniforms,
            cost: COST_OF_A_TERM * self.radix as u64,
            ..Pass::new(Shader::portable(&src.context, &ROUND), &inputs)
        }
        .run(&dst)?;
        Ok(dst)
    }

    /// The shader's uniforms of two integers.
    fn pairs(self) -> [(&'static str, [i64; 2]); 3] {
        let [len, radix, span] = [self.len, self.radix, self.span].map(|number| number as i64);
        let wide = span * radix;
        [
            ("along", oriented(self.axis, [1, 0])),
            ("spans", [span, wide]),
            ("strides", [len / radix, len / wide]),
        ]
    }
}

/// The middle round of 2, 3, 2, for all but the start of each row. The roots are any numbers.
fn exam(exam: &mut Exam<'_>) -> Answer {
    const ROUND: Round = Round {
        axis: X,
        len: 12,
        radix: 3,
        span: 2,
    };
    const CORNER: usize = 1;
    const ROWS: usize = 3;
    const GAIN: [f32; 2] = [0.5, -0.25];
    let [len, radix, span] = [ROUND.len, ROUND.radix, ROUND.span].map(|number| number as i64);
    let wide = span * radix;

    let src = exam.input([ROUND.len, ROWS], 0);
    let roots = exam.input([ROUND.len, 1], 0);
    exam.ints("corner", [CORNER as i64]);
    exam.ints("len", [len]);
    exam.ints("radix", [radix]);
    for (name, pair) in ROUND.pairs() {
        exam.ints(name, pair);
    }
    exam.floats("gain", 2, &GAIN);

    Answer::new([ROUND.len - CORNER, ROWS], move |[x, y], lane| {
        let i = x + CORNER as i64;
        let term = |r: i64| {
            let from = i / wide * span + i % span + r * len / radix;
            let power = r * (i % wide) * (len / wide) % len;
            let x = [0, 1].map(|part| src.at([from, y], part));
            let w = [0, 1].map(|part| f64::from(GAIN[part]) * roots.at([power, 0], part));
            tables::product(x, w)[lane]
        };
        (0..radix).map(term).sum()
    })
}
