//! The one description of an op that makes an array from an array.
//!
//! An op says what its result looks like, what it reads, what it holds meanwhile, and how it runs.
//! All its public forms follow from that: [`allocate`] and [`overwrite`] for arrays on the GPU,
//! typed or not, and `Stream::apply` for arrays in host memory.

use crate::array::DynArray;
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::geom::Shape;
use crate::grid::{Grid, Outline};
use crate::plan::Footprint;

/// An op whose settings have been checked, and worked out for an input of one shape.
pub(crate) trait Op: Sized {
    /// The result's shape.
    fn shape(&self, input: Shape) -> Shape {
        input
    }

    /// The result's channels.
    fn channels(&self, input: usize) -> usize {
        input
    }

    /// Which elements of the input an element of the result reads.
    fn reach(&self) -> Footprint;

    /// What a read outside the input finds.
    fn border(&self) -> Border {
        Border::Clamp
    }

    /// The most bytes that [`run`](Self::run) holds in arrays of its own, for grids like these.
    fn scratch(&self, _src: Outline<'_>, _dst: Outline<'_>) -> u64 {
        0
    }

    /// Overwrites `dst` from `src`, treating the edges of `src` as those of the input.
    ///
    /// In a stream, `src` is only a view of the input. Along an axis that the op does not scale,
    /// `dst` is then as long as `src`, and the stream drops the rim that the false edges spoil. So
    /// most ops can ignore `corners`.
    fn run(&self, src: &Grid, dst: &Grid, corners: Corners) -> Result<()>;

    /// Two ops that each reach along one axis only, and make this one when run in turn. A stream
    /// falls back on them when no block is large enough for the whole reach.
    fn split(&self) -> Option<[Self; 2]> {
        None
    }
}

/// Where the first elements of two grids lie in the whole input and the whole result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corners {
    pub src: [i64; 2],
    pub dst: [i64; 2],
}

impl Corners {
    /// The grids are the whole arrays.
    pub const WHOLE: Self = Self {
        src: [0, 0],
        dst: [0, 0],
    };
}

/// Runs `op` into a new array.
pub(crate) fn allocate(op: &impl Op, src: &DynArray) -> Result<DynArray> {
    let grid = src.grid()?;
    let shape = op.shape(src.shape());
    let channels = op.channels(src.channels());
    DynArray::compute(src.context(), shape, channels, |dst| {
        op.run(grid, dst, Corners::WHOLE)
    })
}

/// Runs `op` into an array that has the result's shape and channels.
pub(crate) fn overwrite(op: &impl Op, src: &DynArray, dst: &mut DynArray) -> Result<()> {
    let grid = src.grid()?;
    ensure_channels(op, src.channels(), dst.channels())?;
    dst.overwrite(src.context(), op.shape(src.shape()), |dst| {
        op.run(grid, dst, Corners::WHOLE)
    })
}

/// Refuses an output whose channels are not the result's.
pub(crate) fn ensure_channels(op: &impl Op, input: usize, output: usize) -> Result<()> {
    ensure!(
        op.channels(input) == output,
        InvalidArgument,
        "the input has {input} channels, but the output has {output}"
    );
    Ok(())
}
