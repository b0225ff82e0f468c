//! A streamed matrix product. Each block of the result stays on the GPU, while the factors pass
//! through in *slabs*: some columns of the first, and as many rows of the second.

use super::outbox::Outbox;
use super::{Stream, Summary};
use crate::error::Result;
use crate::geom::{Rect, Shape, Span, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{HostLayout, HostView, HostViewMut};
use crate::layout::QUAD_MULTIPLE;

/// No side of a block or a slab is cut smaller than this, where its rows would be mostly padding.
const MIN_SIDE: usize = 16;

/// What a stream must know of a product.
pub(crate) trait Product {
    /// Whether each factor is stored with its rows as columns.
    fn transposed(&self) -> [bool; 2];

    /// Whether the result depends on what the output held before.
    fn reads_output(&self) -> bool;

    /// The most bytes that [`run`](Self::run) holds in arrays of its own, for grids like these.
    fn scratch(&self, factors: [Outline<'_>; 2], dst: Outline<'_>) -> u64;

    /// Overwrites `dst` with the product of a slab, added to what came before.
    fn run(&self, factors: [&Grid; 2], dst: &Grid, before: Before<'_>) -> Result<()>;
}

/// What the product of a slab is added to.
pub(crate) enum Before<'a> {
    /// This is the first slab. It has what the output held, if the product reads that.
    Output(Option<&'a Grid>),
    /// The sum of the earlier slabs.
    Sum(&'a Grid),
}

/// The sides of one step: it multiplies `rows` by `depth` with `depth` by `cols`.
#[derive(Clone, Copy)]
struct Sides {
    rows: usize,
    depth: usize,
    cols: usize,
}

impl Stream {
    /// The shapes of the factors and the output must suit one another.
    pub(crate) fn multiply(
        &self,
        product: &impl Product,
        [a, b]: [HostView<'_>; 2],
        c: HostViewMut<'_>,
    ) -> Result<Summary> {
        let context = &self.context;
        let _gl = context.enter()?;
        let [a_transposed, b_transposed] = product.transposed();
        let Shape { rows, cols } = c.shape();
        let depth = if a_transposed {
            a.shape().rows
        } else {
            a.shape().cols
        };
        let whole = Sides { rows, depth, cols };
        let step = self.step_sides(product, whole, [a.layout, b.layout, c.layout])?;
        let slabs = depth.div_ceil(step.depth);
        let steps = rows.div_ceil(step.rows) * cols.div_ceil(step.cols) * slabs;

        let outputs = &mut [c];
        let mut outbox = Outbox::new(self, outputs);
        let mut done = 0;
        for block in Rect::whole([cols, rows]).cut_at_multiples([step.cols, step.rows]) {
            let mut sum = None;
            if product.reads_output() {
                sum = Some(self.upload_part(outbox.outputs[0].as_view(), block, false)?);
            }
            for slab in Span::new(0, depth).chunks(step.depth) {
                let left = self.upload_part(a, Rect([slab, block[Y]]), a_transposed)?;
                let right = self.upload_part(b, Rect([block[X], slab]), b_transposed)?;
                let next = Grid::floats(context, Shape::from_xy(block.size()), 1)?;
                let before = match &sum {
                    Some(sum) if slab.start > 0 => Before::Sum(sum),
                    output => Before::Output(output.as_ref()),
                };
                context.as_part(done, steps, || product.run([&left, &right], &next, before))?;
                sum = Some(next);
                done += 1;
                // The GPU has work now, so this is the time to wait for the last block.
                outbox.deliver_all_but(0)?;
            }
            let sum = sum.expect("a product has at least one slab");
            context.at_part(done, steps, || {
                outbox.send(&sum, sum.rect(), 0, block.corner())
            })?;
        }
        Ok(outbox.close()?.remove(0))
    }

    /// Uploads a rectangle of a matrix, as it is stored.
    fn upload_part(&self, matrix: HostView<'_>, rect: Rect, transposed: bool) -> Result<Grid> {
        let stored = if transposed {
            Rect([rect[Y], rect[X]])
        } else {
            rect
        };
        let grid = Grid::for_host(&self.context, stored.size(), matrix.layout)?;
        grid.write(grid.rect(), matrix, stored.corner())?;
        Ok(grid)
    }

    /// Halves the longest of the three sides until one step fits the budget.
    ///
    /// For 16,384 a side under 1 GiB, of which 832 MiB is free for blocks, that ends at 8,192 rows,
    /// a depth of 4,096 and 4,096 columns. The factors then take 128 and 64 MiB, two sums 128 MiB
    /// each, and the last block's buffers up to 256.
    fn step_sides(
        &self,
        product: &impl Product,
        mut sides: Sides,
        layouts: [HostLayout; 3],
    ) -> Result<Sides> {
        while self.step_bytes(product, sides, layouts) > self.room() {
            let all = [&mut sides.rows, &mut sides.depth, &mut sides.cols];
            let longest = all.into_iter().max().filter(|side| **side > MIN_SIDE);
            let longest = longest.ok_or_else(|| self.too_small())?;
            *longest = longest.div_ceil(2).next_multiple_of(QUAD_MULTIPLE);
        }
        Ok(sides)
    }

    fn step_bytes(&self, product: &impl Product, sides: Sides, [a, b, c]: [HostLayout; 3]) -> u64 {
        let Sides { rows, depth, cols } = sides;
        let [a_transposed, b_transposed] = product.transposed();
        let stored = |[x, y]: [usize; 2], transposed: bool, layout: HostLayout| {
            let size = if transposed { [y, x] } else { [x, y] };
            Outline::for_host(&self.context, size, layout)
        };
        let left = stored([depth, rows], a_transposed, a);
        let right = stored([cols, depth], b_transposed, b);
        let sum = Outline::floats(&self.context, [cols, rows], 1);

        // Each slab reads one sum and writes another. The last block has been delivered before this
        // one is sent, so only one is ever in flight.
        let grids = left.bytes() + right.bytes() + 2 * sum.bytes();
        grids + product.scratch([left, right], sum) + self.sending_bytes(sum, sum.size, c, 1)
    }
}
