//! Expressions, and the ops that work along lines, reorder elements or scatter them.
//!
//! Each is checked at every element, on the host, before it is timed.

use std::fmt;

use anyhow::{Context as _, Result, ensure};
use quadpass::reference::lines;
use quadpass::{Along, Array2, Context, IntArray, Scan, ops};

use super::data::Noise;
use super::timing::measure;

const BINS: usize = 256;
const CELLS: (usize, usize) = (1024, 1024);
/// Of values from -1 to 1, a tenth are above this.
const KEPT_ABOVE: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Expression,
    Sum(Along),
    Argmax,
    Scan(Along),
    Compact,
    Histogram,
    ScatterAdd,
    Sort,
    Argsort,
    Take,
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Sum(along) => format!("sum-{along:?}"),
            Self::Scan(along) => format!("scan-{along:?}"),
            Self::ScatterAdd => "scatter-add".into(),
            plain => format!("{plain:?}"),
        };
        f.write_str(&name.to_lowercase())
    }
}

/// An input, on the host and on the GPU.
struct Input {
    values: Vec<f32>,
    array: Array2<f32>,
}

impl Input {
    fn new(gpu: &Context, noise: Noise, change: fn(f32) -> f32) -> Result<Self> {
        let values: Vec<_> = noise.values()?.into_iter().map(change).collect();
        let array = gpu.upload(noise.shape, &values)?;
        Ok(Self { values, array })
    }

    /// Another of the same shape.
    fn beside(&self, seed: u64, change: fn(f32) -> f32) -> Result<Self> {
        let shape = self.array.shape();
        let noise = Noise::new([shape.rows, shape.cols, 1], seed);
        Self::new(self.array.context(), noise, change)
    }

    /// Random indices below `len`, in the same shape.
    fn indices(&self, len: usize) -> Result<(Vec<usize>, IntArray)> {
        let fractions = self.beside(2, |value| value / 2.0 + 0.5)?.values;
        let index = |fraction: f32| (f64::from(fraction) * len as f64) as usize;
        let numbers: Vec<_> = fractions.into_iter().map(index).collect();
        let array = IntArray::upload(self.array.context(), self.array.shape(), &numbers)?;
        Ok((numbers, array))
    }

    /// The running sum at each element, and then the sum of each line.
    fn running_sums(&self, along: Along) -> [Vec<f64>; 2] {
        let shape = self.array.shape();
        let (lines, line_of): (_, fn(usize, usize) -> usize) = match along {
            Along::Rows => (shape.rows, |at, cols| at / cols),
            Along::Columns => (shape.cols, |at, cols| at % cols),
            Along::All => (1, |_, _| 0),
        };
        let mut sums = vec![0.0; lines];
        let mut running = Vec::with_capacity(self.values.len());
        for (at, &value) in self.values.iter().enumerate() {
            let sum = &mut sums[line_of(at, shape.cols)];
            *sum += f64::from(value);
            running.push(*sum);
        }
        [running, sums]
    }
}

/// The inputs are of one sign, so that the bound is relative to the result itself.
fn ensure_near(got: &Array2<f32>, wanted: impl IntoIterator<Item = f64>) -> Result<()> {
    for (at, (got, wanted)) in got.to_vec()?.into_iter().zip(wanted).enumerate() {
        ensure!(
            (f64::from(got) - wanted).abs() <= 1e-5 * wanted.abs(),
            "element {at} is {got}, but should be {wanted}"
        );
    }
    Ok(())
}

fn ensure_same<T: PartialEq>(got: Vec<T>, wanted: impl IntoIterator<Item = T>) -> Result<()> {
    ensure!(
        got.into_iter().eq(wanted),
        "the result differs from the CPU's"
    );
    Ok(())
}

/// Checks what `run` gives, and then times it.
fn checked<R>(
    gpu: &Context,
    run: impl Fn() -> quadpass::Result<R>,
    check: impl FnOnce(R) -> Result<()>,
) -> Result<f64> {
    check(run()?)?;
    measure(gpu, || run().map(drop))
}

