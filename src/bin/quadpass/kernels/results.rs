//! Arrays in host memory for a kernel's results.

use anyhow::Result;
use quadpass::{DynArray, Shape};

use crate::files::{Data, Depth, Origin, Samples};

/// Reads an array back as floats.
pub fn download(array: &DynArray, origin: Origin) -> Result<Data> {
    let mut data = zeros(array.shape(), array.channels(), Depth::F32, origin)?;
    array.read_into(data.view_mut()?)?;
    Ok(data)
}

/// An array in host memory, or an error where `vec!` would abort.
pub fn zeros(shape: Shape, channels: usize, depth: Depth, origin: Origin) -> Result<Data> {
    let count = shape.rows as u64 * shape.cols as u64 * channels as u64;
    Ok(Data {
        rows: shape.rows,
        cols: shape.cols,
        channels,
        samples: Samples::zeros(depth, count)?,
        origin,
    })
}
