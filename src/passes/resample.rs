//! Stretches an array, one axis at a time.
//!
//! Each output is a weighted sum of a *run* of adjacent inputs. The host works out the runs in
//! integers, so that they are exact at any size, and hands the shader a table of them.

use crate::border::Border;
use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader};
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{self, HostView};
use crate::layout::Layout;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};

static RESAMPLE: BuiltIn = BuiltIn {
    name: "resample",
    form: Form::Element,
    inputs: &["src", "table"],
    files: &[glsl!("ops/resample.glsl")],
    numbers: &[glsl!("numbers/resample.glsl")],
    exam,
};

/// The table holds positions modulo this, which a float counts exactly. It is far more than a
/// texture's width.
const CYCLE: i64 = 1 << 20;
/// The most inputs that one pass adds for an output.
const MAX_RUN: usize = 128;
/// The longest run of an enlargement or an interpolation, which gets a shorter shader.
const SHORT_RUN: usize = 2;
/// Past this ratio, the inputs of a whole quad of outputs may not fit in one texture.
const STEEP: usize = 8;

/// How [`resize`](crate::ops::resize) finds a value. All three align the centres of the elements, as
/// OpenCV does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// The element that the new one's centre falls in.
    Nearest,
    /// Between the two nearest centres on each axis.
    #[default]
    Linear,
    /// The average over the new element's area, which does not alias when shrinking.
    Area,
}

/// Maps one axis: the left edge of output `i` lies at `(i * from + shift) / to` in the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub from: usize,
    pub to: usize,
    pub shift: i64,
    pub interpolation: Interpolation,
}

/// The inputs of one output: `count` from `start` on, and the weights of the first and the last.
struct Run {
    start: i64,
    count: usize,
    ends: [f64; 2],
}

/// Bounds on all the runs of a stretch.
#[derive(Debug, PartialEq)]
struct Spread {
    /// The least and the most by which the run of output `i` starts past `i * from / to`.
    starts: [i64; 2],
    longest: usize,
}

impl Stretch {
    /// Takes `from` elements to `to`.
    pub fn new(from: usize, to: usize, interpolation: Interpolation) -> Self {
        Self {
            from,
            to,
            shift: 0,
            interpolation,
        }
    }

    /// The same mapping, for an input and an output that start at these positions in the present ones.
    pub fn counted_from(self, input: i64, output: i64) -> Self {
        let shift = self.shift + (output * self.from as i64 - input * self.to as i64);
        Self { shift, ..self }
    }

    /// The inputs that an output reads along `axis`.
    pub fn reach(self, axis: usize) -> Reach {
        let Spread { starts, longest } = self.spread();
        let reach = Reach::along(axis).scaled(self.from, self.to);
        reach.around(starts[0], starts[1] + longest as i64 - 1)
    }

    /// The run of the output whose left edge lies at `edge / to`.
    ///
    /// From 5 elements to 2, output 1 has its edge at 5 / 2 and covers 2.5 to 5. By area it takes
    /// half of input 2 and all of 3 and 4, so the run starts at 2, counts 3, and has ends of 0.2 and 0.4.
    fn run_at(self, edge: i128) -> Run {
        // Counted in halves of 1 / `to`, every edge and every centre is a whole number.
        let input_width = 2 * self.to as i128;
        let output_width = 2 * self.from as i128;
        let left = 2 * edge;
        let centre = left + output_width / 2;
        let input_at = |position: i128| position.div_euclid(input_width);
        let share = |part: i128, whole: i128| part as f64 / whole as f64;

        let (start, count, ends) = match self.interpolation {
            Interpolation::Nearest => (input_at(centre), 1, [1.0; 2]),
            Interpolation::Linear => {
                let from_first_centre = centre - input_width / 2;
                let past = from_first_centre.rem_euclid(input_width);
                // On an input's very centre its neighbour is not read, so a NaN there does not show.
                let count = if past > 0 { 2 } else { 1 };
                let ends = [input_width - past, past].map(|part| share(part, input_width));
                (input_at(from_first_centre), count, ends)
            }
            Interpolation::Area => {
                let right = left + output_width;
                let start = input_at(left);
                let last = input_at(right - 1);
                let in_first = ((start + 1) * input_width).min(right) - left;
                let in_last = right - last * input_width;
                let ends = [in_first, in_last].map(|part| share(part, output_width));
                (start, last - start + 1, ends)
            }
        };
        Run {
            start: start as i64,
            count: count as usize,
            ends,
        }
    }

