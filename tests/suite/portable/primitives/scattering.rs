//! Histograms and scatter-adds.

use quadpass::{Border, Filter, IntArray, ops};

use super::Values::{Plain, Special, Whole};
use super::{SHAPES, assert_same, at_both_sizes, download, numbers, random, upload};
use crate::support::{Image, everywhere};

#[test]
fn a_histogram_counts_exactly_and_closes_its_last_bin() {
    at_both_sizes(|gpu, rng| {
        for shape in SHAPES {
            // Whole numbers lie on the edges of these bins, at both ends of the range, and outside it.
            let image = random(rng, shape, 1, Special);
            let src = upload(gpu, &image);
            for bins in [1, 2, 14, 7 * 1024] {
                let mut wanted = Image::from_fn(1, bins, 1, |_, _, _| 0.0);
                for value in image
                    .values
                    .iter()
                    .filter(|value| (-7.0..=7.0).contains(*value))
                {
                    let bin = (*value as i64 + 7) as usize * bins / 14;
                    wanted.values[bin.min(bins - 1)] += 1.0;
                }
                assert_same(
                    &numbers(ops::histogram(&src, bins, -7.0..=7.0)),
                    &wanted,
                    (shape, bins),
                );
            }
        }
    });
}

#[test]
fn each_level_of_a_picture_has_its_own_bin() {
    everywhere(|gpu| {
        let pixels: Vec<_> = (0..=255_u8).map(|level| [level, level / 2]).collect();
        let counts = ops::histogram(&gpu.upload((16, 16), &pixels).unwrap(), 256, 0.0..=1.0);
        let wanted = (0..256).flat_map(|level| [1, if level < 128 { 2 } else { 0 }]);
        assert_eq!(counts.unwrap().to_vec().unwrap(), Vec::from_iter(wanted));

        let extremes = gpu
            .upload((1, 4), &[f32::MIN, -1e37, 1e37, f32::MAX])
            .unwrap();
        let counts = ops::histogram(&extremes, 8, f32::MIN..=f32::MAX).unwrap();
        assert_eq!(counts.to_vec().unwrap(), [1, 0, 0, 1, 1, 0, 0, 1]);
    });
}

/// More values than go in one batch, and more in one bin than one digit holds with small textures.
#[test]
fn several_batches_add_up() {
    const LEN: usize = 70_001;
    at_both_sizes(|gpu, _| {
        // Each batch takes over a hundred passes, so the ends of the profiles stand for the rest.
        if ![quadpass::Profile::Gl43, quadpass::Profile::Gles2].contains(&gpu.info().profile) {
            return;
        }
        let indices: Vec<_> = (0..LEN).map(|at| at % 5 / 2).collect();
        let wanted = [0, 1, 2].map(|cell| indices.iter().filter(|&&index| index == cell).count());
        let floats: Vec<_> = indices.iter().map(|&index| index as f32).collect();
        let floats = gpu.upload((LEN, 1), &floats).unwrap();
        // So many bins take batches, and few take rows.
        for bins in [3, 5000] {
            let counts = ops::histogram(&floats, bins, 0.0..=bins as f32).unwrap();
            assert_eq!(counts.to_vec().unwrap()[..3], wanted);
        }

        let indices = IntArray::upload(gpu, (1, LEN), &indices).unwrap();
        let ones = gpu.upload((1, LEN), &vec![1.0_f32; LEN]).unwrap();
        let sums = ops::scatter_add(&gpu.zeros((1, 3)).unwrap(), &indices, &ones).unwrap();
        assert_eq!(sums.to_vec().unwrap(), wanted.map(|count| count as f32));
    });
}

