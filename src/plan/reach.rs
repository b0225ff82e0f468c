//! Which positions of an input a part of the output reads.
//!
//! An op states this once, as a rule for each axis of each input. The rule for one axis is a
//! *reach*, and the pair for one input is its *footprint*. Applied to one step, a reach gives a
//! range of positions: that step's *need*.
//!
//! | Op | Reach along the input's `X` | Along its `Y` |
//! | --- | --- | --- |
//! | Copy | `along(X)` | `along(Y)` |
//! | Transpose | `along(Y)` | `along(X)` |
//! | 3 by 3 filter | `along(X).around(-1, 1)` | `along(Y).around(-1, 1)` |
//! | Product, left matrix | `sum(X)` | `along(Y)` |
//! | Product, right matrix | `along(X)` | `sum(X)` |

use crate::geom::{Rect, Span, X, Y};

/// The positions `low..=high` of an axis, which may lie outside the array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Need {
    pub low: i64,
    pub high: i64,
}

/// How one axis of an input is read.
///
/// For one output and one term of its sum, the reads are centred on the position
/// `output * scale + offset + term`, and extend from `low` to `high` around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    /// The axis of the output that gives `output`. With none, `output` is 0.
    pub follows: Option<usize>,
    /// The axis of the sum that gives `term`. With none, `term` is 0.
    pub summed: Option<usize>,
    /// A numerator and a denominator. `output * scale` is rounded down.
    pub scale: (usize, usize),
    pub offset: i64,
    /// The first and the last read, counted from the centre.
    pub low: i64,
    pub high: i64,
}

/// A [`Reach`] for each axis of an input.
pub(crate) type Footprint = [Reach; 2];

impl Reach {
    /// Position 0 alone, whatever the output and the term. The other reaches are built from it.
    const FIXED: Self = Self {
        follows: None,
        summed: None,
        scale: (1, 1),
        offset: 0,
        low: 0,
        high: 0,
    };

    /// The element under the output's.
    pub const POINT: Footprint = [Self::along(X), Self::along(Y)];

    /// Keeps step with an axis of the output.
    pub const fn along(axis: usize) -> Self {
        Self {
            follows: Some(axis),
            ..Self::FIXED
        }
    }

    /// Every position of an axis of `len` elements, whatever the output.
    pub fn all(len: usize) -> Self {
        Self::FIXED.around(0, len as i64 - 1)
    }

    /// Keeps step with an axis of the sum alone.
    pub fn sum(axis: usize) -> Self {
        Self::FIXED.plus_sum(axis)
    }

    /// Everything within `radius` of the element under the output's.
    pub fn window(radius: [usize; 2]) -> Footprint {
        [X, Y].map(|axis| {
            let radius = radius[axis] as i64;
            Self::along(axis).around(-radius, radius)
        })
    }

    /// The element `offset` away from the one under the output's.
    pub fn moved(offset: [i64; 2]) -> Footprint {
        [X, Y].map(|axis| Self {
            offset: offset[axis],
            ..Self::along(axis)
        })
    }

    /// The footprint by which element `to` of the output reads element `from` of the input.
    pub fn aligning(from: [usize; 2], to: [usize; 2]) -> Footprint {
        Self::moved([X, Y].map(|axis| from[axis] as i64 - to[axis] as i64))
    }

    /// Anything in `rect`, whatever the output. The shader counts from the rectangle's corner.
    pub fn within(rect: Rect) -> Footprint {
        rect.0.map(|span| Self {
            offset: span.start as i64,
            ..Self::all(span.len())
        })
    }

    /// Reads from `low` to `high` around the centre, both included.
    pub fn around(self, low: i64, high: i64) -> Self {
        Self { low, high, ..self }
    }

    /// Also moves on by one position for each term along an axis of the sum.
    pub fn plus_sum(self, axis: usize) -> Self {
        Self {
            summed: Some(axis),
            ..self
        }
    }

    /// Moves on by `numerator` positions for every `denominator` outputs.
    pub fn scaled(self, numerator: usize, denominator: usize) -> Self {
        Self {
            scale: (numerator, denominator),
            ..self
        }
    }

    /// The input position for a position of the output, before `term`, `low` or `high` is added.
    pub fn map(self, output: usize) -> i64 {
        let scaled = match self.scale {
            // By far the commonest scale is spared a division.
            (1, 1) => output as u64,
            (numerator, denominator) => output as u64 * numerator as u64 / denominator as u64,
        };
        scaled as i64 + self.offset
    }

    /// The positions that a piece of the output reads for a slice of the sum.
    ///
    /// # Example
    /// Take `Reach::along(X).scaled(2, 1).plus_sum(X).around(-1, 1)`, a piece with the columns
    /// 10..20, and a slice with the terms 4..8.
    ///
    /// - The lowest read is for the first output and the first term: 10 * 2 + 4 - 1 = 23.
    /// - The highest is for the last output and the last term: 19 * 2 + 7 + 1 = 46.
    pub fn need(self, piece: Rect, slice: Rect) -> Need {
        let outputs = span_along(self.follows, piece);
        let terms = span_along(self.summed, slice);
        let first_centre = self.map(outputs.start) + terms.start as i64;
        let last_centre = self.map(outputs.end - 1) + (terms.end as i64 - 1);
        Need {
            low: first_centre + self.low,
            high: last_centre + self.high,
        }
    }

    /// The input position that the shader calls 0.
    ///
    /// That is where the piece's first output reads, whatever the slice. If the reach does not
    /// follow the output, it is where the slice's first term reads.
    pub fn origin(self, piece: Rect, slice: Rect) -> i64 {
        match self.follows {
            Some(axis) => self.map(piece[axis].start),
            None => {
                let terms = span_along(self.summed, slice);
                self.offset + terms.start as i64
            }
        }
    }
}

/// The positions of `rect` along `axis`. With no axis, the single position 0.
fn span_along(axis: Option<usize>, rect: Rect) -> Span {
    match axis {
        Some(axis) => rect[axis],
        None => Span::new(0, 1),
    }
}
