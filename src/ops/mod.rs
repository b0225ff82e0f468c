//! The built-in operations. `docs/operations.md` defines each, with its tolerance.
//!
//! An op queues its work and returns; only a reduction, which gives a number, waits for the GPU.
//! Each comes in a form that allocates its result and an `_into` form that overwrites an array. Each is
//! also a method of [`DynArray`](crate::DynArray), and of [`Stream`](crate::Stream).
//!
//! Beyond the errors that it lists, any op can fail with
//! [`OutOfMemory`](crate::ErrorKind::OutOfMemory), [`Cancelled`](crate::ErrorKind::Cancelled) or
//! [`ContextLost`](crate::ErrorKind::ContextLost), and refuses arrays of different contexts and an
//! output of the wrong shape as [`InvalidArgument`](crate::ErrorKind::InvalidArgument).

mod arrange;
pub(crate) mod blur;
mod correlate;
pub(crate) mod matmul;
mod reduce;
mod resize;
pub(crate) mod sobel;
mod transpose;

pub use arrange::{fill, paste, reshape};
pub use blur::{blur, blur_into};
pub use correlate::{correlate, correlate_into, correlate_separable, correlate_separable_into};
pub use matmul::{matmul, matmul_into, matmul_with};
pub use reduce::{max, mean, min, sum};
pub use resize::{resize, resize_into};
pub use sobel::{sobel, sobel_into};
pub use transpose::{transpose, transpose_into};
