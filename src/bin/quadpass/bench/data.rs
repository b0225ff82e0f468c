//! Random inputs, and the check of a result against the CPU.
//!
//! An input's values are a hash of their position, so a reference can be worked out for any element
//! of an array of any size without keeping a copy.

use anyhow::{Context as _, Result, ensure};
use quadpass::reference::{SOBEL_SLOPE, SOBEL_SMOOTH, blur_weights};
use quadpass::{Array2, Context, Element, Shape};

/// About how many terms a check may add up on the CPU.
const CHECK_WORK: usize = 40_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub shape: Shape,
    pub channels: usize,
    pub seed: u64,
}

impl Noise {
    pub fn new([rows, cols, channels]: [usize; 3], seed: u64) -> Self {
        Self {
            shape: Shape::new(rows, cols),
            channels,
            seed,
        }
    }

    /// From -1 to 1.
    fn nth(&self, index: usize) -> f32 {
        let mut bits = (index as u64 ^ self.seed << 56).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// A value of the last channel, with a clamped border.
    pub fn at(&self, row: i64, col: i64) -> f64 {
        let clamp = |at: i64, n: usize| at.clamp(0, n as i64 - 1) as usize;
        let element = clamp(row, self.shape.rows) * self.shape.cols + clamp(col, self.shape.cols);
        self.nth((element + 1) * self.channels - 1).into()
    }

    pub fn values(&self) -> Result<Vec<f32>> {
        let len = [self.shape.cols, self.channels]
            .into_iter()
            .try_fold(self.shape.rows, usize::checked_mul);
        let values = len.and_then(|len| bytemuck::try_zeroed_vec(len).ok());
        let mut values: Vec<f32> = values
            .with_context(|| format!("the host has no room for an array of {}", self.shape))?;
        let part = values
            .len()
            .div_ceil(std::thread::available_parallelism().map_or(1, usize::from));
        std::thread::scope(|scope| {
            for (index, values) in values.chunks_mut(part).enumerate() {
                scope.spawn(move || {
                    (index * part..)
                        .zip(values)
                        .for_each(|(at, value)| *value = self.nth(at))
                });
            }
        });
        Ok(values)
    }

    pub fn upload<T: Element>(&self, gpu: &Context) -> Result<Array2<T>> {
        Ok(gpu.upload::<T>(self.shape, bytemuck::cast_slice(&self.values()?))?)
    }
}

/// What a result must be.
pub struct Reference<'a> {
    /// The last channel at a row and column, and how far off it may be.
    pub value: Box<dyn Fn(i64, i64) -> [f64; 2] + 'a>,
    /// The terms that this adds up.
    pub terms: usize,
}

impl Reference<'_> {
    pub fn check_array<T: Element>(&self, array: &Array2<T>) -> Result<()> {
        self.check(array.shape(), |rows, cols| {
            let mut line = vec![T::zeroed(); rows.len() * cols.len()];
            array.read_region_into((rows, cols), &mut line)?;
            Ok(bytemuck::cast_slice(&line)
                .chunks(T::CHANNELS)
                .map(|element| element[T::CHANNELS - 1])
                .collect())
        })
    }

    /// Checks one-channel values in host memory.
    pub fn check_slice(&self, shape: Shape, values: &[f32]) -> Result<()> {
        self.check(shape, |rows, cols| {
            Ok(rows
                .flat_map(|row| &values[row * shape.cols..][cols.clone()])
                .copied()
                .collect())
        })
    }

    /// Checks along the last and the middle row and column, which cross every seam. Where each
    /// element has many terms, only some are taken.
    fn check(
        &self,
        Shape { rows, cols }: Shape,
        read: impl Fn(Range, Range) -> Result<Vec<f32>>,
    ) -> Result<()> {
        let stride = ((2 * (rows + cols)).saturating_mul(self.terms) / CHECK_WORK) | 1;
        let across = [rows / 2, rows - 1].map(|row| (row..row + 1, 0..cols));
        let down = [cols / 2, cols - 1].map(|col| (0..rows, col..col + 1));
        for (rows, cols) in across.into_iter().chain(down) {
            let places = rows
                .clone()
                .flat_map(|row| cols.clone().map(move |col| (row, col)));
            for ((row, col), got) in places
                .zip(read(rows.clone(), cols.clone())?)
                .step_by(stride)
            {
                let [wanted, bound] = (self.value)(row as i64, col as i64);
                ensure!(
                    (f64::from(got) - wanted).abs() <= bound,
                    "row {row}, column {col} is {got}, but should be {wanted}"
                );
            }
        }
        Ok(())
    }
}

type Range = std::ops::Range<usize>;

/// A weighted sum of neighbours: `weight(dy, dx)` for offsets up to `radius`.
pub fn correlation<'a>(
    src: Noise,
    radius: i64,
    bound: f64,
    weight: impl Fn(i64, i64) -> f64 + 'a,
) -> Reference<'a> {
    let value = move |row, col| {
        let offsets = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dy, dx)));
        let terms = offsets.map(|(dy, dx)| weight(dy, dx) * src.at(row + dy, col + dx));
        [terms.sum(), bound]
    };
    Reference {
        value: Box::new(value),
        terms: (2 * radius as usize + 1).pow(2),
    }
}

/// A correlation with two lines of one odd length.
fn separable(src: Noise, across: Vec<f64>, down: Vec<f64>, bound: f64) -> Reference<'static> {
    let radius = across.len() as i64 / 2;
    correlation(src, radius, bound, move |dy, dx| {
        down[(dy + radius) as usize] * across[(dx + radius) as usize]
    })
}

pub fn blur(src: Noise, sigma: f64, bound: f64) -> Reference<'static> {
    separable(src, blur_weights(sigma), blur_weights(sigma), bound)
}

pub fn sobel(src: Noise) -> Reference<'static> {
    let dx = separable(src, SOBEL_SLOPE.into(), SOBEL_SMOOTH.into(), 0.0);
    let dy = separable(src, SOBEL_SMOOTH.into(), SOBEL_SLOPE.into(), 0.0);
    Reference {
        terms: dx.terms + dy.terms,
        value: Box::new(move |row, col| {
            [(dx.value)(row, col)[0].hypot((dy.value)(row, col)[0]), 1e-5]
        }),
    }
}

pub fn product(a: Noise, b: Noise, transposed: [bool; 2]) -> Reference<'static> {
    let read = |matrix: Noise, turned, row, col| {
        if turned {
            matrix.at(col, row)
        } else {
            matrix.at(row, col)
        }
    };
    let depth = if transposed[0] {
        a.shape.rows
    } else {
        a.shape.cols
    };
    let value = move |row, col| {
        let terms = (0..depth as i64)
            .map(|k| read(a, transposed[0], row, k) * read(b, transposed[1], k, col));
        terms.fold([0.0; 2], |[sum, bound], term| {
            [sum + term, bound + 1e-5 * term.abs()]
        })
    };
    Reference {
        value: Box::new(value),
        terms: 2 * depth,
    }
}
