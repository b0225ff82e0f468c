//! Whole numbers in floats.
//!
//! The old profiles have no integer textures, and a float counts exactly only up to 2^24. So a number
//! is written in a base, the *radix*, with a float for each digit. A grid whose numbers are all below
//! the radix has one channel. Any other has two: the high digit, and the low one.

use std::rc::Rc;

use super::builder::pass;
use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam, Sheet};
use crate::exec::Uniforms;
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::Grid;
use crate::host::{self, HostView};
use crate::passes::fold::{self, Fold};
use crate::shader::{BuiltIn, built_in};

static SPLIT: BuiltIn = built_in!(
    "digits",
    ["src"],
    ["primitives/digits.glsl", "primitives/split.glsl"],
    exam_of_split
);
static OFFSET: BuiltIn = built_in!(
    "digits to floats",
    ["keys"],
    ["primitives/digits.glsl", "primitives/offset.glsl"],
    exam_of_offset
);
static WHOLE: BuiltIn = built_in!(
    "whole numbers",
    ["src"],
    ["primitives/whole.glsl"],
    exam_of_whole
);

/// Up to here, every whole number is a float.
pub(crate) const EXACT_IN_A_FLOAT: u64 = 1 << f32::MANTISSA_DIGITS;

/// It leaves a float two bits to spare, for a sum of a digit and a coordinate.
const LARGEST_RADIX: u64 = 1 << 22;

/// A power of two. It shrinks with the textures, so that small ones test both digits on small arrays.
pub(super) fn radix(context: &Context) -> u64 {
    let side = 1_u64 << context.caps().limits.texture_size.ilog2();
    LARGEST_RADIX.min(side * side)
}

/// The channels for numbers below `bound`.
pub(super) fn count(context: &Context, bound: u64) -> usize {
    if bound <= radix(context) { 1 } else { 2 }
}

/// The high and the low digit.
fn of(context: &Context, number: u64) -> [f32; 2] {
    let radix = radix(context);
    [(number / radix) as f32, (number % radix) as f32]
}

/// Sets what `glsl/primitives/digits.glsl` needs.
pub(super) fn set_radix(uniforms: &Uniforms<'_>, context: &Context) {
    uniforms.floats("radix", 1, &[radix(context) as f32]);
}

/// Sets the radix, and the uniform `origin` to a number.
pub(super) fn set_origin(uniforms: &Uniforms<'_>, context: &Context, origin: u64) {
    set_radix(uniforms, context);
    uniforms.floats("origin", 2, &of(context, origin));
}

/// Numbers below `bound`, row by row.
pub(crate) fn upload(
    context: &Context,
    shape: Shape,
    numbers: impl Iterator<Item = u64>,
    bound: u64,
) -> Result<Grid> {
    upload_with(context, shape, numbers, count(context, bound))
}

pub(super) fn upload_with(
    context: &Context,
    shape: Shape,
    numbers: impl Iterator<Item = u64>,
    digits: usize,
) -> Result<Grid> {
    let mut floats = host::zeroed::<f32>(shape.len()? * digits)?;
    for (element, number) in floats.chunks_mut(digits).zip(numbers) {
        element.copy_from_slice(&of(context, number)[2 - digits..]);
    }
    Grid::upload(context, HostView::interleaved(shape, digits, &floats)?)
}

/// Waits for the GPU, and returns the numbers in a rectangle, row by row. They are in the first
/// `digits` channels.
pub(crate) fn read(grid: &Grid, rect: Rect, digits: usize) -> Result<Vec<u64>> {
    let radix = radix(&grid.context);
    let number = |element: &[f32]| {
        let digits = element[..digits].iter();
        digits.fold(0_u64, |number, &digit| {
            number.saturating_mul(radix).saturating_add(digit as u64)
        })
    };
    let floats = grid.read_floats(rect)?;
    Ok(floats.chunks(grid.channels()).map(number).collect())
}

/// The digits of `origin` plus each number in a plane, which are below `bound`.
///
/// No sum may carry: `origin` is a multiple of a power of two that is above every number in the plane.
pub(crate) fn split(plane: &Grid, origin: u64, bound: u64) -> Result<Grid> {
    let context = &plane.context;
    let pass = pass(context, &SPLIT).point(plane);
    pass.make(plane.shape(), count(context, bound), |_, uniforms| {
        set_origin(uniforms, context, origin);
    })
}

