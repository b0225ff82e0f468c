//! Folds an array into one value for each channel.
//!
//! Each pass folds rectangles into single quads, until few enough are left to read back. A tree of
//! short sums is also far more accurate than one long one. The host folds the last numbers in f64.

use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Few, Input, Pass, Shader};
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::layout::Layout;
use crate::plan::{Reach, Tiling};
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static PORTABLE: BuiltIn = BuiltIn {
    name: "reduce",
    form: Form::Element,
    inputs: &["src"],
    files: &[
        glsl!("ops/fold.glsl"),
        glsl!("ops/fold_quads.glsl"),
        glsl!("ops/reduce.glsl"),
    ],
    numbers: &[
        glsl!("ops/fold.glsl"),
        glsl!("ops/fold_quads.glsl"),
        glsl!("numbers/reduce.glsl"),
    ],
    exam,
};
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "reduce",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[
        glsl!("ops/fold.glsl"),
        glsl!("ops/fold_quads.glsl"),
        glsl!("compute/reduce.comp"),
    ],
    numbers: &[],
    exam,
};

/// With no more quads than this left, a readback is quicker than another pass.
const FEW_QUADS: u64 = 2048;

/// A value for each channel. Those past the last channel mean nothing.
pub(crate) type Channels = [f64; 4];

/// The numbers are those of `glsl/ops/fold.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum = 0,
    Min = 1,
    Max = 2,
}

impl Fold {
    /// The value that changes nothing when it is folded in.
    pub fn identity(self) -> f64 {
        match self {
            Self::Sum => 0.0,
            Self::Min => f64::INFINITY,
            Self::Max => f64::NEG_INFINITY,
        }
    }

    /// A NaN wins over all.
    pub fn combine(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Sum => a + b,
            _ if a.is_nan() => a,
            Self::Min if a < b => a,
            Self::Max if a > b => a,
            Self::Min | Self::Max => b,
        }
    }

    /// Waits for the GPU, and folds all of `src`. A sum may be past `f32::MAX`.
    pub fn run(self, src: &Grid) -> Result<Channels> {
        /// Small enough that a sum of the most elements there can be, 2^36, does not overflow.
        const SHRINK: f32 = 1.0 / (1_u64 << 40) as f32;

        let mut values = run_all(&[self], src, src.rect(), 1.0)?[0];
        let all_finite = values[..src.channels()].iter().all(|sum| sum.is_finite());
        if self != Self::Sum || all_finite {
            return Ok(values);
        }
        // The sum may only have overflowed, so add smaller terms.
        let shrunk = run_all(&[self], src, src.rect(), SHRINK)?[0];
        for (value, shrunk) in values.iter_mut().zip(shrunk) {
            if !value.is_finite() {
                *value = shrunk / f64::from(SHRINK);
            }
        }
        Ok(values)
    }
}

/// The least and the greatest values in `rect`, which starts at the edge of a quad. Where a shader
/// can write two targets, one reading of the elements finds both.
pub(crate) fn range(src: &Grid, rect: Rect) -> Result<[Channels; 2]> {
    const ENDS: [Fold; 2] = [Fold::Min, Fold::Max];
    let context = &src.context;
    let most = context.render_targets().min(ENDS.len());
    context.first_that_runs((1..=most).rev(), |at_once| {
        let mut found = Few::new();
        for folds in ENDS.chunks(at_once) {
            found.extend(run_all(folds, src, rect, 1.0)?);
        }
        Ok([found[0], found[1]])
    })
}

/// The most bytes that folding such a grid holds, for each fold that runs at once.
pub(crate) fn scratch(src: Outline<'_>) -> u64 {
    // The fragment path, which any fold may fall back on, has the smaller rectangles.
    let choice = || choose_shader(src.context, src.tiling(), src.size);
    let (_, tile) = src.context.without_compute(choice);
    let size = folded_size(src.layout, src.size, tile);
    // A level is held while the next, which is no larger, is made from it.
    2 * Outline::floats(src.context, size, 4).bytes()
}

