//! Reshape, paste, sort, take and compaction.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::rc::Rc;

use quadpass::{Along, Context, ErrorKind, IntArray, ops};

use super::Values::{Plain, Special, Whole};
use super::{
    ALONG, SHAPES, assert_same, at_both_sizes, download, map_lines, numbers, random, upload,
};
use crate::support::{Image, everywhere, everywhere_tiled, everywhere_with};

fn stable_order(line: &[f64]) -> Vec<usize> {
    let nan_last = |a: f64, b: f64| a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
    let mut places: Vec<_> = (0..line.len()).collect();
    places.sort_by(|&a, &b| -> Ordering { nan_last(line[a], line[b]) });
    places
}

/// These elements of `image`, in row order.
fn picked(image: &Image, (rows, cols): (usize, usize), indices: &[usize]) -> Image {
    Image::from_fn(rows, cols, image.channels, |row, col, channel| {
        image.values[indices[row * cols + col] * image.channels + channel]
    })
}

#[test]
fn a_reshape_keeps_the_row_order() {
    const LEN: usize = 2 * 3 * 5 * 7 * 11;
    let test = |gpu: &Context| {
        let mut rng = fastrand::Rng::with_seed(1);
        for channels in [1, 3] {
            let mut image = random(&mut rng, (1, LEN), channels, Plain);
            let mut array = upload(gpu, &image);
            for cols in [1, 1155, 7, 330, 385, 66, 2, LEN] {
                (image.rows, image.cols) = (LEN / cols, cols);
                array = ops::reshape(&array, (LEN / cols, cols)).unwrap();
                assert_same(&download(array.try_clone()), &image, cols);
            }
        }
    };
    everywhere(test);
    everywhere_tiled(test);
    everywhere_with(Context::builder().max_texture_size(100), test);
}

#[test]
fn a_paste_changes_its_region_and_nothing_else() {
    at_both_sizes(|gpu, rng| {
        let mut canvas = upload(gpu, &random(rng, (70, 300), 1, Plain));
        ops::fill(&mut canvas, &[0.5]).unwrap();
        let mut wanted = Image::from_fn(70, 300, 1, |_, _, _| 0.5);
        for _ in 0..8 {
            let [top, left] = [rng.usize(..70), rng.usize(..300)];
            let [bottom, right] = [rng.usize(top..70) + 1, rng.usize(left..300) + 1];
            let patch = random(rng, (bottom - top, right - left), 1, Plain);
            ops::paste(
                &mut canvas,
                (top..bottom, left..right),
                &upload(gpu, &patch),
            )
            .unwrap();
            for (row, values) in patch.values.chunks(patch.cols).enumerate() {
                wanted.values[(top + row) * 300 + left..][..patch.cols].copy_from_slice(values);
            }
        }
        assert_same(&download(Ok(canvas)), &wanted, "the canvas");
    });
}

#[test]
fn a_sort_is_ascending_and_stable_with_nan_last() {
    at_both_sizes(|gpu, rng| {
        for (index, shape) in SHAPES.into_iter().enumerate() {
            let image = random(rng, shape, 1, [Plain, Special][index % 2]);
            let src = upload(gpu, &image);
            for along in ALONG {
                let by_order = |pick: fn(&[f64], usize) -> f64| {
                    map_lines(&image, along, |line| {
                        stable_order(line)
                            .into_iter()
                            .map(|at| pick(line, at))
                            .collect()
                    })
                };
                let what = (shape, along);
                assert_same(
                    &download(ops::sort(&src, along)),
                    &by_order(|line, at| line[at]),
                    what,
                );
                assert_same(
                    &numbers(ops::argsort(&src, along)),
                    &by_order(|_, at| at as f64),
                    what,
                );
            }
        }
    });
}

#[test]
fn each_channel_is_sorted_and_taken_by_itself() {
    everywhere(|gpu| {
        let pixels: Vec<_> = (0..35_u8)
            .map(|i| [i.wrapping_mul(77), 200 - i, i / 9])
            .collect();
        let src = gpu.upload((5, 7), &pixels).unwrap();
        let sorted = ops::sort(&src, Along::All).unwrap().to_vec().unwrap();
        for channel in 0..3 {
            let mut levels: Vec<_> = pixels.iter().map(|pixel| pixel[channel]).collect();
            levels.sort();
            let wanted = levels.iter().map(|&level| f32::from(level) / 255.0);
            assert!(sorted.iter().map(|pixel| pixel[channel]).eq(wanted));
        }
        let order = ops::argsort(&src, Along::All).unwrap();
        assert_eq!(
            ops::take(&src, &order, Along::All)
                .unwrap()
                .to_vec()
                .unwrap(),
            sorted
        );
    });
}

#[test]
fn take_reads_any_element() {
    at_both_sizes(|gpu, rng| {
        // With small textures the last source has more windows than sorting its few requests has steps.
        let cases = [
            ((1, 1), (2, 3)),
            ((1, 1031), (1, 1)),
            ((67, 73), (71, 67)),
            ((499, 401), (3, 5)),
        ];
        for (from, (rows, cols)) in cases {
            let image = random(rng, from, 2, Special);
            let mut indices: Vec<_> = (0..rows * cols)
                .map(|_| rng.usize(..from.0 * from.1))
                .collect();
            indices[0] = from.0 * from.1 - 1;
            let on_gpu = IntArray::upload(gpu, (rows, cols), &indices).unwrap();
            let got = download(ops::take(&upload(gpu, &image), &on_gpu, Along::All));
            assert_same(&got, &picked(&image, (rows, cols), &indices), from);
        }
    });
}

