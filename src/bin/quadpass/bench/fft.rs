//! The FFT's cases. One row of each result is checked against the definition first.

use std::f64::consts::TAU;

use anyhow::{Result, ensure};
use quadpass::{Along, Array2, Context, ops};

use super::data::Noise;
use super::timing::measure;
use super::work::{Size, Work};

pub const CASES: [(Work, Size); 7] = [
    (Work::Fft2, [4096, 4096, 2]),
    (Work::Fft, [4096, 4096, 2]),
    // The second has ten times the elements of the first.
    (Work::Fft2, [2048, 2048, 2]),
    (Work::Fft2, [5120, 8192, 2]),
    // Many small factors, and then primes.
    (Work::Fft2, [2160, 3840, 2]),
    (Work::Fft2, [2039, 2039, 2]),
    (Work::Fft, [1, 1_000_003, 2]),
];

/// The bound of `docs/operations.md`, on the relative error in the L2 norm.
const BOUND: f64 = 2e-6;
/// How many elements of the row are checked. Each is a sum over the whole row.
const CHECKED: usize = 64;

type Complex = [f64; 2];

/// The seconds that the transform of each row takes.
pub fn rows(gpu: &Context, noise: Noise) -> Result<f64> {
    let values = noise.values()?;
    let elements: &[[f32; 2]] = bytemuck::cast_slice(&values);
    let src = gpu.upload(noise.shape, elements)?;

    let row = noise.shape.rows - 1;
    let last_row = &elements[row * noise.shape.cols..];
    let line: Vec<_> = last_row.iter().map(|x| x.map(f64::from)).collect();
    check_row(&ops::fft(&src, Along::Rows)?, row, &line)?;
    measure(gpu, || ops::fft(&src, Along::Rows).map(drop))
}

/// The seconds that the 2-D transform takes.
pub fn both_axes(gpu: &Context, noise: Noise) -> Result<f64> {
    let values = noise.values()?;
    let elements: &[[f32; 2]] = bytemuck::cast_slice(&values);
    let src = gpu.upload(noise.shape, elements)?;

    // One row of the transform of the columns, which every element has a part in.
    let row = noise.shape.rows / 3;
    let mut line = vec![[0.0; 2]; noise.shape.cols];
    for (j, inputs) in elements.chunks(noise.shape.cols).enumerate() {
        let root = root(j, row, noise.shape.rows);
        for (sum, x) in line.iter_mut().zip(inputs) {
            add_product(sum, [x[0].into(), x[1].into()], root);
        }
    }
    check_row(&ops::fft2(&src)?, row, &line)?;
    measure(gpu, || ops::fft2(&src).map(drop))
}

/// The factor of input `j` in output `k` of a transform of `len` elements.
fn root(j: usize, k: usize, len: usize) -> Complex {
    let power = j as u64 * k as u64 % len as u64;
    let (sin, cos) = (-TAU * power as f64 / len as f64).sin_cos();
    [cos, sin]
}

fn add_product(sum: &mut Complex, x: Complex, w: Complex) {
    sum[0] += x[0] * w[0] - x[1] * w[1];
    sum[1] += x[0] * w[1] + x[1] * w[0];
}

/// Checks that a row of `result` is the transform of `line`.
fn check_row(result: &Array2<[f32; 2]>, row: usize, line: &[Complex]) -> Result<()> {
    let len = line.len();
    let mut got = vec![[0.0_f32; 2]; len];
    result.read_region_into((row..row + 1, 0..len), &mut got)?;

    let mut error = 0.0_f64;
    let mut size = 0.0_f64;
    // An odd step meets both halves of a texel.
    for k in (0..len).step_by((len / CHECKED) | 1) {
        let mut wanted = [0.0; 2];
        for (j, &x) in line.iter().enumerate() {
            add_product(&mut wanted, x, root(j, k, len));
        }
        for (got, wanted) in got[k].into_iter().zip(wanted) {
            error = error.hypot(f64::from(got) - wanted);
            size = size.hypot(wanted);
        }
    }
    let relative = error / size;
    ensure!(
        relative <= BOUND,
        "row {row} is off by {relative:e} of its norm"
    );
    Ok(())
}
