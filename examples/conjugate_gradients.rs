//! Conjugate gradients: solves `A x = b` for the steady heat of a plate with a cold rim.
//!
//! A vector is an array with an element for each cell, and the matrix is a stencil kernel. The
//! method's scalars are 1x1 arrays, which expressions broadcast. So they stay on the GPU, and the
//! only readback in the loop is the one number that says when to stop.
//!
//! `cargo run --release --example conjugate_gradients -- [WIDTHxHEIGHT]`

mod common;

use std::time::Instant;

use common::plane::Plane;
use quadpass::{Access, Along, Array2, Border, Input, Kernel, ops};

/// The share of its heat that each cell loses to the air. Without it this is Poisson's equation,
/// whose steps grow in number with the plate's side.
const LEAK: f32 = 0.1;
/// The residual `b - A x` at which to stop, beside `b`. Rounding in `f32` spoils a much smaller one.
const TOLERANCE: f32 = 1e-4;

fn main() -> common::Result {
    let (rows, cols) = common::shape_argument()?;
    let gpu = common::open()?;
    let cold_rim = Input::new(Access::Window { radius: 1 }).border(Border::Constant(0.0));
    let matrix = Kernel::builder("poisson", include_str!("../glsl/examples/poisson.glsl"))
        .input("u", cold_rim)
        .uniform::<f32>("leak")
        .build(&gpu)?;
    // The heat that is put into each cell.
    let b = gpu.upload((rows, cols), &common::random(rows * cols, 1))?;

    let start = Instant::now();
    let (x, steps) = solve(&matrix, &b)?;
    gpu.finish()?;
    println!(
        "{steps} steps of {cols}x{rows} took {:.1?}",
        start.elapsed()
    );
    check(&x, &b)
}

/// Returns `x`, and the steps that it took.
fn solve(matrix: &Kernel, b: &Array2<f32>) -> common::Result<(Array2<f32>, usize)> {
    // The guess, its residual, the direction in which to search, and the residual's square.
    let mut x = b.context().zeros::<f32>(b.shape())?;
    let mut r = b.try_clone()?;
    let mut p = b.try_clone()?;
    let mut rr = ops::dot(&r, &r, Along::All)?;
    let small_enough = TOLERANCE * TOLERANCE * rr.to_vec()?[0];

    for step in 1..=most_steps() {
        // Go along p, as far as lessens the error.
        let ap = matrix.bind("u", &p).set("leak", LEAK).run::<f32>()?;
        let pap = ops::dot(&p, &ap, Along::All)?;
        let alpha: Array2<f32> = ops::evaluate("rr / pap", &[("rr", &rr), ("pap", &pap)])?;
        x = ops::evaluate("x + a * p", &[("x", &x), ("a", &alpha), ("p", &p)])?;
        r = ops::evaluate("r - a * ap", &[("r", &r), ("a", &alpha), ("ap", &ap)])?;

        let next_rr = ops::dot(&r, &r, Along::All)?;
        if next_rr.to_vec()?[0] <= small_enough {
            return Ok((x, step));
        }

        // Turn toward the residual, but so as to undo none of the steps before.
        let beta: Array2<f32> = ops::evaluate("next / rr", &[("next", &next_rr), ("rr", &rr)])?;
        p = ops::evaluate("r + beta * p", &[("r", &r), ("beta", &beta), ("p", &p)])?;
        rr = next_rr;
    }
    Err(format!("no solution in {} steps, which must suffice", most_steps()).into())
}

/// The steps that theory allows. With a wrong `beta` the answer may still come, but later than this.
///
/// If `k` is the root of the matrix's condition number, `n` steps leave at most
/// `2 k ((k - 1) / (k + 1))^n` of the residual.
fn most_steps() -> usize {
    // The matrix's eigenvalues lie between LEAK and 8 + LEAK.
    let k = ((8.0 + LEAK) / LEAK).sqrt();
    let left_by_a_step = (k - 1.0) / (k + 1.0);
    (TOLERANCE / (2.0 * k)).log(left_by_a_step).ceil() as usize
}

/// Works out the residual afresh on the CPU. The loop only ever updated its own.
fn check(x: &Array2<f32>, b: &Array2<f32>) -> common::Result {
    let [heat] = Plane::read(x.as_dyn())?;
    let [b] = Plane::read(b.as_dyn())?;
    let residual = Plane::from_fn(b.shape(), |x, y| {
        let around = heat.at(x + 1, y) + heat.at(x - 1, y) + heat.at(x, y + 1) + heat.at(x, y - 1);
        b.at(x, y) - ((4.0 + f64::from(LEAK)) * heat.at(x, y) - around)
    });

    let left = residual.norm() / b.norm();
    println!("on the CPU, the residual is {left:.1e} of b");
    // Rounding moves the true residual a little from the loop's.
    if left <= 1.5 * f64::from(TOLERANCE) {
        Ok(())
    } else {
        Err(format!("the residual should be about {TOLERANCE:e} of b at most").into())
    }
}
