//! One level of Strassen's method: seven products of quarters in place of eight.
//!
//! Each product is added into the quarters of the result that need it as soon as it is made, so that
//! little is held at one time.

use super::product;
use crate::border::Border;
use crate::context::Context;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{COPY, Input, Pass, Shader};
use crate::geom::{Rect, Shape, Span, X, Y};
use crate::grid::{Grid, Outline};
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};

static COMBINE: BuiltIn = BuiltIn {
    name: "strassen",
    form: Form::Quad,
    inputs: &["first", "second"],
    files: &[glsl!("ops/combine.glsl")],
    numbers: &[glsl!("numbers/combine.glsl")],
    exam,
};

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let first = exam.input(size, 0);
    let second = exam.input(size, 0);
    let sign = [0.0, 1.0, -1.0][exam.define("SIGN")];
    Answer::new(size, move |at, _| first.at(at, 0) + sign * second.at(at, 0))
}

/// The shortest side that can be cut in two at the edge of a quad.
pub(super) const MIN_SIDE: usize = 8;

/// A quarter, numbered in reading order, and its sign.
type Signed = (usize, f32);
/// A quarter, perhaps plus or minus another.
type Term = (usize, Option<Signed>);

/// For each product: its factor from `a`, its factor from `b`, and the quarters that it goes into.
const PRODUCTS: [(Term, Term, &[Signed]); 7] = [
    (
        (0, Some((3, 1.0))),
        (0, Some((3, 1.0))),
        &[(0, 1.0), (3, 1.0)],
    ),
    ((2, Some((3, 1.0))), (0, None), &[(2, 1.0), (3, -1.0)]),
    ((0, None), (1, Some((3, -1.0))), &[(1, 1.0), (3, 1.0)]),
    ((3, None), (2, Some((0, -1.0))), &[(0, 1.0), (2, 1.0)]),
    ((0, Some((1, 1.0))), (3, None), &[(0, -1.0), (1, 1.0)]),
    ((2, Some((0, -1.0))), (0, Some((1, 1.0))), &[(3, 1.0)]),
    ((1, Some((3, -1.0))), (2, Some((3, 1.0))), &[(0, 1.0)]),
];

/// The size of a quarter. Those at the far edges overhang, and read zeros there.
fn quarter_size(size: [usize; 2]) -> [usize; 2] {
    size.map(|side| side.div_ceil(2).next_multiple_of(4))
}

fn half(grid: &Grid) -> [usize; 2] {
    quarter_size(grid.tiling.size)
}

/// The most bytes that [`run`] holds, for factors and a result of these sizes.
pub(super) fn scratch(context: &Context, sizes: [[usize; 2]; 3]) -> u64 {
    let [a, b, result] = sizes.map(|size| Outline::floats(context, quarter_size(size), 1).bytes());
    // The result's four quarters, a product, and the quarter that it is being added into.
    a + b + 6 * result
}

fn corner(grid: &Grid, quarter: usize) -> [usize; 2] {
    [quarter % 2 * half(grid)[X], quarter / 2 * half(grid)[Y]]
}

fn factor(matrix: &Grid, (first, second): Term) -> Result<Grid> {
    let quarter = |index| {
        let offset = corner(matrix, index).map(|at| at as i64);
        Input::new(matrix, Reach::moved(offset)).bordered(Border::Constant(0.0))
    };
    // The shader's `SIGN` is 0 to leave the second quarter out, 1 to add it and 2 to subtract it.
    let sign = second.map_or(0, |(_, sign)| if sign > 0.0 { 1 } else { 2 });
    let inputs = [
        quarter(first),
        quarter(second.map_or(first, |(index, _)| index)),
    ];
    let sum = matrix.floats_like(Shape::from_xy(half(matrix)))?;
    let shader = Shader::portable(&matrix.context, &COMBINE).define([("SIGN", sign)]);
    Pass::new(shader, &inputs).run(&sum)?;
    Ok(sum)
}

/// As [`product::run`].
pub(super) fn run(
    a: &Grid,
    b: &Grid,
    dst: &Grid,
    alpha: f32,
    base: Option<(Input<'_>, f32)>,
) -> Result<()> {
    let context = &dst.context;
    let shape = Shape::from_xy(half(dst));
    let count = PRODUCTS.len();

    // Only the products count as progress. The passes around them are brief.
    let mut quarters: [Option<Grid>; 4] = Default::default();
    for (index, (left, right, targets)) in PRODUCTS.into_iter().enumerate() {
        let product = dst.floats_like(shape)?;
        let left = context.at_part(index, count, || factor(a, left))?;
        let right = context.at_part(index, count, || factor(b, right))?;
        let multiply = || product::run(&left, &right, &product, alpha, None);
        context.as_part(index, count, multiply)?;

        for &(quarter, sign) in targets {
            let add = || added(quarters[quarter].as_ref(), sign, &product);
            let sum = context.at_part(index + 1, count, add)?;
            quarters[quarter] = Some(sum);
        }
    }
    for (quarter, sum) in quarters.iter().flatten().enumerate() {
        context.at_part(1, 1, || write_quarter(dst, quarter, sum, base))?;
    }
    Ok(())
}

/// A quarter's sum so far, if it has one, plus or minus `product`.
fn added(so_far: Option<&Grid>, sign: f32, product: &Grid) -> Result<Grid> {
    let sum = product.floats_like(product.shape())?;
    let inputs = [Input::point(product)];
    let pass = Pass {
        scale: sign,
        base: so_far.map(|so_far| (Input::point(so_far), 1.0)),
        ..Pass::new(Shader::portable(&product.context, &COPY), &inputs)
    };
    pass.run(&sum)?;
    Ok(sum)
}

/// Writes `sum`, plus a multiple of `base`, to a quarter of `dst`. What overhangs is dropped.
fn write_quarter(
    dst: &Grid,
    quarter: usize,
    sum: &Grid,
    base: Option<(Input<'_>, f32)>,
) -> Result<()> {
    let start = corner(dst, quarter);
    let span = |axis: usize| {
        let end = start[axis] + half(dst)[axis];
        Span::new(start[axis], end.min(dst.tiling.size[axis]))
    };
    let inputs = [Input::new(sum, Reach::moved(start.map(|at| -(at as i64))))];
    let pass = Pass {
        region: Some(Rect([X, Y].map(span))),
        base,
        ..Pass::new(Shader::portable(&dst.context, &COPY), &inputs)
    };
    pass.run(dst)
}
