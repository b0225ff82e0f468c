//! Sorts the lines of a plane: ascending, with NaN last.

use super::buffers::{self, radix};
use super::folded::Folded;
pub(crate) use super::network::passes_to_sort;
use super::numbering::{records_along, records_of};
use super::{lanes, network};
use crate::error::Result;
use crate::geom::Along;
use crate::grid::Grid;

/// The values in order.
pub(crate) fn sort(plane: &Grid, along: Along) -> Result<Grid> {
    let by_network = || match long_axis(plane, along) {
        Some(axis) => network::sort_along(plane, axis, 1)?.into_owned(),
        None => network::sort(Folded::of(plane)?, 1)?.unfold(plane.shape()),
    };
    let by_radix = || radix::sort(plane, along);
    let words = radix::words(plane, along, false);
    buffers::or_portable(plane, words, by_radix, by_network)
}

/// The digits of each value's old place in its line, in the order of the values.
pub(crate) fn argsort(plane: &Grid, along: Along) -> Result<Grid> {
    // A network is not stable. But with its place in the key, no record ties with another.
    let places = |sorted: &Grid| lanes::select(sorted, 1..sorted.channels());
    let by_network = || match long_axis(plane, along) {
        Some(axis) => {
            let records = records_along(plane, axis)?;
            places(&*network::sort_along(&records, axis, records.channels())?)
        }
        None => {
            let records = records_of(&Folded::of(plane)?, 0.0)?;
            let keys = records.grid.channels();
            let sorted = network::sort(records, keys)?;
            Folded::new(places(&sorted.grid)?, sorted.len).unfold(plane.shape())
        }
    };
    let by_radix = || radix::argsort(plane, along);
    let words = radix::words(plane, along, true);
    buffers::or_portable(plane, words, by_radix, by_network)
}

/// The axis that the lines run along, unless there is only one line, which is better folded.
fn long_axis(plane: &Grid, along: Along) -> Option<usize> {
    let shape = plane.shape();
    along.axis().filter(|_| along.len(shape) < shape.area())
}