#[test]
fn values_with_the_same_index_add_up() {
    at_both_sizes(|gpu, rng| {
        for (index, shape) in SHAPES.into_iter().enumerate() {
            let cells = SHAPES[[0, 4, 7][index % 3]];
            let indices: Vec<_> = (0..shape.0 * shape.1)
                .map(|_| rng.usize(..cells.0 * cells.1))
                .collect();
            let on_gpu = IntArray::upload(gpu, shape, &indices).unwrap();
            for kind in [Plain, Special] {
                let values = random(rng, shape, 1, kind);
                let target = random(rng, cells, 1, Whole);
                let got = ops::scatter_add(&upload(gpu, &target), &on_gpu, &upload(gpu, &values));

                let mut wanted = target.map(|value| value);
                let mut scale = target.map(f64::abs);
                let mut landed = vec![0.0; target.values.len()];
                for (&cell, value) in indices.iter().zip(&values.values) {
                    wanted.values[cell] += value;
                    scale.values[cell] += value.abs();
                    landed[cell] += 1.0;
                }
                let bound = |at: usize| (landed[at] / 2_f64.powi(24)).max(1e-5) * scale.values[at];
                match kind {
                    Plain => download(got).assert_within(&wanted, bound, (shape, cells)),
                    _ => assert_same(&download(got), &wanted, (shape, cells)),
                }
            }
        }
    });
}

/// The elements around a position on an axis of `len`, each with its share.
fn around(position: f64, len: usize, filter: Filter, border: Border) -> Vec<(usize, f64)> {
    let len = len as i64;
    let share = |element: i64| match filter {
        Filter::Nearest => f64::from(position.floor() as i64 == element),
        _ => (1.0 - (position - element as f64 - 0.5).abs()).max(0.0),
    };
    let inside = |element: i64| match border {
        Border::Wrap => Some(element.rem_euclid(len)),
        Border::Clamp => Some(element.clamp(0, len - 1)),
        _ => (0..len).contains(&element).then_some(element),
    };
    let near = position as i64 - 2..=position as i64 + 2;
    near.filter_map(|element| Some((inside(element)? as usize, share(element))))
        .collect()
}

#[test]
fn a_value_is_shared_among_the_elements_around_its_position() {
    at_both_sizes(|gpu, rng| {
        let cases = [
            ((1, 1), Filter::Linear, Border::Wrap),
            ((67, 73), Filter::Linear, Border::Wrap),
            ((5, 9), Filter::Linear, Border::Constant(0.0)),
            ((5, 9), Filter::Nearest, Border::Clamp),
        ];
        for ((rows, cols), filter, border) in cases {
            let values = random(rng, (7, 11), 2, Plain);
            let spread = 1.5 * cols as f64;
            let positions =
                random(rng, (7, 11), 2, Plain).map(|unit| (64.0 * spread * unit).round() / 64.0);
            let mut wanted = Image::from_fn(rows, cols, 2, |_, _, _| 0.0);
            let mut scale = wanted.map(|zero| zero);
            let target = upload(gpu, &wanted);

            for (position, value) in positions.values.chunks(2).zip(values.values.chunks(2)) {
                for (row, down) in around(position[1], rows, filter, border) {
                    for (col, across) in around(position[0], cols, filter, border) {
                        for (channel, value) in value.iter().enumerate() {
                            let at = (row * cols + col) * 2 + channel;
                            wanted.values[at] += down * across * value;
                            scale.values[at] += down * across * value.abs();
                        }
                    }
                }
            }
            let [positions, values] = [&positions, &values].map(|image| upload(gpu, image));
            let got = download(ops::deposit(&target, &positions, &values, filter, border));
            got.assert_within(&wanted, |at| 1e-5 * scale.values[at], (filter, border));
        }
    });
}

/// The bound would allow an error of 0.1%, which one long chain of additions comes close to.
#[test]
fn many_values_on_one_cell_keep_their_digits() {
    const SIDE: usize = 127;
    everywhere(|gpu| {
        let indices = IntArray::upload(gpu, (SIDE, SIDE), &[1; SIDE * SIDE]).unwrap();
        let tenths = gpu.upload((SIDE, SIDE), &[0.1_f32; SIDE * SIDE]).unwrap();
        let sums = ops::scatter_add(&gpu.zeros((2, 1)).unwrap(), &indices, &tenths).unwrap();
        let sums = sums.to_vec().unwrap();
        let wanted = f64::from(0.1_f32) * (SIDE * SIDE) as f64;
        assert!(
            sums[0] == 0.0 && (f64::from(sums[1]) / wanted - 1.0).abs() < 1e-5,
            "{sums:?}"
        );
    });
}
