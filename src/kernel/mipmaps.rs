//! An array and its halvings, in one grid.
//!
//! GL's own mipmaps would average the packed lanes and bytes of our texels, and ES 2.0 has none for
//! most sizes. So the levels lie below one another, where `glsl/lib/user_sampler.glsl` finds them.

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::geom::{Rect, Shape, Y};
use crate::grid::Grid;
use crate::host::Element;
use crate::passes::color::Recolor;
use crate::passes::resample::{Interpolation, Resample};

/// A copy of an array with ever smaller versions of it, for a [`Sampler`](super::Sampler)'s level of
/// detail. Each level is the area average of the one before at half the size, rounded down, until
/// one element is left. Bind it with [`Call::bind_mipmaps`](super::Call::bind_mipmaps).
#[derive(Debug)]
pub struct Mipmaps {
    pub(super) grid: Grid,
    shape: Shape,
}

impl DynArray {
    /// As [`Mipmaps::new`], with its errors.
    pub fn mipmaps(&self) -> Result<Mipmaps> {
        Mipmaps::build(self.grid()?, false)
    }

    /// As [`Mipmaps::srgb`], with its errors.
    pub fn srgb_mipmaps(&self) -> Result<Mipmaps> {
        Mipmaps::build(self.grid()?, true)
    }
}

impl Mipmaps {
    /// Builds the levels on the GPU, averaging the values as they are stored.
    ///
    /// # Errors
    /// Those of every [op](crate::ops). The levels take the room of an array twice as high.
    pub fn new<T: Element>(array: &Array2<T>) -> Result<Self> {
        array.as_dyn().mipmaps()
    }

    /// As [`new`](Self::new), for a sampler that decodes sRGB: the levels are averaged in linear light.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn srgb<T: Element>(array: &Array2<T>) -> Result<Self> {
        array.as_dyn().srgb_mipmaps()
    }

    /// The shape of level 0.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// How many levels there are, the array itself included.
    pub fn levels(&self) -> usize {
        level_count(self.shape)
    }

    /// What the shader needs to find a level: the last one's number, and how many come before the
    /// height runs out.
    pub(super) fn uniform(&self) -> [i64; 2] {
        [self.levels() - 1, halvings(self.shape.rows)].map(|n| n as i64)
    }

    fn build(base: &Grid, srgb: bool) -> Result<Self> {
        let context = &base.context;
        let shape = base.shape();
        let levels = level_count(shape);
        let height = place(shape, levels - 1)[Y].end;

        let _gl = context.enter()?;
        let grid = base.floats_like(Shape::new(height, shape.cols))?;
        // The hardware's filter may touch the gaps, and no weight is small enough for a NaN.
        grid.fill([0.0; 4])?;
        grid.copy_from(base.rect(), base, [0, 0])?;

        // The last level, in linear light. None stands for the base itself.
        let mut finer = srgb.then(|| recolored(base, true)).transpose()?;
        for level in 1..levels {
            let rect = place(shape, level);
            let src = finer.as_ref().unwrap_or(base);
            let halved = base.floats_like(Shape::from_xy(rect.size()))?;
            Resample::between(src.shape(), halved.shape(), Interpolation::Area)
                .run(src, &halved)?;
            let encoded = srgb.then(|| recolored(&halved, false)).transpose()?;
            grid.copy_from(rect, encoded.as_ref().unwrap_or(&halved), [0, 0])?;
            finer = Some(halved);
        }
        Ok(Self { grid, shape })
    }
}

/// A copy of `src` that is decoded from sRGB, or else encoded to it.
fn recolored(src: &Grid, from_srgb: bool) -> Result<Grid> {
    let recolor = Recolor {
        alpha: src.channels().is_multiple_of(2),
        from_srgb,
        to_srgb: !from_srgb,
        ..Recolor::default()
    };
    let dst = src.floats_like(src.shape())?;
    recolor.run(src, &dst)?;
    Ok(dst)
}

/// The levels go on until the longer side has run out.
fn level_count(shape: Shape) -> usize {
    halvings(shape.rows.max(shape.cols))
}

/// How many halvings take `side` to 0.
fn halvings(side: usize) -> usize {
    (usize::BITS - side.leading_zeros()) as usize
}

/// Where a level lies. The rule leaves gaps, but needs no sum over the levels before it.
///
/// Levels of 10, 5, 2 and 1 rows start at rows 0, 10, 16 and 18. Once the height has run out, each
/// further level takes one more row.
fn place(shape: Shape, level: usize) -> Rect {
    let top = 2 * (shape.rows - (shape.rows >> level)) + level.saturating_sub(halvings(shape.rows));
    Rect::at([0, top], shape.xy().map(|side| (side >> level).max(1)))
}
