//! The trials of transfers, of a plain kernel, and of the ops that a stream can run.

use std::f64::consts::PI;

use super::trial::{Data, Depth, Form, Forms, USUAL_SHAPE, download};
use super::{Outcome, Trial};
use crate::reference::Image;
use crate::syntax::words::float_type;
use crate::{
    Access, Alpha, BlurMethod, BlurOptions, DynArray, Input, Interpolation, Kernel, MatmulOptions,
    Result, Shape, SobelOptions, SobelOutput, Stream,
};

/// More numbers than the host would fold by itself, so that a reduction needs a shader.
const LARGE_SHAPE: [usize; 2] = [167, 53];

/// Up, through a copy on the GPU, and back.
pub(super) fn transfer(trial: &mut Trial<'_>) -> Result<Outcome> {
    /// Both signs of every normal exponent.
    const FLOATS: usize = 2 * 254;
    let shape = trial.shape([FLOATS / 4, 4]);
    let channels = trial.channels();
    let image = Image::from_fn(shape, channels, |row, col, channel| {
        let index = (((row * shape.cols + col) * channels + channel) % FLOATS) as u32;
        // Multiples of the golden ratio scatter the mantissas.
        let mantissa = index.wrapping_mul(0x9e37_79b9) >> 9;
        f64::from(f32::from_bits(
            index << 31 | (1 + index / 2) << 23 | mantissa,
        ))
    });
    let input = trial.input_from(&image);
    let copy = input.upload(trial.gpu)?.try_clone()?;
    let mut output = trial.output(shape, channels);
    copy.read_into(output.view_mut()?)?;
    trial.judge(Outcome::relative(output.image(), move || {
        let wanted = input.image();
        let sizes = wanted.map(f64::abs);
        Ok([wanted, sizes])
    }))
}

/// A user's kernel that scales a neighbour.
pub(super) fn kernel(trial: &mut Trial<'_>) -> Result<Outcome> {
    const GAIN: f32 = -0.75;
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    // A near window is kept in registers, and a far one is not.
    let readers = [
        (Access::Point, [0, 0]),
        (Access::Window { radius: 1 }, [1, -1]),
        (Access::Window { radius: 5 }, [5, -1]),
    ];
    let (access, [dx, dy]) = trial.pick("reader", &readers);
    let border = trial.border();
    let element = float_type(image.channels);
    let source = format!("{element} kernel(ivec2 p) {{ return gain * src({dx}, {dy}); }}");
    let kernel = Kernel::builder("scale", source)
        .input(
            "src",
            Input::new(access).channels(image.channels).border(border),
        )
        .uniform::<f32>("gain")
        .checking(trial.flag("checking"))
        .build(trial.gpu)?;

    let got = trial.apply_call(&input, &kernel.call().set("gain", GAIN))?;
    trial.judge(Outcome::absolute(got, move || {
        Ok(Image::from_fn(
            image.shape,
            image.channels,
            |row, col, channel| {
                f64::from(GAIN) * image.bordered(row as i64 + dy, col as i64 + dx, channel, border)
            },
        ))
    }))
}

pub(super) fn blur(trial: &mut Trial<'_>) -> Result<Outcome> {
    use BlurMethod::{Downsample, Exact, FixedTaps};
    // Fused; fused for a longer radius; in two passes; in slices; a copy; and the approximations.
    let kinds = [
        (1.0, Exact),
        (3.0, Exact),
        (5.0, Exact),
        (40.0, Exact),
        (0.0, Exact),
        (3.0, FixedTaps),
        (3.0, Downsample(2)),
    ];
    let (sigma, method) = trial.pick("kind", &kinds);
    let border = trial.border();
    let shape = trial.shape(USUAL_SHAPE);
    let channels = trial.channels();
    let linear_light = trial.flag("linear");
    let alphas = [None, Some(Alpha::Straight), Some(Alpha::Premultiplied)];
    let alpha = trial.pick(
        "alpha",
        if channels.is_multiple_of(2) {
            &alphas
        } else {
            &alphas[..1]
        },
    );

    let mut options = BlurOptions::sigma(sigma).method(method).border(border);
    options = options.linear_light(linear_light);
    if let Some(alpha) = alpha {
        options = options.alpha(alpha, alpha);
    }
    let recolors = linear_light || alpha.is_some();
    let mut image = trial.scattered(shape, channels);
    if recolors {
        // Dividing by an alpha near 0 would magnify every error.
        image = image.map(|value| 0.75 + value / 4.0);
    }
    let input = trial.input_from(&image);
    let forms = Forms {
        shape,
        channels,
        allocating: &|src| src.blur(&options),
        overwriting: &|src, dst| src.blur_into(dst, &options),
        streamed: &|stream, src, dst| stream.blur(src, dst, &options),
    };
    let got = trial.apply(&input, &forms)?;

    let gpu = trial.gpu.clone();
    trial.judge(Outcome::absolute(got, move || {
        if method == Exact && !recolors {
            return Ok(input.image().blur(sigma, border));
        }
        // The tests define these for themselves. Here each form must agree with the plainest.
        download(
            &Data::new(&input.image(), Depth::F32)
                .upload(&gpu)?
                .blur(&options)?,
        )
    }))
}

