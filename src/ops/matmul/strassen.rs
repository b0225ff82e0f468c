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
        Input::new(
            matrix,
            Reach::moved(corner(matrix, index).map(|at| at as i64)),
        )
        .bordered(Border::Constant(0.0))
    };
    let sign = second.map_or(0, |(_, sign)| if sign > 0.0 { 1 } else { 2 });
    let inputs = [
        quarter(first),
        quarter(second.map_or(first, |(index, _)| index)),
    ];
    let sum = matrix.floats_like(Shape::from_xy(half(matrix)))?;
    Pass::new(
        Shader::portable(&matrix.context, &COMBINE).define([("SIGN", sign)]),
        &inputs,
    )
    .run(&sum)?;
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
    let (context, shape, count) = (&dst.context, Shape::from_xy(half(dst)), PRODUCTS.len());
    let copy = || Shader::portable(context, &COPY);
    let mut quarters: [Option<Grid>; 4] = Default::default();
    for (index, (left, right, targets)) in PRODUCTS.into_iter().enumerate() {
        let product = dst.floats_like(shape)?;
        let (left, right) =
            context.at_part(index, count, || Ok((factor(a, left)?, factor(b, right)?)))?;
        context.as_part(index, count, || {
            product::run(&left, &right, &product, alpha, None)
        })?;
        for &(quarter, scale) in targets {
            let (sum, base) = (
                dst.floats_like(shape)?,
                quarters[quarter]
                    .as_ref()
                    .map(|sum| (Input::point(sum), 1.0)),
            );
            context.at_part(index + 1, count, || {
                Pass {
                    scale,
                    base,
                    ..Pass::new(copy(), &[Input::point(&product)])
                }
                .run(&sum)
            })?;
            quarters[quarter] = Some(sum);
        }
    }
    quarters
        .iter()
        .flatten()
        .enumerate()
        .try_for_each(|(index, sum)| {
            let at = corner(dst, index);
            let region = Some(Rect([X, Y].map(|axis| {
                Span::new(
                    at[axis],
                    dst.tiling.size[axis].min(at[axis] + half(dst)[axis]),
                )
            })));
            let inputs = [Input::new(sum, Reach::moved(at.map(|at| -(at as i64))))];
            context.at_part(1, 1, || {
                Pass {
                    region,
                    base,
                    ..Pass::new(copy(), &inputs)
                }
                .run(dst)
            })
        })
}
