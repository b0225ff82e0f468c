//! The discrete Fourier transform of complex numbers.
//!
//! Element `k` of the transform of a line `x` of `n` elements is the sum over `j` of
//! `x[j] * w^(j k)`, where the *root* `w` is `exp(-2 pi i / n)`. A fast transform splits that sum
//! by the factors of `n`. A length is *smooth* if they are all small.
//!
//! # The files, in reading order
//!
//! | File | Job |
//! | --- | --- |
//! | `lengths` | Factors a length, and finds a smooth one to pad it to |
//! | `tables` | Works out roots in `f64`, and keeps them on the GPU |
//! | `rounds` | A smooth line in one texture, with a pass for each factor |
//! | `workgroups` | The same in a single pass, with compute shaders |
//! | `multiply` | Multiplies by a table, for the next two |
//! | `four_step` | A smooth line of any length, folded into a matrix |
//! | `bluestein` | Any other length, by way of a smooth one |
//! | `method` | Chooses among those |

mod bluestein;
mod four_step;
mod lengths;
mod method;
mod multiply;
mod rounds;
mod tables;
mod workgroups;

use super::common;
use crate::array::{self, AnyArray};
use crate::error::{Result, ensure};
use crate::geom::Along;
use crate::layout::Layout;

/// The real part and the imaginary part.
const CHANNELS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    Forward,
    Inverse,
}

/// What a table's real parts, and its imaginary parts, are multiplied by as they are read.
type Gain = [f32; 2];

impl Direction {
    /// Tables are made for the forward transform. The inverse takes their conjugates, and in one of
    /// its steps divides by the length. The other steps give a `divisor` of 1.
    fn gain(self, divisor: u64) -> Gain {
        let scale = (1.0 / divisor as f64) as f32;
        match self {
            Self::Forward => [1.0, 1.0],
            Self::Inverse => [scale, -scale],
        }
    }
}

/// Returns the discrete Fourier transform of each line of `src`, as `numpy.fft.fft` does.
///
/// An element's two channels are its real and its imaginary part. A line may have any length, and
/// the result has the shape of `src`, with [`Along::All`] too.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) unless `src` has two channels.
///
/// # Example
/// ```
/// # use quadpass::{ops, Along, Context};
/// let wave = [[1.0_f32, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
/// let spectrum = ops::fft(&Context::new()?.upload((1, 4), &wave)?, Along::Rows)?;
/// assert_eq!(spectrum.to_vec()?, [[0.0, 0.0], [4.0, 0.0], [0.0, 0.0], [0.0, 0.0]]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn fft<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    transform_in_turn(src, along, None, Direction::Forward)
}

/// Undoes [`fft`], as `numpy.fft.ifft` does. It is this one that divides by the length of a line.
///
/// # Errors
/// As [`fft`].
pub fn ifft<A: AnyArray>(src: &A, along: Along) -> Result<A> {
    transform_in_turn(src, along, None, Direction::Inverse)
}

/// Returns the 2-D transform of `src`, as `numpy.fft.fft2` does: [`fft`] along the rows, and then
/// along the columns.
///
/// # Errors
/// As [`fft`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let flat = Context::new()?.upload((3, 5), &[[1.0_f32, 0.0]; 15])?;
/// let spectrum = ops::fft2(&flat)?;
/// assert!((spectrum.to_vec()?[0][0] - 15.0).abs() < 1e-5);
/// assert!((ops::ifft2(&spectrum)?.to_vec()?[7][0] - 1.0).abs() < 1e-5);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn fft2<A: AnyArray>(src: &A) -> Result<A> {
    transform_in_turn(src, Along::Rows, Some(Along::Columns), Direction::Forward)
}

/// Undoes [`fft2`], as `numpy.fft.ifft2` does.
///
/// # Errors
/// As [`fft`].
pub fn ifft2<A: AnyArray>(src: &A) -> Result<A> {
    transform_in_turn(src, Along::Rows, Some(Along::Columns), Direction::Inverse)
}

/// Transforms along `first`, and then along `second` if there is one.
fn transform_in_turn<A: AnyArray>(
    src: &A,
    first: Along,
    second: Option<Along>,
    direction: Direction,
) -> Result<A> {
    let src = array::grid_of(src)?;
    ensure!(
        src.channels() == CHANNELS,
        InvalidArgument,
        "an FFT takes an array of two channels, the real and the imaginary part, but this one has \
         {}; for real data, evaluate the expression vec2(x, 0) first",
        src.channels()
    );
    let context = &src.context;
    let work = || {
        // With 8- and 16-bit samples converted first, every later step meets just one layout.
        let mut floats = None;
        if !src.holds_floats() {
            floats = Some(src.extract(src.rect(), Layout::packed(context.floats(), CHANNELS))?);
        }
        let result = method::transform(floats.as_ref().unwrap_or(src), first, direction)?;
        drop(floats);
        match second {
            Some(second) => method::transform(&result, second, direction),
            None => Ok(result),
        }
    };
    let passes = |along| method::count_passes(context, src.shape(), along);
    let expected = passes(first) + second.map_or(0, passes);
    common::run(src, expected, work).map(array::holding)
}
