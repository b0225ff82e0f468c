//! What arrays have in common, whatever their element type.

use super::Array2;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::Element;
use crate::private::Private;

/// An [`Array2`] of any element type, as a kernel takes its inputs and outputs.
///
/// It is sealed, and gives no way to put an array of one type in the place of another:
/// ```compile_fail,E0061
/// fn swap(a: &mut dyn quadpass::AnyArray, b: &mut dyn quadpass::AnyArray) {
///     std::mem::swap(a.untyped_mut(), b.untyped_mut());
/// }
/// ```
pub trait AnyArray: sealed::Sealed {
    /// The rows and columns.
    fn shape(&self) -> Shape;
    /// The floats in one element.
    fn channels(&self) -> usize;
}

mod sealed {
    pub trait Sealed {
        fn untyped(&self, _: super::Private) -> &super::DynArray;
        fn untyped_mut(&mut self, _: super::Private) -> &mut super::DynArray;
    }
}

impl<T: Element> sealed::Sealed for Array2<T> {
    fn untyped(&self, _: Private) -> &DynArray {
        &self.inner
    }

    fn untyped_mut(&mut self, _: Private) -> &mut DynArray {
        &mut self.inner
    }
}

impl<T: Element> AnyArray for Array2<T> {
    fn shape(&self) -> Shape {
        self.inner.shape()
    }

    fn channels(&self) -> usize {
        T::CHANNELS
    }
}

/// A grid, and whether its contents can be trusted. It is `pub` for the sealed trait alone.
#[derive(Debug)]
pub struct DynArray {
    grid: Grid,
    /// Set while the grid is being written, and so left set by a failure.
    spoiled: bool,
}

impl DynArray {
    pub(crate) fn new(grid: Grid) -> Self {
        Self {
            grid,
            spoiled: false,
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.grid.shape()
    }

    pub(crate) fn context(&self) -> &Context {
        &self.grid.context
    }

    /// The grid, to be read.
    pub(crate) fn grid(&self) -> Result<&Grid> {
        ensure!(
            !self.spoiled,
            InvalidArgument,
            "this array of {} is only partly written, since the op that wrote it failed or was cancelled",
            self.shape()
        );
        Ok(&self.grid)
    }

    /// Refuses to be the output of an op on `context` whose result has this shape.
    pub(crate) fn ensure_fits(&self, context: &Context, shape: Shape) -> Result<()> {
        context.ensure_same(self.context(), "the output")?;
        ensure!(
            self.shape() == shape,
            InvalidArgument,
            "the result is {shape}, but the output is {}",
            self.shape()
        );
        Ok(())
    }

    /// The grid as floats, to be overwritten whole. Call [`written`](Self::written) once it is.
    pub(crate) fn start_overwrite(&mut self) -> Result<&Grid> {
        if !self.grid.holds_floats() {
            self.grid = self.grid.floats_like(self.shape())?;
        }
        Ok(self.start_update())
    }

    /// The grid, to be written as it is. Call [`written`](Self::written) once it is.
    pub(crate) fn start_update(&mut self) -> &Grid {
        self.spoiled = true;
        &self.grid
    }

    pub(crate) fn written(&mut self) {
        self.spoiled = false;
    }

    /// Has `write` overwrite the array with a result of this shape, computed on `context`.
    pub(crate) fn overwrite(
        &mut self,
        context: &Context,
        shape: Shape,
        write: impl FnOnce(&Grid) -> Result<()>,
    ) -> Result<()> {
        self.ensure_fits(context, shape)?;
        let _gl = context.enter()?;
        write(self.start_overwrite()?).map(|()| self.written())
    }
}
