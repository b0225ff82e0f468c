//! The trials of the ops that work along lines, reorder elements or scatter them.

use super::trial::{Data, Depth, download};
use super::{Outcome, Trial};
use crate::reference::Image;
use crate::reference::lines::{self, order};
use crate::{Along, Border, DynArray, Filter, IntArray, Result, Scan, Shape, ops};

/// Long enough both ways for a workgroup to take the lines, and ragged.
const LINES_SHAPE: [usize; 2] = [19, 71];
/// For the ops that sort, whose passes are many. It is long enough as one line for the radix sort.
const SORTED_SHAPE: [usize; 2] = [19, 27];
/// For the ops whose compute forms serve any size.
const SMALL_SHAPE: [usize; 2] = [5, 9];

impl Trial<'_> {
    fn along(&mut self) -> Along {
        self.pick("along", &[Along::All, Along::Rows, Along::Columns])
    }

    /// An input on the GPU, and the floats that the GPU reads it as.
    fn resident(&mut self, usual: [usize; 2]) -> Result<(DynArray, Image)> {
        let input = self.input(usual);
        let image = input.image().map(|value| f64::from(value as f32));
        Ok((input.upload(self.gpu)?, image))
    }

    /// Multiples of 1/64 from -1 to 1, whose sums are exact in any order.
    fn coarse(&mut self, shape: Shape, channels: usize) -> Image {
        let image = self.scattered(shape, channels);
        image.map(|value| (64.0 * value).round() / 64.0)
    }

    /// Indices of an array of `len` elements, on the GPU and on the host.
    fn indices(&mut self, shape: Shape, len: usize) -> Result<(IntArray, Vec<usize>)> {
        let index = |value: &f64| (value.abs() * 1e6) as usize % len;
        let numbers: Vec<_> = self.scattered(shape, 1).values.iter().map(index).collect();
        if !self.flag("from-floats") {
            return Ok((IntArray::upload(self.gpu, shape, &numbers)?, numbers));
        }
        let floats = Image::from_fn(shape, 1, |row, col, _| {
            numbers[row * shape.cols + col] as f64
        });
        Ok((IntArray::from_floats(&self.upload(&floats)?)?, numbers))
    }

    fn upload(&self, image: &Image) -> Result<DynArray> {
        Data::new(image, Depth::F32).upload(self.gpu)
    }

    fn numbers(&mut self, array: &IntArray) -> Result<Image> {
        if self.flag("to-floats") {
            return download(&array.to_floats()?);
        }
        Ok(Image {
            shape: array.shape(),
            channels: array.channels(),
            values: array
                .to_vec()?
                .into_iter()
                .map(|number| number as f64)
                .collect(),
        })
    }
}

fn exactly(got: Image, wanted: impl Fn() -> Image + 'static) -> Result<Outcome> {
    Ok(Outcome::absolute(got, move || Ok(wanted())))
}

/// A reshape, whose result is pasted into the corner of a larger array.
pub(super) fn arrange(trial: &mut Trial<'_>) -> Result<Outcome> {
    const AROUND: f32 = 0.5;
    let (src, image) = trial.resident(LINES_SHAPE)?;
    let len = image.shape.rows * image.shape.cols;
    let shapes = [
        image.shape.transposed(),
        Shape::new(1, len),
        Shape::new(len, 1),
    ];
    let Shape { rows, cols } = trial.pick("to", &shapes);

    let mut canvas = DynArray::zeros(trial.gpu, (rows + 1, cols + 1), image.channels)?;
    ops::fill(&mut canvas, &[AROUND])?;
    let reshaped = ops::reshape(&src, (rows, cols))?;
    ops::paste(&mut canvas, (1..rows + 1, 1..cols + 1), &reshaped)?;
    exactly(download(&canvas)?, move || {
        Image::from_fn(
            (rows + 1, cols + 1),
            image.channels,
            |row, col, channel| match (row, col) {
                (0, _) | (_, 0) => f64::from(AROUND),
                _ => image.nth((row - 1) * cols + col - 1, channel),
            },
        )
    })
}

pub(super) fn sum_along(trial: &mut Trial<'_>) -> Result<Outcome> {
    let (src, mut terms) = trial.resident(LINES_SHAPE)?;
    let along = trial.along();
    let got = match trial.pick("op", &["sum", "mean", "dot"]) {
        "sum" => ops::sum_along(&src, along)?,
        "mean" => {
            terms = terms.map(|term| term / along.len(src.shape()) as f64);
            ops::mean_along(&src, along)?
        }
        _ => {
            let other = trial.scattered(terms.shape, terms.channels);
            terms = terms.zip(&other, |a, b| a * b);
            ops::dot(&src, &trial.upload(&other)?, along)?
        }
    };
    Ok(Outcome::relative(download(&got)?, move || {
        let sums = |terms: &Image| terms.each_line(along, |line| vec![line.iter().sum()]);
        Ok([sums(&terms), sums(&terms.map(f64::abs))])
    }))
}

pub(super) fn best_along(trial: &mut Trial<'_>) -> Result<Outcome> {
    let (src, image) = trial.resident(LINES_SHAPE)?;
    let along = trial.along();
    let op = trial.pick("op", &["argmax", "argmin", "max", "min"]);
    let got = match op {
        "argmax" => trial.numbers(&ops::argmax(&src, along)?)?,
        "argmin" => trial.numbers(&ops::argmin(&src, along)?)?,
        "max" => download(&ops::max_along(&src, along)?)?,
        _ => download(&ops::min_along(&src, along)?)?,
    };
    exactly(got, move || {
        image.each_line(along, |line| {
            let sign = if op.ends_with("max") { -1.0 } else { 1.0 };
            let best = order(&Vec::from_iter(line.iter().map(|value| sign * value)))[0];
            vec![if op.starts_with("arg") {
                best as f64
            } else {
                line[best]
            }]
        })
    })
}

