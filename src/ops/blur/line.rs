//! The blur of one axis.

use super::options::{self, BlurMethod, BlurOptions};
use crate::border::Edge;
use crate::geom::X;
use crate::passes::filter::Taps;

/// These taps, on the array shrunk by `factor`.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub taps: Taps,
    pub factor: usize,
}

impl Line {
    pub fn new(options: &BlurOptions, axis: usize, size: [usize; 2]) -> Self {
        let sigma = options.sigma[axis];
        let radius = options.radius_for(sigma);
        let edge = options.border.edge();
        match options.method {
            BlurMethod::FixedTaps => {
                let taps = Taps::along(axis, options::fixed_taps(radius), size, edge);
                return Self { taps, factor: 1 };
            }
            BlurMethod::Downsample(factor) if factor > 1 => {
                // The box and the bilinear tent each blur a little themselves, and variances add.
                let square = (factor as f64).powi(2);
                let variance = (sigma * sigma - (square - 1.0) / 12.0 - square / 6.0) / square;
                // If they blur too much, or the padding would outweigh the array, the exact blur serves.
                if variance >= 0.0 && radius <= size[axis] as f64 {
                    let small_radius = (radius / factor as f64).ceil() as i64;
                    let weights = options::gaussian(variance.sqrt(), small_radius);
                    let taps = Taps::along(axis, weights, size, edge);
                    return Self { taps, factor };
                }
            }
            _ => {}
        }
        let taps = Taps::along(axis, options::gaussian(sigma, radius as i64), size, edge);
        Self { taps, factor: 1 }
    }

    /// Leaves its axis as it is.
    pub fn identity() -> Self {
        let taps = Taps::along(X, [(0, 1.0)].into_iter(), [1, 1], Edge::Clamp);
        Self { taps, factor: 1 }
    }

    /// The small elements that are added on either side, so that the border mode is applied at
    /// full size and the small array's own ends are never read.
    pub fn padding(&self, axis: usize) -> usize {
        match self.factor {
            1 => 0,
            // The enlargement reads one more.
            _ => self.taps.reach(axis) + 1,
        }
    }

    /// How far from an element its blur reads.
    pub fn reach(&self, axis: usize) -> usize {
        match self.factor {
            1 => self.taps.reach(axis),
            // The element may lie anywhere in its own box.
            factor => (self.padding(axis) + 1) * factor,
        }
    }
}
