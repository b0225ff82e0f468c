//! Seeded random ops, shapes and borders on every profile and path, against the reference.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use quadpass::{BlurOptions, Border, Context, Element, Interpolation, SobelOptions, ops};

use crate::support::{BORDERS, Image, everywhere_tiled, rounds};
use crate::with_channels;

#[derive(Clone, Debug)]
enum Op {
    Blur(f64, Border),
    Sobel(Border),
    Correlate(usize, usize, Border),
    Resize(usize, usize, Interpolation),
    Matmul(usize),
    Transpose,
    Reduce,
}

/// Sizes near those of a texel, of a tile and of a tile of packed texels.
fn side() -> impl Strategy<Value = usize> {
    prop_oneof![3 => 1_usize..10, 2 => 10_usize..60, 2 => 60_usize..70, 1 => 250_usize..262]
}

fn op() -> impl Strategy<Value = Op> {
    use Interpolation::{Area, Linear, Nearest};
    let border = || select(&BORDERS[..]);
    prop_oneof![
        2 => (0.0..6.0, border()).prop_map(|(sigma, border)| Op::Blur(sigma, border)),
        1 => border().prop_map(Op::Sobel),
        1 => (1_usize..6, 1_usize..6, border()).prop_map(|(h, w, b)| Op::Correlate(h, w, b)),
        1 => (side(), side(), select(&[Nearest, Linear, Area][..]))
            .prop_map(|(rows, cols, how)| Op::Resize(rows, cols, how)),
        2 => side().prop_map(Op::Matmul),
        1 => Just(Op::Transpose),
        1 => Just(Op::Reduce),
    ]
}

fn check<T: Element>(gpu: &Context, op: &Op, rows: usize, cols: usize) {
    let image = Image::random(rows, cols, T::CHANNELS, 1);
    let src = image.upload::<T>(gpu);
    let (got, wanted) = match *op {
        Op::Blur(sigma, border) => (
            ops::blur(&src, &BlurOptions::sigma(sigma).border(border)),
            image.blur(sigma, border),
        ),
        Op::Sobel(border) => (
            ops::sobel(&src, &SobelOptions::default().border(border)),
            image.sobel_magnitude(border),
        ),
        Op::Correlate(height, width, border) => {
            let weights = Image::random(height, width, 1, 2);
            let offset = |at: usize, len: usize| at as i64 - len as i64 / 2;
            let tap = |(i, &w)| (offset(i / width, height), offset(i % width, width), w);
            let taps: Vec<_> = weights.values.iter().enumerate().map(tap).collect();
            (
                ops::correlate(&src, (height, width), &weights.floats(), border),
                image.correlate(&taps, border),
            )
        }
        Op::Resize(rows, cols, how) => (
            ops::resize(&src, (rows, cols), how),
            image.resize(rows, cols, how),
        ),
        Op::Transpose => (ops::transpose(&src), image.transposed()),
        Op::Matmul(across) => {
            let (a, b) = (
                Image::random(rows, cols, 1, 1),
                Image::random(cols, across, 1, 2),
            );
            let product = ops::matmul(&a.upload(gpu), &b.upload(gpu)).unwrap();
            return Image::download(&product).assert_product(&a, &b);
        }
        Op::Reduce => {
            let results = [ops::mean(&src).unwrap(), ops::max(&src).unwrap()];
            let wanted = Image::from_fn(1, 2, T::CHANNELS, |_, which, channel| {
                let values = image
                    .values
                    .iter()
                    .copied()
                    .skip(channel)
                    .step_by(T::CHANNELS);
                match which {
                    0 => values.sum::<f64>() / (rows * cols) as f64,
                    _ => values.fold(-1.0, f64::max),
                }
            });
            let got = Image::from_floats(1, 2, bytemuck::cast_slice(&results));
            return got.assert_near(&wanted, 5e-6, op);
        }
    };
    Image::download(&got.unwrap()).assert_near(&wanted, 1e-5, op);
}

#[test]
fn random_work_matches_the_reference() {
    let seeds = RefCell::new(fastrand::Rng::with_seed(1));
    everywhere_tiled(|gpu| {
        let config = Config {
            cases: rounds(40) as u32,
            max_shrink_iters: 32,
            failure_persistence: None,
            ..Config::default()
        };
        let seed = [(); 32].map(|()| seeds.borrow_mut().u8(..));
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
        let cases = (op(), side(), side(), 1..=4);
        let outcome = TestRunner::new_with_rng(config, rng).run(&cases, |(op, rows, cols, n)| {
            with_channels!(n, check(gpu, &op, rows, cols));
            Ok(())
        });
        outcome.unwrap();
    });
}
