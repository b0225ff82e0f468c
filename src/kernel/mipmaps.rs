//! An array and its halvings, in one texture.
//!
//! GL's own mipmaps would average the packed lanes and bytes of our texels, and ES 2.0 has none for
//! most sizes. So the levels lie below one another, where `glsl/lib/user_sampler.glsl` finds them.

use crate::array::{AnyArray, Array2};
use crate::error::{Result, ensure};
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::Grid;
use crate::host::Element;
use crate::layout::Layout;
use crate::ops::resize::{self, Interpolation};
use crate::passes::color::Recolor;
use crate::private::Private;

/// A copy of an array with ever smaller versions of it, for a [`Sampler`](super::Sampler)'s level of
/// detail. Each level is the area average of the one before at half the size, rounded down, until
/// one element is left. Bind it with [`Call::bind_mipmaps`](super::Call::bind_mipmaps).
#[derive(Debug)]
pub struct Mipmaps {
    pub(super) grid: Grid,
    shape: Shape,
}

impl Mipmaps {
    /// Builds the levels on the GPU, averaging the values as they are stored.
    ///
    /// # Errors
    /// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) unless an array twice as high fits
    /// in one texture; and those of every [op](crate::ops).
    pub fn new<T: Element>(array: &Array2<T>) -> Result<Self> {
        Self::build(array, false)
    }

    /// As [`new`](Self::new), for a sampler that decodes sRGB: the levels are averaged in linear light.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn srgb<T: Element>(array: &Array2<T>) -> Result<Self> {
        Self::build(array, true)
    }

    /// The shape of level 0.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How many levels there are, the array itself included.
    pub fn levels(&self) -> usize {
        halvings(self.shape.rows.max(self.shape.cols))
    }

    /// What the shader needs to find a level.
    pub(super) fn uniform(&self) -> [i64; 2] {
        [self.levels() - 1, halvings(self.shape.rows)].map(|n| n as i64)
    }

    fn build(array: &dyn AnyArray, srgb: bool) -> Result<Self> {
        let (base, shape) = (array.untyped(Private).grid()?, array.shape());
        let (context, levels) = (&base.context, halvings(shape.rows.max(shape.cols)));
        let (whole, side) = (
            place(shape, levels - 1)[Y].end,
            context.caps().limits.texture_size,
        );
        let most = Shape::new(
            side / 2,
            Layout::packed(context.floats(), base.channels()).columns(side),
        );
        ensure!(
            whole <= side && shape.cols <= most.cols,
            LimitExceeded,
            "all the levels of a mipmap must fit in one texture, which here allows an array of {most}; this one is {shape}"
        );
        let _gl = context.enter()?;
        let grid = base.floats_like(Shape::new(whole, shape.cols))?;
        // The hardware's filter may touch the gaps, and no weight is small enough for a NaN.
        grid.fill([0.0; 4])?;
        grid.copy_from(base.rect(), base, [0, 0])?;

        let recolor = |src: &Grid, from_srgb: bool| {
            let (dst, alpha) = (
                src.floats_like(src.shape())?,
                src.channels().is_multiple_of(2),
            );
            let recolor = Recolor {
                alpha,
                from_srgb,
                to_srgb: !from_srgb,
                ..Recolor::default()
            };
            recolor.run(src, &dst).map(|()| dst)
        };
        let mut finer = srgb.then(|| recolor(base, true)).transpose()?;
        for rect in (1..levels).map(|level| place(shape, level)) {
            let level = base.floats_like(Shape::new(rect[Y].len(), rect[X].len()))?;
            resize::run(finer.as_ref().unwrap_or(base), &level, Interpolation::Area)?;
            let encoded = srgb.then(|| recolor(&level, false)).transpose()?;
            grid.copy_from(rect, encoded.as_ref().unwrap_or(&level), [0, 0])?;
            finer = Some(level);
        }
        Ok(Self { grid, shape })
    }
}

/// How many halvings take `side` to 0.
fn halvings(side: usize) -> usize {
    (usize::BITS - side.leading_zeros()) as usize
}

/// Where a level lies. The rule leaves gaps, but needs no sum over the levels before it.
fn place(shape: Shape, level: usize) -> Rect {
    let top = 2 * (shape.rows - (shape.rows >> level)) + level.saturating_sub(halvings(shape.rows));
    Rect::at([0, top], shape.xy().map(|side| (side >> level).max(1)))
}
