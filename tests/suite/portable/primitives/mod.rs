//! The ops that work along lines, reorder elements or scatter them, on seeded random arrays.
//!
//! The references here share nothing with the library's.

mod lines;
mod long;
mod mistakes;
mod scattering;
mod selecting;

use fastrand::Rng;
use quadpass::{Along, Context, DynArray, HostView};

use crate::support::{Image, everywhere, everywhere_with};

const ALONG: [Along; 3] = [Along::Rows, Along::Columns, Along::All];

/// One element; single lines of prime lengths; and arrays past a workgroup's group either way. With
/// textures of 64 the larger ones are tiled, have several windows, and need two digits.
const SHAPES: [(usize, usize); 8] = [
    (1, 1),
    (1, 7),
    (13, 1),
    (3, 4),
    (1, 1031),
    (523, 2),
    (5, 521),
    (67, 73),
];

/// Runs `test` on every profile and path, with large textures and with small ones.
fn at_both_sizes(test: impl Fn(&Context, &mut Rng)) {
    let seeded = |gpu: &Context| test(gpu, &mut Rng::with_seed(15));
    everywhere(seeded);
    everywhere_with(Context::builder().max_texture_size(64), seeded);
}

/// What an array's values are like.
#[derive(Clone, Copy, Debug)]
enum Values {
    /// From -1 to 1.
    Plain,
    /// Small whole numbers, so that there are many ties.
    Whole,
    /// The same, with some NaN, infinities and -0.
    Special,
}

fn random(rng: &mut Rng, (rows, cols): (usize, usize), channels: usize, values: Values) -> Image {
    const SPECIAL: [f64; 4] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0];
    Image::from_fn(rows, cols, channels, |_, _, _| match values {
        Values::Plain => f64::from(rng.f32() * 2.0 - 1.0),
        Values::Special if rng.u8(..20) == 0 => SPECIAL[rng.usize(..4)],
        _ => f64::from(rng.i8(-9..=9)),
    })
}

fn upload(gpu: &Context, image: &Image) -> DynArray {
    let floats = image.floats();
    let view = HostView::interleaved((image.rows, image.cols), image.channels, &floats);
    DynArray::upload(gpu, view.unwrap()).unwrap()
}

fn download(array: quadpass::Result<DynArray>) -> Image {
    let array = array.unwrap();
    let shape = array.shape();
    Image::from_floats(shape.rows, shape.cols, &array.to_vec().unwrap())
}

fn numbers(array: quadpass::Result<quadpass::IntArray>) -> Image {
    let array = array.unwrap();
    Image {
        rows: array.shape().rows,
        cols: array.shape().cols,
        channels: array.channels(),
        values: array.to_vec().unwrap().iter().map(|&n| n as f64).collect(),
    }
}

/// For each line of each channel, where its values are in `image.values`.
fn lines_of(image: &Image, along: Along) -> Vec<Vec<usize>> {
    let Image {
        rows,
        cols,
        channels,
        ..
    } = *image;
    let (count, len, between, step) = match along {
        Along::Rows => (rows, cols, cols, 1),
        Along::Columns => (cols, rows, 1, cols),
        Along::All => (1, rows * cols, 0, 1),
    };
    let line = |index: usize| {
        let element = move |at: usize| index / channels * between + at * step;
        (0..len)
            .map(|at| element(at) * channels + index % channels)
            .collect()
    };
    (0..count * channels).map(line).collect()
}

/// One value from each line.
fn fold_lines(image: &Image, along: Along, fold: impl Fn(&[f64]) -> f64) -> Image {
    let values_at = |line: &Vec<usize>| Vec::from_iter(line.iter().map(|&at| image.values[at]));
    Image {
        rows: if along == Along::Rows { image.rows } else { 1 },
        cols: if along == Along::Columns {
            image.cols
        } else {
            1
        },
        channels: image.channels,
        values: lines_of(image, along)
            .iter()
            .map(|line| fold(&values_at(line)))
            .collect(),
    }
}

/// Each line replaced by another as long.
fn map_lines(image: &Image, along: Along, change: impl Fn(&[f64]) -> Vec<f64>) -> Image {
    let mut result = image.map(|value| value);
    for line in lines_of(image, along) {
        let changed = change(&Vec::from_iter(line.iter().map(|&at| image.values[at])));
        for (at, value) in line.into_iter().zip(changed) {
            result.values[at] = value;
        }
    }
    result
}

/// Asserts that the values are equal, or both NaN.
#[track_caller]
fn assert_same(got: &Image, wanted: &Image, what: impl std::fmt::Debug) {
    // No test has these values itself.
    let finite = |image: &Image| {
        image.map(|value| {
            if value.is_nan() {
                3e300
            } else {
                value.clamp(-1e300, 1e300)
            }
        })
    };
    finite(got).assert_near(&finite(wanted), 0.0, what);
}
