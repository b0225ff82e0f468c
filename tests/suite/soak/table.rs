//! Every row of the table of ops, with seeded random settings and sizes.

use std::cell::RefCell;

use quadpass::Context;
use quadpass::catalog::TABLE;

use crate::support::{Dice, Image, everywhere_with, rounds};

#[test]
fn every_op_keeps_its_bound_with_any_settings() {
    let dice = RefCell::new(Dice::new(1));
    everywhere_with(Context::builder().max_texture_size(64), |gpu| {
        for row in TABLE {
            for _ in 0..rounds(10) {
                let (outcome, settings) = row.run(gpu, &mut *dice.borrow_mut());
                let error = outcome.and_then(|outcome| outcome.error());
                let passed = error.as_ref().is_ok_and(|&error| error <= row.tolerance);
                assert!(passed, "{settings}: {error:?}");
            }
        }
    });
}

/// The table is only as good as the library's reference, which the tests' own shares nothing with.
#[test]
fn the_librarys_reference_agrees_with_the_tests() {
    use quadpass::Interpolation::{Area, Linear, Nearest};
    let shipped = |image: &Image| {
        let shape = (image.rows, image.cols);
        quadpass::reference::Image::from_floats(shape, image.channels, &image.floats())
    };
    let agree = |got: quadpass::reference::Image, wanted: Image, what: &str| {
        let got = Image {
            rows: got.shape.rows,
            cols: got.shape.cols,
            channels: got.channels,
            values: got.values,
        };
        got.assert_near(&wanted, 1e-12, what);
    };
    let image = Image::random(7, 10, 2, 1);
    let weights = Image::random(1, 2, 1, 2);
    let taps = [(0, -1, weights.values[0]), (0, 0, weights.values[1])];
    for border in crate::support::BORDERS {
        agree(
            shipped(&image).blur(3.0, border),
            image.blur(3.0, border),
            "blur",
        );
        for (got, wanted) in shipped(&image)
            .sobel(border)
            .into_iter()
            .zip(image.sobel(border))
        {
            agree(got, wanted, "sobel");
        }
        let correlated = shipped(&image).correlate(&shipped(&weights), border);
        agree(correlated, image.correlate(&taps, border), "correlate");
    }
    for how in [Nearest, Linear, Area] {
        let resized = shipped(&image).resize((16, 3).into(), how);
        agree(resized, image.resize(16, 3, how), "resize");
    }
    let (a, b) = (Image::random(3, 5, 1, 3), Image::random(5, 4, 1, 4));
    agree(shipped(&a).matmul(&shipped(&b)), a.matmul(&b), "matmul");
}
