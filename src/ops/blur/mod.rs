//! Gaussian blur.

mod fused;
mod options;

pub use options::{BlurMethod, BlurOptions};

use super::resize::{self, Interpolation, Stretch};
use crate::array::Array2;
use crate::border::Border;
use crate::error::Result;
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::host::Element;
use crate::passes::chain::{self, Stage};
use crate::passes::color::{self, Alpha, Recolor};
use crate::passes::filter::Taps;

/// Returns a Gaussian blur of `src`, the same size.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if sigma or the radius is
/// negative or not finite, or alpha is asked of one or three channels;
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past
/// [`MAX_BLUR_RADIUS`](crate::limits::MAX_BLUR_RADIUS).
///
/// # Example
/// ```
/// # use quadpass::{ops, BlurOptions, Context};
/// let src = Context::new()?.upload((4, 4), &[1.0_f32; 16])?;
/// let soft = ops::blur(&src, &BlurOptions::sigma(2.0))?;
/// assert!(soft.to_vec()?.iter().all(|v| (v - 1.0).abs() < 1e-5));
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn blur<T: Element>(src: &Array2<T>, options: &BlurOptions) -> Result<Array2<T>> {
    let (src, blur) = (src.grid()?, Blur::new(options, src.shape(), T::CHANNELS)?);
    Array2::compute(&src.context, src.shape(), |dst| blur.run(src, dst, [0, 0]))
}

/// As [`blur`], into `dst`.
///
/// # Errors
/// As [`blur`].
pub fn blur_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    options: &BlurOptions,
) -> Result<()> {
    let (src, blur) = (src.grid()?, Blur::new(options, src.shape(), T::CHANNELS)?);
    dst.inner
        .overwrite(&src.context, src.shape(), |dst| blur.run(src, dst, [0, 0]))
}

/// The blur of one axis: these taps, on the array shrunk by `factor`.
#[derive(Clone, Debug)]
struct Line {
    taps: Taps,
    factor: usize,
}

impl Line {
    fn new(options: &BlurOptions, axis: usize, size: [usize; 2]) -> Self {
        let (sigma, edge) = (options.sigma[axis], options.border.edge());
        let radius = options.radius_for(sigma);
        match options.method {
            BlurMethod::FixedTaps => {
                return Self {
                    taps: Taps::along(axis, options::fixed_taps(radius), size, edge),
                    factor: 1,
                };
            }
            BlurMethod::Downsample(factor) if factor > 1 => {
                // The box and the bilinear tent each blur a little themselves.
                let square = (factor as f64).powi(2);
                let variance = (sigma * sigma - (square - 1.0) / 12.0 - square / 6.0) / square;
                let small =
                    options::gaussian(variance.sqrt(), (radius / factor as f64).ceil() as i64);
                // If they blur too much, or the padding would outweigh the array, the exact blur serves.
                if variance >= 0.0 && radius <= size[axis] as f64 {
                    return Self {
                        taps: Taps::along(axis, small, size, edge),
                        factor,
                    };
                }
            }
            _ => {}
        }
        Self {
            taps: Taps::along(axis, options::gaussian(sigma, radius as i64), size, edge),
            factor: 1,
        }
    }

    /// The small elements that are added on either side, so that the border mode is applied at
    /// full size and the small array's own ends are never read.
    fn padding(&self, axis: usize) -> usize {
        if self.factor == 1 {
            0
        } else {
            self.taps.reach(axis) + 1
        }
    }
}

/// A blur worked out for an array, which can be run on the whole of it or on a view.
#[derive(Clone, Debug)]
pub(crate) struct Blur {
    lines: [Line; 2],
    pub border: Border,
    before: Option<Recolor>,
    after: Option<Recolor>,
}

impl Blur {
    pub fn new(options: &BlurOptions, shape: Shape, channels: usize) -> Result<Self> {
        options.validate()?;
        if options.alpha.is_some() {
            color::ensure_alpha(channels)?;
        }
        let BlurOptions {
            alpha,
            linear_light,
            border,
            ..
        } = *options;
        Ok(Self {
            lines: [X, Y].map(|axis| Line::new(options, axis, shape.xy())),
            border,
            before: Recolor::between(
                alpha.map(|[input, _]| [input, Alpha::Premultiplied]),
                linear_light,
                false,
            ),
            after: Recolor::between(
                alpha.map(|[_, output]| [Alpha::Premultiplied, output]),
                false,
                linear_light,
            ),
        })
    }

