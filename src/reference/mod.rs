//! The ops in `f64` on the CPU, straight from their definitions. They share no code with the shaders.
//!
//! The doctor, the demo and the lessons check the GPU against these. This is no part of the API.

pub mod lines;

use crate::border::Border;
use crate::geom::Shape;
use crate::passes::resample::Interpolation;

/// An array in host memory, row by row, with each element's channels side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub shape: Shape,
    pub channels: usize,
    pub values: Vec<f64>,
}

/// The rows that one row of a result is made from, each with its weight. They may lie outside.
type Mix = Vec<(i64, f64)>;

/// The `2 * radius + 1` weights of a Gaussian, which add up to 1.
pub fn gaussian(sigma: f64, radius: usize) -> Vec<f64> {
    if radius == 0 {
        return vec![1.0];
    }
    let bell = |i: usize| (-0.5 * (i.abs_diff(radius) as f64 / sigma).powi(2)).exp();
    let total: f64 = (0..=2 * radius).map(bell).sum();
    (0..=2 * radius).map(|i| bell(i) / total).collect()
}

/// The weights of a blur with the default radius.
pub fn blur_weights(sigma: f64) -> Vec<f64> {
    gaussian(sigma, (4.0 * sigma + 0.5) as usize)
}

/// Sobel's weights along the axis of a gradient, and along the other.
pub const SOBEL_SLOPE: [f64; 3] = [-1.0, 0.0, 1.0];
pub const SOBEL_SMOOTH: [f64; 3] = [1.0, 2.0, 1.0];

impl Image {
    /// `value` is given a row, a column and a channel.
    pub fn from_fn(
        shape: impl Into<Shape>,
        channels: usize,
        value: impl Fn(usize, usize, usize) -> f64,
    ) -> Self {
        let shape = shape.into();
        let mut values = Vec::with_capacity(shape.rows * shape.cols * channels);
        for row in 0..shape.rows {
            for col in 0..shape.cols {
                values.extend((0..channels).map(|channel| value(row, col, channel)));
            }
        }
        Self {
            shape,
            channels,
            values,
        }
    }

    pub fn from_floats(shape: impl Into<Shape>, channels: usize, floats: &[f32]) -> Self {
        Self {
            shape: shape.into(),
            channels,
            values: floats.iter().copied().map(f64::from).collect(),
        }
    }

    pub fn at(&self, row: usize, col: usize, channel: usize) -> f64 {
        self.values[(row * self.shape.cols + col) * self.channels + channel]
    }

    /// As [`at`](Self::at), anywhere.
    pub fn bordered(&self, row: i64, col: i64, channel: usize, border: Border) -> f64 {
        let Shape { rows, cols } = self.shape;
        match (resolve(row, rows, border), resolve(col, cols, border)) {
            (Some(row), Some(col)) => self.at(row, col, channel),
            _ => border.fill().map_or(0.0, f64::from),
        }
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        self.zip(self, |value, _| change(value))
    }

    pub fn zip(&self, other: &Self, join: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = self.values.iter().zip(&other.values);
        Self {
            values: pairs.map(|(&a, &b)| join(a, b)).collect(),
            ..*self
        }
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(
            self.shape.transposed(),
            self.channels,
            |row, col, channel| self.at(col, row, channel),
        )
    }

    /// Each channel folded into one value.
    pub fn fold(&self, combine: fn(f64, f64) -> f64) -> Self {
        Self::from_fn((1, 1), self.channels, |_, _, channel| {
            let own = self.values[channel..].iter().step_by(self.channels);
            own.copied().reduce(combine).unwrap_or(f64::NAN)
        })
    }

    /// The middle one of `weights` lies on the element being computed.
    pub fn correlate(&self, weights: &Self, border: Border) -> Self {
        let Shape { rows, cols } = weights.shape;
        Self::from_fn(self.shape, self.channels, |row, col, channel| {
            let mut sum = 0.0;
            for (index, weight) in weights.values.iter().enumerate() {
                let y = (row + index / cols) as i64 - (rows / 2) as i64;
                let x = (col + index % cols) as i64 - (cols / 2) as i64;
                sum += weight * self.bordered(y, x, channel, border);
            }
            sum
        })
    }