    /// Finds the bounds from four runs, and not from all.
    ///
    /// A run depends only on how far its edge lies past a whole input. Apart from the shift, that is
    /// a multiple of `gcd(from, to) / to`: from 10 elements to 4, either 0 or 2 quarters. The start
    /// rises with it. So does the length, except that a linear run is short on one phase alone.
    fn spread(self) -> Spread {
        let step = gcd(self.from, self.to) as i128;
        let last_phase = self.to as i128 - step;
        let shift = i128::from(self.shift);
        let latest = last_phase + shift.rem_euclid(step);
        let count_at = |edge| self.run_at(edge).count;
        Spread {
            starts: [shift, shift + last_phase].map(|edge| self.run_at(edge).start),
            longest: count_at(latest).max(count_at(latest - step)),
        }
    }

    /// The runs of `len` outputs, on the GPU. The pool keeps the table for the next call.
    fn table(self, context: &Context, len: usize) -> Result<Grid> {
        let numbers = [
            self.from as i64,
            self.to as i64,
            self.shift,
            self.interpolation as i64,
            len as i64,
        ];
        Grid::remembered(("runs", numbers), table_outline(context, len), || {
            let mut table = host::zeroed::<[f32; 4]>(len)?;
            for (index, entry) in table.iter_mut().enumerate() {
                let edge = index as i128 * self.from as i128 + i128::from(self.shift);
                let Run { start, count, ends } = self.run_at(edge);
                let start = start.rem_euclid(CYCLE);
                *entry = [start as f32, count as f32, ends[0] as f32, ends[1] as f32];
            }
            Grid::upload(context, HostView::new((1, len), &table)?)
        })
    }

    fn run(self, src: &Grid, dst: &Grid, axis: usize, border: Border) -> Result<()> {
        let context = &src.context;
        let Spread { starts, longest } = self.spread();
        let table = self.table(context, dst.tiling.size[axis])?;

        // The pass sums over the length of a run, so that a long one can be cut into slices.
        let reach = Reach::along(axis).scaled(self.from, self.to).plus_sum(axis);
        let mut footprint = Reach::POINT;
        footprint[axis] = reach.around(starts[0], starts[1]);
        let mut sum = [1, 1];
        sum[axis] = longest;
        let inputs = [
            Input::new(src, footprint).bordered(border),
            Input::new(&table, [Reach::along(axis), Reach::all(1)]),
        ];

        let most = if longest <= SHORT_RUN {
            SHORT_RUN
        } else {
            MAX_RUN
        };
        let defines = [("AXIS", axis), ("CYCLE", CYCLE as usize), ("MAX_RUN", most)];
        let shader = Shader::portable(context, &RESAMPLE).define(defines);
        let inner_weight = (self.to as f64 / self.from as f64) as f32;
        Pass {
            sum,
            max_slice: [MAX_RUN; 2],
            uniforms: &|step, uniforms| {
                let slice = step.slice[axis];
                uniforms.ints("corner", [reach.map(step.piece[axis].start) % CYCLE]);
                uniforms.ints("slice", [slice.start as i64, slice.end as i64]);
                uniforms.floats("inner_weight", 1, &[inner_weight]);
            },
            ..Pass::new(shader, &inputs)
        }
        .run(dst)
    }
}

