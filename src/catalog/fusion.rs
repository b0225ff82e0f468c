//! The trials of many steps in one call, and of chains of kernels.

use super::trial::USUAL_SHAPE;
use super::{Outcome, Trial};
use crate::reference::Image;
use crate::syntax::words::float_type;
use crate::{Access, Border, Chain, Input, Kernel, Result};

const GAIN: f32 = -0.75;

/// Steps that each average two neighbours.
pub(super) fn steps(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let border = trial.border();
    let steps = trial.pick("steps", &[3, 11]);

    let kernel = average(trial, image.channels, border)?;
    let got = trial.apply_call(&input, &kernel.call().steps(steps))?;
    trial.judge(Outcome::absolute(got, move || {
        Ok((0..steps).fold(image.clone(), |image, _| averaged(&image, border)))
    }))
}

/// An expression after that average, which is pasted to it; or before it, where it is not.
pub(super) fn chain(trial: &mut Trial<'_>) -> Result<Outcome> {
    let input = trial.input(USUAL_SHAPE);
    let image = input.image();
    let border = trial.border();
    let window_is_last = trial.flag("window-last");

    let average = average(trial, image.channels, border)?;
    let scale = Kernel::expression("gain * src")
        .input("src", Input::new(Access::Point).channels(image.channels))
        .uniform::<f32>("gain")
        .build(trial.gpu)?;
    let [first, last] = if window_is_last {
        [&scale, &average]
    } else {
        [&average, &scale]
    };
    let chain = Chain::new()
        .then(first, &["src"])
        .then(last, &["src"])
        .build(&["src"])?;

    let got = trial.apply_call(&input, &chain.call().set("gain", GAIN))?;
    trial.judge(Outcome::absolute(got, move || {
        let scaled = |image: &Image| image.map(|value| f64::from(GAIN) * value);
        Ok(if window_is_last {
            averaged(&scaled(&image), border)
        } else {
            scaled(&averaged(&image, border))
        })
    }))
}

fn average(trial: &Trial<'_>, channels: usize, border: Border) -> Result<Kernel> {
    let element = float_type(channels);
    let source = format!("{element} kernel(ivec2 p) {{ return 0.5 * (src(1, -1) + src(-1, 0)); }}");
    let window = Input::new(Access::Window { radius: 1 });
    Kernel::builder("average", source)
        .input("src", window.channels(channels).border(border))
        .build(trial.gpu)
}

fn averaged(image: &Image, border: Border) -> Image {
    Image::from_fn(image.shape, image.channels, |row, col, channel| {
        let at = |dx, dy| image.bordered(row as i64 + dy, col as i64 + dx, channel, border);
        0.5 * (at(1, -1) + at(-1, 0))
    })
}