    /// As [`correlate`](Self::correlate) with the weights `down[row] * across[col]`.
    pub fn separable(&self, across: &[f64], down: &[f64], border: Border) -> Self {
        let around = |weights: &[f64], row: usize| -> Mix {
            let first = row as i64 - (weights.len() / 2) as i64;
            (first..).zip(weights.iter().copied()).collect()
        };
        let fill = border.fill().map_or(0.0, f64::from);
        let mut columns = self.mix_rows(self.shape.rows, border, fill, |row| around(down, row));
        // The first pass would have turned a constant column into this.
        let fill = fill * down.iter().sum::<f64>();
        columns = columns.transposed();
        columns = columns.mix_rows(self.shape.cols, border, fill, |row| around(across, row));
        columns.transposed()
    }

    pub fn blur(&self, sigma: f64, border: Border) -> Self {
        let weights = blur_weights(sigma);
        self.separable(&weights, &weights, border)
    }

    /// The gradients across and down.
    pub fn sobel(&self, border: Border) -> [Self; 2] {
        [
            self.separable(&SOBEL_SLOPE, &SOBEL_SMOOTH, border),
            self.separable(&SOBEL_SMOOTH, &SOBEL_SLOPE, border),
        ]
    }

    /// Each row of a product is a mix of the second factor's rows.
    pub fn matmul(&self, other: &Self) -> Self {
        other.mix_rows(self.shape.rows, Border::Clamp, 0.0, |row| {
            let factors = &self.values[row * self.shape.cols..][..self.shape.cols];
            (0..).zip(factors.iter().copied()).collect()
        })
    }

    pub fn resize(&self, shape: Shape, interpolation: Interpolation) -> Self {
        let turned = self.resize_rows(shape.rows, interpolation).transposed();
        turned.resize_rows(shape.cols, interpolation).transposed()
    }

    fn resize_rows(&self, rows: usize, interpolation: Interpolation) -> Self {
        // Where a position in the result lies in this image.
        let source = |position: f64| position * self.shape.rows as f64 / rows as f64;
        self.mix_rows(rows, Border::Clamp, 0.0, |row| {
            let [top, centre, bottom] = [0.0, 0.5, 1.0].map(|part| source(row as f64 + part));
            match interpolation {
                Interpolation::Nearest => vec![(centre as i64, 1.0)],
                Interpolation::Linear => {
                    let above = (centre - 0.5).floor();
                    let past = centre - 0.5 - above;
                    vec![(above as i64, 1.0 - past), (above as i64 + 1, past)]
                }
                Interpolation::Area => {
                    let overlap = |y: i64| bottom.min(y as f64 + 1.0) - top.max(y as f64);
                    let covered = top as i64..bottom.ceil() as i64;
                    covered.map(|y| (y, overlap(y) / (bottom - top))).collect()
                }
            }
        })
    }

    /// An image of `rows` rows, each a weighted sum of this one's. Past a constant border a row is
    /// all `fill`.
    fn mix_rows(&self, rows: usize, border: Border, fill: f64, mix: impl Fn(usize) -> Mix) -> Self {
        let width = self.shape.cols * self.channels;
        let outside = vec![fill; width];
        let mut values = vec![0.0; rows * width];
        for (row, sums) in values.chunks_mut(width).enumerate() {
            for (from, weight) in mix(row) {
                let terms = match resolve(from, self.shape.rows, border) {
                    Some(from) => &self.values[from * width..][..width],
                    None => &outside,
                };
                for (sum, term) in sums.iter_mut().zip(terms) {
                    *sum += weight * term;
                }
            }
        }
        Self {
            shape: Shape::new(rows, self.shape.cols),
            channels: self.channels,
            values,
        }
    }
}

/// The index that a position on an axis of `len` reads. None, where it reads the constant.
pub(crate) fn resolve(position: i64, len: usize, border: Border) -> Option<usize> {
    let inside = (0..len as i64).contains(&position);
    if !inside && border.fill().is_some() {
        return None;
    }
    Some(border.edge().fold(position, len as i64) as usize)
}
