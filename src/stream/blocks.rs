//! Chooses the size of the blocks in which an array passes through the GPU.
//!
//! The work says what a block of any size would cost, and this searches for the best that fits.
//!
//! Take a blur of radius 8 on 40,000 square floats, under a budget of 1 GiB. A block is *ample* from
//! 256 a side, where its halo adds only a sixteenth. A band of whole rows may have 2^24 elements
//! with its halo: 419 rows, which leaves 403. That is ample, so the band is taken if it fits. Its view,
//! its result and one scratch array take 64 MiB each, and the pixel buffers of two results up to
//! 246 MiB: 438 MiB in all, of the 832 that are not kept for staging.
//!
//! With a radius of 200, a band would be nearly all halo. The block is then a square.

use crate::geom::{X, Y};
use crate::layout::QUAD_MULTIPLE;

/// A block is ample from this many times its halo on one side.
const AMPLE_HALOS: usize = 32;
/// Drivers pad rows to 64 bytes, so a narrower block takes as much memory as one this wide.
const NARROWEST: usize = 16;

/// What one block takes, or the most that it may.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    /// The elements of its largest grid.
    pub elements: u64,
    pub bytes: u64,
}

/// The size of the blocks of an array of `whole`. None, if even the smallest does not fit.
///
/// A block never takes more than `limit.bytes`. It passes `limit.elements` only to become ample.
pub(super) fn size(
    whole: [usize; 2],
    halo: [usize; 2],
    limit: Cost,
    cost: impl Fn([usize; 2]) -> Cost,
) -> Option<[usize; 2]> {
    let ample = [
        halo[X]
            .saturating_mul(AMPLE_HALOS)
            .max(NARROWEST)
            .min(whole[X]),
        halo[Y].saturating_mul(AMPLE_HALOS).max(1).min(whole[Y]),
    ];
    let most_elements = limit.elements.max(cost(ample).elements);
    let fits = |block: [usize; 2]| {
        let Cost { elements, bytes } = cost(block);
        elements <= most_elements && bytes <= limit.bytes
    };

    // Whole rows are best, since they lie together in host memory.
    let band = largest(whole[Y], |rows| fits([whole[X], rows]));
    if let Some(rows) = band.filter(|&rows| rows >= ample[Y]) {
        return Some([whole[X], rows]);
    }

    // The proportions of the ample block spend the least on halo. They decide the height.
    let in_proportion = |rows: usize| {
        let columns = rows as u64 * ample[X] as u64 / ample[Y] as u64;
        columns.clamp(1, whole[X] as u64) as usize
    };
    // A block that does not span its rows must end at the edge of a quad, where the next starts.
    let width = |quads: usize| (quads * QUAD_MULTIPLE).min(whole[X]);
    let fits_in_proportion =
        |rows| fits([width(in_proportion(rows).div_ceil(QUAD_MULTIPLE)), rows]);
    let rows = largest(whole[Y], fits_in_proportion).unwrap_or(1);
    let quads = largest(whole[X].div_ceil(QUAD_MULTIPLE), |quads| {
        fits([width(quads), rows])
    })?;
    Some([width(quads), rows])
}

/// The largest number from 1 to `most` that `fits`, by bisection. All below it must fit too.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    // Most arrays fit whole.
    if fits(most) {
        return Some(most);
    }
    let mut fitting = 0;
    let mut too_large = most;
    while too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        if fits(middle) {
            fitting = middle;
        } else {
            too_large = middle;
        }
    }
    (fitting > 0).then_some(fitting)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For work that holds one byte for each element of a block with its halo, in padded rows.
    fn block(whole: [usize; 2], halo: [usize; 2]) -> Option<[usize; 2]> {
        let limit = Cost {
            elements: 1 << 24,
            bytes: 1 << 26,
        };
        size(whole, halo, limit, |block| {
            let view = [X, Y].map(|axis| (block[axis] + 2 * halo[axis]).min(whole[axis]) as u64);
            Cost {
                elements: view[X] * view[Y],
                bytes: view[X].max(NARROWEST as u64) * view[Y],
            }
        })
    }

    #[test]
    fn blocks_are_bands_until_the_halo_would_outweigh_them() {
        assert_eq!(block([1000, 1000], [8, 8]), Some([1000, 1000]));
        assert_eq!(block([40_000, 40_000], [8, 8]), Some([40_000, 403]));
        assert_eq!(block([40_000, 40_000], [200, 200]), Some([6400, 6400]));
        assert_eq!(block([1, 1 << 30], [0, 8]), Some([1, (1 << 22) - 16]));
        assert_eq!(block([1 << 30, 1], [8, 0]), Some([(1 << 24) - 16, 1]));
        assert_eq!(block([40_000, 40_000], [5000, 5000]), None);
    }
}
