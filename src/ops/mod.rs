//! The built-in operations. `docs/operations.md` defines each, with its tolerance.
//!
//! An op queues its work and returns. One that waits for the GPU says so.
//!
//! Blur, Sobel, correlation, matmul, resize and transpose come in a form that allocates the result and an
//! `_into` form that overwrites an array. They, and the reductions that give a number, are also methods of
//! [`DynArray`](crate::DynArray) and of [`Stream`](crate::Stream).
//!
//! Each of the others is one function for [any array](crate::AnyArray), typed or not. It returns a new
//! array, whose memory comes from the context's pool, so a loop of them allocates nothing from the driver.
//!
//! Beyond the errors that it lists, any op can fail with
//! [`OutOfMemory`](crate::ErrorKind::OutOfMemory), [`Cancelled`](crate::ErrorKind::Cancelled) or
//! [`ContextLost`](crate::ErrorKind::ContextLost), and refuses arrays of different contexts and an
//! output of the wrong shape as [`InvalidArgument`](crate::ErrorKind::InvalidArgument).

mod along;
mod arrange;
pub(crate) mod blur;
mod common;
mod correlate;
mod fft;
pub(crate) mod matmul;
mod reduce;
mod resize;
mod scatter;
mod select;
pub(crate) mod sobel;
mod transpose;

pub use along::{argmax, argmin, dot, max_along, mean_along, min_along, scan, sum_along};
pub use arrange::{fill, paste, reshape};
pub use blur::{blur, blur_into};
pub use correlate::{correlate, correlate_into, correlate_separable, correlate_separable_into};
pub use fft::{fft, fft2, ifft, ifft2};
pub use matmul::{matmul, matmul_into, matmul_with};
pub use reduce::{max, mean, min, sum};
pub use resize::{resize, resize_into};
pub use scatter::{deposit, histogram, scatter_add};
pub use select::{argsort, compact, nonzero, sort, take};
pub use sobel::{sobel, sobel_into};
pub use transpose::{transpose, transpose_into};

// An expression runs as a kernel, so it lives with those.
pub use crate::kernel::{evaluate, evaluate_into};
