//! Networks over records: fixed sequences of steps, in each of which every element meets one partner.
//!
//! A fragment cannot choose where it writes, so the way to sort with fragment shaders is a network.
//! This is Batcher's merge exchange, which takes `t (t + 1) / 2` steps for up to `2^t` elements. Unlike
//! his bitonic sort it needs no padding to a power of two, and a partner is always a fixed distance
//! away, which a footprint can say.

use super::builder::pass;
use super::folded::{Folded, from_corner};
use super::lanes::Held;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Uniforms;
use crate::geom::{Rect, X, Y, oriented};
use crate::grid::Grid;
use crate::plan::{Footprint, Reach};
use crate::shader::{BuiltIn, built_in};

static STEP: BuiltIn = built_in!(
    "sorting network",
    ["src", "other"],
    [
        "primitives/order.glsl",
        "primitives/pairs.glsl",
        "primitives/network.glsl"
    ],
    exam_of_step
);
static PARTNERS: BuiltIn = built_in!(
    "partners",
    ["later", "earlier"],
    ["primitives/pairs.glsl", "primitives/partners.glsl"],
    exam_of_partners
);

/// Longer than any side of a piece, and short enough that twice it is exact in a float.
const LONG: u64 = 1 << 20;

/// How the lines lie in a grid.
#[derive(Clone, Copy, Debug)]
enum Lines {
    Axis(usize),
    Folded { width: usize },
}

/// One step of a network.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// How far apart partners are.
    distance: u64,
    /// Runs of this many elements, a power of two, look ahead and behind by turns. With none, all
    /// look behind, and add where they would have sorted.
    run: Option<u64>,
    first_looks_behind: bool,
}

/// The steps that sort `len` elements.
///
/// # Example
/// Four elements take three steps, which pair 0-2 and 1-3; then 0-1 and 2-3; and last 1-2.
fn merge_exchange(len: u64) -> Vec<Step> {
    let bits = len.next_power_of_two().ilog2();
    let mut steps = Vec::new();
    // After the steps for one length of run, elements that far apart are in order.
    for bit in (0..bits).rev() {
        let run = 1 << bit;
        let step = |distance, first_looks_behind| Step {
            distance,
            run: Some(run),
            first_looks_behind,
        };
        steps.push(step(run, false));
        for higher in (bit + 1..bits).rev() {
            steps.push(step((1 << higher) - run, true));
        }
    }
    steps
}

/// The passes that sorting `len` elements takes.
pub(crate) fn passes_to_sort(len: u64) -> usize {
    let bits = len.next_power_of_two().ilog2() as usize;
    bits * (bits + 1) / 2
}

/// Sorts the records along an axis by their first `keys` channels.
pub(super) fn sort_along(records: &Grid, axis: usize, keys: usize) -> Result<Held<'_>> {
    let len = records.shape().xy()[axis] as u64;
    let network = Network {
        lines: Lines::Axis(axis),
        len,
        keys,
    };
    network.run(Held::Borrowed(records), merge_exchange(len))
}

