//! From an array back to the host.

use std::marker::PhantomData;

use super::{Array2, DynArray};
use crate::error::Result;
use crate::geom::{Rect, Region, Shape};
use crate::grid::{Download, Grid};
use crate::host::{self, Element, HostLayout, HostViewMut, Pixel, Sample};

impl<T: Element> Array2<T> {
    /// Waits for the GPU and returns the elements, row by row from the top.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if the host has no room;
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.to_pixels()
    }

    /// As [`to_vec`](Self::to_vec), for any [`Pixel`]. On their way into `u8` or `u16`, values are
    /// clamped to 0..1 and rounded to nearest, on the GPU; NaN becomes 0.
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    pub fn to_pixels<P: Pixel<Element = T>>(&self) -> Result<Vec<P>> {
        let mut pixels = host::zeroed(self.shape().len()?)?;
        self.read_into(&mut pixels)?;
        Ok(pixels)
    }

    /// As [`to_pixels`](Self::to_pixels), into the caller's buffer.
    ///
    /// # Errors
    /// As [`read_region_into`](Self::read_region_into).
    pub fn read_into<P: Pixel<Element = T>>(&self, pixels: &mut [P]) -> Result<()> {
        self.read_region_into(self.inner.everything(), pixels)
    }

    /// Waits for the GPU and fills `pixels` with a region, row by row.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside, or the slice's length is not the region's; otherwise as [`to_vec`](Self::to_vec).
    pub fn read_region_into<P: Pixel<Element = T>>(
        &self,
        region: impl Into<Region>,
        pixels: &mut [P],
    ) -> Result<()> {
        let region = region.into();
        region.within(self.shape())?;
        let view = HostViewMut::new(region.shape(), pixels)?;
        self.inner.read_region_into(region, view)
    }

    /// Starts to read the array back, and returns at once. Later writes do not change what is read.
    ///
    /// Without [`Info::async_transfers`](crate::Info::async_transfers), or room in the memory budget
    /// for a second copy, this waits, and the readback is ready when it returns.
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    ///
    /// # Example
    /// ```
    /// let mut array = quadpass::Context::new()?.upload((1, 2), &[1.0_f32, 2.0])?;
    /// let pending = array.start_read::<f32>()?;
    /// array.write(&[3.0, 4.0])?;
    /// assert_eq!(pending.wait()?, [1.0, 2.0]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn start_read<P: Pixel<Element = T>>(&self) -> Result<Readback<P>> {
        self.start_read_region(self.inner.everything())
    }

    /// As [`start_read`](Self::start_read), for a region.
    ///
    /// # Errors
    /// As [`read_region_into`](Self::read_region_into).
    pub fn start_read_region<P: Pixel<Element = T>>(
        &self,
        region: impl Into<Region>,
    ) -> Result<Readback<P>> {
        self.inner.start_reading(region.into())
    }
}

impl DynArray {
    /// Waits for the GPU and returns the floats, row by row from the top, with each element's
    /// channels side by side.
    ///
    /// # Errors
    /// As [`Array2::to_vec`].
    pub fn to_vec(&self) -> Result<Vec<f32>> {
        let count = self.shape().len()?.saturating_mul(self.channels());
        let mut floats = host::zeroed(count)?;
        let view = HostViewMut::interleaved(self.shape(), self.channels(), &mut floats)?;
        self.read_into(view)?;
        Ok(floats)
    }

    /// Waits for the GPU and fills `view`, converting as [`Array2::to_pixels`] does.
    ///
    /// # Errors
    /// As [`read_region_into`](Self::read_region_into).
    pub fn read_into(&self, view: HostViewMut<'_>) -> Result<()> {
        self.read_region_into(self.everything(), view)
    }

    /// Waits for the GPU and fills `view` with a region.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside, or the view has another shape or other channels; otherwise as [`Array2::to_vec`].
    pub fn read_region_into(
        &self,
        region: impl Into<Region>,
        mut view: HostViewMut<'_>,
    ) -> Result<()> {
        let region = region.into();
        let rect = region.within(self.shape())?;
        view.layout.ensure_holds(region.shape(), self.channels())?;
        self.grid()?.for_reading(rect, view.layout, |grid, rect| {
            grid.read(rect, &mut view, [0, 0])
        })
    }

    /// As [`Array2::start_read`]. The result has a sample for each channel of each element.
    ///
    /// # Errors
    /// As that.
    pub fn start_read<S: Sample + Pixel>(&self) -> Result<Readback<S>> {
        self.start_reading(self.everything())
    }

    /// As [`start_read`](Self::start_read), for a region.
    ///
    /// # Errors
    /// As [`Array2::start_read_region`].
    pub fn start_read_region<S: Sample + Pixel>(
        &self,
        region: impl Into<Region>,
    ) -> Result<Readback<S>> {
        self.start_reading(region.into())
    }

    /// `P` is a whole element, or a single sample.
    fn start_reading<P: Pixel>(&self, region: Region) -> Result<Readback<P>> {
        let rect = region.within(self.shape())?;
        let layout = HostLayout::tight::<P::Sample>(region.shape(), self.channels())?;
        let download = self.grid()?.for_reading(rect, layout, Grid::start_read)?;
        Ok(Readback {
            download,
            layout,
            pixel: PhantomData,
        })
    }
}

impl Grid {
    /// Lends `read` a grid that holds `rect` in the host's kind of sample, and its place there.
    pub(crate) fn for_reading<R>(
        &self,
        rect: Rect,
        host: HostLayout,
        read: impl FnOnce(&Grid, Rect) -> Result<R>,
    ) -> Result<R> {
        let _gl = self.context.enter()?;
        let layout = Grid::host_layout(&self.context, host);
        if self.layout() == layout {
            return read(self, rect);
        }
        let converted = self.extract(rect, layout)?;
        read(&converted, converted.rect())
    }
}

/// A readback in progress, from [`Array2::start_read`] or [`DynArray::start_read`]. Dropping it
/// abandons it.
#[derive(Debug)]
#[must_use = "the data arrives only through `wait` or `wait_into`"]
pub struct Readback<P: Pixel> {
    download: Download,
    layout: HostLayout,
    pixel: PhantomData<P>,
}

impl<P: Pixel> Readback<P> {
    /// The rows and columns being read.
    pub fn shape(&self) -> Shape {
        self.layout.shape
    }

    /// Whether the GPU is done, so that waiting would only copy.
    ///
    /// # Errors
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn is_ready(&self) -> Result<bool> {
        self.download.is_ready()
    }

    /// Waits for the data.
    ///
    /// # Errors
    /// As [`Array2::to_vec`].
    pub fn wait(self) -> Result<Vec<P>> {
        let per_element = self.layout.element_bytes() / size_of::<P>();
        let mut pixels = host::zeroed(self.shape().len()?.saturating_mul(per_element))?;
        self.wait_into(&mut pixels)?;
        Ok(pixels)
    }

    /// Waits for the data, and puts it in the caller's buffer.
    ///
    /// # Errors
    /// As [`Array2::read_into`].
    pub fn wait_into(self, pixels: &mut [P]) -> Result<()> {
        self.layout.ensure_filled_by::<P>(pixels.len())?;
        let mut view = HostViewMut {
            layout: self.layout,
            bytes: bytemuck::cast_slice_mut(pixels),
        };
        self.download.finish(&mut view, [0, 0])
    }
}
