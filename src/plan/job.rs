//! What the planner is told about a pass.

use super::source::Source;
use super::tiling::Tiling;
use crate::geom::Rect;

/// A pass, as far as cutting it up goes.
///
/// *Work* is counted in multiply-adds, roughly. A *scratch texture* holds a piece's result on its
/// way to the output, such as the sum of its slices so far.
#[derive(Debug)]
pub(crate) struct Job<'a> {
    pub output: Tiling,
    /// The part of the output to compute. Its left edge is the edge of a quad.
    pub region: Rect,
    pub sources: &'a [Source],
    /// The number of terms along each axis of the sum.
    pub sum: [usize; 2],
    /// The size of the largest slice that the shader can take.
    pub max_slice: [usize; 2],
    /// The work for one term of one element.
    pub cost: u64,
    /// The most work for one step.
    pub max_work: u64,
    /// The most bytes in a staging or scratch texture.
    pub max_scratch: u64,
    /// The scratch bytes for each element of a piece, apart from those for adding up slices.
    pub scratch_per_element: usize,
    /// A row of a piece takes a multiple of this in those bytes, since drivers pad each texture's rows.
    pub scratch_row_multiple: usize,
    /// The most columns in a piece. It is fewer than a tile's if the scratch texture is less dense.
    pub max_columns: usize,
    /// Whether to cut off the strips that read past an input's edges, so that the rest of the
    /// output can be computed by a shader with no border code.
    pub split_borders: bool,
    /// Along each axis, pieces start at multiples of this power of two. So must the output's tiles.
    pub grain: [usize; 2],
}

impl Job<'_> {
    /// Along `axis`, the output can be cut only at multiples of this.
    pub(super) fn align(&self, axis: usize) -> usize {
        self.output.align(axis).max(self.grain[axis])
    }
}
