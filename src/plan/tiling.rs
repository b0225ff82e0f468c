//! How an array is cut into tiles, each of which is one texture.

use crate::geom::{Rect, Span, X, Y};
use crate::layout::{Layout, QUAD_MULTIPLE};

/// Long runs of elements are cut at multiples of this. A workgroup usually covers a smaller power
/// of two, so such a cut leaves no workgroup partly idle.
pub(super) const WORKGROUP_MULTIPLE: usize = 256;

/// The most bytes in a tile. Some drivers refuse a larger texture, even if its sides are allowed.
const MAX_TILE_BYTES: usize = 1 << 30;

/// The largest multiple of `multiple` that is no more than `value`.
pub(super) fn round_down(value: usize, multiple: usize) -> usize {
    value / multiple * multiple
}

/// How an array is cut into tiles. Sizes count elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    /// The size of the whole array.
    pub size: [usize; 2],
    /// The size of a full tile. Those of the last row and column stop where the array does.
    pub tile: [usize; 2],
    pub layout: Layout,
}

impl Tiling {
    /// The largest tiles that textures of `max_texels` a side allow.
    ///
    /// Both sides are multiples of [`QUAD_MULTIPLE`]. Quads lie only along rows, but a transpose or
    /// a matrix product pairs the rows of one array with the columns of another.
    pub fn new(size: [usize; 2], layout: Layout, max_texels: usize) -> Self {
        let columns = round_down(layout.columns(max_texels), QUAD_MULTIPLE);

        let row_bytes = size[X].min(columns) * layout.element_bytes();
        let rows_by_bytes = round_down(MAX_TILE_BYTES / row_bytes, WORKGROUP_MULTIPLE);
        let rows_by_texels = round_down(max_texels, QUAD_MULTIPLE);
        let rows = rows_by_bytes.clamp(QUAD_MULTIPLE, rows_by_texels);

        Self {
            size,
            tile: [columns, rows],
            layout,
        }
    }

    /// Whether the array takes more than one tile along `axis`.
    pub fn is_tiled(&self, axis: usize) -> bool {
        self.size[axis] > self.tile[axis]
    }

    /// How many tiles there are, across and down.
    pub fn tiles(&self) -> [usize; 2] {
        [X, Y].map(|axis| self.size[axis].div_ceil(self.tile[axis]))
    }

    pub fn tile_count(&self) -> usize {
        let [across, down] = self.tiles();
        across * down
    }

    /// The elements of the tile in column `index[X]` and row `index[Y]` of tiles.
    pub fn tile_rect(&self, index: [usize; 2]) -> Rect {
        Rect([X, Y].map(|axis| {
            let start = index[axis] * self.tile[axis];
            let end = self.size[axis].min(start + self.tile[axis]);
            Span::new(start, end)
        }))
    }

    /// Along `axis`, the array can be cut only at multiples of this: between any two rows, but
    /// within a row only between quads.
    pub fn align(&self, axis: usize) -> usize {
        if axis == X { self.layout.per_quad() } else { 1 }
    }
}
