//! Reductions: one value for each channel.

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::geom::Shape;
use crate::host::{Element, HostView};
use crate::passes::fold::{Channels, Fold};
use crate::stream::Stream;

/// A fold, and what is made of its result. Every form of a reduction follows from this.
#[derive(Clone, Copy)]
struct Reduction {
    fold: Fold,
    averages: bool,
}

const SUM: Reduction = Reduction::plain(Fold::Sum);
const MIN: Reduction = Reduction::plain(Fold::Min);
const MAX: Reduction = Reduction::plain(Fold::Max);
const MEAN: Reduction = Reduction {
    averages: true,
    ..SUM
};

impl Reduction {
    const fn plain(fold: Fold) -> Self {
        Self {
            fold,
            averages: false,
        }
    }

    fn of_typed<T: Element>(self, src: &Array2<T>) -> Result<T> {
        let values = self.of_array(src.as_dyn())?;
        Ok(bytemuck::cast_slice(&values)[0])
    }

    fn of_array(self, src: &DynArray) -> Result<Vec<f32>> {
        let folded = self.fold.run(src.grid()?)?;
        Ok(self.finish(folded, src.shape(), src.channels()))
    }

    fn of_view(self, stream: &Stream, src: HostView<'_>) -> Result<Vec<f32>> {
        let folded = stream.fold(self.fold, src)?;
        Ok(self.finish(folded, src.shape(), src.channels()))
    }

    fn finish(self, folded: Channels, shape: Shape, channels: usize) -> Vec<f32> {
        let divisor = if self.averages { shape.area() } else { 1 };
        let narrow = |value: &f64| (value / divisor as f64) as f32;
        folded[..channels].iter().map(narrow).collect()
    }
}

/// Waits for the GPU and returns the sum of each channel.
///
/// # Errors
/// Only those of every op.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let pairs = Context::new()?.upload((1, 2), &[[1.0_f32, 10.0], [2.0, 20.0]])?;
/// assert_eq!(ops::sum(&pairs)?, [3.0, 30.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn sum<T: Element>(src: &Array2<T>) -> Result<T> {
    SUM.of_typed(src)
}

/// Waits for the GPU and returns the mean of each channel, even where the sum is past `f32::MAX`.
///
/// # Errors
/// Only those of every op.
pub fn mean<T: Element>(src: &Array2<T>) -> Result<T> {
    MEAN.of_typed(src)
}

/// Waits for the GPU and returns the least value of each channel; NaN, if the channel has one.
///
/// # Errors
/// Only those of every op.
pub fn min<T: Element>(src: &Array2<T>) -> Result<T> {
    MIN.of_typed(src)
}

/// Waits for the GPU and returns the greatest value of each channel; NaN, if the channel has one.
///
/// # Errors
/// Only those of every op.
pub fn max<T: Element>(src: &Array2<T>) -> Result<T> {
    MAX.of_typed(src)
}

impl DynArray {
    /// As [`ops::sum`](sum), with its errors. It gives a value for each channel.
    pub fn sum(&self) -> Result<Vec<f32>> {
        SUM.of_array(self)
    }

    /// As [`ops::mean`](mean), with its errors. It gives a value for each channel.
    pub fn mean(&self) -> Result<Vec<f32>> {
        MEAN.of_array(self)
    }

    /// As [`ops::min`](min), with its errors. It gives a value for each channel.
    pub fn min(&self) -> Result<Vec<f32>> {
        MIN.of_array(self)
    }

    /// As [`ops::max`](max), with its errors. It gives a value for each channel.
    pub fn max(&self) -> Result<Vec<f32>> {
        MAX.of_array(self)
    }
}

impl Stream {
    /// As [`ops::sum`](sum). It gives a value for each channel, which is not rescaled.
    pub fn sum(&self, src: HostView<'_>) -> Result<Vec<f32>> {
        SUM.of_view(self, src)
    }

    /// As [`ops::mean`](mean). It gives a value for each channel, which is not rescaled.
    pub fn mean(&self, src: HostView<'_>) -> Result<Vec<f32>> {
        MEAN.of_view(self, src)
    }

    /// As [`ops::min`](min). It gives a value for each channel, which is not rescaled.
    pub fn min(&self, src: HostView<'_>) -> Result<Vec<f32>> {
        MIN.of_view(self, src)
    }

    /// As [`ops::max`](max). It gives a value for each channel, which is not rescaled.
    pub fn max(&self, src: HostView<'_>) -> Result<Vec<f32>> {
        MAX.of_view(self, src)
    }
}
