//! The references of the ops that work along lines, or by index.

use super::{Image, resolve};
use crate::{Along, Border, Filter, Scan, Shape};

impl Image {
    /// A channel of the element that is so far along in row order.
    pub fn nth(&self, index: usize, channel: usize) -> f64 {
        self.values[index * self.channels + channel]
    }

    /// Replaces each line of each channel with what `change` makes of it: as many values, or one.
    pub fn each_line(&self, along: Along, change: impl Fn(&[f64]) -> Vec<f64>) -> Self {
        if along == Along::Columns {
            return self
                .transposed()
                .each_line(Along::Rows, change)
                .transposed();
        }
        let len = along.len(self.shape) as usize;
        let lines = self.values.len() / self.channels / len;
        let changed = |channel| -> Vec<f64> {
            let plane = Vec::from_iter(
                self.values[channel..]
                    .iter()
                    .step_by(self.channels)
                    .copied(),
            );
            plane.chunks(len).flat_map(&change).collect()
        };
        let planes: Vec<_> = (0..self.channels).map(changed).collect();

        let is_folded = planes[0].len() == lines;
        let shape = if is_folded {
            Shape::new(lines, 1)
        } else {
            self.shape
        };
        Self::from_fn(shape, self.channels, |row, col, channel| {
            planes[channel][row * shape.cols + col]
        })
    }

    /// Adds `weight` times element `from` of `values` to element `to`.
    pub fn add_element(&mut self, to: usize, values: &Self, from: usize, weight: f64) {
        for channel in 0..self.channels {
            self.values[to * self.channels + channel] += weight * values.nth(from, channel);
        }
    }

    /// Adds each of `values` around its position.
    pub fn deposit(&mut self, positions: &Self, values: &Self, filter: Filter, border: Border) {
        let shares = |position: f64, len: usize| {
            let before = (position - 0.5).floor();
            let past = position - 0.5 - before;
            let around = match filter {
                Filter::Nearest => vec![(position.floor(), 1.0)],
                Filter::Linear => vec![(before, 1.0 - past), (before + 1.0, past)],
            };
            let inside = |(at, share): (f64, f64)| Some((resolve(at as i64, len, border)?, share));
            Vec::from_iter(around.into_iter().filter_map(inside))
        };
        let Shape { rows, cols } = self.shape;
        for (from, position) in positions.values.chunks(2).enumerate() {
            for (row, down) in shares(position[1], rows) {
                for (col, across) in shares(position[0], cols) {
                    self.add_element(row * cols + col, values, from, down * across);
                }
            }
        }
    }
}

/// The places of the values in ascending order. Equal ones keep theirs. None is NaN.
pub fn order(line: &[f64]) -> Vec<usize> {
    let mut places: Vec<_> = (0..line.len()).collect();
    // Adding 0 turns -0 into 0.
    places.sort_by(|&a, &b| (line[a] + 0.0).total_cmp(&(line[b] + 0.0)));
    places
}

pub fn scan(line: &[f64], kind: Scan) -> Vec<f64> {
    let mut sum = 0.0;
    let running = line.iter().map(|term| {
        let before = sum;
        sum += term;
        if kind == Scan::Inclusive { sum } else { before }
    });
    running.collect()
}

/// The bin of a value, if it is counted.
pub fn bin(value: f64, bins: usize, low: f64, high: f64) -> Option<usize> {
    let bin = ((value - low) / (high - low) * bins as f64) as usize;
    (low..=high).contains(&value).then_some(bin.min(bins - 1))
}