/// Runs one fold, or `Min` and `Max` together. A sum's terms are multiplied by `factor` first.
fn run_all(folds: &[Fold], src: &Grid, rect: Rect, factor: f32) -> Result<Few<Channels>> {
    let context = &src.context;
    let gl = context.enter()?;
    if is_few(src, rect) && src.holds_floats() {
        context.report(&gl, 1.0)?;
        let numbers = src.read_floats(rect)?;
        let finish = |&fold: &Fold| fold_on_host(&numbers, fold, src.channels());
        let scaled = |values: Channels| values.map(|value| value * f64::from(factor));
        return Ok(folds.iter().map(finish).map(scaled).collect());
    }

    let mut found = Few::new();
    for (mut level, &fold) in shrink(folds, src, rect, factor)?.into_iter().zip(folds) {
        while !is_few(&level, level.rect()) {
            // The first pass is nearly all of the work, so these report no progress of their own.
            let next = context.at_part(1, 1, || shrink(&[fold], &level, level.rect(), 1.0))?;
            level = next.into_iter().next().expect("one grid for each fold");
        }
        let numbers = level.read_floats(level.rect())?;
        found.push(fold_on_host(&numbers, fold, src.layout().lanes));
    }
    Ok(found)
}

fn is_few(grid: &Grid, rect: Rect) -> bool {
    rect.area() * grid.layout().lanes as u64 <= 4 * FEW_QUADS
}

/// Folds together the numbers that lie a multiple of `period` apart.
fn fold_on_host(numbers: &[f32], fold: Fold, period: usize) -> Channels {
    // Twelve is a multiple of every period, and so many additions need not wait on each other.
    let mut lanes = [fold.identity(); 12];
    let mut rest = numbers;
    if fold == Fold::Sum {
        // A loop of its own, over chunks of a known length, lets the compiler use vectors.
        let chunks;
        (chunks, rest) = numbers.as_chunks::<12>();
        for chunk in chunks {
            for (lane, &number) in lanes.iter_mut().zip(chunk) {
                *lane += f64::from(number);
            }
        }
    }
    for chunk in rest.chunks(lanes.len()) {
        for (lane, &number) in lanes.iter_mut().zip(chunk) {
            *lane = fold.combine(*lane, number.into());
        }
    }
    std::array::from_fn(|channel| {
        let own = lanes[channel..].iter().step_by(period);
        own.fold(fold.identity(), |a, &b| fold.combine(a, b))
    })
}

/// One pass, which gives a grid for each fold. An element of it is a rectangle of `src` folded into
/// one quad, with the lanes kept apart.
fn shrink(folds: &[Fold], src: &Grid, rect: Rect, factor: f32) -> Result<Vec<Grid>> {
    src.context
        .on_either_path(|| shrink_on_this_path(folds, src, rect, factor))
}

fn shrink_on_this_path(folds: &[Fold], src: &Grid, rect: Rect, factor: f32) -> Result<Vec<Grid>> {
    let context = &src.context;
    let factor = if folds == [Fold::Sum] { factor } else { 0.0 };
    let size = rect.size();
    let (shader, tile) = choose_shader(context, src.tiling, size);
    let shader = shader.define([
        ("FOLD", folds[0] as usize),
        ("ALSO_MAX", (folds.len() > 1).into()),
        ("TILE_X", tile[X]),
        ("TILE_Y", tile[Y]),
    ]);

    // A rectangle's size in elements.
    let span = [tile[X] * src.layout().per_quad(), tile[Y]];
    let footprint = [X, Y].map(|axis| {
        let mut reach = Reach::along(axis).scaled(span[axis], 1);
        reach.offset = rect[axis].start as i64;
        reach.around(0, span[axis] as i64 - 1)
    });

    let shape = Shape::from_xy(folded_size(src.layout(), size, tile));
    let mut levels = Vec::new();
    for _ in folds {
        levels.push(Grid::floats(context, shape, 4)?);
    }
    Pass {
        cost: (tile[X] * tile[Y]) as u64,
        uniforms: &|step, uniforms| {
            // The last rectangles overhang, so the shader is told where the elements end.
            let extent = [X, Y].map(|axis| {
                let left = size[axis] - step.piece[axis].start * span[axis];
                left.min(step.piece[axis].len() * span[axis]) as i64
            });
            uniforms.ints("extent", extent);
            uniforms.floats("factor", 1, &[factor]);
        },
        ..Pass::new(shader, &[Input::new(src, footprint)])
    }
    .run_many(&levels.iter().collect::<Few<_>>())?;
    Ok(levels)
}

