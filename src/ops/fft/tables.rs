//! Tables of complex numbers, worked out in `f64`. A GPU's own `sin` may be off in the fourth digit.

use std::f64::consts::FRAC_PI_2;

use super::CHANNELS;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Shape, oriented};
use crate::grid::{Grid, Outline};
use crate::host::{self, HostView};

/// A real part and an imaginary part.
pub(super) type Complex = [f64; 2];

pub(super) fn product([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

/// `exp(-2 pi i power / order)`.
///
/// Whole quarter turns are taken off first, in integers, so that 1, -i, -1 and i are exact. Power 7
/// of order 10 is 28 / 10 quarters: two whole ones, and 0.8 of a third.
pub(super) fn root(power: u64, order: u64) -> Complex {
    let quarters = 4 * (power % order);
    let fraction = (quarters % order) as f64 / order as f64;
    let (sin, cos) = (FRAC_PI_2 * fraction).sin_cos();
    match quarters / order {
        0 => [cos, -sin],
        1 => [-sin, -cos],
        2 => [-cos, sin],
        _ => [sin, cos],
    }
}

/// The shape of a single line of `len` elements along `axis`.
pub(super) fn line(axis: usize, len: usize) -> Shape {
    Shape::from_xy(oriented(axis, [len, 1]))
}

/// A table whose elements, in row order, are `entry(0)`, `entry(1)` and so on.
pub(super) fn upload(
    context: &Context,
    shape: Shape,
    entry: impl Fn(u64) -> Complex,
) -> Result<Grid> {
    let mut entries = host::zeroed::<[f32; 2]>(shape.len()?)?;
    for (index, slot) in (0..).zip(&mut entries) {
        *slot = entry(index).map(|part| part as f32);
    }
    Grid::upload(context, HostView::new(shape, &entries)?)
}

/// The table that `make` gives, which the pool keeps for the next call. Its contents must depend on
/// nothing but its name, its shape and the `numbers`.
pub(super) fn remembered(
    context: &Context,
    name: &'static str,
    shape: Shape,
    numbers: [u64; 3],
    make: impl FnOnce() -> Result<Grid>,
) -> Result<Grid> {
    let [a, b, c] = numbers.map(|number| number as i64);
    let label = (name, [shape.rows as i64, shape.cols as i64, a, b, c]);
    Grid::remembered(label, Outline::floats(context, shape.xy(), CHANNELS), make)
}