    /// How far from an element its blur reads.
    pub fn reach(&self) -> [usize; 2] {
        [X, Y].map(|axis| match &self.lines[axis] {
            Line { taps, factor: 1 } => taps.reach(axis),
            line => (line.padding(axis) + 1) * line.factor,
        })
    }

    /// Two blurs, one across and one down, that make this one when run in that order.
    pub fn split(&self) -> [Self; 2] {
        let none = || Line {
            taps: Taps::along(X, [(0, 1.0)].into_iter(), [1, 1], self.border.edge()),
            factor: 1,
        };
        let [across, down] = self.lines.clone();
        [
            Self {
                lines: [across, none()],
                after: None,
                ..*self
            },
            Self {
                lines: [none(), down],
                before: None,
                ..*self
            },
        ]
    }

    /// `origin` is the position in the whole array of the corner of `src`.
    pub fn run(&self, src: &Grid, dst: &Grid, origin: [i64; 2]) -> Result<()> {
        let recolor =
            |change: Recolor| -> Stage<'_> { Box::new(move |src, dst| change.run(src, dst)) };
        let mut stages = Vec::from_iter(self.before.map(recolor));
        if self.lines.iter().any(|line| line.factor > 1) {
            stages.push(Box::new(move |src, dst| self.run_small(src, dst, origin)));
        } else {
            stages.extend(self.filters(src));
        }
        stages.extend(self.after.map(recolor));
        chain::run(src, dst, &stages)
    }

    fn filters(&self, src: &Grid) -> Vec<Stage<'_>> {
        // A tile too small for the fused pass's whole window can still take a slice of a line's.
        let window = |axis: usize| 2 * self.lines[axis].taps.reach(axis) + 8;
        let fusable = |axis: usize| {
            let taps = &self.lines[axis].taps;
            let fits =
                taps.reach(axis) <= fused::MAX_RADIUS && 2 * window(axis) <= src.tiling.tile[axis];
            // Folding can leave a kernel lopsided.
            let symmetric = |line: &Vec<f32>| {
                line.len() == 2 * taps.reach(axis) + 1 && line.iter().eq(line.iter().rev())
            };
            (src.context.uses_compute() && fits)
                .then(|| taps.line(axis))
                .flatten()
                .filter(symmetric)
        };
        if let (Some(across), Some(down)) = (fusable(X), fusable(Y)) {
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

    /// The boxes are laid from the whole array's corner, so that a view gives the same result.
    fn run_small(&self, src: &Grid, dst: &Grid, origin: [i64; 2]) -> Result<()> {
        let (context, size) = (&src.context, src.tiling.size);
        let factor = [X, Y].map(|axis| self.lines[axis].factor);
        let padding = [X, Y].map(|axis| self.lines[axis].padding(axis));
        let lead = [X, Y]
            .map(|a| padding[a] * factor[a] + origin[a].rem_euclid(factor[a] as i64) as usize);
        let shape =
            Shape::from_xy([X, Y].map(|a| (lead[a] + size[a]).div_ceil(factor[a]) + padding[a]));
        let (small, blurred) = (src.floats_like(shape)?, src.floats_like(shape)?);

        let shrink = [X, Y].map(|a| Stretch {
            from: factor[a],
            to: 1,
            shift: -(lead[a] as i64),
        });
        context.as_part(0, 3, || {
            resize::resample(src, &small, shrink, Interpolation::Area, self.border)
        })?;
        context.as_part(1, 3, || chain::run(&small, &blurred, &self.filters(&small)))?;
        let enlarge = [X, Y].map(|a| Stretch {
            from: 1,
            to: factor[a],
            shift: lead[a] as i64,
        });
        context.as_part(2, 3, || {
            resize::resample(&blurred, dst, enlarge, Interpolation::Linear, Border::Clamp)
        })
    }
}
