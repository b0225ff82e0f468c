//! Transforms smooth lines in a single pass, each in the registers of a *team* of invocations.
//!
//! The rounds are those of [`super::rounds`], with larger radices. `glsl/compute/fft.comp` says how
//! they are shared out. Its lengths count quads, and a quad holds two complex numbers: two
//! elements of a row, or one of each of two columns.

use super::tables::{self, Complex};
use super::{Direction, lengths};
use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader, Step, Uniforms};
use crate::geom::{Span, X, oriented};
use crate::grid::{Grid, Outline};
use crate::host::HostView;
use crate::layout::Encoding;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};

static WORKGROUPS: BuiltIn = BuiltIn {
    name: "fft",
    form: Form::Workgroup,
    inputs: &["src", "twiddles"],
    files: &[glsl!("compute/fft.comp")],
    numbers: &[],
    exam,
};

/// The most quads that an invocation holds, and so the largest radix. They take 64 registers.
const HELD: usize = 16;
/// Largest first, for the fewest rounds. 14 and 15 would need too many registers for their sums.
const RADICES: [usize; 13] = [16, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2];
/// The shader's name for the radix of each round. It has no more rounds than these.
const RADIX_NAMES: [&str; 6] = [
    "RADIX_0", "RADIX_1", "RADIX_2", "RADIX_3", "RADIX_4", "RADIX_5",
];

/// A shorter line takes only two or three plain passes, and is not worth a shader of its own.
const SHORTEST: usize = 32;
/// A larger workgroup leaves each invocation fewer than 128 registers.
const MOST_THREADS: usize = 512;
/// Short lines share a workgroup, until it has about this many invocations.
const USUAL_THREADS: usize = 256;
/// With more lines than this, a warp would touch only one quad of each.
const MOST_LINES: usize = 16;
/// An exam puts up to 16 elements on each side of a line, and must still fit in a texture.
const EXAM_MARGINS: usize = 32;
/// The work for one number, over all the rounds.
const COST: u64 = 64;

/// The rounds for one length.
#[derive(Debug)]
struct Rounds {
    axis: usize,
    radices: Vec<usize>,
}

impl Rounds {
    fn new(axis: usize, len: usize) -> Option<Self> {
        let mut radices = Vec::new();
        if axis == X {
            // The first round must take whole quads, and leave transforms of whole quads.
            let suits = |radix: &usize| radix.is_multiple_of(2) && len.is_multiple_of(2 * radix);
            radices.push(RADICES.into_iter().find(suits)?);
        }
        let rest = len / radices.first().unwrap_or(&1);
        radices.extend(lengths::factor(rest as u64, &RADICES)?);
        (radices.len() <= RADIX_NAMES.len()).then_some(Self { axis, radices })
    }

    fn len(&self) -> usize {
        self.radices.iter().product()
    }

    /// The elements of one line in a quad.
    fn per_quad(&self) -> usize {
        if self.axis == X { 2 } else { 1 }
    }

    fn quads(&self) -> usize {
        self.len() / self.per_quad()
    }

    /// The fewest invocations that can hold a line in every round.
    ///
    /// A column of 80 has the radices 16 and 5. The second round has 16 butterflies, of which an
    /// invocation can hold 3, so it takes 6 invocations where the first takes 5.
    fn team(&self) -> usize {
        let needed = |radix: &usize| (self.quads() / radix).div_ceil(HELD / radix);
        self.radices.iter().map(needed).max().unwrap_or(1)
    }

    /// The shader's uniform `roots`.
    fn roots(&self) -> Vec<f32> {
        let mut roots = vec![[0.0; 2]; HELD * self.radices.len()];
        for (of_round, &radix) in roots.chunks_mut(HELD).zip(&self.radices) {
            for (power, root) in (0..radix as u64).zip(of_round) {
                *root = tables::root(power, radix as u64).map(|part| part as f32);
            }
        }
        roots.into_flattened()
    }

    /// The shader's table `twiddles`, with a factor for each half of a quad.
    ///
    /// A round's factors lie from `span` up to `radix * span`, which is where the next round's
    /// start. The first round needs none, so the entries before the second's are never read.
    fn twiddles(&self) -> Vec<[Complex; 2]> {
        let per_quad = self.per_quad();
        let mut span = self.radices[0] / per_quad;
        let mut table = vec![[[0.0; 2]; 2]; span];
        for &radix in &self.radices[1..] {
            let order = (per_quad * span * radix) as u64;
            for index in span..radix * span {
                let input = index / span;
                let first = index % span * per_quad;
                let last = first + per_quad - 1;
                table.push([first, last].map(|k| tables::root((input * k) as u64, order)));
            }
            span *= radix;
        }
        table
    }
}

/// How the workgroups transform lines of one length.
#[derive(Debug)]
pub(super) struct Workgroups {
    rounds: Rounds,
    /// The rows, or the columns of quads, in one workgroup.
    lines: usize,
}

impl Workgroups {
    /// None, if this device's workgroups cannot transform lines of `len` elements along `axis`.
    pub fn new(context: &Context, axis: usize, len: usize) -> Option<Self> {
        let caps = context.caps();
        let is_able = context.uses_compute()
            && context.floats() == Encoding::F32
            && !caps.quirks.few_registers;
        if !is_able || len < SHORTEST {
            return None;
        }
        let rounds = Rounds::new(axis, len)?;
        let quads = rounds.quads();
        if quads + EXAM_MARGINS > caps.limits.texture_size {
            return None;
        }

        let team = rounds.team();
        // Memory moves the texels of two rows together, so one row alone wastes half of each move.
        let least_wanted = if axis == X { 2 } else { 1 };
        let wanted = (USUAL_THREADS / team).clamp(least_wanted, MOST_LINES);
        // The shader leaves a gap after every 16 numbers.
        let shared_by_a_line = size_of::<f32>() * (quads + quads / 16);
        let lines = wanted
            .min(caps.limits.invocations.min(MOST_THREADS) / team)
            .min(caps.limits.shared_bytes / shared_by_a_line);
        // A power of two keeps the lines in different banks, and in whole blocks of a texture.
        // If not even one line fits, there is no logarithm.
        let lines = 1 << lines.checked_ilog2()?;
        Some(Self { rounds, lines })
    }

