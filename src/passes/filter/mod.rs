//! Weighted sums of neighbours: the passes behind blur and correlation.
//!
//! Taps that lie in a line can share their reads among several outputs. Any others, and a line on a
//! GPU that has no room for that, are summed from a list.

mod line;
mod list;
mod taps;

pub(crate) use taps::Taps;

use crate::border::Border;
use crate::error::Result;
use crate::exec::{Few, Input};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::plan::Reach;

/// The ways to apply taps, from the fastest to the smallest.
#[derive(Clone, Copy)]
enum Way {
    LineByWorkgroups,
    /// A fragment computes this many quads of the line.
    LineByBundles(usize),
    /// A pass takes a list of this many taps.
    List(usize),
}

impl Taps {
    pub fn run(&self, src: &Grid, dst: &Grid, border: Border) -> Result<()> {
        let context = &src.context;
        // The pass sums over the rectangle of offsets, so that a large one can be cut into slices.
        let (first, size) = self.extent();
        let footprint = [X, Y].map(|axis| {
            let reach = Reach::along(axis).around(first[axis], first[axis]);
            if size[axis] > 1 {
                reach.plus_sum(axis)
            } else {
                reach
            }
        });
        let input = Input::new(src, footprint).bordered(border);
        let axis = if size[Y] > 1 { Y } else { X };
        let weights = self.line(axis).unwrap_or_default();

        let mut ways = Few::new();
        if !weights.is_empty() {
            if context.uses_compute() {
                ways.push(Way::LineByWorkgroups);
            }
            ways.extend(line::bundles(context).map(Way::LineByBundles));
        }
        ways.extend(list::lengths(context).map(Way::List));

        context.first_that_runs(ways, |way| match way {
            Way::LineByWorkgroups => {
                let shader = line::workgroups(context, axis, src.tiling.align(axis));
                line::run(shader, axis, first[axis], &weights, input, dst)
            }
            Way::LineByBundles(quads) => context.without_compute(|| {
                line::run(
                    line::bundle(axis, quads),
                    axis,
                    first[axis],
                    &weights,
                    input,
                    dst,
                )
            }),
            Way::List(length) => list::run(self, length, input, dst),
        })
    }
}
