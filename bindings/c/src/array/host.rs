//! Transfers between arrays and the caller's memory.

use std::ffi::c_void;

use quadpass::{DynArray, HostView, HostViewMut, Sample, Shape};

use super::region::{qp_region, region_of};
use super::{ArrayMut, input, output, qp_array};
use crate::boundary::{args, call, create};
use crate::choices::unknown;
use crate::context::{self, ContextMut};
use crate::status::{Result, ensure, qp_status};

/// One of the `QP_SAMPLE_` constants: the type of the numbers in your memory.
pub type qp_sample = i32;

/// `float`.
pub const QP_SAMPLE_F32: qp_sample = 600;
/// `uint8_t`, which stands for 0 to 1. A read clamps to that range and rounds.
pub const QP_SAMPLE_U8: qp_sample = 601;
/// `uint16_t`, which stands for 0 to 1. A read clamps to that range and rounds.
pub const QP_SAMPLE_U16: qp_sample = 602;

/// How the caller's memory is laid out, before any check.
struct Buffer {
    shape: Shape,
    channels: usize,
    bytes: usize,
    row_bytes: usize,
}

impl Buffer {
    /// Converts the length and the stride from bytes, as C counts them, to samples, as Rust does.
    fn in_samples<S>(&self) -> Result<(usize, usize)> {
        let size = size_of::<S>();
        for (name, bytes) in [("bytes", self.bytes), ("row_bytes", self.row_bytes)] {
            ensure!(
                bytes.is_multiple_of(size),
                "{name} is {bytes}, which is no whole number of samples of {size} bytes"
            );
        }
        Ok((self.bytes / size, self.row_bytes / size))
    }

    /// # Safety
    /// `data` is null, or points to `self.bytes` bytes that last, unchanged, for `'a`.
    unsafe fn view<'a>(&self, sample: qp_sample, data: *const c_void) -> Result<HostView<'a>> {
        let view_as = match sample {
            QP_SAMPLE_F32 => Self::view_as::<f32>,
            QP_SAMPLE_U8 => Self::view_as::<u8>,
            QP_SAMPLE_U16 => Self::view_as::<u16>,
            _ => return Err(unknown(sample, "QP_SAMPLE_")),
        };
        // SAFETY: the caller's promise is the same.
        unsafe { view_as(self, data) }
    }

    unsafe fn view_as<'a, S: Sample>(&self, data: *const c_void) -> Result<HostView<'a>> {
        let (count, stride) = self.in_samples::<S>()?;
        // SAFETY: these are the bytes that the caller of `view` vouches for.
        let samples = unsafe { args::list(data.cast::<S>(), count, "data") }?;
        Ok(match stride {
            0 => HostView::interleaved(self.shape, self.channels, samples),
            _ => HostView::strided(self.shape, self.channels, stride, samples),
        }?)
    }

    /// # Safety
    /// `data` is null, or points to `self.bytes` bytes that nothing else uses for `'a`.
    unsafe fn view_mut<'a>(&self, sample: qp_sample, data: *mut c_void) -> Result<HostViewMut<'a>> {
        let view_as = match sample {
            QP_SAMPLE_F32 => Self::view_mut_as::<f32>,
            QP_SAMPLE_U8 => Self::view_mut_as::<u8>,
            QP_SAMPLE_U16 => Self::view_mut_as::<u16>,
            _ => return Err(unknown(sample, "QP_SAMPLE_")),
        };
        // SAFETY: the caller's promise is the same.
        unsafe { view_as(self, data) }
    }

    unsafe fn view_mut_as<'a, S: Sample>(&self, data: *mut c_void) -> Result<HostViewMut<'a>> {
        let (count, stride) = self.in_samples::<S>()?;
        // SAFETY: these are the bytes that the caller of `view_mut` vouches for.
        let samples = unsafe { args::list_mut(data.cast::<S>(), count, "data") }?;
        Ok(match stride {
            0 => HostViewMut::interleaved(self.shape, self.channels, samples),
            _ => HostViewMut::strided(self.shape, self.channels, stride, samples),
        }?)
    }
}

/// Makes an array from your memory, which has it row by row, with each element's channels side by side.
///
/// `bytes` is the size of the memory at `data`, and `row_bytes` the distance from the start of one row to
/// the start of the next. What lies between the rows is not touched. If `row_bytes` is 0 there is nothing
/// between them, and `bytes` must be exactly their size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_array_upload(
    context: ContextMut,
    rows: usize,
    cols: usize,
    channels: usize,
    sample: qp_sample,
    data: *const c_void,
    bytes: usize,
    row_bytes: usize,
    out: Option<&mut *mut qp_array>,
) -> qp_status {
    create("qp_array_upload", out, || {
        let context = context::get(context)?;
        let shape = Shape::new(rows, cols);
        let buffer = Buffer {
            shape,
            channels,
            bytes,
            row_bytes,
        };
        // SAFETY: the caller vouches for the data.
        let view = unsafe { buffer.view(sample, data) }?;
        Ok(qp_array::new(context, DynArray::upload(context, view)?))
    })
}

/// Overwrites a region of an array, or all of it if `region` is NULL. Your memory holds just that
/// region, and is described as for `qp_array_upload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_array_write(
    array: ArrayMut,
    region: Option<&qp_region>,
    sample: qp_sample,
    data: *const c_void,
    bytes: usize,
    row_bytes: usize,
) -> qp_status {
    call("qp_array_write", || {
        let mut array = output(array, "array")?;
        let region = region_of(array.shape(), region)?;
        let buffer = Buffer {
            shape: region.shape(),
            channels: array.channels(),
            bytes,
            row_bytes,
        };
        // SAFETY: the caller vouches for the data.
        let view = unsafe { buffer.view(sample, data) }?;
        Ok(array.write_region(region, view)?)
    })
}

/// Waits for the GPU and reads a region of an array, or all of it if `region` is NULL. Your memory takes
/// just that region, and is described as for `qp_array_upload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_array_read(
    array: Option<&qp_array>,
    region: Option<&qp_region>,
    sample: qp_sample,
    data: *mut c_void,
    bytes: usize,
    row_bytes: usize,
) -> qp_status {
    call("qp_array_read", || {
        let array = input(array, "array")?;
        let region = region_of(array.shape(), region)?;
        let buffer = Buffer {
            shape: region.shape(),
            channels: array.channels(),
            bytes,
            row_bytes,
        };
        // SAFETY: the caller vouches for the data.
        let view = unsafe { buffer.view_mut(sample, data) }?;
        Ok(array.read_region_into(region, view)?)
    })
}