/// Output `i` has a run that starts at `i - 1`, and is one, two or three long.
fn exam(exam: &mut Exam<'_>) -> Answer {
    const WEIGHTS: [f64; 3] = [0.5, 0.25, 0.125];
    const CORNER: i64 = 3;
    let size = exam.piece();
    let axis = exam.define("AXIS");
    let longest = exam.define("MAX_RUN").min(3) as i64;
    let count = move |index: i64| 1 + index % longest;
    let [first, inner, last] = WEIGHTS;

    let src = exam.input(size, 1);
    let run = |index: i64| {
        [
            (CORNER + index - 1) as f64,
            count(index) as f64,
            first,
            last,
        ]
    };
    exam.table(&(0..size[axis] as i64).map(run).collect::<Vec<_>>());
    exam.ints("corner", [CORNER]);
    exam.ints("slice", [0, longest]);
    exam.floats("inner_weight", 1, &[inner as f32]);

    Answer::new(size, move |at, lane| {
        let count = count(at[axis]);
        let term = |k: i64| {
            let mut from = at;
            from[axis] += k - 1;
            let weight = match k {
                0 => first,
                _ if k == count - 1 => last,
                _ => inner,
            };
            weight * src.at(from, lane)
        };
        (0..count).map(term).sum()
    })
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn table_outline(context: &Context, len: usize) -> Outline<'_> {
    Outline::floats(context, [len, 1], 4)
}

/// A stretch of each axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resample {
    pub stretches: [Stretch; 2],
    pub border: Border,
}

impl Resample {
    /// Takes an array of `from` to one of `to`.
    pub fn between(from: Shape, to: Shape, interpolation: Interpolation) -> Self {
        let stretch = |axis: usize| Stretch::new(from.xy()[axis], to.xy()[axis], interpolation);
        Self {
            stretches: [X, Y].map(stretch),
            border: Border::Clamp,
        }
    }

    /// The axes, in the order that keeps the array between the two passes smaller.
    pub fn order(&self) -> [usize; 2] {
        let across = self.stretches[X];
        if across.from >= across.to {
            [X, Y]
        } else {
            [Y, X]
        }
    }

    /// The most bytes that [`run`](Self::run) holds: the array between the passes, and a table.
    pub fn scratch(&self, src: Outline<'_>, dst: [usize; 2]) -> u64 {
        let table = table_outline(src.context, dst[X].max(dst[Y]));
        self.halfway(src, dst).bytes() + table.bytes()
    }

    pub fn run(&self, src: &Grid, dst: &Grid) -> Result<()> {
        let context = &src.context;
        let [first, second] = self.order();
        let between = self.halfway(src.outline(), dst.tiling.size).allocate()?;
        let pass = |axis: usize, src, dst| self.stretches[axis].run(src, dst, axis, self.border);
        context.as_part(0, 2, || pass(first, src, &between))?;
        context.as_part(1, 2, || pass(second, &between, dst))
    }

    /// The array between the two passes.
    fn halfway<'a>(&self, src: Outline<'a>, dst: [usize; 2]) -> Outline<'a> {
        let [first, _] = self.order();
        let mut between = src.floats_like(src.size);
        between.size[first] = dst[first];
        let across = self.stretches[X];
        if across.from > STEEP * across.to {
            between.layout = Layout::wide(between.layout.encoding, between.layout.channels);
        }
        between
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_holds() {
        let run = Stretch::new(5, 2, Interpolation::Area).run_at(5);
        assert_eq!((run.start, run.count, run.ends), (2, 3, [0.2, 0.4]));
    }

    #[test]
    fn the_spread_is_that_of_all_the_runs() {
        use Interpolation::{Area, Linear, Nearest};
        for interpolation in [Nearest, Linear, Area] {
            for (from, to) in (1..14).flat_map(|from| (1..14).map(move |to| (from, to))) {
                for shift in -15..15 {
                    let stretch = Stretch {
                        shift,
                        ..Stretch::new(from, to, interpolation)
                    };
                    let run = |i: usize| stretch.run_at((i * from) as i128 + i128::from(shift));
                    let starts = (0..to).map(|i| run(i).start - (i * from / to) as i64);
                    let wanted = Spread {
                        starts: [starts.clone().min().unwrap(), starts.max().unwrap()],
                        longest: (0..to).map(|i| run(i).count).max().unwrap(),
                    };
                    assert_eq!(stretch.spread(), wanted, "{stretch:?}");
                }
            }
        }
    }
}