/// How many rectangles of `tile` quads cover `size` elements.
fn folded_size(layout: Layout, size: [usize; 2], tile: [usize; 2]) -> [usize; 2] {
    [
        layout.quads(size[X]).div_ceil(tile[X]),
        size[Y].div_ceil(tile[Y]),
    ]
}

/// The shader for `size` elements of a grid, and the size in quads of the rectangles that it folds.
fn choose_shader(context: &Context, tiling: Tiling, size: [usize; 2]) -> (Shader, [usize; 2]) {
    /// The quads that a fragment folds: enough to make few passes, and a short loop for old cards.
    const FRAGMENT_QUADS: usize = 64;
    /// A workgroup's rectangle and invocations, where the array is not large.
    const USUAL_TILE: [usize; 2] = [32, 64];
    const USUAL_THREADS: usize = 128;
    /// A workgroup's invocations across. A rectangle's sides are multiples of the workgroup's.
    const THREADS_X: usize = 8;
    const THREADS_Y: usize = USUAL_THREADS / THREADS_X;

    let layout = tiling.layout;
    let quads = [layout.quads(size[X]), size[Y]];
    // A rectangle must fit in a texture, with room to spare for alignment.
    let room = [layout.quads(tiling.tile[X]) / 2, tiling.tile[Y] / 2];
    if !context.uses_compute() {
        let tile = match quads {
            [_, 1] => [room[X].min(FRAGMENT_QUADS), 1],
            [1, _] => [1, room[Y].min(FRAGMENT_QUADS)],
            _ => [FRAGMENT_QUADS.isqrt(); 2],
        };
        return (Shader::portable(context, &PORTABLE), tile);
    }

    let mut threads = USUAL_THREADS;
    let mut tile = [
        room[X].min(USUAL_TILE[X]) / THREADS_X * THREADS_X,
        room[Y].min(USUAL_TILE[Y]) / THREADS_Y * THREADS_Y,
    ];
    // Larger rectangles save a large array its second pass, and still keep the card busy.
    if Rect::whole(folded_size(layout, size, USUAL_TILE)).area() > FEW_QUADS {
        let [across, down, invocations] = context.sizes(&tuning::REDUCE);
        if across <= room[X].min(quads[X]) && down <= room[Y] {
            tile = [across, down];
            threads = invocations;
        }
    }
    let shader = Shader::workgroups(&WORKGROUPS, threads, [1, 1]);
    let defines = [("THREADS_X", THREADS_X), ("UNROLL_ALL", 1)];
    (shader.define(defines), tile)
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    /// The most elements along each axis that are folded. The rest of a large rectangle overhangs.
    const LARGEST: [usize; 2] = [45, 19];
    const FACTOR: f32 = 0.5;
    let layout = exam.next_layout();
    let tile = [exam.define("TILE_X"), exam.define("TILE_Y")];
    let span = [tile[X] * layout.per_quad(), tile[Y]];
    let extent = [X, Y].map(|axis| (span[axis] + 5).min(LARGEST[axis]).min(exam.room() / 2));
    let src = exam.input(extent, 0);
    let first = [Fold::Sum, Fold::Min, Fold::Max][exam.define("FOLD")];
    exam.ints("extent", extent.map(|len| len as i64));
    exam.floats(
        "factor",
        1,
        &[if first == Fold::Sum { FACTOR } else { 0.0 }],
    );

    let folded = |fold: Fold| {
        let src = src.clone();
        move |at: [i64; 2], lane: usize| {
            let [columns, rows] = [X, Y].map(|axis| {
                let start = at[axis] as usize * span[axis];
                start..(start + span[axis]).min(extent[axis])
            });
            // The lane belongs to one element of each quad.
            let own_columns = columns.skip(lane / layout.lanes).step_by(layout.per_quad());
            let elements =
                own_columns.flat_map(|x| rows.clone().map(move |y| [x as i64, y as i64]));
            let scale = if fold == Fold::Sum {
                f64::from(FACTOR)
            } else {
                1.0
            };
            let terms = elements.map(|element| scale * src.at(element, lane));
            terms.reduce(|a, b| fold.combine(a, b)).unwrap_or(f64::NAN)
        }
    };
    let mut answer = Answer::new(folded_size(layout, extent, tile), folded(first));
    if exam.define("ALSO_MAX") == 1 {
        answer.outputs.push(Box::new(folded(Fold::Max)));
    }
    answer
}
