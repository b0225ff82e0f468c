//! Resizing.

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{Element, HostView, HostViewMut};
use crate::op::{self, Corners, Op};
use crate::passes::resample::{Interpolation, Resample};
use crate::plan::Footprint;
use crate::stream::{Stream, Summary};

struct Resize {
    from: Shape,
    to: Shape,
    interpolation: Interpolation,
}

impl Resize {
    fn new(from: Shape, to: Shape, interpolation: Interpolation) -> Self {
        Self {
            from,
            to,
            interpolation,
        }
    }

    fn passes(&self) -> Resample {
        Resample::between(self.from, self.to, self.interpolation)
    }
}

impl Op for Resize {
    fn shape(&self, _: Shape) -> Shape {
        self.to
    }

    fn reach(&self) -> Footprint {
        [X, Y].map(|axis| self.passes().stretches[axis].reach(axis))
    }

    fn scratch(&self, src: Outline<'_>, dst: Outline<'_>) -> u64 {
        self.passes().scratch(src, dst.size)
    }

    fn run(&self, src: &Grid, dst: &Grid, corners: Corners) -> Result<()> {
        let mut passes = self.passes();
        for (axis, stretch) in passes.stretches.iter_mut().enumerate() {
            *stretch = stretch.counted_from(corners.src[axis], corners.dst[axis]);
        }
        passes.run(src, dst)
    }

    fn split(&self) -> Option<[Self; 2]> {
        let [first, _] = self.passes().order();
        let mut halfway = self.from.xy();
        halfway[first] = self.to.xy()[first];
        let halfway = Shape::from_xy(halfway);
        Some([
            Self::new(self.from, halfway, self.interpolation),
            Self::new(halfway, self.to, self.interpolation),
        ])
    }
}

/// Returns `src` at another size.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the shape is empty.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context, Interpolation};
/// let src = Context::new()?.upload((1, 2), &[0.0_f32, 4.0])?;
/// assert_eq!(ops::resize(&src, (1, 4), Interpolation::Linear)?.to_vec()?, [0.0, 1.0, 3.0, 4.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn resize<T: Element>(
    src: &Array2<T>,
    shape: impl Into<Shape>,
    interpolation: Interpolation,
) -> Result<Array2<T>> {
    src.inner.resize(shape, interpolation).map(Array2::wrap)
}

/// As [`resize`], to the size of `dst`.
///
/// # Errors
/// Only those of every op.
pub fn resize_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    interpolation: Interpolation,
) -> Result<()> {
    src.inner.resize_into(&mut dst.inner, interpolation)
}

impl DynArray {
    /// As [`ops::resize`](resize), with its errors.
    pub fn resize(&self, shape: impl Into<Shape>, interpolation: Interpolation) -> Result<Self> {
        op::allocate(
            &Resize::new(self.shape(), shape.into(), interpolation),
            self,
        )
    }

    /// As [`ops::resize_into`](resize_into), with its errors.
    pub fn resize_into(&self, dst: &mut Self, interpolation: Interpolation) -> Result<()> {
        op::overwrite(
            &Resize::new(self.shape(), dst.shape(), interpolation),
            self,
            dst,
        )
    }
}

impl Stream {
    /// As [`ops::resize_into`](resize_into).
    pub fn resize(
        &self,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
        interpolation: Interpolation,
    ) -> Result<Summary> {
        self.apply(
            &Resize::new(src.shape(), dst.shape(), interpolation),
            src,
            dst,
        )
    }
}
