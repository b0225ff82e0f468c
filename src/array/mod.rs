//! Arrays on the GPU.

mod read;
mod untyped;
mod write;

use std::fmt;
use std::marker::PhantomData;

pub use read::Readback;
pub use untyped::AnyArray;
pub(crate) use untyped::DynArray;

use crate::context::Context;
use crate::error::Result;
use crate::geom::{Region, Shape};
use crate::grid::Grid;
use crate::host::{Element, HostView, Pixel};

/// A two-dimensional array of [`Element`]s on the GPU. Row 0 is the top row, and first in memory.
///
/// It may have any size: past the largest texture it is a grid of several. Dropping it returns its
/// memory to the context's pool. An array that an op failed to finish writing gives
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) until all of it is overwritten.
pub struct Array2<T: Element> {
    pub(crate) inner: DynArray,
    element: PhantomData<T>,
}

impl Context {
    /// Copies `pixels`, row by row from the top, into a new array.
    ///
    /// 8- and 16-bit data stays that size on the GPU, and is read as floats from 0 to 1.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the shape is empty or
    /// does not match the slice's length; [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory)
    /// if the array does not fit.
    ///
    /// # Example
    /// ```
    /// let gpu = quadpass::Context::new()?;
    /// let array = gpu.upload((1, 2), &[[255_u8, 0, 0], [0, 0, 255]])?;
    /// assert_eq!(array.to_vec()?, [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn upload<P: Pixel>(
        &self,
        shape: impl Into<Shape>,
        pixels: &[P],
    ) -> Result<Array2<P::Element>> {
        Grid::upload(self, HostView::new(shape, pixels)?).map(Array2::from_grid)
    }

    /// A new array of zeros.
    ///
    /// # Errors
    /// As [`upload`](Self::upload).
    pub fn zeros<T: Element>(&self, shape: impl Into<Shape>) -> Result<Array2<T>> {
        Array2::compute(self, shape.into(), |grid| grid.fill([0.0; 4]))
    }
}

impl<T: Element> Array2<T> {
    pub(crate) fn from_grid(grid: Grid) -> Self {
        debug_assert_eq!(grid.channels(), T::CHANNELS);
        Self {
            inner: DynArray::new(grid),
            element: PhantomData,
        }
    }

    /// A new array of floats, all of which `write` writes.
    pub(crate) fn compute(
        context: &Context,
        shape: Shape,
        write: impl FnOnce(&Grid) -> Result<()>,
    ) -> Result<Self> {
        let _gl = context.enter()?;
        let grid = Grid::floats(context, shape, T::CHANNELS)?;
        write(&grid).map(|()| Self::from_grid(grid))
    }

    pub(crate) fn grid(&self) -> Result<&Grid> {
        self.inner.grid()
    }

    /// The rows and columns.
    pub fn shape(&self) -> Shape {
        self.inner.shape()
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        self.inner.context()
    }

    /// A copy, made on the GPU.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if the copy does not fit.
    pub fn try_clone(&self) -> Result<Self> {
        self.crop((0..self.shape().rows, 0..self.shape().cols))
    }

    /// A copy of a region, made on the GPU.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside; otherwise as [`try_clone`](Self::try_clone).
    pub fn crop(&self, region: impl Into<Region>) -> Result<Self> {
        let (grid, _gl) = (self.grid()?, self.context().enter()?);
        grid.extract(region.into().within(self.shape())?, grid.layout())
            .map(Self::from_grid)
    }
}

impl<T: Element> fmt::Debug for Array2<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Array2<{}>({})",
            std::any::type_name::<T>(),
            self.shape()
        )
    }
}
