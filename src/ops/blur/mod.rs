//! Gaussian blur.

mod fused;
mod line;
mod options;
mod passes;

pub use options::{BlurMethod, BlurOptions};

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::host::{Element, HostView, HostViewMut};
use crate::op;
use crate::stream::{Stream, Summary};
use passes::Blur;

/// Returns a Gaussian blur of `src`, the same size.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if sigma or the radius is
/// negative or not finite, or alpha is asked of one or three channels;
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past
/// [`MAX_BLUR_RADIUS`](crate::limits::MAX_BLUR_RADIUS).
///
/// # Example
/// ```
/// # use quadpass::{ops, BlurOptions, Context};
/// let src = Context::new()?.upload((4, 4), &[1.0_f32; 16])?;
/// let soft = ops::blur(&src, &BlurOptions::sigma(2.0))?;
/// assert!(soft.to_vec()?.iter().all(|v| (v - 1.0).abs() < 1e-5));
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn blur<T: Element>(src: &Array2<T>, options: &BlurOptions) -> Result<Array2<T>> {
    src.inner.blur(options).map(Array2::wrap)
}

/// As [`blur`], into `dst`.
///
/// # Errors
/// As [`blur`].
pub fn blur_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    options: &BlurOptions,
) -> Result<()> {
    src.inner.blur_into(&mut dst.inner, options)
}

impl DynArray {
    /// As [`ops::blur`](blur), with its errors.
    pub fn blur(&self, options: &BlurOptions) -> Result<Self> {
        op::allocate(&Blur::new(options, self.shape(), self.channels())?, self)
    }

    /// As [`ops::blur_into`](blur_into), with its errors.
    pub fn blur_into(&self, dst: &mut Self, options: &BlurOptions) -> Result<()> {
        op::overwrite(
            &Blur::new(options, self.shape(), self.channels())?,
            self,
            dst,
        )
    }
}

impl Stream {
    /// As [`ops::blur_into`](blur_into).
    pub fn blur(
        &self,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
        options: &BlurOptions,
    ) -> Result<Summary> {
        self.apply(&Blur::new(options, src.shape(), src.channels())?, src, dst)
    }
}