/// A plane of the numbers, less `origin`. It is exact up to 2^24, and past that has the right signs.
pub(crate) fn offsets(numbers: &Grid, origin: u64) -> Result<Grid> {
    let context = &numbers.context;
    let pass = pass(context, &OFFSET).define("DIGITS", numbers.channels());
    pass.point(numbers).make(numbers.shape(), 1, |_, uniforms| {
        set_origin(uniforms, context, origin);
    })
}

/// Waits for the GPU, and returns the largest number if that is `bound` or more.
pub(crate) fn largest_from(numbers: &Grid, bound: u64) -> Result<Option<u64>> {
    let past =
        |origin: u64| -> Result<i64> { Ok(Fold::Max.run(&offsets(numbers, origin)?)?[0] as i64) };
    let excess = past(bound)?;
    if excess < 0 {
        return Ok(None);
    }
    // A large excess has been rounded. Measured from there, what is left of it is small, and exact.
    let near = bound.saturating_add_signed(excess);
    Ok(Some(near.saturating_add_signed(past(near)?)))
}

/// Waits for the GPU, and returns the largest value of a plane, unless one is not a whole number
/// from 0 up.
pub(crate) fn largest_whole(plane: &Grid) -> Result<Option<f64>> {
    let pass = pass(&plane.context, &WHOLE).point(plane);
    let wholes = pass.make(plane.shape(), 1, |_, _| {})?;
    let [least, greatest] = fold::range(&wholes, wholes.rect())?;
    Ok((least[0] >= 0.0).then_some(greatest[0]))
}

/// Small, so that an exam's few numbers need both digits.
pub(super) const EXAM_RADIX: usize = 8;

/// Makes an exam's next input one of keys, in its first `DIGITS` channels. With one digit they must
/// be below [`EXAM_RADIX`].
pub(super) fn exam_keys(
    exam: &mut Exam<'_>,
    size: [usize; 2],
    key: impl Fn([usize; 2]) -> usize,
) -> Rc<Sheet> {
    let digits = exam.define("DIGITS");
    exam.floats("radix", 1, &[EXAM_RADIX as f32]);
    exam.input_of(size, |at, lane| exam_digit(key(at), digits, lane))
}

/// One channel of a number that has so many `digits`.
pub(super) fn exam_digit(number: usize, digits: usize, lane: usize) -> f64 {
    if lane + 1 < digits {
        (number / EXAM_RADIX) as f64
    } else {
        (number % EXAM_RADIX) as f64
    }
}

/// Numbers with no pattern, below `bound`.
pub(super) fn exam_number(at: [usize; 2], bound: usize) -> usize {
    (5 * at[X] + 3 * at[Y] + 1) % bound
}

fn exam_of_split(exam: &mut Exam<'_>) -> Answer {
    const ORIGIN: usize = 4 * EXAM_RADIX;
    let size = exam.piece();
    let digits = exam.output().channels;
    let src = exam.input_of(size, |at, _| exam_number(at, ORIGIN) as f64);
    exam.floats("radix", 1, &[EXAM_RADIX as f32]);
    exam.floats("origin", 2, &[(ORIGIN / EXAM_RADIX) as f32, 0.0]);
    Answer::new(size, move |at, lane| {
        exam_digit(ORIGIN + src.at(at, 0) as usize, digits, lane)
    })
}

fn exam_of_offset(exam: &mut Exam<'_>) -> Answer {
    const ORIGIN: f32 = 3.0;
    let size = exam.piece();
    let bound = EXAM_RADIX.pow(exam.define("DIGITS") as u32);
    exam_keys(exam, size, |at| exam_number(at, bound));
    exam.floats("origin", 2, &[0.0, ORIGIN]);
    Answer::new(size, move |at, _| {
        exam_number(at.map(|at| at as usize), bound) as f64 - f64::from(ORIGIN)
    })
}

fn exam_of_whole(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let src = exam.input_of(size, |at, _| exam_number(at, 7) as f64 / 2.0);
    Answer::new(size, move |at, _| match src.at(at, 0) {
        value if value.fract() == 0.0 => value,
        _ => -1.0,
    })
}
