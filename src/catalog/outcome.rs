//! What a trial got, and how far that is from what it should have.

use crate::error::Result;
use crate::reference::Image;

/// Works out the right result, and the size that each value's error is relative to.
type Reference = Box<dyn Fn() -> Result<[Image; 2]>>;

/// The reference is worked out only when asked for, since most users of the table need none.
pub struct Outcome {
    pub got: Image,
    reference: Reference,
    /// The error that 8- and 16-bit samples bring by themselves.
    pub(super) slack: f64,
    /// Whether the result went through such samples, which hold only 0 to 1.
    pub(super) clamped: bool,
    /// Whether the errors are taken together, as the root of the sum of their squares.
    in_norm: bool,
}

impl Outcome {
    /// For errors that are absolute. The inputs' largest magnitude is 1.
    pub(super) fn absolute(got: Image, wanted: impl Fn() -> Result<Image> + 'static) -> Self {
        Self::relative(got, move || {
            let wanted = wanted()?;
            let ones = wanted.map(|_| 1.0);
            Ok([wanted, ones])
        })
    }

    pub(super) fn relative(
        got: Image,
        reference: impl Fn() -> Result<[Image; 2]> + 'static,
    ) -> Self {
        Self {
            got,
            reference: Box::new(reference),
            slack: 0.0,
            clamped: false,
            in_norm: false,
        }
    }

    /// For an error that is the L2 norm of the difference, relative to that of the right result.
    pub(super) fn in_norm(got: Image, wanted: impl Fn() -> Image + 'static) -> Self {
        let reference = move || {
            let wanted = wanted();
            let squares: f64 = wanted.values.iter().map(|value| value * value).sum();
            let norms = wanted.map(|_| squares.sqrt());
            Ok([wanted, norms])
        };
        Self {
            in_norm: true,
            ..Self::relative(got, reference)
        }
    }

    /// The largest error. A stray NaN, or a result of the wrong size, counts as infinite.
    pub fn error(&self) -> Result<f64> {
        let [mut wanted, scale] = (self.reference)()?;
        if (wanted.shape, wanted.channels) != (self.got.shape, self.got.channels) {
            return Ok(f64::INFINITY);
        }
        if self.clamped {
            wanted = wanted.map(|value| value.clamp(0.0, 1.0));
        }
        let excess = self
            .got
            .zip(&wanted, |got, wanted| (got - wanted).abs() - self.slack);
        let errors = excess.zip(&scale, |excess, scale| match excess {
            _ if excess.is_nan() => f64::INFINITY,
            ..=0.0 => 0.0,
            _ => excess / scale,
        });
        let combine = if self.in_norm { f64::hypot } else { f64::max };
        Ok(errors.values.into_iter().fold(0.0, combine))
    }
}

#[test]
fn a_nan_is_the_largest_error() {
    let error = |got: &[f32]| {
        let zeros = || Ok(Image::from_floats((1, 3), 1, &[0.0; 3]));
        Outcome::absolute(Image::from_floats((1, got.len()), 1, got), zeros).error()
    };
    assert_eq!(error(&[0.5, f32::NAN, -2.0]).unwrap(), f64::INFINITY);
    assert_eq!(error(&[0.5, 0.0, -2.0]).unwrap(), 2.0);
    assert_eq!(error(&[0.0, 0.0]).unwrap(), f64::INFINITY);
}
