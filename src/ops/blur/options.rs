//! What a blur can be asked for, and the weights that follow from it.

use crate::border::Border;
use crate::error::{Result, ensure};
use crate::limits::MAX_BLUR_RADIUS;
use crate::passes::color::Alpha;

/// How a blur is computed. `docs/operations.md` gives the error of the two approximations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlurMethod {
    /// Every weight within the radius, as SciPy's `gaussian_filter`.
    #[default]
    Exact,
    /// Seventeen interpolated taps, spread over the radius whatever that is.
    FixedTaps,
    /// Shrinks by this factor, blurs with the sigma that remains, and enlarges bilinearly.
    Downsample(usize),
}

/// The settings of [`blur`](crate::ops::blur).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BlurOptions {
    pub(super) sigma: [f64; 2],
    pub(super) radius: Option<f64>,
    pub(super) border: Border,
    pub(super) method: BlurMethod,
    pub(super) linear_light: bool,
    pub(super) alpha: Option<[Alpha; 2]>,
}

impl BlurOptions {
    /// An exact blur of independent channels, with this standard deviation in elements.
    pub fn sigma(sigma: impl Into<f64>) -> Self {
        let sigma = sigma.into();
        Self::sigma_xy(sigma, sigma)
    }

    /// As [`sigma`](Self::sigma), with one deviation along the rows and another down the columns.
    pub fn sigma_xy(across: impl Into<f64>, down: impl Into<f64>) -> Self {
        let sigma = [across.into(), down.into()];
        Self {
            sigma,
            radius: None,
            border: Border::Clamp,
            method: BlurMethod::Exact,
            linear_light: false,
            alpha: None,
        }
    }

    /// How far the weights go. The default is `floor(4 sigma + 0.5)`. With
    /// [`BlurMethod::FixedTaps`] it is `sqrt(18) sigma`, and only there may it be fractional.
    pub fn radius(self, radius: impl Into<f64>) -> Self {
        Self {
            radius: Some(radius.into()),
            ..self
        }
    }

    /// What lies outside the array. A constant is taken to be linear and premultiplied already.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Trades accuracy for speed.
    pub fn method(self, method: BlurMethod) -> Self {
        Self { method, ..self }
    }

    /// Decodes the colours from sRGB before the blur, and encodes them after it.
    pub fn linear_light(self, linear_light: bool) -> Self {
        Self {
            linear_light,
            ..self
        }
    }

    /// Takes the last of two or four channels as alpha of the kind `input`, blurs premultiplied so
    /// that a transparent pixel's colour never shows, and writes the kind `output`.
    pub fn alpha(self, input: Alpha, output: Alpha) -> Self {
        Self {
            alpha: Some([input, output]),
            ..self
        }
    }

    /// Checks the settings, as a blur does before any work.
    ///
    /// # Errors
    /// As [`blur`](crate::ops::blur).
    pub fn validate(&self) -> Result<()> {
        let sigmas = self.sigma.map(|sigma| ("sigma", sigma));
        let radius = self.radius.map(|radius| ("radius", radius));
        for (name, value) in sigmas.into_iter().chain(radius) {
            ensure!(
                value.is_finite() && value >= 0.0,
                InvalidArgument,
                "{name} must be finite and not negative, but it is {value}"
            );
        }
        for sigma in self.sigma {
            let radius = self.radius_for(sigma);
            ensure!(
                radius <= MAX_BLUR_RADIUS as f64,
                LimitExceeded,
                "sigma {sigma:?} with a radius of {radius:?} is past the largest radius, {MAX_BLUR_RADIUS}"
            );
            ensure!(
                radius.fract() == 0.0 || self.method == BlurMethod::FixedTaps,
                InvalidArgument,
                "the radius is {radius}, but only with fixed taps may it be fractional"
            );
        }
        if let BlurMethod::Downsample(factor) = self.method {
            ensure!(
                (1..=MAX_BLUR_RADIUS).contains(&factor),
                InvalidArgument,
                "the factor to downsample by must be 1 to {MAX_BLUR_RADIUS}, not {factor}"
            );
        }
        Ok(())
    }

    pub(super) fn radius_for(&self, sigma: f64) -> f64 {
        match (self.radius, self.method) {
            _ if sigma == 0.0 => 0.0,
            (Some(radius), _) => radius,
            (None, BlurMethod::FixedTaps) => 18_f64.sqrt() * sigma,
            (None, _) => (4.0 * sigma + 0.5).floor(),
        }
    }
}

/// Offsets with their normalised weights.
pub(super) fn gaussian(sigma: f64, radius: i64) -> impl Iterator<Item = (i64, f64)> {
    let weight = move |i: i64| {
        if i == 0 {
            1.0
        } else {
            (-0.5 * (i as f64 / sigma).powi(2)).exp()
        }
    };
    let total: f64 = (-radius..=radius).map(weight).sum();
    (-radius..=radius).map(move |i| (i, weight(i) / total))
}

/// Seventeen taps over `radius`, each shared between the two elements that it lies between.
pub(super) fn fixed_taps(radius: f64) -> impl Iterator<Item = (i64, f64)> {
    // exp(-9 i^2 / 64) is a Gaussian of this deviation.
    gaussian(8.0 / 18_f64.sqrt(), 8).flat_map(move |(i, weight)| {
        let at = i as f64 * radius / 8.0;
        let left = at.floor();
        let past = at - left;
        [
            (left as i64, weight * (1.0 - past)),
            (left as i64 + 1, weight * past),
        ]
    })
}
