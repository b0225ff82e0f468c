//! Adds values to the cells that their keys name.
//!
//! Without atomics, the records are sorted by their keys, each run of equal keys is added up, and each
//! cell searches for its own. They go in *batches* of about as many as there are cells. So with a
//! given number of cells, the work is linear in the number of values.

use super::buffers::{self, atomics};
use super::folded::{self, Folded, Part};
use super::search::Search;
use super::take::{Lookup, key_range};
use super::{lanes, network};
use crate::context::Context;
use crate::error::Result;
use crate::exec::{COPY, Input};
use crate::geom::Shape;
use crate::grid::Grid;

/// A shorter batch would take fewer steps to sort, but each draw would do too little to pay for itself.
const SHORTEST_BATCH: u64 = 1 << 16;

fn batch_len(cells: u64) -> u64 {
    cells.next_power_of_two().max(SHORTEST_BATCH)
}

/// About how many passes it takes to scatter `len` values to so many cells.
pub(crate) fn passes_to_scatter(len: u64, cells: u64) -> usize {
    let batch = batch_len(cells).min(len);
    len.div_ceil(batch) as usize * (network::passes_to_sort(batch) + 8)
}

/// A plane of `shape`, in which each cell has the sum of the values whose key is its number.
pub(crate) fn sums(keys: &Grid, values: &Grid, shape: Shape) -> Result<Grid> {
    let digits = keys.channels();
    let by_sorting = || {
        let records = lanes::join(keys, values)?;
        let cells = Cells::new(&keys.context, shape.area())?;
        cells.take_in(&Folded::of(&records)?, digits, |keys, search, base| {
            let totals = network::add_up_runs(keys.part(keys.whole())?, digits)?;
            let totals = lanes::select(&totals.grid, digits..digits + 1)?;
            Lookup::new(&search.last_equal()?, &totals, keys.whole()).onto(base)
        })?;
        cells.0.unfold(shape)
    };
    let by_atomics = || atomics::sums(keys, values, shape);
    let words = atomics::adds_floats(&keys.context).then_some(shape.area());
    buffers::or_portable(keys, words, by_atomics, by_sorting)
}

/// `target`, plus as much of `sums` as lies over it.
pub(crate) fn add(target: &Grid, sums: &Grid) -> Result<Grid> {
    let pass = super::builder::pass(&target.context, &COPY).point(target);
    let pass = pass.plus(Input::point(sums));
    pass.make(target.shape(), target.channels(), |_, _| {})
}

/// The cells' totals so far.
pub(super) struct Cells(pub Folded<'static>);

impl Cells {
    pub fn new(context: &Context, len: u64) -> Result<Self> {
        let grid = Grid::floats(context, folded::shape(context, len), 1)?;
        grid.fill([0.0; 4])?;
        Ok(Self(Folded::new(grid, len)))
    }

    /// Sorts the records in batches. For each window of those, `update` is given the window, a
    /// search of it by some of the cells, and their totals so far. It returns their new totals.
    pub fn take_in(
        &self,
        records: &Folded<'_>,
        digits: usize,
        update: impl Fn(&Folded<'_>, &Search<'_>, Input<'_>) -> Result<Grid>,
    ) -> Result<()> {
        for batch in records.parts(batch_len(self.0.len)) {
            let sorted = network::sort(records.part(batch)?, digits)?;
            for window in sorted.windows() {
                let keys = sorted.part(window)?;
                let Some(numbers) = self.reached(&keys, digits, window.len == batch.len)? else {
                    continue;
                };
                let search = Search::new(&keys, digits, numbers);
                let totals = update(&keys, &search, Input::new(&self.0.grid, numbers.aligned()))?;
                self.0.grid.copy_from(numbers.rect(), &totals, [0, 0])?;
            }
        }
        Ok(())
    }

    /// The rows of cells that a window's keys may name. Finding out takes a wait, which pays only if
    /// the batch has other windows.
    fn reached(&self, keys: &Folded<'_>, digits: usize, is_alone: bool) -> Result<Option<Part>> {
        if is_alone {
            return Ok(Some(self.0.whole()));
        }
        let range = key_range(keys, digits)?;
        let cells = *range.start()..range.end().saturating_add(1).min(self.0.len);
        Ok((!cells.is_empty()).then(|| self.0.rows_with(cells)))
    }
}
