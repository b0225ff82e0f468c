//! Arrays of indices and counts.

use std::fmt;

use crate::array::{self, AnyArray, DynArray};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::geom::{Along, Shape};
use crate::grid::Grid;
use crate::host;
use crate::limits::MAX_INDEXED;
use crate::primitives::digits::{self, EXACT_IN_A_FLOAT};
use crate::primitives::lanes;

/// An array of whole numbers from 0 up, on the GPU: indices, or counts.
///
/// Unlike floats, they stay exact past 2^24, on every profile. Ops such as [`argsort`](crate::ops::argsort)
/// and [`histogram`](crate::ops::histogram) make one, and [`take`](crate::ops::take) and
/// [`scatter_add`](crate::ops::scatter_add) are steered by one. A kernel reads and writes floats, so there
/// are conversions both ways.
///
/// # Example
/// ```
/// use quadpass::{Along, Context, ops};
///
/// let gpu = Context::new()?;
/// let ages = gpu.upload((1, 3), &[40.0_f32, 9.0, 31.0])?;
/// let order = ops::argsort(&ages, Along::Rows)?;
/// assert_eq!(order.to_vec()?, [1, 2, 0]);
/// assert_eq!(ops::take(&ages, &order, Along::Rows)?.to_vec()?, [9.0, 31.0, 40.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub struct IntArray {
    /// The digits of each channel.
    channels: Vec<Grid>,
    /// Every number is below this.
    bound: u64,
}

impl IntArray {
    /// Copies `numbers`, row by row from the top, into a new array of one channel.
    ///
    /// # Errors
    /// As [`Context::upload`], and [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for a
    /// number past [`MAX_INDEXED`].
    pub fn upload(context: &Context, shape: impl Into<Shape>, numbers: &[usize]) -> Result<Self> {
        let shape = shape.into().validate()?;
        ensure!(
            numbers.len() as u64 == shape.area(),
            InvalidArgument,
            "an array of {shape} has {} elements, but {} numbers were given",
            shape.area(),
            numbers.len()
        );
        let numbers = numbers.iter().map(|&number| number as u64);
        let largest = numbers.clone().max().unwrap_or(0);
        ensure!(
            largest <= MAX_INDEXED,
            LimitExceeded,
            "the number {largest} is past the limit of {MAX_INDEXED} for an index"
        );
        let grid = digits::upload(context, shape, numbers, largest + 1)?;
        Ok(Self::new(vec![grid], largest + 1))
    }

    /// The numbers that an array of floats holds, such as indices that a kernel has worked out. It
    /// waits for the GPU, to check them.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) unless every value is a whole
    /// number from 0 to 2^24.
    pub fn from_floats(src: &dyn AnyArray) -> Result<Self> {
        let src = array::grid_of(src)?;
        let channels = src.context.in_passes(4 * src.channels(), || {
            lanes::each_plane(src, |plane| {
                let bound = largest_of_floats(plane)? + 1;
                Ok((digits::split(plane, 0, bound)?, bound))
            })
        })?;
        let bound = channels.iter().fold(0, |most, (_, bound)| most.max(*bound));
        Ok(Self::new(
            channels.into_iter().map(|(grid, _)| grid).collect(),
            bound,
        ))
    }

    /// The numbers as floats, for a kernel or an op to read.
    ///
    /// # Errors
    /// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) if one is past 2^24, and so might
    /// be rounded.
    pub fn to_floats(&self) -> Result<DynArray> {
        let grid = self.context().in_passes(2 * self.channels(), || {
            if let Some(largest) = self.largest_from(EXACT_IN_A_FLOAT + 1)? {
                return Err(error!(
                    LimitExceeded,
                    "these numbers go up to {largest}, but a float is exact only up to {EXACT_IN_A_FLOAT}"
                ));
            }
            let planes = self.channels.iter().map(|numbers| digits::offsets(numbers, 0));
            lanes::merge(planes.collect::<Result<_>>()?)
        })?;
        Ok(array::holding(grid))
    }

    /// Waits for the GPU and returns the numbers, row by row, with each element's channels side by side.
    ///
    /// # Errors
    /// As [`Array2::to_vec`](crate::Array2::to_vec).
    pub fn to_vec(&self) -> Result<Vec<usize>> {
        let _gl = self.context().enter()?;
        let mut all = host::zeroed::<usize>(self.shape().len()? * self.channels())?;
        for (channel, grid) in self.channels.iter().enumerate() {
            let own = all[channel..].iter_mut().step_by(self.channels());
            for (slot, number) in own.zip(digits::read(grid, grid.rect(), grid.channels())?) {
                *slot = number as usize;
            }
        }
        Ok(all)
    }

    /// The rows and columns.
    pub fn shape(&self) -> Shape {
        self.channels[0].shape()
    }

    /// The numbers in one element: one for each channel of the array that they were found in.
    pub fn channels(&self) -> usize {
        self.channels.len()
    }

    /// The context that it lives in.
    pub fn context(&self) -> &Context {
        &self.channels[0].context
    }

    pub(crate) fn new(channels: Vec<Grid>, bound: u64) -> Self {
        Self { channels, bound }
    }

    pub(crate) fn digits(&self, channel: usize) -> &Grid {
        &self.channels[channel]
    }

    /// Refuses numbers that are not all places in a line of an array of `shape`.
    pub(crate) fn ensure_inside(&self, shape: Shape, along: Along) -> Result<()> {
        let len = along.len(shape);
        let Some(largest) = self.largest_from(len)? else {
            return Ok(());
        };
        let line = match along {
            Along::Rows => "a row of ",
            Along::Columns => "a column of ",
            Along::All => "",
        };
        Err(error!(
            InvalidArgument,
            "the index {largest} is outside {line}an array of {shape}, whose last is {}",
            len - 1
        ))
    }

    /// The largest number, if it is `bound` or more. It waits for the GPU unless that cannot be so.
    fn largest_from(&self, bound: u64) -> Result<Option<u64>> {
        let mut largest = None;
        if self.bound > bound {
            for numbers in &self.channels {
                largest = largest.max(digits::largest_from(numbers, bound)?);
            }
        }
        Ok(largest)
    }
}

fn largest_of_floats(plane: &Grid) -> Result<u64> {
    let largest = digits::largest_whole(plane)?.ok_or_else(|| {
        error!(
            InvalidArgument,
            "an index must be a whole number from 0 up, but one of these is negative, a fraction or NaN"
        )
    })?;
    ensure!(
        largest <= EXACT_IN_A_FLOAT as f64,
        InvalidArgument,
        "one of these floats is {largest:e}, but past {EXACT_IN_A_FLOAT} a float cannot tell one index from the next"
    );
    Ok(largest as u64)
}

impl fmt::Debug for IntArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IntArray({}x{})", self.shape(), self.channels())
    }
}
