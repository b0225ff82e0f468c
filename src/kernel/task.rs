//! One run of one body, with all that it needs. `portable`, `raw` and `fuse` each carry one out.

use super::definition::Definition;
use super::programs::Programs;
use super::value::Value;
use crate::context::Context;
use crate::exec::Few;
use crate::geom::{Rect, Shape};
use crate::grid::Grid;

/// An input of a task.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    /// The array, or in a stream a part of it.
    pub grid: &'a Grid,
    /// The element of the grid that lies under the corner of the outputs' grids.
    pub offset: [i64; 2],
    /// The shape of the whole array.
    pub shape: Shape,
    /// What the sampling code is told of its mipmaps.
    pub levels: [i64; 2],
}

pub(super) struct Task<'a> {
    pub context: &'a Context,
    pub definition: &'a Definition,
    pub inputs: Few<Placed<'a>>,
    /// One for each of the definition's uniforms.
    pub uniforms: Few<&'a Value>,
    pub step_index: u64,
    pub outputs: &'a [&'a Grid],
    /// The part of the outputs' grids that is to be computed.
    pub region: Rect,
    /// The position in the whole outputs that the corner of their grids stands for.
    pub corner: [i64; 2],
    /// The shape of the whole outputs.
    pub whole: Shape,
}

impl<'a> Task<'a> {
    pub fn programs(&self) -> Programs<'a> {
        self.definition.programs(self.context)
    }
}
