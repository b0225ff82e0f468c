//! The streamed form of every [`Op`].

use super::feed::{Fed, Feed, is_scaled};
use super::sweep::{Sweep, Work};
use super::{Stream, Summary, ensure_shape};
use crate::error::Result;
use crate::geom::{Rect, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{self, HostLayout, HostView, HostViewMut};
use crate::op::{self, Corners, Op};

/// An op, as the work of a sweep.
struct Applied<'a, O> {
    stream: &'a Stream,
    op: &'a O,
    output: HostLayout,
}

impl<O: Op> Applied<'_, O> {
    /// The axis of the view that an axis of the result keeps step with, element for element.
    fn view_axis(&self, result_axis: usize) -> Option<usize> {
        let footprint = self.op.reach();
        [X, Y].into_iter().find(|&axis| {
            let reach = footprint[axis];
            reach.follows == Some(result_axis) && !is_scaled(reach)
        })
    }

    /// The grid that the op fills: as long as the view where the two keep step, and elsewhere as
    /// long as the block.
    fn result(&self, block: [usize; 2], view: [usize; 2]) -> Outline<'_> {
        let size = [X, Y].map(|axis| match self.view_axis(axis) {
            Some(view_axis) => view[view_axis],
            None => block[axis],
        });
        self.stream.result_outline(size, self.output)
    }
}

impl<O: Op> Work for Applied<'_, O> {
    fn outlines(&self, block: [usize; 2], views: &[Outline<'_>]) -> (Vec<Outline<'_>>, u64) {
        let result = self.result(block, views[0].size);
        (vec![result], self.op.scratch(views[0], result))
    }

    fn run(&self, block: Rect, views: &[Fed]) -> Result<Vec<(Grid, Rect)>> {
        let view = &views[0];
        let result = self
            .result(block.size(), view.grid.tiling.size)
            .allocate()?;
        let corners = Corners {
            src: view.corner,
            dst: [X, Y].map(|axis| match self.view_axis(axis) {
                Some(view_axis) => view.corner[view_axis],
                None => block[axis].start as i64,
            }),
        };
        self.op.run(&view.grid, &result, corners)?;

        let rim = [X, Y].map(|axis| (block[axis].start as i64 - corners.dst[axis]) as usize);
        Ok(vec![(result, Rect::at(rim, block.size()))])
    }
}

impl Stream {
    /// Runs `op` from host memory to host memory.
    pub(crate) fn apply(
        &self,
        op: &impl Op,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
    ) -> Result<Summary> {
        op::ensure_channels(op, src.channels(), dst.channels())?;
        ensure_shape(op.shape(src.shape()), &dst)?;
        if !self.is_cramped(op, src, dst.layout) {
            return self.apply_once(op, src, dst);
        }
        let Some([first, second]) = op.split() else {
            return self.apply_once(op, src, dst);
        };

        // What lies between the two halves stays floats, and is neither rescaled nor measured.
        let shape = first.shape(src.shape());
        let channels = first.channels(src.channels());
        let mut floats = host::zeroed::<f32>(shape.len()?.saturating_mul(channels))?;
        let between = HostViewMut::interleaved(shape, channels, &mut floats)?;
        let plain = Self::new(&self.context);
        let context = &self.context;
        context.as_part(0, 2, || plain.apply_once(&first, src, between))?;
        let between = HostView::interleaved(shape, channels, &floats)?;
        context.as_part(1, 2, || self.apply_once(&second, between, dst))
    }

    /// Whether no block fits the budget, or only one that is smaller than its own halo.
    fn is_cramped(&self, op: &impl Op, src: HostView<'_>, output: HostLayout) -> bool {
        self.with_sweep(op, src, output, |sweep| {
            let Some(block) = self.block_size(sweep, &[output]) else {
                return true;
            };
            let halo = sweep.halo();
            let whole = output.shape.xy();
            [X, Y]
                .iter()
                .any(|&axis| block[axis] < halo[axis].min(whole[axis]))
        })
    }

    fn apply_once(&self, op: &impl Op, src: HostView<'_>, dst: HostViewMut<'_>) -> Result<Summary> {
        let output = dst.layout;
        let mut summaries =
            self.with_sweep(op, src, output, |sweep| self.sweep(sweep, &mut [dst]))?;
        Ok(summaries.remove(0))
    }

    /// Lends `user` the sweep that takes `src` through `op`.
    fn with_sweep<R>(
        &self,
        op: &impl Op,
        src: HostView<'_>,
        output: HostLayout,
        user: impl FnOnce(&Sweep<'_>) -> R,
    ) -> R {
        let feed = Feed {
            host: src,
            footprint: op.reach(),
            edges: [op.border().edge(); 2],
        };
        let work = Applied {
            stream: self,
            op,
            output,
        };
        user(&Sweep {
            shape: output.shape,
            feeds: &[feed],
            work: &work,
        })
    }
}
