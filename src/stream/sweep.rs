//! Passes blocks of host arrays, each with its halo, through work on the GPU.
//!
//! A block is uploaded as a [`View`], on which the work applies the border mode as if it were the
//! whole array. One block's result travels back while the next is uploaded and computed.

use super::{Stream, Summary, blocks};
use crate::border::Edge;
use crate::context::readable;
use crate::error::{Result, ensure, error};
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::{Download, Grid};
use crate::host::{HostLayout, HostView, HostViewMut};
use crate::passes::color::Recolor;
use crate::plan::{Need, View};

/// A host array to be passed through, and how it is read.
pub(crate) struct Feed<'a> {
    pub host: HostView<'a>,
    pub reach: [usize; 2],
    pub edges: [Edge; 2],
}

/// What one block needs of a feed.
pub(crate) struct Fed {
    pub grid: Grid,
    /// Where the block itself lies in the grid.
    pub interior: Rect,
}

pub(crate) struct Block {
    /// Its place in the whole array.
    pub rect: Rect,
    pub views: Vec<Fed>,
}

/// For each output, a grid and the part of it that is the block's result.
pub(crate) type Work<'a> = &'a dyn Fn(&Block) -> Result<Vec<(Rect, Grid)>>;

/// A result on its way to a corner of one of the outputs.
pub(super) struct Delivery {
    pub download: Download,
    pub output: usize,
    pub corner: [usize; 2],
}

