//! Arrays whose number of channels is known only at run time. An `Array2` wraps one.

use std::fmt;

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::geom::{Region, Shape};
use crate::grid::Grid;
use crate::host::{self, HostView};

/// An array on the GPU whose number of channels is a value, and not part of its type.
///
/// It is for programs that learn the channels from a file or from another language. In all else it
/// is an [`Array2`](crate::Array2), to and from which it converts with no copy. Data comes and goes
/// as [`HostView`]s, and kernels take it as they take any array. So do those functions of
/// [`ops`](crate::ops) that take an [`AnyArray`](crate::AnyArray). The others, which take only an
/// `Array2`, are its methods.
///
/// # Example
/// ```
/// use quadpass::{Array2, BlurOptions, Context, DynArray, HostView};
///
/// let gpu = Context::new()?;
/// let (channels, samples) = (3, [255_u8; 12]);
/// let picture = DynArray::upload(&gpu, HostView::interleaved((2, 2), channels, &samples)?)?;
/// let soft = picture.blur(&BlurOptions::sigma(1.0))?;
/// assert_eq!(soft.to_vec()?.len(), 12);
/// let typed: Array2<[f32; 3]> = soft.try_into()?;
/// # Ok::<(), quadpass::Error>(())
/// ```
pub struct DynArray {
    grid: Grid,
    /// Set while the grid is being written, and so left set by a failure.
    spoiled: bool,
}

impl DynArray {
    /// Copies `view` into a new array, as [`Context::upload`] does.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if the array does not fit.
    pub fn upload(context: &Context, view: HostView<'_>) -> Result<Self> {
        let grid = Grid::upload(context, view)?;
        Ok(Self::new(grid))
    }

    /// A new array of zeros.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the shape is empty or
    /// `channels` is not 1 to 4; otherwise as [`upload`](Self::upload).
    pub fn zeros(context: &Context, shape: impl Into<Shape>, channels: usize) -> Result<Self> {
        Self::compute(context, shape.into(), channels, |grid| grid.fill([0.0; 4]))
    }

    /// The rows and columns.
    pub fn shape(&self) -> Shape {
        self.grid.shape()
    }

    /// The floats in one element: 1 to 4.
    pub fn channels(&self) -> usize {
        self.grid.channels()
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.grid.context
    }

    /// As [`Array2::try_clone`](crate::Array2::try_clone).
    ///
    /// # Errors
    /// As that.
    pub fn try_clone(&self) -> Result<Self> {
        self.crop(self.everything())
    }

    /// As [`Array2::crop`](crate::Array2::crop).
    ///
    /// # Errors
    /// As that.
    pub fn crop(&self, region: impl Into<Region>) -> Result<Self> {
        let grid = self.grid()?;
        let _gl = self.context().enter()?;
        let rect = region.into().within(self.shape())?;
        let copy = grid.extract(rect, grid.layout())?;
        Ok(Self::new(copy))
    }

    pub(crate) fn new(grid: Grid) -> Self {
        Self {
            grid,
            spoiled: false,
        }
    }

    /// A new array of floats, all of which `write` writes.
    pub(crate) fn compute(
        context: &Context,
        shape: Shape,
        channels: usize,
        write: impl FnOnce(&Grid) -> Result<()>,
    ) -> Result<Self> {
        host::ensure_channels(channels)?;
        context.enter()?.undisturbed(|| {
            let grid = Grid::floats(context, shape, channels)?;
            write(&grid)?;
            Ok(Self::new(grid))
        })
    }

    pub(super) fn everything(&self) -> Region {
        Region::new(0..self.shape().rows, 0..self.shape().cols)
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
        let gl = context.enter()?;
        gl.undisturbed(|| write(self.start_overwrite()?))?;
        self.written();
        Ok(())
    }
}

impl fmt::Debug for DynArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DynArray({}x{})", self.shape(), self.channels())
    }
}
