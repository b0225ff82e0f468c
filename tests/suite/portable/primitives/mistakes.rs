//! Bad shapes, ranges and indices.

use quadpass::ErrorKind::{InvalidArgument, LimitExceeded};
use quadpass::{Along, Border, Context, DynArray, Filter, IntArray, ops};

use crate::support::{assert_refused, everywhere_tiled, with_context};

fn zeros(gpu: &Context, shape: (usize, usize), channels: usize) -> DynArray {
    DynArray::zeros(gpu, shape, channels).unwrap()
}

#[test]
fn a_wrong_shape_or_count_of_channels_is_named() {
    with_context(&Context::builder(), |gpu| {
        let mut a = zeros(gpu, (2, 3), 1);
        let [turned, pairs] = [zeros(gpu, (3, 2), 1), zeros(gpu, (2, 3), 2)];
        let indices = IntArray::upload(gpu, (2, 3), &[0; 6]).unwrap();
        let at =
            |positions, values| ops::deposit(&a, positions, values, Filter::Linear, Border::Wrap);

        assert_refused(ops::reshape(&a, (2, 2)), InvalidArgument, "has 6 elements");
        assert_refused(ops::reshape(&a, (0, 6)), InvalidArgument, "is empty");
        assert_refused(
            ops::dot(&a, &turned, Along::All),
            InvalidArgument,
            "must be 2x3, but is 3x2",
        );
        assert_refused(
            ops::dot(&a, &pairs, Along::All),
            InvalidArgument,
            "1 channel, but has 2",
        );
        assert_refused(
            ops::compact(&a, &turned),
            InvalidArgument,
            "the mask must be 2x3",
        );
        assert_refused(
            ops::nonzero(&pairs),
            InvalidArgument,
            "the mask must have 1 channel",
        );
        assert_refused(
            ops::scatter_add(&a, &indices, &turned),
            InvalidArgument,
            "values must be 2x3",
        );
        assert_refused(
            ops::scatter_add(&a, &indices, &pairs),
            InvalidArgument,
            "values must have 1",
        );
        assert_refused(
            at(&a, &a),
            InvalidArgument,
            "positions must have 2 channels",
        );
        assert_refused(at(&pairs, &turned), InvalidArgument, "values must be 2x3");
        let along_rows = ops::take(&turned, &indices, Along::Rows);
        assert_refused(
            along_rows,
            InvalidArgument,
            "has 3 lines, but indices of 2x3 have 2",
        );
        let past_a_row = IntArray::upload(gpu, (2, 1), &[0, 3]).unwrap();
        let along_rows = ops::take(&a, &past_a_row, Along::Rows);
        assert_refused(
            along_rows,
            InvalidArgument,
            "3 is outside a row of an array of 2x3",
        );
        let of_pairs = ops::argmax(&pairs, Along::Rows).unwrap();
        assert_refused(
            ops::take(&a, &of_pairs, Along::All),
            InvalidArgument,
            "indices of 2 channels",
        );
        assert_refused(
            IntArray::upload(gpu, (2, 2), &[0; 3]),
            InvalidArgument,
            "3 numbers",
        );
        assert_refused(
            IntArray::upload(gpu, (1, 1), &[1 << 31]),
            LimitExceeded,
            "2147483648",
        );

        assert_refused(ops::fill(&mut a, &[]), InvalidArgument, "with 0 numbers");
        assert_refused(
            ops::paste(&mut a, (0..3, 0..2), &turned),
            InvalidArgument,
            "not inside",
        );
        assert_refused(
            ops::paste(&mut a, (0..2, 0..2), &turned),
            InvalidArgument,
            "is 3x2",
        );
        assert_eq!(a.to_vec().unwrap(), [0.0; 6]);
    });
}

#[test]
fn an_array_of_another_context_is_refused() {
    let [here, there] = [(); 2].map(|()| Context::new().unwrap());
    let [mut a, b] = [&here, &there].map(|gpu| zeros(gpu, (1, 1), 1));
    let indices = IntArray::upload(&there, (1, 1), &[0]).unwrap();
    let cause = "another context";
    assert_refused(ops::dot(&a, &b, Along::All), InvalidArgument, cause);
    assert_refused(ops::compact(&a, &b), InvalidArgument, cause);
    assert_refused(ops::take(&a, &indices, Along::All), InvalidArgument, cause);
    assert_refused(ops::scatter_add(&a, &indices, &b), InvalidArgument, cause);
    assert_refused(ops::scatter_add(&b, &indices, &a), InvalidArgument, cause);
    assert_refused(ops::paste(&mut a, (0..1, 0..1), &b), InvalidArgument, cause);
}

#[test]
fn a_bad_range_is_refused() {
    with_context(&Context::builder(), |gpu| {
        let a = zeros(gpu, (1, 1), 1);
        assert_refused(
            ops::histogram(&a, 0, 0.0..=1.0),
            InvalidArgument,
            "at least one bin",
        );
        assert_refused(
            ops::histogram(&a, usize::MAX, 0.0..=1.0),
            LimitExceeded,
            "past the limit",
        );
        for (low, high) in [
            (1.0, 1.0),
            (2.0, 1.0),
            (f32::NAN, 1.0),
            (0.0, f32::INFINITY),
        ] {
            assert_refused(
                ops::histogram(&a, 4, low..=high),
                InvalidArgument,
                "must rise",
            );
        }
        assert_refused(
            ops::histogram(&a, 1000, 0.0..=1e-37),
            InvalidArgument,
            "too narrow",
        );
    });
}

#[test]
fn a_bad_index_or_position_is_refused() {
    everywhere_tiled(|gpu| {
        let a = zeros(gpu, (70, 100), 1);
        let values = zeros(gpu, (1, 2), 1);
        for index in [7000, 1_000_000_007] {
            let indices = IntArray::upload(gpu, (1, 2), &[6999, index]).unwrap();
            let cause = format!("the index {index} is outside an array of 70x100");
            assert_refused(ops::take(&a, &indices, Along::All), InvalidArgument, &cause);
            assert_refused(
                ops::scatter_add(&a, &indices, &values),
                InvalidArgument,
                &cause,
            );
        }
        let large = IntArray::upload(gpu, (1, 2), &[0, (1 << 24) + 1]).unwrap();
        assert_refused(large.to_floats(), LimitExceeded, "up to 16777217");

        for (bad, cause) in [
            (-1.0, "negative"),
            (0.5, "fraction"),
            (f32::NAN, "NaN"),
            (1e9, "1e9"),
            (f32::INFINITY, "inf"),
        ] {
            let floats = gpu.upload((1, 2), &[3.0, bad]).unwrap();
            assert_refused(IntArray::from_floats(&floats), InvalidArgument, cause);
        }
        for (bad, cause) in [(f32::NAN, "the y NaN"), (-1e9, "the y -1e9")] {
            let positions = gpu.upload((1, 2), &[[1.0, 1.0], [1.0, bad]]).unwrap();
            let result = ops::deposit(&a, &positions, &values, Filter::Nearest, Border::Clamp);
            assert_refused(result, InvalidArgument, cause);
        }
    });
}
