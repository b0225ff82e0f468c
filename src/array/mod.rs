//! Arrays on the GPU.

mod any;
mod dynamic;
mod operand;
mod read;
mod write;

use std::fmt;
use std::marker::PhantomData;

pub use any::AnyArray;
pub(crate) use any::{grid_of, holding};
pub use dynamic::DynArray;
pub(crate) use operand::Given;
pub use operand::Operand;
pub use read::Readback;

use crate::context::Context;
use crate::error::{Error, Result, ensure};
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
        let view = HostView::new(shape, pixels)?;
        DynArray::upload(self, view).map(Array2::wrap)
    }

    /// A new array of zeros.
    ///
    /// # Errors
    /// As [`upload`](Self::upload).
    pub fn zeros<T: Element>(&self, shape: impl Into<Shape>) -> Result<Array2<T>> {
        DynArray::zeros(self, shape, T::CHANNELS).map(Array2::wrap)
    }
}

impl<T: Element> Array2<T> {
    /// Gives its type to an array that is known to have `T`'s channels.
    pub(crate) fn wrap(inner: DynArray) -> Self {
        debug_assert_eq!(inner.channels(), T::CHANNELS);
        Self {
            inner,
            element: PhantomData,
        }
    }

    /// A new array of floats, all of which `write` writes.
    pub(crate) fn compute(
        context: &Context,
        shape: Shape,
        write: impl FnOnce(&Grid) -> Result<()>,
    ) -> Result<Self> {
        DynArray::compute(context, shape, T::CHANNELS, write).map(Self::wrap)
    }

    /// The rows and columns.
    pub fn shape(&self) -> Shape {
        self.inner.shape()
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        self.inner.context()
    }

    /// The same array, with its channels as a value.
    pub fn as_dyn(&self) -> &DynArray {
        &self.inner
    }

    /// A copy, made on the GPU.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if the copy does not fit.
    pub fn try_clone(&self) -> Result<Self> {
        self.inner.try_clone().map(Self::wrap)
    }

    /// A copy of a region, made on the GPU.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside; otherwise as [`try_clone`](Self::try_clone).
    pub fn crop(&self, region: impl Into<Region>) -> Result<Self> {
        self.inner.crop(region).map(Self::wrap)
    }
}

impl<T: Element> From<Array2<T>> for DynArray {
    fn from(array: Array2<T>) -> Self {
        array.inner
    }
}

/// Fails, and drops the array, unless its [`channels`](DynArray::channels) are those of `T`.
impl<T: Element> TryFrom<DynArray> for Array2<T> {
    type Error = Error;

    fn try_from(array: DynArray) -> Result<Self> {
        ensure!(
            array.channels() == T::CHANNELS,
            InvalidArgument,
            "this array has {} channels, but an element of {} has {}",
            array.channels(),
            std::any::type_name::<T>(),
            T::CHANNELS
        );
        Ok(Self::wrap(array))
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
