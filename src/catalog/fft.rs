//! The trial of the FFT.

use std::f64::consts::TAU;

use super::trial::download;
use super::{Outcome, Trial};
use crate::reference::Image;
use crate::{Along, Result, Shape, ops};

/// A prime, which is padded to a length that workgroups take, and a length of several factors.
const USUAL_SHAPE: [usize; 2] = [17, 12];

/// The most elements for a transform of them all, whose reference takes the square of that.
const LONGEST_LINE: usize = 2000;

pub(super) fn fft(trial: &mut Trial<'_>) -> Result<Outcome> {
    use Along::{All, Columns, Rows};
    // None stands for the 2-D transform.
    let along = trial.pick("along", &[None, Some(Rows), Some(Columns), Some(All)]);
    let inverse = trial.flag("inverse");
    let mut shape = trial.shape(USUAL_SHAPE);
    if trial.flag("transposed") {
        shape = shape.transposed();
    }
    if along == Some(All) {
        shape.rows = shape.rows.min(LONGEST_LINE.div_ceil(shape.cols));
    }
    let image = trial.scattered(shape, 2);
    let input = trial.input_from(&image);

    let src = input.upload(trial.gpu)?;
    let result = match (along, inverse) {
        (Some(along), false) => ops::fft(&src, along),
        (Some(along), true) => ops::ifft(&src, along),
        (None, false) => ops::fft2(&src),
        (None, true) => ops::ifft2(&src),
    };

    // An 8- or 16-bit level is read to within a float's rounding, so it needs no slack here.
    Ok(Outcome::in_norm(download(&result?)?, move || {
        let image = input.image();
        match along {
            Some(Rows) => of_rows(&image, inverse),
            Some(Columns) => of_columns(&image, inverse),
            Some(All) => of_all(image, inverse),
            None => of_columns(&of_rows(&image, inverse), inverse),
        }
    }))
}

/// The transform of each row, by the definition.
fn of_rows(image: &Image, inverse: bool) -> Image {
    let len = image.shape.cols;
    let (turn, divisor) = if inverse { (TAU, len) } else { (-TAU, 1) };
    let root = |power: usize| (turn * power as f64 / len as f64).sin_cos();
    let roots: Vec<_> = (0..len).map(root).collect();
    Image::from_fn(image.shape, 2, |row, k, part| {
        let term = |j: usize| {
            let (sin, cos) = roots[j * k % len];
            let real = image.at(row, j, 0);
            let imaginary = image.at(row, j, 1);
            [real * cos - imaginary * sin, real * sin + imaginary * cos][part]
        };
        (0..len).map(term).sum::<f64>() / divisor as f64
    })
}

fn of_columns(image: &Image, inverse: bool) -> Image {
    of_rows(&image.transposed(), inverse).transposed()
}

fn of_all(mut image: Image, inverse: bool) -> Image {
    let shape = image.shape;
    image.shape = Shape::new(1, shape.rows * shape.cols);
    Image {
        shape,
        ..of_rows(&image, inverse)
    }
}
