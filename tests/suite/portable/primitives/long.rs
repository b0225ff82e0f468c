//! Lines longer than a float can count. In software they are far shorter, unless a soak is asked for.

use quadpass::{Along, Array2, Context, IntArray, Profile, Scan, ops};

use crate::support::{everywhere, is_soak};

/// Runs `test` with an array's rows and columns, on the strongest and the weakest profile.
fn with_long_line(test: impl Fn(&Context, (usize, usize), usize)) {
    everywhere(|gpu| {
        if [Profile::Gl43, Profile::Gles2Rgba8].contains(&gpu.info().profile) {
            let (rows, cols) = if is_soak(gpu) {
                (8209, 2047)
            } else {
                (41, 257)
            };
            test(gpu, (rows, cols), rows * cols);
        }
    });
}

fn upload(
    gpu: &Context,
    (rows, cols): (usize, usize),
    value: impl Fn(usize) -> f32,
) -> Array2<f32> {
    let values: Vec<_> = (0..rows * cols).map(value).collect();
    gpu.upload((rows, cols), &values).unwrap()
}

/// Whole numbers below 1009, with no short pattern.
fn scrambled(index: usize) -> f32 {
    (index % 10_007 * (index % 10_009) % 1009) as f32
}

#[test]
fn places_and_counts_are_exact() {
    with_long_line(|gpu, shape, len| {
        // On a GPU these are odd and past 2^24, so that no float holds them.
        let place = (len - 2) | 1;
        let src = upload(gpu, shape, |at| f32::from(at == place));
        assert_eq!(
            ops::argmax(&src, Along::All).unwrap().to_vec().unwrap(),
            [place]
        );
        assert_eq!(
            ops::nonzero(&src).unwrap().unwrap().to_vec().unwrap(),
            [place]
        );

        let src = upload(gpu, shape, |at| f32::from(at < 2));
        let counts = ops::histogram(&src, 2, 0.0..=1.0).unwrap();
        assert_eq!(counts.to_vec().unwrap(), [len - 2, 2]);

        let row = ops::reshape(&upload(gpu, shape, |at| f32::from(at == place)), (1, len)).unwrap();
        assert_eq!(
            ops::argmax(&row, Along::Rows).unwrap().to_vec().unwrap(),
            [place]
        );
    });
}

#[test]
fn a_scan_and_a_compaction_reach_the_end() {
    with_long_line(|gpu, shape, len| {
        let mask = upload(gpu, shape, |at| f32::from(at % 3 == 0));
        let ranks = ops::scan(&mask, Along::All, Scan::Inclusive)
            .unwrap()
            .to_vec()
            .unwrap();
        assert!(ranks.into_iter().eq((0..len).map(|at| (at / 3 + 1) as f32)));

        let nearly_all = upload(gpu, shape, |at| f32::from(at != 5));
        let kept = ops::compact(&upload(gpu, shape, scrambled), &nearly_all)
            .unwrap()
            .unwrap();
        let wanted = (0..len).filter(|&at| at != 5).map(scrambled);
        assert!(kept.to_vec().unwrap().into_iter().eq(wanted));
    });
}

#[test]
fn a_sort_is_stable_to_the_end_and_its_indices_take() {
    with_long_line(|gpu, shape, len| {
        let src = upload(gpu, shape, scrambled);
        let mut by_value = vec![Vec::new(); 1009];
        (0..len).for_each(|at| by_value[scrambled(at) as usize].push(at));
        let wanted = by_value.concat();

        let order = ops::argsort(&src, Along::All).unwrap();
        assert!(order.to_vec().unwrap() == wanted);
        let taken = ops::take(&src, &order, Along::All)
            .unwrap()
            .to_vec()
            .unwrap();
        assert!(taken.into_iter().eq(wanted.into_iter().map(scrambled)));
    });
}

#[test]
fn a_scatter_reaches_the_last_cell() {
    with_long_line(|gpu, shape, len| {
        let indices = IntArray::upload(gpu, (1, 4), &[len - 1, 3, len - 2, len - 1]).unwrap();
        let values = gpu.upload((1, 4), &[1.0_f32, 2.0, 4.0, 8.0]).unwrap();
        let sums = ops::scatter_add(&gpu.zeros(shape).unwrap(), &indices, &values).unwrap();
        let sums = sums.to_vec().unwrap().into_iter().enumerate();
        let landed: Vec<_> = sums.filter(|&(_, sum)| sum != 0.0).collect();
        assert_eq!(landed, [(3, 2.0), (len - 2, 4.0), (len - 1, 9.0)]);
    });
}
