//! Fits samples to what a format stores, where the GPU has not already done so.

use std::borrow::Cow;

use anyhow::Result;

use super::data::{Alpha, Data, Depth, Notes, Samples};

const REC_709_LUMA: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// How a file stores its samples.
#[derive(Clone, Copy)]
pub struct Form {
    pub depth: Depth,
    pub channels: usize,
    pub alpha: Option<Alpha>,
    /// Whether the last channel is alpha in the file, even if it was not in the data.
    pub ends_in_alpha: bool,
    /// Whether linear light is to become sRGB.
    pub encode_srgb: bool,
    /// Whether NaN will be marked as nodata, and so is not lost in an integer.
    pub marks_nan: bool,
}

/// Returns `data`'s samples in this form.
pub fn fit<'a>(data: &'a Data, form: Form, notes: &mut Notes) -> Result<Cow<'a, Samples>> {
    let Form {
        depth,
        channels,
        alpha,
        ..
    } = form;
    let from = data.channels;
    let source_alpha = data.alpha();
    if (depth, channels, alpha) == (data.samples.depth(), from, source_alpha) && !form.encode_srgb {
        return Ok(Cow::Borrowed(&data.samples));
    }
    let pixels = data.rows * data.cols;
    let mut fitted = Samples::zeros(depth, pixels as u64 * channels as u64)?;
    // A value that rounds to black or white is not clipped.
    let slack = depth.white().map_or(0.0, |white| 0.5 / white);
    let mut clipped = 0_u64;
    for pixel in 0..pixels {
        let value = |channel| data.samples.value(pixel * from + channel);
        let opacity = if from.is_multiple_of(2) {
            value(from - 1)
        } else {
            1.0
        };
        let scale = match (source_alpha, alpha) {
            (Some(Alpha::Straight), Some(Alpha::Premultiplied)) => opacity,
            (Some(Alpha::Premultiplied), Some(Alpha::Straight)) if opacity > 0.0 => opacity.recip(),
            _ => 1.0,
        };
        for channel in 0..channels {
            let is_last_of_even = channels.is_multiple_of(2) && channel == channels - 1;
            let mut result = if is_last_of_even {
                opacity
            } else if from < 3 {
                scale * value(0)
            } else if channels < 3 {
                scale * (0..3).map(|c| REC_709_LUMA[c] * value(c)).sum::<f32>()
            } else {
                scale * value(channel)
            };
            if form.encode_srgb && !(is_last_of_even && form.ends_in_alpha) {
                result = to_srgb(result);
            }
            let is_kept =
                (-slack..=1.0 + slack).contains(&result) || form.marks_nan && result.is_nan();
            clipped += u64::from(!is_kept);
            fitted.set(pixel * channels + channel, result);
        }
    }
    if clipped > 0 && depth != Depth::F32 {
        notes.push(format!(
            "{clipped} of {} values were clipped to 0..1",
            fitted.len()
        ));
    }
    Ok(Cow::Owned(fitted))
}

/// The curve of IEC 61966-2-1: a straight line near black, and then a power. 0.18 becomes 0.461.
fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 {
        12.92 * light
    } else {
        1.055 * light.powf(1.0 / 2.4) - 0.055
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(depth: Depth, channels: usize, alpha: Option<Alpha>) -> Form {
        Form {
            depth,
            channels,
            alpha,
            ends_in_alpha: alpha.is_some(),
            encode_srgb: false,
            marks_nan: false,
        }
    }

    #[test]
    fn floats_are_rounded_and_real_clipping_is_counted() {
        let data = Data::matrix(1, 5, vec![-0.5, 0.5, 1.0001, 7.0, f32::NAN]);
        let mut notes = Notes::new();
        let fitted = fit(&data, form(Depth::U8, 1, None), &mut notes).unwrap();
        assert_eq!(*fitted, Samples::U8(vec![0, 128, 255, 255, 0]));
        assert_eq!(notes, ["3 of 5 values were clipped to 0..1"]);
    }

    #[test]
    fn alpha_changes_kind() {
        let data = Data::image(1, 1, 2, Samples::F32(vec![0.5, 0.25]));
        let form = form(Depth::F32, 4, Some(Alpha::Premultiplied));
        let fitted = fit(&data, form, &mut vec![]).unwrap();
        assert_eq!(*fitted, Samples::F32(vec![0.125, 0.125, 0.125, 0.25]));
    }
}
