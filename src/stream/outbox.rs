//! Takes the results of blocks back to host memory.
//!
//! Sending a result only starts its readback. It is delivered later, once the next block has been
//! queued, so that the bus and the GPU work at the same time.

use std::collections::VecDeque;

use super::{Stream, Summary};
use crate::error::Result;
use crate::geom::Rect;
use crate::grid::{Download, Grid, Outline};
use crate::host::{HostLayout, HostViewMut};
use crate::passes::color::Recolor;
use crate::passes::fold::{self, Fold};

/// Pixel buffers come in powers of two, so they may be twice the size of what they hold.
const BUFFER_ROUNDING: u64 = 2;

/// A result on its way to a corner of one of the outputs.
struct Parcel {
    download: Download,
    output: usize,
    corner: [usize; 2],
}

pub(super) struct Outbox<'a, 'h> {
    stream: &'a Stream,
    pub outputs: &'a mut [HostViewMut<'h>],
    summaries: Vec<Summary>,
    /// The oldest first.
    in_flight: VecDeque<Parcel>,
}

impl<'a, 'h> Outbox<'a, 'h> {
    pub fn new(stream: &'a Stream, outputs: &'a mut [HostViewMut<'h>]) -> Self {
        Self {
            stream,
            summaries: vec![Summary::default(); outputs.len()],
            outputs,
            in_flight: VecDeque::new(),
        }
    }

    /// Measures and rescales `part` of a grid, and starts it on its way to `corner` of an output.
    pub fn send(
        &mut self,
        grid: &Grid,
        part: Rect,
        output: usize,
        corner: [usize; 2],
    ) -> Result<()> {
        let host = self.outputs[output].layout;
        if self.stream.measures_range {
            self.summaries[output].include(grid, part)?;
        }
        let download = if self.stream.rescale.is_some() {
            let rescaled = Grid::for_host(&grid.context, part.size(), host)?;
            let recolor = Recolor {
                rescale: self.stream.rescale,
                ..Recolor::default()
            };
            recolor.run_on(grid, part, &rescaled)?;
            rescaled.start_read(rescaled.rect())?
        } else {
            grid.for_reading(part, host, Grid::start_read)?
        };
        self.in_flight.push_back(Parcel {
            download,
            output,
            corner,
        });
        Ok(())
    }

    /// Waits for all but the `newest` results that were sent, and copies them to their outputs.
    pub fn deliver_all_but(&mut self, newest: usize) -> Result<()> {
        let count = self.in_flight.len().saturating_sub(newest);
        for parcel in self.in_flight.drain(..count) {
            let output = &mut self.outputs[parcel.output];
            parcel.download.finish(output, parcel.corner)?;
        }
        Ok(())
    }

    /// Delivers what is left, and returns a summary of each output.
    pub fn close(mut self) -> Result<Vec<Summary>> {
        self.deliver_all_but(0)?;
        Ok(self.summaries)
    }
}

impl Stream {
    /// The grid for a result that is to go to `host`. It is already in the host's kind of sample,
    /// which saves a pass, unless the floats are still needed.
    pub(super) fn result_outline(&self, size: [usize; 2], host: HostLayout) -> Outline<'_> {
        if self.measures_range || self.rescale.is_some() {
            Outline::floats(&self.context, size, host.channels)
        } else {
            Outline::for_host(&self.context, size, host)
        }
    }

    /// The most bytes that an [`Outbox`] holds in order to send blocks of this size from such a grid.
    pub(super) fn sending_bytes(
        &self,
        grid: Outline<'_>,
        block: [usize; 2],
        host: HostLayout,
        blocks_in_flight: u64,
    ) -> u64 {
        let sent = Outline::for_host(&self.context, block, host);
        let mut bytes = 0;
        if self.measures_range {
            // The least and the greatest values are folded at once.
            bytes += 2 * fold::scratch(grid);
        }
        if self.rescale.is_some() || grid.layout != sent.layout {
            bytes += sent.bytes();
        }
        if self.context.caps().async_transfers {
            bytes += blocks_in_flight * BUFFER_ROUNDING * sent.bytes();
        }
        bytes
    }
}

impl Summary {
    /// Widens the ranges to take in `part` of a grid.
    fn include(&mut self, grid: &Grid, part: Rect) -> Result<()> {
        let [least, greatest] = fold::range(grid, part)?;
        let empty = [f32::INFINITY, f32::NEG_INFINITY];
        self.ranges.resize(grid.channels(), empty);
        for (channel, [low, high]) in self.ranges.iter_mut().enumerate() {
            *low = Fold::Min.combine(f64::from(*low), least[channel]) as f32;
            *high = Fold::Max.combine(f64::from(*high), greatest[channel]) as f32;
        }
        Ok(())
    }
}
