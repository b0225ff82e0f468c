//! A blur as an op: the passes that it takes.

use super::fused;
use super::line::Line;
use super::options::BlurOptions;
use crate::border::Border;
use crate::error::Result;
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::op::{Corners, Op};
use crate::passes::chain::{self, Stage};
use crate::passes::color::{self, Alpha, Recolor};
use crate::passes::resample::{Interpolation, Resample, Stretch};
use crate::plan::{Footprint, Reach};

#[derive(Clone, Debug)]
pub(super) struct Blur {
    lines: [Line; 2],
    border: Border,
    /// What makes the colours linear and premultiplied, and what takes them back.
    before: Option<Recolor>,
    after: Option<Recolor>,
}

impl Op for Blur {
    fn reach(&self) -> Footprint {
        Reach::window([X, Y].map(|axis| self.lines[axis].reach(axis)))
    }

    fn border(&self) -> Border {
        self.border
    }

    fn scratch(&self, src: Outline<'_>, dst: Outline<'_>) -> u64 {
        let recolors = self.before.iter().chain(&self.after).count();
        if !self.is_downsampled() {
            return chain::scratch(recolors + self.lines.len(), dst);
        }
        // The small array is largest when the corner lies at the end of a box.
        let Small {
            size,
            shrink,
            enlarge,
        } = self.small(src.size, [-1, -1]);
        let small = src.floats_like(size);
        let busiest = (shrink.scratch(src, size))
            .max(chain::scratch(self.lines.len(), small))
            .max(enlarge.scratch(small, dst.size));
        chain::scratch(recolors + 1, dst) + 2 * small.bytes() + busiest
    }

    fn run(&self, src: &Grid, dst: &Grid, corners: Corners) -> Result<()> {
        // Only the fused pass has no smaller form of its own.
        let fusing = [true, false];
        let attempts = if src.context.uses_compute() {
            &fusing[..]
        } else {
            &fusing[1..]
        };
        src.context.first_that_runs(attempts, |&may_fuse| {
            self.run_stages(src, dst, corners.src, may_fuse)
        })
    }

    fn split(&self) -> Option<[Self; 2]> {
        let [across, down] = self.lines.clone();
        let first = Self {
            lines: [across, Line::identity()],
            after: None,
            ..*self
        };
        let second = Self {
            lines: [Line::identity(), down],
            before: None,
            ..*self
        };
        Some([first, second])
    }
}

/// The small array of a downsampled blur, and the way there and back.
struct Small {
    size: [usize; 2],
    shrink: Resample,
    enlarge: Resample,
}

impl Blur {
    pub fn new(options: &BlurOptions, shape: Shape, channels: usize) -> Result<Self> {
        options.validate()?;
        if options.alpha.is_some() {
            color::ensure_alpha(channels)?;
        }
        let going_in = options
            .alpha
            .map(|[input, _]| [input, Alpha::Premultiplied]);
        let coming_out = options
            .alpha
            .map(|[_, output]| [Alpha::Premultiplied, output]);
        Ok(Self {
            lines: [X, Y].map(|axis| Line::new(options, axis, shape.xy())),
            border: options.border,
            before: Recolor::between(going_in, options.linear_light, false),
            after: Recolor::between(coming_out, false, options.linear_light),
        })
    }

    fn is_downsampled(&self) -> bool {
        self.lines.iter().any(|line| line.factor > 1)
    }

    fn run_stages(&self, src: &Grid, dst: &Grid, corner: [i64; 2], may_fuse: bool) -> Result<()> {
        let recolor =
            |change: Recolor| -> Stage<'_> { Box::new(move |src, dst| change.run(src, dst)) };
        let mut stages = Vec::from_iter(self.before.map(recolor));
        if self.is_downsampled() {
            stages.push(Box::new(move |src, dst| {
                self.run_small(src, dst, corner, may_fuse)
            }));
        } else {
            stages.extend(self.filters(src, may_fuse));
        }
        stages.extend(self.after.map(recolor));
        chain::run(src, dst, &stages)
    }

    /// The passes that apply the taps: one for both axes if they can be fused, else one for each.
    fn filters(&self, src: &Grid, may_fuse: bool) -> Vec<Stage<'_>> {
        let fusable = |axis: usize| fused::weights(&self.lines[axis].taps, axis, src);
        if may_fuse && let (Some(across), Some(down)) = (fusable(X), fusable(Y)) {
            let weights = [across, down];
            return vec![Box::new(move |src, dst| {
                fused::run(src, dst, &weights, self.border)
            })];
        }
        let lines = self.lines.iter().filter(|line| !line.taps.is_identity());
        lines
            .map(|line| -> Stage<'_> { Box::new(|src, dst| line.taps.run(src, dst, self.border)) })
            .collect()
    }

    /// For a grid of `size` whose corner lies at `corner` in the whole array. The boxes are laid
    /// from the whole array's corner, so that a view gives the same result.
    fn small(&self, size: [usize; 2], corner: [i64; 2]) -> Small {
        let factor = [X, Y].map(|axis| self.lines[axis].factor);
        let padding = [X, Y].map(|axis| self.lines[axis].padding(axis));
        // How far before the grid the first box starts.
        let lead = [X, Y].map(|axis| {
            let into_box = corner[axis].rem_euclid(factor[axis] as i64) as usize;
            padding[axis] * factor[axis] + into_box
        });
        let shrink = |axis: usize| Stretch {
            shift: -(lead[axis] as i64),
            ..Stretch::new(factor[axis], 1, Interpolation::Area)
        };
        let enlarge = |axis: usize| Stretch {
            shift: lead[axis] as i64,
            ..Stretch::new(1, factor[axis], Interpolation::Linear)
        };
        Small {
            size: [X, Y]
                .map(|axis| (lead[axis] + size[axis]).div_ceil(factor[axis]) + padding[axis]),
            shrink: Resample {
                stretches: [X, Y].map(shrink),
                border: self.border,
            },
            enlarge: Resample {
                stretches: [X, Y].map(enlarge),
                border: Border::Clamp,
            },
        }
    }

    fn run_small(&self, src: &Grid, dst: &Grid, corner: [i64; 2], may_fuse: bool) -> Result<()> {
        let context = &src.context;
        let small = self.small(src.tiling.size, corner);
        let shrunk = src.floats_like(Shape::from_xy(small.size))?;
        let blurred = src.floats_like(Shape::from_xy(small.size))?;
        context.as_part(0, 3, || small.shrink.run(src, &shrunk))?;
        context.as_part(1, 3, || {
            chain::run(&shrunk, &blurred, &self.filters(&shrunk, may_fuse))
        })?;
        context.as_part(2, 3, || small.enlarge.run(&blurred, dst))
    }
}
