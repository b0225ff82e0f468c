//! The ops of [`quadpass::ops`].
//!
//! An op whose result is floats overwrites an array of the caller's, so a frame's work makes no handle.
//! One whose result is whole numbers, or has a length that only the op can tell, returns a new array.

pub mod blur;

pub mod sobel;

pub mod correlate;

pub mod matmul;

pub mod arrange;

pub mod evaluate;

pub mod reduce;

pub mod select;

pub mod scatter;

pub mod fft;