/// Sorts a folded line of records by their first `keys` channels.
pub(super) fn sort(records: Folded<'_>, keys: usize) -> Result<Folded<'_>> {
    let steps = merge_exchange(records.len);
    run_on_folded(records, keys, steps)
}

/// Leaves in the last of each run of equal keys the sum of all their values.
///
/// Each step doubles how many of its run a record has added up, as in Hillis and Steele's scan.
pub(super) fn add_up_runs(records: Folded<'_>, keys: usize) -> Result<Folded<'_>> {
    let bits = records.len.next_power_of_two().ilog2();
    let step = |bit: u32| Step {
        distance: 1_u64 << bit,
        run: None,
        first_looks_behind: true,
    };
    run_on_folded(records, keys, (0..bits).map(step).collect())
}

fn run_on_folded(records: Folded<'_>, keys: usize, steps: Vec<Step>) -> Result<Folded<'_>> {
    let len = records.len;
    let width = records.width();
    let network = Network {
        lines: Lines::Folded { width },
        len,
        keys,
    };
    let grid = network.run(records.grid, steps)?;
    Ok(Folded { grid, len })
}

struct Network {
    lines: Lines,
    /// The elements in a line.
    len: u64,
    keys: usize,
}

impl Network {
    fn run<'a>(&self, mut records: Held<'a>, steps: Vec<Step>) -> Result<Held<'a>> {
        for step in steps {
            records = Held::Owned(self.take_step(&records, step)?);
        }
        Ok(records)
    }

    fn take_step(&self, records: &Grid, step: Step) -> Result<Grid> {
        let context = &records.context;
        let axis = self.major_axis();
        let mut jump = self.place(step.distance);
        let tiling = records.tiling;

        // Near partners lie in a window, which the planner carries across seams. Far ones lie in
        // other tiles, and are fetched first.
        let is_near = !tiling.is_tiled(axis) || 8 * (jump[axis] + 1) <= tiling.tile[axis];
        let fetched;
        let pass = pass(context, &STEP).point(records);
        let pass = if is_near {
            let reach = jump[axis] as i64;
            pass.input(records, self.footprint(0, reach))
        } else {
            fetched = self.fetch_partners(records, step)?;
            jump = [0, 0];
            pass.point(&fetched)
        };

        let pass = pass.define("KEYS", self.keys).reads(4);
        let pass = pass.define("ADDS", step.run.is_none().into());
        pass.make(records.shape(), records.channels(), |piece, uniforms| {
            self.set_pairs(uniforms, step, jump, piece);
            self.set_ends(uniforms, step, piece);
        })
    }

    fn fetch_partners(&self, records: &Grid, step: Step) -> Result<Grid> {
        // The footprints make the jump along the major axis, and the shader makes the rest.
        let mut jump = self.place(step.distance);
        let far = std::mem::take(&mut jump[self.major_axis()]) as i64;
        let pass = pass(&records.context, &PARTNERS)
            .input(records, self.footprint(far, 0))
            .input(records, self.footprint(-far, 0));
        pass.make(records.shape(), records.channels(), |piece, uniforms| {
            self.set_pairs(uniforms, step, jump, piece);
        })
    }

    /// The axis along which a line may be longer than a tile.
    fn major_axis(&self) -> usize {
        match self.lines {
            Lines::Axis(axis) => axis,
            Lines::Folded { .. } => Y,
        }
    }

    /// Where an element of the first line lies.
    fn place(&self, index: u64) -> [usize; 2] {
        match self.lines {
            Lines::Axis(axis) => oriented(axis, [index as usize, 0]),
            Lines::Folded { width } => {
                [index % width as u64, index / width as u64].map(|at| at as usize)
            }
        }
    }

    /// Reads within `reach` of the element that is `offset` further along the major axis.
    fn footprint(&self, offset: i64, mut reach: i64) -> Footprint {
        let axis = self.major_axis();
        let mut footprint = Reach::moved(oriented(axis, [offset, 0]));
        if let Lines::Folded { width } = self.lines {
            // A partner may be anywhere in its row, and round the corner in the next.
            footprint[X] = footprint[X].around(-(width as i64), width as i64);
            reach += 1;
        }
        footprint[axis] = footprint[axis].around(-reach, reach);
        footprint
    }

    /// Sets what `glsl/primitives/pairs.glsl` needs.
    fn set_pairs(&self, uniforms: &Uniforms<'_>, step: Step, jump: [usize; 2], piece: Rect) {
        let [left, right] = match self.lines {
            Lines::Axis(_) => [-(LONG as i64), LONG as i64],
            Lines::Folded { width } => [0, width].map(|end| end as i64 - piece[X].start as i64),
        };
        uniforms.ints("jump", [jump[X] as i64, jump[Y] as i64, left, right]);
        uniforms.floats("cycle", 4, &self.cycle(step, piece));
    }

    /// Tells the shader which elements look ahead. A *cycle* is a run that does, and then one that looks
    /// behind. These are the axis that it lies along, how far into it the piece starts, and the
    /// reciprocal of its length.
    fn cycle(&self, step: Step, piece: Rect) -> [f32; 4] {
        let Some(run) = step.run else {
            // Always in the second half of a cycle.
            return [0.0, 0.0, 1.0, 0.5];
        };
        // A run is a power of two, and so in a folded line either part of a row or whole rows.
        let size = self.place(run);
        let axis = if size[Y] > 0 { Y } else { X };
        let run = size[axis] as u64;
        let start = piece[axis].start as u64;
        let looks_behind = (start / run % 2 == 1) != step.first_looks_behind;

        // A very long run ends at most once within a piece, so a shorter one can stand in for it.
        let short = run.min(LONG);
        let left = (run - start % run).min(short);
        let phase = u64::from(looks_behind) * short + (short - left);
        let [across, down] = oriented(axis, [1.0, 0.0]);
        [across, down, phase as f32, 0.5 / short as f32]
    }

    /// Tells the shader which elements would have a partner past an end of the line.
    fn set_ends(&self, uniforms: &Uniforms<'_>, step: Step, piece: Rect) {
        let counted = match self.lines {
            Lines::Axis(axis) => oriented(axis, [1, 0]),
            Lines::Folded { .. } => [1, 1],
        };
        let [first, end] = [step.distance, self.len - step.distance].map(|index| {
            let place = from_corner(self.place(index), piece);
            [X, Y].map(|axis| place[axis] * counted[axis])
        });
        uniforms.ints("counted", counted);
        uniforms.ints("paired", [first[X], first[Y], end[X], end[Y]]);
    }
}

/// An exam's line is folded into rows of this length.
const EXAM_WIDTH: i64 = 4;
const EXAM_SIZE: [usize; 2] = [EXAM_WIDTH as usize, 3];
const EXAM_DISTANCE: i64 = 3;

/// Has even elements look behind, and odd ones ahead. Returns each one's number and its partner's.
fn exam_pairs(exam: &mut Exam<'_>) -> fn([i64; 2]) -> [i64; 2] {
    exam.floats("cycle", 4, &[1.0, 0.0, 1.0, 0.5]);
    exam.ints("jump", [EXAM_DISTANCE, 0, 0, EXAM_WIDTH]);
    |[x, y]| {
        let own = y * EXAM_WIDTH + x;
        let direction = if own % 2 == 1 { 1 } else { -1 };
        [own, own + direction * EXAM_DISTANCE]
    }
}

fn exam_place(index: i64) -> Option<[i64; 2]> {
    let len = EXAM_WIDTH * EXAM_SIZE[Y] as i64;
    (0..len)
        .contains(&index)
        .then_some([index % EXAM_WIDTH, index / EXAM_WIDTH])
}

fn exam_of_step(exam: &mut Exam<'_>) -> Answer {
    let keys = exam.define("KEYS");
    let adds = exam.define("ADDS") == 1;
    let pair = exam_pairs(exam);
    // Few different values, so that there are ties for a later key to break.
    let value = |[x, y]: [usize; 2], lane: usize| ((x * x + y * (lane + 1) + lane * x) % 3) as f64;
    let src = exam.input_of(EXAM_SIZE, value);
    exam.input_of(EXAM_SIZE, value);
    exam.ints("counted", [1, 1]);
    exam.ints("paired", [EXAM_DISTANCE, 0, EXAM_WIDTH - EXAM_DISTANCE, 2]);

    Answer::new(EXAM_SIZE, move |at, lane| {
        let [own, partner] = pair(at);
        let Some(other) = exam_place(partner) else {
            return src.at(at, lane);
        };
        let [mine, theirs] =
            [at, other].map(|at| Vec::from_iter((0..keys).map(|key| src.at(at, key))));
        let is_out_of_order = if own < partner {
            mine > theirs
        } else {
            mine < theirs
        };
        match adds {
            true if mine == theirs && lane >= keys => src.at(at, lane) + src.at(other, lane),
            false if is_out_of_order => src.at(other, lane),
            _ => src.at(at, lane),
        }
    })
}

fn exam_of_partners(exam: &mut Exam<'_>) -> Answer {
    let pair = exam_pairs(exam);
    let later = exam.input(EXAM_SIZE, 0);
    let earlier = exam.input(EXAM_SIZE, 0);
    Answer::new(EXAM_SIZE, move |at, lane| {
        let [own, partner] = pair(at);
        let src = if own < partner { &later } else { &earlier };
        exam_place(partner).map_or(f64::NAN, |other| src.at(other, lane))
    })
}

/// A network that sorts every line of zeros and ones sorts every line.
#[test]
fn the_steps_sort_every_line_of_zeros_and_ones() {
    for len in 1..=11_u64 {
        let steps = merge_exchange(len);
        assert_eq!(steps.len(), passes_to_sort(len));
        for bits in 0..1_u32 << len {
            let mut line: Vec<_> = (0..len).map(|at| bits >> at & 1).collect();
            for step in &steps {
                let looks_ahead =
                    |at: &u64| (at / step.run.unwrap() % 2 == 1) == step.first_looks_behind;
                for at in (0..len - step.distance).filter(looks_ahead) {
                    let (low, high) = (at as usize, (at + step.distance) as usize);
                    if line[low] > line[high] {
                        line.swap(low, high);
                    }
                }
            }
            assert!(line.is_sorted(), "{len} {bits:b}");
        }
    }
}