impl Primitive {
    /// The seconds of one run.
    pub fn time(self, gpu: &Context, noise: Noise) -> Result<f64> {
        let is_signed = matches!(self, Self::Sort | Self::Argsort | Self::Histogram);
        let input = Input::new(gpu, noise, if is_signed { |value| value } else { f32::abs })?;
        let Input { values, array } = &input;
        match self {
            Self::Expression => expression(&input),
            Self::Sum(along) => checked(
                gpu,
                || ops::sum_along(array, along),
                |sums| {
                    let [_, wanted] = input.running_sums(along);
                    ensure_near(&sums, wanted)
                },
            ),
            Self::Scan(along) => checked(
                gpu,
                || ops::scan(array, along, Scan::Inclusive),
                |sums| {
                    let [wanted, _] = input.running_sums(along);
                    ensure_near(&sums, wanted)
                },
            ),
            Self::Argmax => checked(
                gpu,
                || ops::argmax(array, Along::All),
                |place| {
                    let greatest = values.iter().copied().fold(0.0, f32::max);
                    ensure_same(
                        place.to_vec()?,
                        values.iter().position(|&value| value == greatest),
                    )
                },
            ),
            Self::Compact => compact(&input),
            Self::Histogram => histogram(&input),
            Self::ScatterAdd => scatter_add(&input),
            Self::Sort => checked(
                gpu,
                || ops::sort(array, Along::All),
                |sorted| {
                    let mut wanted = values.clone();
                    wanted.sort_unstable_by(f32::total_cmp);
                    ensure_same(sorted.to_vec()?, wanted)
                },
            ),
            Self::Argsort => checked(
                gpu,
                || ops::argsort(array, Along::All),
                |places| {
                    let mut wanted: Vec<_> = values.iter().copied().zip(0_usize..).collect();
                    wanted.sort_by(|a, b| a.0.total_cmp(&b.0));
                    ensure_same(places.to_vec()?, wanted.into_iter().map(|(_, place)| place))
                },
            ),
            Self::Take => {
                let (numbers, indices) = input.indices(values.len())?;
                checked(
                    gpu,
                    || ops::take(array, &indices, Along::All),
                    |taken| ensure_same(taken.to_vec()?, numbers.iter().map(|&at| values[at])),
                )
            }
        }
    }
}

fn expression(x: &Input) -> Result<f64> {
    let y = x.beside(2, f32::abs)?;
    let z = x.beside(3, f32::abs)?;
    let run = || {
        ops::evaluate(
            "sqrt(x*x + y*y) * z + 1",
            &[("x", &x.array), ("y", &y.array), ("z", &z.array)],
        )
    };
    checked(x.array.context(), run, |result| {
        let wanted = |at: usize| {
            let [x, y, z] = [x, &y, &z].map(|input| f64::from(input.values[at]));
            (x * x + y * y).sqrt() * z + 1.0
        };
        ensure_near(&result, (0..x.values.len()).map(wanted))
    })
}

fn compact(input: &Input) -> Result<f64> {
    let mask = input.beside(2, |value| f32::from(value > KEPT_ABOVE))?;
    let run = || ops::compact(&input.array, &mask.array);
    checked(input.array.context(), run, |kept| {
        let pairs = input.values.iter().zip(&mask.values);
        let wanted = pairs
            .filter(|(_, flag)| **flag != 0.0)
            .map(|(value, _)| *value);
        ensure_same(kept.context("nothing was kept")?.to_vec()?, wanted)
    })
}

fn histogram(input: &Input) -> Result<f64> {
    let run = || ops::histogram(&input.array, BINS, -1.0..=1.0);
    checked(input.array.context(), run, |counts| {
        // The values are multiples of 2^-23, so their distances from -1 are exact.
        let mut wanted = vec![0; BINS];
        let bins = input
            .values
            .iter()
            .filter_map(|&value| lines::bin(value.into(), BINS, -1.0, 1.0));
        bins.for_each(|bin| wanted[bin] += 1);
        ensure_same(counts.to_vec()?, wanted)
    })
}

fn scatter_add(input: &Input) -> Result<f64> {
    let gpu = input.array.context();
    let mut wanted = vec![0.0; CELLS.0 * CELLS.1];
    let (numbers, indices) = input.indices(wanted.len())?;
    let target = gpu.zeros(CELLS)?;
    checked(
        gpu,
        || ops::scatter_add(&target, &indices, &input.array),
        |sums| {
            for (cell, &value) in numbers.into_iter().zip(&input.values) {
                wanted[cell] += f64::from(value);
            }
            ensure_near(&sums, wanted)
        },
    )
}
