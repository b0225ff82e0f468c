//! From the host into an existing array.

use super::{Array2, DynArray};
use crate::error::Result;
use crate::geom::{Rect, Region};
use crate::grid::Grid;
use crate::host::{Element, HostView, Pixel};
use crate::layout::Layout;

impl<T: Element> Array2<T> {
    /// Overwrites the whole array.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the slice's length is
    /// not the array's.
    pub fn write<P: Pixel<Element = T>>(&mut self, pixels: &[P]) -> Result<()> {
        let view = HostView::new(self.shape(), pixels)?;
        self.inner.write(view)
    }

    /// Overwrites a region with `pixels`, which holds just that region, row by row.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside, or the slice's length is not the region's.
    ///
    /// # Example
    /// ```
    /// let mut array = quadpass::Context::new()?.zeros::<f32>((2, 3))?;
    /// array.write_region((1..2, 1..3), &[5.0, 6.0])?;
    /// assert_eq!(array.to_vec()?, [0.0, 0.0, 0.0, 0.0, 5.0, 6.0]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn write_region<P: Pixel<Element = T>>(
        &mut self,
        region: impl Into<Region>,
        pixels: &[P],
    ) -> Result<()> {
        let region = region.into();
        region.within(self.shape())?;
        let view = HostView::new(region.shape(), pixels)?;
        self.inner.write_region(region, view)
    }
}

impl DynArray {
    /// Overwrites the whole array.
    ///
    /// # Errors
    /// As [`write_region`](Self::write_region).
    pub fn write(&mut self, view: HostView<'_>) -> Result<()> {
        self.write_region(self.everything(), view)
    }

    /// Overwrites a region with `view`, which holds just that region.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the region is empty or
    /// not inside, or the view has another shape or other channels.
    pub fn write_region(&mut self, region: impl Into<Region>, view: HostView<'_>) -> Result<()> {
        let region = region.into();
        let rect = region.within(self.shape())?;
        view.layout.ensure_holds(region.shape(), self.channels())?;
        let context = self.context().clone();
        let _gl = context.enter()?;

        // Texels that have the view's very bytes can be overwritten where they are.
        let layout = Grid::host_layout(&context, view.layout);
        let in_place = self
            .grid()
            .is_ok_and(|grid| grid.layout() == layout && grid.whole_quads(rect) == rect);
        if in_place {
            self.start_update().write(rect, view, [0, 0])?;
        } else if region.shape() == self.shape() {
            *self = Self::upload(&context, view)?;
        } else {
            self.paste(rect, &Grid::upload(&context, view)?)?;
        }
        self.written();
        Ok(())
    }

    /// Has the GPU copy `fresh` into `rect`. Call [`written`](Self::written) afterwards.
    pub(crate) fn paste(&mut self, rect: Rect, fresh: &Grid) -> Result<()> {
        let old = self.grid()?;
        // Only floats can hold both the old samples and new ones of another kind.
        if old.layout() != fresh.layout() && !old.holds_floats() {
            let floats = Layout::packed(old.context.floats(), old.channels());
            *self = Self::new(old.extract(old.rect(), floats)?);
        }
        self.start_update().paste(rect.corner(), fresh)
    }
}
