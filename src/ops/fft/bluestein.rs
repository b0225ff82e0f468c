//! Transforms lines of any length `n`, by Bluestein's method.
//!
//! Since `j * k = (j^2 + k^2 - (k - j)^2) / 2`, with the *chirp* `c[j] = exp(-pi i j^2 / n)`:
//!
//! ```text
//! X[k] = c[k] * sum over j of  (x[j] * c[j]) * conj(c[k - j])
//! ```
//!
//! The sum is a convolution. That is a product of transforms, and with zeros for padding they may
//! have any length from `2 n - 1` up. So it takes a smooth one.

use super::method::transform as transform_along;
use super::multiply::multiply;
use super::tables::{self, Complex};
use super::{Direction, lengths};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Along, Shape};
use crate::grid::Grid;
use crate::passes::reshape::reshaped;

/// The shape of the padded lines, for an array of `shape`.
pub(super) fn padded_shape(shape: Shape, along: Along) -> Shape {
    let len = lengths::padded(along.len(shape));
    match along {
        Along::Rows => Shape::new(shape.rows, len as usize),
        Along::Columns => Shape::new(len as usize, shape.cols),
        Along::All => lengths::folded(len),
    }
}

pub(super) fn transform(src: &Grid, along: Along, direction: Direction) -> Result<Grid> {
    let padded = padded_shape(src.shape(), along).validate()?;
    let line = Line {
        context: &src.context,
        along,
        len: along.len(src.shape()),
        padded: match along.axis() {
            Some(axis) => tables::line(axis, padded.xy()[axis]),
            None => padded,
        },
    };
    let plain = direction.gain(1);
    let scaled = direction.gain(line.len);

    // Each step takes the place of the one before, and asks the pool for its table afresh. So few
    // arrays are held at a time.
    let mut lines = match along {
        Along::All => multiply(&reshaped(src, padded)?, &line.chirp()?, plain, padded)?,
        _ => multiply(src, &line.chirp()?, plain, padded)?,
    };
    lines = transform_along(&lines, along, Direction::Forward)?;
    // The filter is symmetric, so the transform of its conjugate is the conjugate of its transform.
    lines = multiply(&lines, &line.filter()?, scaled, padded)?;
    lines = transform_along(&lines, along, Direction::Inverse)?;
    if along != Along::All {
        return multiply(&lines, &line.chirp()?, plain, src.shape());
    }
    lines = multiply(&lines, &line.chirp()?, plain, padded)?;
    reshaped(&lines, src.shape())
}

/// What the tables depend on.
struct Line<'a> {
    context: &'a Context,
    along: Along,
    len: u64,
    /// The shape of one line with its padding.
    padded: Shape,
}

impl Line<'_> {
    fn chirp_at(&self, index: u64) -> Complex {
        // The square may be too large for 64 bits, and only its remainder matters.
        let order = 2 * self.len;
        let power = u128::from(index).pow(2) % u128::from(order);
        tables::root(power as u64, order)
    }

    /// The chirp, and zeros for the padding.
    fn chirp(&self) -> Result<Grid> {
        let entry = |index| match index < self.len {
            true => self.chirp_at(index),
            false => [0.0; 2],
        };
        let numbers = [self.len, 0, 0];
        tables::remembered(self.context, "fft chirp", self.padded, numbers, || {
            tables::upload(self.context, self.padded, entry)
        })
    }

    /// The transform of what a line is convolved with: the chirp's conjugate, from `1 - n` to
    /// `n - 1`. The negative indices wrap round to the end.
    fn filter(&self) -> Result<Grid> {
        let entry = |index: u64| {
            let distance = index.min(self.padded.area() - index);
            let [real, imaginary] = self.chirp_at(distance);
            match distance < self.len {
                true => [real, -imaginary],
                false => [0.0; 2],
            }
        };
        // The two paths round differently, and a result must not depend on which came first.
        let numbers = [self.len, self.context.uses_compute().into(), 0];
        tables::remembered(self.context, "fft filter", self.padded, numbers, || {
            let taps = tables::upload(self.context, self.padded, entry)?;
            transform_along(&taps, self.along, Direction::Forward)
        })
    }
}
