//! Work on arrays that stay in host memory, and may be far larger than the GPU's.
//!
//! A stream cuts its result into *blocks*. For each, it uploads the part of the input that the
//! block reads: the elements under it, and a *halo* of neighbours around them. It then runs the op,
//! and reads the block back. Each op's own file publishes its streamed form.

mod blocks;
mod feed;
mod outbox;
mod sweep;

mod apply;
mod fold;
mod product;

pub(crate) use feed::{Fed, Feed};
pub(crate) use product::{Before, Product};
pub(crate) use sweep::{Sweep, Work};

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::geom::Shape;
use crate::host::HostViewMut;

/// Runs ops from host memory to host memory, in blocks that fit the context's memory budget.
///
/// Transfers overlap the work, and 8- and 16-bit data is converted on the GPU. Each method waits
/// for its result. Where an op reads so far that no block fits, a blur, a separable correlation and
/// a resize take one axis after the other, through an array of floats in host memory.
///
/// # Errors
/// Each method fails as its op does; with
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the output has not the
/// result's shape and channels; and with
/// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if the budget is too small for one
/// step. After a failure or a cancellation the output is partly written.
///
/// # Example
/// ```
/// use quadpass::{BlurOptions, Context, HostView, HostViewMut, Stream};
///
/// let gpu = Context::builder().memory_budget(1 << 20).build()?;
/// let (shape, photo) = ((500, 800), vec![[200_u8; 3]; 400_000]);
/// let mut soft = vec![[0_u8; 3]; 400_000];
/// let (src, dst) = (HostView::new(shape, &photo)?, HostViewMut::new(shape, &mut soft)?);
/// Stream::new(&gpu).blur(src, dst, &BlurOptions::sigma(2.0))?;
/// assert_eq!(soft, photo);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Stream {
    context: Context,
    rescale: Option<[[f32; 4]; 2]>,
    measures_range: bool,
}

/// What a [`Stream`] found out about a result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The least and the greatest value of each channel, before any rescaling or clamping; NaN if
    /// the channel has one. Empty without [`Stream::measure_range`].
    pub ranges: Vec<[f32; 2]>,
}

impl Stream {
    /// Streams through `context`.
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            rescale: None,
            measures_range: false,
        }
    }

    /// Writes `value * scale + offset` for each channel, as to bring a result into an 8-bit range.
    pub fn rescale(self, scale: [f32; 4], offset: [f32; 4]) -> Self {
        Self {
            rescale: Some([scale, offset]),
            ..self
        }
    }

    /// Fills in [`Summary::ranges`], which shows whether writing integers clipped any value.
    pub fn measure_range(self, measure: bool) -> Self {
        Self {
            measures_range: measure,
            ..self
        }
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }
}

/// Refuses an output that has not the result's shape.
pub(crate) fn ensure_shape(result: Shape, output: &HostViewMut<'_>) -> Result<()> {
    ensure!(
        output.shape() == result,
        InvalidArgument,
        "the result is {result}, but the output is {}",
        output.shape()
    );
    Ok(())
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/large-data.md")]
struct Guide;