#[test]
fn take_along_lines_reads_each_line_by_itself() {
    at_both_sizes(|gpu, rng| {
        for shape in [(1, 7), (13, 1), (3, 4), (67, 73)] {
            let image = random(rng, shape, 1, Plain);
            let src = upload(gpu, &image);
            for along in [Along::Rows, Along::Columns] {
                let backwards =
                    |line: &[f64]| Vec::from_iter((0..line.len()).rev().map(|at| at as f64));
                let places =
                    IntArray::from_floats(&upload(gpu, &map_lines(&image, along, backwards)));
                let got = download(ops::take(&src, &places.unwrap(), along));
                let wanted = map_lines(&image, along, |line| line.iter().rev().copied().collect());
                assert_same(&got, &wanted, (shape, along));

                let greatest = ops::take(&src, &ops::argmax(&src, along).unwrap(), along);
                assert_same(
                    &download(greatest),
                    &download(ops::max_along(&src, along)),
                    along,
                );
            }
        }
    });
}

#[test]
fn indices_pass_through_floats_unchanged() {
    at_both_sizes(|gpu, _| {
        let wanted = [0, 4095, 4096, (1 << 22) + 1, (1 << 24) - 1, 1 << 24];
        let floats = IntArray::upload(gpu, (2, 3), &wanted)
            .unwrap()
            .to_floats()
            .unwrap();
        assert_eq!(floats.to_vec().unwrap(), wanted.map(|number| number as f32));
        assert_eq!(
            IntArray::from_floats(&floats).unwrap().to_vec().unwrap(),
            wanted
        );

        let large = [(1 << 24) + 1, (1 << 31) - 1];
        assert_eq!(
            IntArray::upload(gpu, (1, 2), &large)
                .unwrap()
                .to_vec()
                .unwrap(),
            large
        );
    });
}

#[test]
fn a_compaction_keeps_what_the_mask_does_in_order() {
    at_both_sizes(|gpu, rng| {
        for shape in SHAPES {
            let image = random(rng, shape, 2, Plain);
            let src = upload(gpu, &image);
            for percent in [0, 1, 50, 100] {
                // Neither zero keeps an element, and a NaN does.
                let mask = Image::from_fn(shape.0, shape.1, 1, |_, _, _| {
                    match rng.u8(..100) < percent {
                        true => [1.0, -1e-20, f64::NAN][rng.usize(..3)],
                        false => [0.0, -0.0][rng.usize(..2)],
                    }
                });
                let kept =
                    Vec::from_iter((0..mask.values.len()).filter(|&at| mask.values[at] != 0.0));
                let mask = upload(gpu, &mask);

                let indices = ops::nonzero(&mask)
                    .unwrap()
                    .map(|indices| indices.to_vec().unwrap());
                assert_eq!(
                    indices,
                    (!kept.is_empty()).then(|| kept.clone()),
                    "{shape:?}"
                );
                match ops::compact(&src, &mask).unwrap() {
                    None => assert!(kept.is_empty(), "{shape:?}"),
                    Some(got) => assert_same(
                        &download(Ok(got)),
                        &picked(&image, (1, kept.len()), &kept),
                        shape,
                    ),
                }
            }
        }
    });
}

#[test]
fn a_sort_reports_its_progress_and_can_be_cancelled() {
    everywhere(|gpu| {
        let src = upload(
            gpu,
            &random(&mut fastrand::Rng::with_seed(1), (30, 30), 1, Whole),
        );
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&seen);
        gpu.set_progress(move |progress| {
            log.borrow_mut().push(progress.fraction);
            ControlFlow::Continue(())
        });
        ops::sort(&src, Along::All).unwrap();
        let seen = seen.take();
        assert!(
            seen.len() > 5 && seen.is_sorted() && seen.last() == Some(&1.0),
            "{seen:?}"
        );

        gpu.set_progress(|_| ControlFlow::Break(()));
        assert_eq!(
            ops::sort(&src, Along::All).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
        gpu.clear_progress();
    });
}

/// `everywhere` leaves this profile's compute path to softpipe, which has other limits.
#[test]
fn a_sort_fits_the_least_that_es_31_promises() {
    needs!(Gles31);
    let builder = Context::builder().profile(quadpass::Profile::Gles31);
    let gpu = builder
        .path(quadpass::ExecutionPath::Compute)
        .build()
        .unwrap();
    let image = random(&mut fastrand::Rng::with_seed(1), (3, 2053), 1, Special);
    let src = upload(&gpu, &image);
    let before = gpu.stats().dispatches;
    let places = numbers(ops::argsort(&src, Along::Rows));
    // The network would take 78 steps.
    assert!(gpu.stats().dispatches - before < 60);
    let order = |line: &[f64]| stable_order(line).into_iter().map(|at| at as f64).collect();
    assert_same(
        &places,
        &map_lines(&image, Along::Rows, order),
        "the places",
    );
}