pub(super) fn scan(trial: &mut Trial<'_>) -> Result<Outcome> {
    let (src, image) = trial.resident(LINES_SHAPE)?;
    let along = trial.along();
    let kind = trial.pick("kind", &[Scan::Inclusive, Scan::Exclusive]);
    let got = download(&ops::scan(&src, along, kind)?)?;
    Ok(Outcome::relative(got, move || {
        let scanned = |terms: &Image| terms.each_line(along, |line| lines::scan(line, kind));
        Ok([scanned(&image), scanned(&image.map(f64::abs))])
    }))
}

pub(super) fn sort(trial: &mut Trial<'_>) -> Result<Outcome> {
    let (src, image) = trial.resident(SORTED_SHAPE)?;
    let along = trial.along();
    let wants_places = trial.flag("argsort");
    let got = if wants_places {
        trial.numbers(&ops::argsort(&src, along)?)?
    } else {
        download(&ops::sort(&src, along)?)?
    };
    exactly(got, move || {
        image.each_line(along, |line| {
            let result = |place: usize| {
                if wants_places {
                    place as f64
                } else {
                    line[place]
                }
            };
            order(line).into_iter().map(result).collect()
        })
    })
}

pub(super) fn take(trial: &mut Trial<'_>) -> Result<Outcome> {
    // Within one window, and past it and the radix if textures are small.
    let size = trial.pick("from", &[LINES_SHAPE, [67, 71]]);
    let (src, image) = trial.resident(size)?;
    let along = trial.along();
    let mut shape = trial.shape(SMALL_SHAPE);
    match along {
        Along::Rows => shape.rows = image.shape.rows,
        Along::Columns => shape.cols = image.shape.cols,
        Along::All => {}
    }
    let (indices, numbers) = trial.indices(shape, along.len(image.shape) as usize)?;
    exactly(download(&ops::take(&src, &indices, along)?)?, move || {
        Image::from_fn(shape, image.channels, |row, col, channel| {
            let place = numbers[row * shape.cols + col];
            match along {
                Along::Rows => image.at(row, place, channel),
                Along::Columns => image.at(place, col, channel),
                Along::All => image.nth(place, channel),
            }
        })
    })
}

pub(super) fn compact(trial: &mut Trial<'_>) -> Result<Outcome> {
    let (src, image) = trial.resident(SMALL_SHAPE)?;
    let mut mask = trial.scattered(image.shape, 1).map(|value| value.max(0.0));
    // The result is never empty.
    mask.values[0] = 1.0;
    let on_gpu = trial.upload(&mask)?;
    let wants_numbers = trial.flag("nonzero");
    let got = if wants_numbers {
        ops::nonzero(&on_gpu)?.map(|kept| trial.numbers(&kept))
    } else {
        ops::compact(&src, &on_gpu)?.map(|kept| download(&kept))
    };
    let nothing = Image::from_floats((0, 0), 1, &[]);
    exactly(got.unwrap_or(Ok(nothing))?, move || {
        let kept =
            Vec::from_iter((0..mask.values.len()).filter(|&index| mask.values[index] != 0.0));
        if wants_numbers {
            return Image::from_fn((1, kept.len()), 1, |_, col, _| kept[col] as f64);
        }
        Image::from_fn((1, kept.len()), image.channels, |_, col, channel| {
            image.nth(kept[col], channel)
        })
    })
}

pub(super) fn histogram(trial: &mut Trial<'_>) -> Result<Outcome> {
    /// With edges at powers of two, no value is within rounding of one.
    const LOW: f32 = 0.0;
    const HIGH: f32 = 0.5;
    let (src, image) = trial.resident(SMALL_SHAPE)?;
    let bins = trial.pick("bins", &[16, 1, 2048]);
    let got = trial.numbers(&ops::histogram(&src, bins, LOW..=HIGH)?)?;
    exactly(got, move || {
        Image::from_fn((1, bins), image.channels, |_, bin, channel| {
            let own = image.values[channel..].iter().step_by(image.channels);
            let is_in_bin =
                |value: &&f64| lines::bin(**value, bins, LOW.into(), HIGH.into()) == Some(bin);
            own.filter(is_in_bin).count() as f64
        })
    })
}

pub(super) fn scatter_add(trial: &mut Trial<'_>) -> Result<Outcome> {
    let shape = trial.shape(SMALL_SHAPE);
    let channels = trial.channels();
    let values = trial.coarse(shape, channels);
    let cells = trial.shape([3, 7]);
    let mut wanted = trial.coarse(cells, channels);
    let [target, terms] = [trial.upload(&wanted)?, trial.upload(&values)?];

    let got = match trial.pick("at", &[None, Some(Filter::Nearest), Some(Filter::Linear)]) {
        None => {
            let (indices, numbers) = trial.indices(shape, cells.rows * cells.cols)?;
            for (from, &to) in numbers.iter().enumerate() {
                wanted.add_element(to, &values, from, 1.0);
            }
            ops::scatter_add(&target, &indices, &terms)?
        }
        Some(filter) => {
            // Quarters, from well before the target to well past it.
            let reach = 2.0 * cells.rows.max(cells.cols) as f64;
            let positions = trial
                .scattered(shape, 2)
                .map(|value| (4.0 * reach * value).round() / 4.0);
            let border: Border = trial.border();
            wanted.deposit(&positions, &values, filter, border);
            ops::deposit(&target, &trial.upload(&positions)?, &terms, filter, border)?
        }
    };
    exactly(download(&got)?, move || wanted.clone())
}