pub(super) fn sobel(trial: &mut Trial<'_>) -> Result<Outcome> {
    use SobelOutput::{Direction, Dx, Dy, Magnitude};
    const LUMA: [f64; 3] = [0.2126, 0.7152, 0.0722];
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let output = trial.pick("result", &[Magnitude, Dx, Dy, Direction]);
    let border = trial.border();
    let keep_alpha = image.channels.is_multiple_of(2) && trial.flag("alpha");
    let colors = image.channels - usize::from(keep_alpha);
    let gray = colors == 3 && trial.flag("gray");

    let options = SobelOptions::new(output).border(border);
    let options = options.keep_alpha(keep_alpha).gray(gray);
    let forms = Forms {
        shape: image.shape,
        channels: image.channels,
        allocating: &|src| src.sobel(&options),
        overwriting: &|src, dst| src.sobel_into(dst, &options),
        streamed: &|stream, src, dst| stream.sobel(src, dst, &options),
    };
    let got = trial.apply(&input, &forms)?;

    trial.judge(Outcome::relative(got, move || {
        let remake = |value: &dyn Fn(usize, usize, usize) -> f64| {
            Image::from_fn(image.shape, image.channels, value)
        };
        let luma = |row, col, _| (0..3).map(|i| LUMA[i] * image.at(row, col, i)).sum();
        let source = if gray { remake(&luma) } else { image.clone() };
        let [dx, dy] = source.sobel(border);
        let mut scale = image.map(|_| 1.0);
        let gradient = match output {
            Magnitude => dx.zip(&dy, f64::hypot),
            Dx => dx,
            Dy => dy,
            Direction => {
                // The bound is 1e-3 radians, and none for a faint gradient or beside the cut at pi.
                let is_sure =
                    |dx: f64, dy: f64| dx.hypot(dy) > 0.02 && dy.atan2(dx).abs() < PI - 1e-3;
                scale = dx.zip(&dy, |dx, dy| if is_sure(dx, dy) { 100.0 } else { f64::MAX });
                dy.zip(&dx, f64::atan2)
            }
        };
        let wanted = remake(&|row, col, channel| {
            let from = if channel < colors { &gradient } else { &image };
            from.at(row, col, channel)
        });
        Ok([wanted, scale])
    }))
}

pub(super) fn correlate(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let border = trial.border();
    // Square; of even sides; a line down; a line across; more weights than one pass takes.
    let size = trial.pick("weights", &[(3, 3), (2, 4), (4, 1), (1, 2), (12, 11)]);
    let separable = trial.flag("separable");

    // Their magnitudes add up to 1 at most, so the error is that of a blur.
    let mut line = |len: usize| -> Vec<f32> {
        let scattered = trial.scattered((1, len), 1).values;
        scattered
            .iter()
            .map(|&weight| weight as f32 / len as f32)
            .collect()
    };
    let down = line(size.0);
    let across = line(size.1);
    let rows = down
        .iter()
        .map(|down| across.iter().map(move |across| down * across));
    let weights: Vec<f32> = rows.flatten().collect();

    let square = Forms {
        shape: image.shape,
        channels: image.channels,
        allocating: &|src| src.correlate(size, &weights, border),
        overwriting: &|src, dst| src.correlate_into(dst, size, &weights, border),
        streamed: &|stream, src, dst| stream.correlate(src, dst, size, &weights, border),
    };
    let lines = Forms {
        allocating: &|src| src.correlate_separable(&across, &down, border),
        overwriting: &|src, dst| src.correlate_separable_into(dst, &across, &down, border),
        streamed: &|stream, src, dst| stream.correlate_separable(src, dst, &across, &down, border),
        ..square
    };
    let got = trial.apply(&input, if separable { &lines } else { &square })?;
    trial.judge(Outcome::absolute(got, move || {
        Ok(image.correlate(&Image::from_floats(size, 1, &weights), border))
    }))
}

