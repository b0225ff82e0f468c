//! Reductions and scans along lines.

use quadpass::{Along, Context, Scan, ops};

use super::Values::{Plain, Special, Whole};
use super::{
    ALONG, SHAPES, assert_same, at_both_sizes, download, fold_lines, map_lines, numbers, random,
    upload,
};
use crate::support::{Image, everywhere, everywhere_with};

fn sum(line: &[f64]) -> f64 {
    line.iter().sum()
}

fn running(line: &[f64], kind: Scan) -> Vec<f64> {
    let mut sums = vec![0.0];
    for term in line {
        sums.push(sums[sums.len() - 1] + term);
    }
    let skip = usize::from(kind == Scan::Inclusive);
    sums[skip..][..line.len()].to_vec()
}

/// As NumPy finds it.
fn first_greatest(line: &[f64], sign: f64) -> usize {
    let mut best = 0;
    for (at, &value) in line.iter().enumerate() {
        if !line[best].is_nan() && (value.is_nan() || sign * value > sign * line[best]) {
            best = at;
        }
    }
    best
}

#[test]
fn sums_means_and_dots_keep_their_bound() {
    at_both_sizes(|gpu, rng| {
        for (index, shape) in SHAPES.into_iter().enumerate() {
            let channels = [1, 2][index % 2];
            let [a, b] = [(); 2].map(|()| random(rng, shape, channels, Plain));
            let mut products = a.map(|value| value);
            (products.values.iter_mut().zip(&b.values)).for_each(|(a, b)| *a *= b);
            let [on_gpu, other] = [&a, &b].map(|image| upload(gpu, image));

            for along in ALONG {
                let check = |got, terms: &Image, fold: fn(&[f64]) -> f64| {
                    let scale = fold_lines(&terms.map(f64::abs), along, fold);
                    let wanted = fold_lines(terms, along, fold);
                    download(got).assert_within(&wanted, |at| 1e-5 * scale.values[at], along);
                };
                check(ops::sum_along(&on_gpu, along), &a, sum);
                check(ops::mean_along(&on_gpu, along), &a, |line| {
                    sum(line) / line.len() as f64
                });
                check(ops::dot(&on_gpu, &other, along), &products, sum);
            }
        }
    });
}

#[test]
fn the_first_extreme_wins_and_a_nan_wins_over_all() {
    at_both_sizes(|gpu, rng| {
        for shape in SHAPES {
            for values in [Whole, Special] {
                let image = random(rng, shape, 1, values);
                let src = upload(gpu, &image);
                for along in ALONG {
                    let what = (shape, values, along);
                    let value =
                        |sign| fold_lines(&image, along, |line| line[first_greatest(line, sign)]);
                    let place =
                        |sign| fold_lines(&image, along, |line| first_greatest(line, sign) as f64);
                    assert_same(&download(ops::max_along(&src, along)), &value(1.0), what);
                    assert_same(&download(ops::min_along(&src, along)), &value(-1.0), what);
                    assert_same(&numbers(ops::argmax(&src, along)), &place(1.0), what);
                    assert_same(&numbers(ops::argmin(&src, along)), &place(-1.0), what);
                }
            }
        }
    });
}

#[test]
fn the_last_element_can_win_and_so_can_an_infinity() {
    at_both_sizes(|gpu, _| {
        for (rows, cols) in [(67, 73), (4099, 3)] {
            let mut values = vec![f32::NEG_INFINITY; rows * cols];
            let place = |values: &[f32]| {
                let src = gpu.upload((rows, cols), values).unwrap();
                ops::argmax(&src, Along::All).unwrap().to_vec().unwrap()
            };
            assert_eq!(place(&values), [0]);
            values[rows * cols - 1] = -1.0;
            assert_eq!(place(&values), [rows * cols - 1]);
        }
    });
}

#[test]
fn a_scan_keeps_its_bound_and_is_exact_on_whole_numbers() {
    at_both_sizes(|gpu, rng| {
        for (index, shape) in SHAPES.into_iter().enumerate() {
            for along in ALONG {
                for kind in [Scan::Inclusive, Scan::Exclusive] {
                    let scanned =
                        |image: &Image| map_lines(image, along, |line| running(line, kind));
                    let on_gpu =
                        |image: &Image| download(ops::scan(&upload(gpu, image), along, kind));
                    let channels = [1, 1, 2][index % 3];

                    let image = random(rng, shape, channels, Plain);
                    let scale = scanned(&image.map(f64::abs));
                    let bound = |at: usize| 1e-5 * scale.values[at];
                    on_gpu(&image).assert_within(&scanned(&image), bound, (along, kind));

                    // A NaN or an infinity reaches only the sums that have it.
                    for values in [Whole, Special] {
                        let image = random(rng, shape, channels, values);
                        assert_same(&on_gpu(&image), &scanned(&image), (along, kind, values));
                    }
                }
            }
        }
    });
}

/// The seams then fall within a group, and the budget cuts pieces that must not.
#[test]
fn an_odd_texture_size_and_a_small_budget_change_nothing() {
    let builder = Context::builder()
        .max_texture_size(100)
        .memory_budget(6 << 20);
    everywhere_with(builder, |gpu| {
        let image = random(&mut fastrand::Rng::with_seed(1), (131, 431), 1, Whole);
        let src = upload(gpu, &image);
        for along in ALONG {
            let scanned = map_lines(&image, along, |line| running(line, Scan::Inclusive));
            assert_same(
                &download(ops::scan(&src, along, Scan::Inclusive)),
                &scanned,
                along,
            );
            assert_same(
                &download(ops::sum_along(&src, along)),
                &fold_lines(&image, along, sum),
                along,
            );
            let places = fold_lines(&image, along, |line| first_greatest(line, 1.0) as f64);
            assert_same(&numbers(ops::argmax(&src, along)), &places, along);
        }
    });
}

#[test]
fn a_mean_does_not_overflow() {
    everywhere(|gpu| {
        let src = gpu.upload((3, 70), &[3e38_f32; 210]).unwrap();
        let mean = ops::mean_along(&src, Along::All).unwrap().to_vec().unwrap()[0];
        assert!((mean / 3e38 - 1.0).abs() < 1e-5, "{mean}");
    });
}
