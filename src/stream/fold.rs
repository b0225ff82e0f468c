//! The streamed form of a fold: the GPU folds each block, and the host folds their values in f64.

use std::cell::Cell;

use super::Stream;
use super::feed::{Fed, Feed};
use super::sweep::{Sweep, Work};
use crate::border::Edge;
use crate::error::Result;
use crate::geom::Rect;
use crate::grid::{Grid, Outline};
use crate::host::HostView;
use crate::passes::fold::{self, Channels, Fold};
use crate::plan::Reach;

/// Work with no output: it only keeps the value so far.
struct Folding {
    fold: Fold,
    so_far: Cell<Channels>,
}

impl Work for Folding {
    fn outlines(&self, _: [usize; 2], views: &[Outline<'_>]) -> (Vec<Outline<'_>>, u64) {
        (Vec::new(), fold::scratch(views[0]))
    }

    fn run(&self, _: Rect, views: &[Fed]) -> Result<Vec<(Grid, Rect)>> {
        // A block starts at the edge of a quad and has no halo, so its view is just itself.
        let values = self.fold.run(&views[0].grid)?;
        let before = self.so_far.get();
        let combined = |channel: usize| self.fold.combine(before[channel], values[channel]);
        self.so_far.set(std::array::from_fn(combined));
        Ok(Vec::new())
    }
}

impl Stream {
    pub(crate) fn fold(&self, fold: Fold, src: HostView<'_>) -> Result<Channels> {
        let feed = Feed {
            host: src,
            footprint: Reach::POINT,
            edges: [Edge::Inside; 2],
        };
        let work = Folding {
            fold,
            so_far: Cell::new([fold.identity(); 4]),
        };
        let sweep = Sweep {
            shape: src.shape(),
            feeds: &[feed],
            work: &work,
        };
        self.sweep(&sweep, &mut [])?;
        Ok(work.so_far.get())
    }
}