pub(super) fn matmul(trial: &mut Trial<'_>) -> Result<Outcome> {
    const BETA: f32 = 0.5;
    // Rows, depth and columns: ragged; one number; a vector on either side; a long sum; even.
    let sizes = [
        [37, 53, 37],
        [1, 9, 1],
        [90, 90, 1],
        [1, 90, 90],
        [8, 9000, 8],
        [64, 64, 64],
    ];
    let size = trial.pick("size", &sizes);
    let [rows, depth, cols] = trial.sides(size);
    let turns = [[false, false], [true, false], [false, true], [true, true]];
    let [turn_a, turn_b] = trial.pick("transposed", &turns);
    let strassen = trial.flag("strassen");
    let form = trial.form();
    let adds = form != Form::Allocating && trial.flag("beta");
    let beta = if adds { BETA } else { 0.0 };
    let options = MatmulOptions::default()
        .transpose_a(turn_a)
        .transpose_b(turn_b);
    let options = options.beta(beta).strassen(strassen);

    let [a, b, c] =
        [(rows, depth), (depth, cols), (rows, cols)].map(|shape| trial.scattered(shape, 1));
    let stored = |matrix: &Image, turned: bool| match turned {
        true => Data::new(&matrix.transposed(), Depth::F32),
        false => Data::new(matrix, Depth::F32),
    };
    let left = stored(&a, turn_a);
    let right = stored(&b, turn_b);
    let mut sum = stored(&c, false);
    let gpu = trial.gpu;
    let got = match form {
        Form::Allocating => download(&left.upload(gpu)?.matmul(&right.upload(gpu)?, &options)?)?,
        Form::Overwriting => {
            let mut sum = sum.upload(gpu)?;
            left.upload(gpu)?
                .matmul_into(&right.upload(gpu)?, &mut sum, &options)?;
            download(&sum)?
        }
        Form::Streamed => {
            Stream::new(gpu).matmul(left.view()?, right.view()?, sum.view_mut()?, &options)?;
            sum.image()
        }
    };

    Ok(Outcome::relative(got, move || {
        let with_c = |product: Image, c: &Image| product.zip(c, |ab, c| ab + f64::from(beta) * c);
        let wanted = with_c(a.matmul(&b), &c);
        let [a, b, c] = [&a, &b, &c].map(|matrix| matrix.map(f64::abs));
        let mut scale = with_c(a.matmul(&b), &c);
        if strassen {
            // Its error goes by the largest terms anywhere.
            let largest = scale.fold(f64::max).values[0];
            scale = scale.map(|_| largest);
        }
        Ok([wanted, scale])
    }))
}

pub(super) fn transpose(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let forms = Forms {
        shape: image.shape.transposed(),
        channels: image.channels,
        allocating: &DynArray::transpose,
        overwriting: &DynArray::transpose_into,
        streamed: &|stream, src, dst| stream.transpose(src, dst),
    };
    let got = trial.apply(&input, &forms)?;
    trial.judge(Outcome::absolute(got, move || Ok(image.transposed())))
}

pub(super) fn resize(trial: &mut Trial<'_>) -> Result<Outcome> {
    use Interpolation::{Area, Linear, Nearest};
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    // Doubled; lower and wider; so much narrower that the array between the passes is not packed.
    let size = trial.pick("to", &[[74, 106], [7, 99], [20, 3]]);
    let shape = trial.shape(size);
    let how = trial.pick("interpolation", &[Linear, Nearest, Area]);
    let forms = Forms {
        shape,
        channels: image.channels,
        allocating: &|src| src.resize(shape, how),
        overwriting: &|src, dst| src.resize_into(dst, how),
        streamed: &|stream, src, dst| stream.resize(src, dst, how),
    };
    let got = trial.apply(&input, &forms)?;
    trial.judge(Outcome::absolute(got, move || Ok(image.resize(shape, how))))
}

pub(super) fn sum(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(LARGE_SHAPE);
    let image = input.image();
    let mean = trial.flag("mean");
    let stream = Stream::new(trial.gpu);
    let values = match (trial.form(), mean) {
        (Form::Streamed, false) => stream.sum(input.view()?)?,
        (Form::Streamed, true) => stream.mean(input.view()?)?,
        (_, false) => input.upload(trial.gpu)?.sum()?,
        (_, true) => input.upload(trial.gpu)?.mean()?,
    };
    let got = Image::from_floats((1, 1), image.channels, &values);
    trial.judge(Outcome::relative(got, move || {
        let divisor = if mean { image.shape.area() as f64 } else { 1.0 };
        let total = |image: &Image| image.fold(|a, b| a + b).map(|sum| sum / divisor);
        Ok([total(&image), total(&image.map(f64::abs))])
    }))
}

/// The least values, and below them the greatest.
pub(super) fn extremes(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(LARGE_SHAPE);
    let image = input.image();
    let stream = Stream::new(trial.gpu);
    let values = match trial.form() {
        Form::Allocating => {
            let array = input.upload(trial.gpu)?;
            [array.min()?, array.max()?]
        }
        // They have no such form, so this stands for the range that a stream measures on its way.
        Form::Overwriting => {
            let mut copy = Data::new(&image, Depth::F32);
            let unchanged = BlurOptions::sigma(0);
            let stream = stream.measure_range(true);
            let ranges = stream
                .blur(input.view()?, copy.view_mut()?, &unchanged)?
                .ranges;
            [0, 1].map(|end| ranges.iter().map(|range| range[end]).collect())
        }
        Form::Streamed => [stream.min(input.view()?)?, stream.max(input.view()?)?],
    };
    let shape = Shape::new(2, 1);
    let got = Image::from_floats(shape, image.channels, &values.concat());
    trial.judge(Outcome::absolute(got, move || {
        let ends = [image.fold(f64::min), image.fold(f64::max)];
        Ok(Image::from_fn(shape, image.channels, |end, _, channel| {
            ends[end].values[channel]
        }))
    }))
}