    /// Transforms the lines of `src`, each of which lies in one tile.
    pub fn transform(&self, src: &Grid, direction: Direction) -> Result<Grid> {
        let context = &src.context;
        let axis = self.rounds.axis;
        let across = 1 - axis;
        let len = self.rounds.len();

        let twiddles = self.twiddles(context)?;
        let mut whole_line = Reach::POINT;
        whole_line[axis] = Reach::all(len);
        let inputs = [
            Input::new(src, whole_line),
            Input::new(&twiddles, Reach::within(twiddles.rect())),
        ];
        let roots = self.rounds.roots();
        let set_uniforms = |step: &Step, uniforms: &Uniforms<'_>| {
            debug_assert_eq!(step.piece[axis], Span::new(0, len));
            uniforms.floats("roots", 2, &roots);
            uniforms.floats("gain", 2, &direction.gain(len as u64));
        };

        // The planner would cut a piece with too much work anywhere, even across its lines. So it
        // is given bands that need no such cut. A power of two of lines splits no quad.
        let work_of_a_line = COST * (len * src.layout().lanes) as u64;
        let most_lines = context.caps().work_per_pass(true) / work_of_a_line;
        let band_lines = 1 << most_lines.min(1 << 30).ilog2();

        let dst = src.floats_like(src.shape())?;
        for lines in dst.rect()[across].cut_at_multiples(band_lines) {
            let mut band = dst.rect();
            band[across] = lines;
            Pass {
                uniforms: &set_uniforms,
                cost: COST,
                region: Some(band),
                ..Pass::new(self.shader(), &inputs)
            }
            .run(&dst)?;
        }
        Ok(dst)
    }

    fn shader(&self) -> Shader {
        let Rounds { axis, ref radices } = self.rounds;
        let mut covers = [self.lines; 2];
        covers[axis] = self.rounds.quads();
        let sizes = [
            ("AXIS", axis),
            ("QUADS", self.rounds.quads()),
            ("LINES", self.lines),
            ("ROUNDS", radices.len()),
            ("UNROLL_ALL", 1),
        ];
        // The rounds that are left out have a radix of 1.
        let radices = radices.iter().copied().chain(std::iter::repeat(1));
        Shader::workgroups(&WORKGROUPS, self.lines * self.rounds.team(), covers)
            .define(sizes)
            .define(RADIX_NAMES.into_iter().zip(radices))
    }

    /// The table on the GPU. The pool keeps it for the next call.
    fn twiddles(&self, context: &Context) -> Result<Grid> {
        let quads = self.rounds.quads();
        let numbers = [self.rounds.axis as i64, quads as i64, 0, 0, 0];
        let outline = Outline::floats(context, [quads, 1], 4);
        Grid::remembered(("fft twiddles", numbers), outline, || {
            let table = self.rounds.twiddles();
            let narrow = |&[[a, b], [c, d]]: &[Complex; 2]| [a, b, c, d].map(|part| part as f32);
            let entries: Vec<_> = table.iter().map(narrow).collect();
            Grid::upload(context, HostView::new((1, quads), &entries)?)
        })
    }
}

/// A few whole lines, against the definition of the inverse transform.
fn exam(exam: &mut Exam<'_>) -> Answer {
    /// Odd, so that the last quad of a row, or the last workgroup, is partly empty.
    const LINES: usize = 3;
    let axis = exam.define("AXIS");
    let names = &RADIX_NAMES[..exam.define("ROUNDS")];
    let radices = names.iter().map(|name| exam.define(name)).collect();
    let rounds = Rounds { axis, radices };
    let len = rounds.len();
    let mut size = [LINES; 2];
    size[axis] = len;
    // This keeps the answers near 1, however long the line.
    let scale = 1.0 / (len as f32).sqrt();

    let src = exam.input(size, 0);
    let twiddles = rounds.twiddles();
    let twiddles = twiddles.iter().map(|&[[a, b], [c, d]]| [a, b, c, d]);
    exam.table(&twiddles.collect::<Vec<_>>());
    exam.floats("roots", 2, &rounds.roots());
    exam.floats("gain", 2, &[scale, -scale]);

    let order = len as u64;
    let inverse_roots: Vec<_> = (0..order).map(|j| tables::root(order - j, order)).collect();
    let read_line = |line: i64| -> Vec<Complex> {
        let place = |j: i64| oriented(axis, [j, line]);
        let element = |j| [0, 1].map(|part| src.at(place(j), part));
        (0..len as i64).map(element).collect()
    };
    let lines: Vec<_> = (0..LINES as i64).map(read_line).collect();
    Answer::new(size, move |at, lane| {
        let k = at[axis] as usize;
        let elements = lines[at[1 - axis] as usize].iter().enumerate();
        let terms = elements.map(|(j, &x)| tables::product(x, inverse_roots[j * k % len])[lane]);
        f64::from(scale) * terms.sum::<f64>()
    })
}

#[test]
fn the_example_of_a_team_holds() {
    let rounds = Rounds::new(crate::geom::Y, 80).unwrap();
    assert_eq!((rounds.team(), rounds.radices), (6, vec![16, 5]));
}
