//! The Gaussian blur.

use std::ffi::c_int;
use std::mem::offset_of;

use quadpass::{Alpha, BlurMethod, BlurOptions};

use crate::array::{ArrayMut, input, output, qp_array};
use crate::boundary::growable::{self, Growable, Options};
use crate::boundary::{args, call};
use crate::choices::{self, QP_BORDER_CLAMP, qp_border, unknown};
use crate::status::{Result, ensure, invalid, qp_status};

/// One of the `QP_BLUR_` constants: how a blur is computed.
pub type qp_blur_method = i32;

/// Every weight within the radius, as SciPy's `gaussian_filter`.
pub const QP_BLUR_EXACT: qp_blur_method = 700;
/// Seventeen interpolated taps, spread over the radius whatever that is.
pub const QP_BLUR_FIXED_TAPS: qp_blur_method = 701;
/// Shrinks by a factor, blurs with the sigma that remains, and enlarges bilinearly.
pub const QP_BLUR_DOWNSAMPLE: qp_blur_method = 702;

/// One of the `QP_ALPHA_` constants: what the last of two or four channels means for the others.
pub type qp_alpha = i32;

/// Nothing: the channels are independent.
pub const QP_ALPHA_NONE: qp_alpha = 800;
/// It is alpha, and the colours are stored as they are, as in PNG.
pub const QP_ALPHA_STRAIGHT: qp_alpha = 801;
/// It is alpha, and the colours have been multiplied by it.
pub const QP_ALPHA_PREMULTIPLIED: qp_alpha = 802;

/// As a blur's `radius`: `floor(4 sigma + 0.5)`, or with fixed taps `sqrt(18) sigma`.
pub const QP_RADIUS_DEFAULT: f64 = -1.0;

/// The settings of `qp_blur`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_blur_options {
    /// Set by `qp_blur_options_init`.
    pub size: usize,
    /// The factor of `QP_BLUR_DOWNSAMPLE`. With any other method it is 0.
    pub downsample: usize,
    /// The standard deviation along the rows, in elements. 0 leaves that axis as it is.
    pub sigma_across: f64,
    /// The standard deviation down the columns.
    pub sigma_down: f64,
    /// How far the weights go, or `QP_RADIUS_DEFAULT`. Only with fixed taps may it be fractional.
    pub radius: f64,
    /// `QP_BORDER_CLAMP` by default.
    pub border: qp_border,
    /// The value of a constant border, which is taken to be linear and premultiplied already.
    pub border_value: f32,
    /// `QP_BLUR_EXACT` by default.
    pub method: qp_blur_method,
    /// Decodes the colours from sRGB before the blur, and encodes them after it.
    pub linear_light: c_int,
    /// The input's alpha. With any, the blur is premultiplied, so a transparent colour never shows.
    pub alpha_input: qp_alpha,
    /// The output's alpha. Both are `QP_ALPHA_NONE`, as by default, or neither is.
    pub alpha_output: qp_alpha,
}

// SAFETY: it has only numbers, the larger ones first.
unsafe impl Growable for qp_blur_options {
    const NAME: &str = "qp_blur_options";
    const FIRST_SIZE: usize = offset_of!(Self, alpha_output) + size_of::<qp_alpha>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_blur_options {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        downsample: 0,
        sigma_across: 0.0,
        sigma_down: 0.0,
        radius: QP_RADIUS_DEFAULT,
        border: QP_BORDER_CLAMP,
        border_value: 0.0,
        method: QP_BLUR_EXACT,
        linear_light: 0,
        alpha_input: QP_ALPHA_NONE,
        alpha_output: QP_ALPHA_NONE,
    };
}

impl qp_blur_options {
    fn convert(self) -> Result<BlurOptions> {
        let mut options = BlurOptions::sigma_xy(self.sigma_across, self.sigma_down)
            .border(choices::border(self.border, self.border_value)?)
            .method(self.method()?)
            .linear_light(self.linear_light != 0);
        if self.radius != QP_RADIUS_DEFAULT {
            options = options.radius(self.radius);
        }
        match (alpha(self.alpha_input)?, alpha(self.alpha_output)?) {
            (None, None) => Ok(options),
            (Some(input), Some(output)) => Ok(options.alpha(input, output)),
            _ => Err(invalid!(
                "alpha_input and alpha_output must both be QP_ALPHA_NONE, or neither"
            )),
        }
    }

    fn method(self) -> Result<BlurMethod> {
        let method = match self.method {
            QP_BLUR_EXACT => BlurMethod::Exact,
            QP_BLUR_FIXED_TAPS => BlurMethod::FixedTaps,
            QP_BLUR_DOWNSAMPLE => return Ok(BlurMethod::Downsample(self.downsample)),
            other => return Err(unknown(other, "QP_BLUR_")),
        };
        ensure!(
            self.downsample == 0,
            "downsample is {}, but the method is not QP_BLUR_DOWNSAMPLE",
            self.downsample
        );
        Ok(method)
    }
}

fn alpha(alpha: qp_alpha) -> Result<Option<Alpha>> {
    match alpha {
        QP_ALPHA_NONE => Ok(None),
        QP_ALPHA_STRAIGHT => Ok(Some(Alpha::Straight)),
        QP_ALPHA_PREMULTIPLIED => Ok(Some(Alpha::Premultiplied)),
        _ => Err(unknown(alpha, "QP_ALPHA_")),
    }
}

/// Fills `options` for an exact blur with this sigma on both axes. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_blur_options_init(
    options: *mut qp_blur_options,
    size: usize,
    sigma: f64,
) -> qp_status {
    let adjust = |options: &mut qp_blur_options| {
        options.sigma_across = sigma;
        options.sigma_down = sigma;
    };
    // SAFETY: the caller vouches for the size.
    unsafe { growable::init("qp_blur_options_init", options, size, adjust) }
}

/// Writes a Gaussian blur of `src`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_blur(
    src: Option<&qp_array>,
    dst: ArrayMut,
    options: *const qp_blur_options,
) -> qp_status {
    call("qp_blur", || {
        // SAFETY: the caller vouches for the options.
        let options = args::required(unsafe { growable::read(options) }?, "options")?;
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        Ok(src.blur_into(&mut dst, &options.convert()?)?)
    })
}
