//! How much memory a grid would take, for those who must know before they make it.

use super::{Grid, texture_key};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Shape, X, Y};
use crate::host::HostLayout;
use crate::layout::Layout;
use crate::plan::Tiling;

/// The size and layout of a grid that has not been made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline<'a> {
    pub context: &'a Context,
    pub size: [usize; 2],
    pub layout: Layout,
}

impl Grid {
    pub fn outline(&self) -> Outline<'_> {
        Outline {
            context: &self.context,
            size: self.tiling.size,
            layout: self.layout(),
        }
    }
}

impl<'a> Outline<'a> {
    /// Of the grid that [`Grid::floats`] makes.
    pub fn floats(context: &'a Context, size: [usize; 2], channels: usize) -> Self {
        Self {
            context,
            size,
            layout: Layout::packed(context.floats(), channels),
        }
    }

    /// Of the grid that [`Grid::for_host`] makes.
    pub fn for_host(context: &'a Context, size: [usize; 2], host: HostLayout) -> Self {
        Self {
            context,
            size,
            layout: Grid::host_layout(context, host),
        }
    }

    /// Of the grid that [`Grid::floats_like`] makes.
    pub fn floats_like(self, size: [usize; 2]) -> Self {
        Self::floats(self.context, size, self.layout.channels)
    }

    /// Makes the grid, with undefined contents.
    pub fn allocate(self) -> Result<Grid> {
        Grid::new(self.context, Shape::from_xy(self.size), self.layout)
    }

    pub fn holds_floats(self) -> bool {
        self.layout == self.floats_like(self.size).layout
    }

    pub fn tiling(self) -> Tiling {
        let max_texels = self.context.caps().limits.texture_size;
        Tiling::new(self.size, self.layout, max_texels)
    }

    /// What the pool would count for it. Each column of tiles pads its own rows.
    pub fn bytes(self) -> u64 {
        let column_bytes = |width: usize| texture_key(self.layout, [width, self.size[Y]]).bytes();
        let tile_width = self.tiling().tile[X];
        let whole_columns = (self.size[X] / tile_width) as u64;
        whole_columns * column_bytes(tile_width) + column_bytes(self.size[X] % tile_width)
    }
}
