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
        let shape = self.shape();
        self.inner
            .write(Rect::whole(shape.xy()), HostView::new(shape, pixels)?)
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
        self.inner.write(
            region.within(self.shape())?,
            HostView::new(region.shape(), pixels)?,
        )
    }
}

impl DynArray {
    fn write(&mut self, rect: Rect, host: HostView<'_>) -> Result<()> {
        let context = self.context().clone();
        let (_gl, layout) = (context.enter()?, Grid::host_layout(&context, host.layout));
        let whole = host.shape() == self.shape();
        match self.grid() {
            Ok(grid) if grid.layout() == layout && grid.whole_quads(rect) == rect => {
                self.start_update().write(rect, host, [0, 0])?;
            }
            _ if whole => *self = Self::new(Grid::upload(&context, host)?),
            grid => {
                let (grid, fresh) = (grid?, Grid::upload(&context, host)?);
                // Only floats can hold both the old samples and new ones of another kind.
                if grid.layout() != layout && !grid.holds_floats() {
                    *self = Self::new(grid.extract(
                        grid.rect(),
                        Layout::packed(context.floats(), grid.channels()),
                    )?);
                }
                self.start_update().paste(rect.corner(), &fresh)?;
            }
        }
        self.written();
        Ok(())
    }
}
