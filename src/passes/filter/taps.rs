//! A filter's weights, and where they lie.

use crate::border::Edge;
use crate::geom::{Rect, X, Y, oriented};

/// A filter no longer than this is not worth folding.
const SHORT: i64 = 32;

/// Weights at `[x, y]` offsets, in reading order. None is zero, which would still spread a NaN.
#[derive(Clone, Debug)]
pub(crate) struct Taps(Vec<([i64; 2], f32)>);

impl Taps {
    /// The taps for an array of `size`. Those that read the same element from every position are
    /// added together, in f64. That bounds the cost by the array, and keeps long sums accurate.
    pub fn new(taps: impl Iterator<Item = ([i64; 2], f64)>, size: [usize; 2], edge: Edge) -> Self {
        let fold = |offset: i64, n: i64| match edge.period(n) {
            _ if offset.abs() <= SHORT.max(n) => offset,
            Some(period) => (offset + period / 2).rem_euclid(period) - period / 2,
            None => offset.clamp(-n, n),
        };
        let mut folded = Vec::with_capacity(taps.size_hint().0);
        for ([x, y], weight) in taps {
            let place = [fold(x, size[X] as i64), fold(y, size[Y] as i64)];
            folded.push((place, weight));
        }
        // Into reading order. Most filters have that already, and then this is a single look at each.
        folded.sort_by_key(|&([x, y], _)| (y, x));

        let mut kept = Vec::new();
        for at_one_place in folded.chunk_by(|(a, _), (b, _)| a == b) {
            let (place, _) = at_one_place[0];
            let sum: f64 = at_one_place.iter().map(|(_, weight)| weight).sum();
            let weight = sum as f32;
            // A GPU may take a denormal for 0.
            if weight.abs() >= f32::MIN_POSITIVE {
                kept.push((place, weight));
            }
        }
        Self(kept)
    }

    /// As [`new`](Self::new), for taps along one axis.
    pub fn along(
        axis: usize,
        taps: impl Iterator<Item = (i64, f64)>,
        size: [usize; 2],
        edge: Edge,
    ) -> Self {
        let placed = taps.map(|(offset, weight)| (oriented(axis, [offset, 0]), weight));
        Self::new(placed, size, edge)
    }

    /// The least and the greatest offset along an axis.
    pub(super) fn bounds(&self, axis: usize) -> [i64; 2] {
        let offsets = self.0.iter().map(|(offset, _)| offset[axis]);
        [
            offsets.clone().min().unwrap_or(0),
            offsets.max().unwrap_or(0),
        ]
    }

    pub fn reach(&self, axis: usize) -> usize {
        let [low, high] = self.bounds(axis);
        high.max(-low) as usize
    }

    pub fn is_identity(&self) -> bool {
        self.0 == [([0, 0], 1.0)]
    }

    /// The weights, if they lie in an unbroken run along `axis` and through the centre's line.
    pub fn line(&self, axis: usize) -> Option<Vec<f32>> {
        let [low, high] = self.bounds(axis);
        let unbroken = self.bounds(1 - axis) == [0, 0] && high - low + 1 == self.0.len() as i64;
        unbroken.then(|| self.0.iter().map(|&(_, weight)| weight).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The corner of the rectangle of offsets that holds them all, and its size.
    pub(super) fn extent(&self) -> ([i64; 2], [usize; 2]) {
        let bounds = [X, Y].map(|axis| self.bounds(axis));
        let first = bounds.map(|[low, _]| low);
        let size = bounds.map(|[low, high]| (high - low + 1) as usize);
        (first, size)
    }

    /// The taps in a part of that rectangle, each as its two offsets and its weight.
    pub(super) fn within(&self, first: [i64; 2], part: Rect) -> Vec<f32> {
        let index = |x: usize, y: usize| {
            let place = (first[Y] + y as i64, first[X] + x as i64);
            self.0.partition_point(|(at, _)| (at[Y], at[X]) < place)
        };
        let mut numbers = Vec::new();
        for y in part[Y].range() {
            for &([dx, dy], weight) in &self.0[index(part[X].start, y)..index(part[X].end, y)] {
                numbers.extend([dx as f32, dy as f32, weight]);
            }
        }
        numbers
    }
}
