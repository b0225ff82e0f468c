//! Uploads the part of a host array that one block reads.
//!
//! That part is a [`View`]: one to which the work can apply the border mode as if it were the whole
//! array.

use crate::border::Edge;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::HostView;
use crate::layout::QUAD_ALIGNMENT;
use crate::plan::{Footprint, Reach, View};

/// A stream cuts no sum, so each footprint is asked about a sum of one term.
const ONE_TERM: [usize; 2] = [1, 1];

/// A host array to be passed through the GPU, and how the result reads it.
pub(crate) struct Feed<'a> {
    pub host: HostView<'a>,
    pub footprint: Footprint,
    pub edges: [Edge; 2],
}

/// What one block needs of a feed, on the GPU.
pub(crate) struct Fed {
    pub grid: Grid,
    /// The position in the whole array that the grid's first element stands for.
    pub corner: [i64; 2],
    /// The elements that the grid holds.
    pub views: [View; 2],
    /// The shape of the whole array.
    pub shape: Shape,
}

impl Feed<'_> {
    /// The largest view that a block of this size can need.
    pub(super) fn outline<'c>(&self, context: &'c Context, block: [usize; 2]) -> Outline<'c> {
        let whole = self.host.shape().xy();
        let size = [X, Y].map(|axis| {
            let reach = self.footprint[axis];
            let need = reach.need(Rect::whole(block), Rect::whole(ONE_TERM));
            let needed = (need.high - need.low + 1) as usize;
            // Elsewhere in the array, a scale may round the other way, and each end of the view may
            // lie just past a multiple of the alignment.
            let rounding = usize::from(is_scaled(reach));
            let slack = 2 * (QUAD_ALIGNMENT[axis] - 1);
            (needed + rounding + slack).min(whole[axis])
        });
        Outline::for_host(context, size, self.host.layout)
    }

    /// How far a block reads past its own side along an axis of the result, in its own elements.
    pub(super) fn halo(&self, result_axis: usize) -> usize {
        let mut reaches = self.footprint.iter();
        let Some(reach) = reaches.find(|reach| reach.follows == Some(result_axis)) else {
            return 0;
        };
        let margin = (reach.high - reach.low) as usize / 2;
        // Where many inputs make one output, a margin of inputs is that much less of a halo.
        let (inputs, outputs) = reach.scale;
        margin / inputs.div_ceil(outputs)
    }

    pub(super) fn upload(&self, context: &Context, block: Rect) -> Result<Fed> {
        let whole = self.host.shape().xy();
        let needs = self
            .footprint
            .map(|reach| reach.need(block, Rect::whole(ONE_TERM)));
        // A view is uploaded in whole quads.
        let views = [X, Y].map(|axis| {
            View::covering(
                needs[axis],
                whole[axis],
                self.edges[axis],
                QUAD_ALIGNMENT[axis],
            )
        });

        let grid = Grid::for_host(context, views.map(View::len), self.host.layout)?;
        // A wrapped view has two parts on an axis: the array's start, and its end.
        for (rows, top) in views[Y].parts() {
            for (columns, left) in views[X].parts() {
                let place = Rect::at([left, top], [columns.len(), rows.len()]);
                grid.write(place, self.host, [columns.start, rows.start])?;
            }
        }
        let corner =
            [X, Y].map(|axis| -views[axis].offset(needs[axis], whole[axis], self.edges[axis]));
        Ok(Fed {
            grid,
            corner,
            views,
            shape: self.host.shape(),
        })
    }
}

pub(super) fn is_scaled(reach: Reach) -> bool {
    let (inputs, outputs) = reach.scale;
    inputs != outputs
}