impl Delivery {
    pub fn finish(self, outputs: &mut [HostViewMut<'_>]) -> Result<()> {
        self.download.finish(&mut outputs[self.output], self.corner)
    }
}

impl Stream {
    /// The size of the blocks, if any fits the budget.
    pub(super) fn block_size(
        &self,
        feeds: &[Feed<'_>],
        outputs: &[HostLayout],
    ) -> Option<[usize; 2]> {
        let stored =
            |host: HostLayout| Grid::host_layout(&self.context, host).element_bytes() as u64;
        let floats = |host: HostLayout| 4 * host.channels.next_power_of_two() as u64;
        // An output has up to four arrays of floats behind it. It is converted, and two blocks of it
        // are in pixel buffers, whose sizes are rounded up.
        let per_element = feeds
            .iter()
            .map(|feed| stored(feed.host.layout))
            .sum::<u64>()
            + outputs
                .iter()
                .map(|&host| 4 * floats(host) + 4 * stored(host))
                .sum::<u64>();
        // A software renderer likes blocks that reuse the same few pages.
        let preferred = if self.context.caps().quirks.has_no_bus {
            8 << 20
        } else {
            64 << 20
        } / floats(outputs[0]);
        let reach = [X, Y].map(|axis| feeds.iter().map(|feed| feed.reach[axis]).max().unwrap_or(0));
        blocks::size(
            outputs[0].shape.xy(),
            reach,
            preferred,
            self.room() / per_element,
        )
    }

    /// The part of the budget for blocks. The rest is for staging and transfers.
    pub(super) fn room(&self) -> u64 {
        self.context
            .pool()
            .room()
            .saturating_sub(6 * self.context.scratch_bytes())
    }

    pub(super) fn too_small(&self) -> crate::Error {
        let pool = self.context.pool();
        error!(
            OutOfMemory,
            "the memory budget of {}, of which {} is free, is too small for one step of this work",
            readable(pool.budget),
            readable(pool.room())
        )
    }

    /// The feeds and the outputs all have one shape.
    pub(crate) fn sweep(
        &self,
        feeds: &[Feed<'_>],
        outputs: &mut [HostViewMut<'_>],
        work: Work<'_>,
    ) -> Result<Vec<Summary>> {
        let (context, shape) = (&self.context, outputs[0].shape());
        for other in feeds
            .iter()
            .map(|feed| feed.host.shape())
            .chain(outputs.iter().map(HostViewMut::shape))
        {
            ensure!(
                other == shape,
                InvalidArgument,
                "the output is {shape}, but another of the arrays is {other}"
            );
        }
        let _gl = context.enter()?;
        let layouts: Vec<_> = outputs.iter().map(|output| output.layout).collect();
        let size = self
            .block_size(feeds, &layouts)
            .ok_or_else(|| self.too_small())?;
        let count = shape.cols.div_ceil(size[X]) * shape.rows.div_ceil(size[Y]);

        let (mut summaries, mut in_flight) = (vec![Summary::default(); outputs.len()], Vec::new());
        for (index, rect) in Rect::whole(shape.xy()).cut_at_multiples(size).enumerate() {
            let views = feeds
                .iter()
                .map(|feed| self.feed(feed, rect))
                .collect::<Result<_>>()?;
            let results = context.as_part(index, count, || work(&Block { rect, views }))?;
            let earlier = std::mem::take(&mut in_flight);
            for (output, (part, grid)) in results.into_iter().enumerate() {
                let send = || self.send(&grid, part, layouts[output], &mut summaries[output]);
                in_flight.push(Delivery {
                    download: context.at_part(index + 1, count, send)?,
                    output,
                    corner: rect.corner(),
                });
            }
            earlier
                .into_iter()
                .try_for_each(|delivery: Delivery| delivery.finish(outputs))?;
        }
        in_flight
            .into_iter()
            .try_for_each(|delivery| delivery.finish(outputs))?;
        Ok(summaries)
    }

    fn feed(&self, Feed { host, reach, edges }: &Feed<'_>, block: Rect) -> Result<Fed> {
        let size = host.shape().xy();
        let need = |a: usize| Need {
            low: block[a].start as i64 - reach[a] as i64,
            high: (block[a].end - 1 + reach[a]) as i64,
        };
        let views = [X, Y].map(|a| View::covering(need(a), size[a], edges[a], [4, 1][a]));
        let grid = Grid::for_host(
            &self.context,
            HostLayout {
                shape: Shape::from_xy(views.map(View::len)),
                ..host.layout
            },
        )?;
        for (rows, top) in views[Y].parts() {
            for (columns, left) in views[X].parts() {
                grid.write(
                    Rect::at([left, top], [columns.len(), rows.len()]),
                    *host,
                    [columns.start, rows.start],
                )?;
            }
        }
        let corner = [X, Y].map(|a| {
            (block[a].start as i64 + views[a].offset(need(a), size[a], edges[a])) as usize
        });
        Ok(Fed {
            grid,
            interior: Rect::at(corner, block.size()),
        })
    }

    /// A grid for a result that is to go to `host`: already in its kind of sample, unless the floats
    /// are still needed.
    pub(super) fn result_grid(&self, shape: Shape, host: HostLayout) -> Result<Grid> {
        match self.measures_range || self.rescale.is_some() {
            true => Grid::floats(&self.context, shape, host.channels),
            false => Grid::for_host(&self.context, HostLayout { shape, ..host }),
        }
    }

    /// Measures and rescales `part` of a result, and starts it on its way.
    pub(super) fn send(
        &self,
        grid: &Grid,
        part: Rect,
        host: HostLayout,
        summary: &mut Summary,
    ) -> Result<Download> {
        if self.measures_range {
            let cropped = (part != grid.rect())
                .then(|| grid.extract(part, grid.layout()))
                .transpose()?;
            summary.include(cropped.as_ref().unwrap_or(grid))?;
        }
        if self.rescale.is_none() {
            return grid.for_reading(part, host, Grid::start_read);
        }
        let rescaled = Grid::for_host(
            &self.context,
            HostLayout {
                shape: Shape::from_xy(part.size()),
                ..host
            },
        )?;
        Recolor {
            rescale: self.rescale,
            ..Recolor::default()
        }
        .run_on(grid, part, &rescaled)?;
        rescaled.start_read(rescaled.rect())
    }
}
