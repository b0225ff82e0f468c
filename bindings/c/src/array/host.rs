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
pub type qp_sample_type = i32;

/// `float`.
pub const QP_SAMPLE_F32: qp_sample_type = 600;
/// `uint8_t`, which stands for 0 to 1. A read clamps to that range and rounds.
pub const QP_SAMPLE_U8: qp_sample_type = 601;
/// `uint16_t`, which stands for 0 to 1. A read clamps to that range and rounds.
pub const QP_SAMPLE_U16: qp_sample_type = 602;

#[derive(Clone, Copy)]
enum SampleType {
    F32,
    U8,
    U16,
}

/// How elements lie in the caller's memory. C gives it in bytes, and Rust takes it in samples.
struct Layout {
    shape: Shape,
    channels: usize,
    sample_type: SampleType,
    /// The samples in all of the memory.
    count: usize,
    /// The samples from the start of one row to the start of the next.
    stride: usize,
}

impl Layout {
    /// Checks the caller's description. The library would too, but its messages count samples.
    fn new(
        shape: Shape,
        channels: usize,
        sample_type: qp_sample_type,
        bytes: usize,
        row_bytes: usize,
    ) -> Result<Self> {
        let (sample_type, sample_bytes) = match sample_type {
            QP_SAMPLE_F32 => (SampleType::F32, size_of::<f32>()),
            QP_SAMPLE_U8 => (SampleType::U8, size_of::<u8>()),
            QP_SAMPLE_U16 => (SampleType::U16, size_of::<u16>()),
            other => return Err(unknown(other, "QP_SAMPLE_")),
        };
        ensure!(
            shape.rows > 0 && shape.cols > 0,
            "an array of {shape} is empty; it needs at least one row and one column"
        );
        ensure!(
            (1..=4).contains(&channels),
            "an array has 1 to 4 channels, not {channels}"
        );
        for (name, size) in [("bytes", bytes), ("row_bytes", row_bytes)] {
            // A negative number that was converted to `size_t` ends up here.
            ensure!(
                size <= isize::MAX as usize,
                "{name} is {size}, which no memory could hold"
            );
            ensure!(
                size.is_multiple_of(sample_bytes),
                "{name} is {size}, which is no whole number of samples of {sample_bytes} bytes"
            );
        }
        ensure_room(shape, channels * sample_bytes, bytes, row_bytes)?;

        let stride = match row_bytes {
            0 => shape.cols * channels,
            _ => row_bytes / sample_bytes,
        };
        Ok(Self {
            shape,
            channels,
            sample_type,
            count: bytes / sample_bytes,
            stride,
        })
    }

    /// # Safety
    /// `data` is null, or points to as many bytes as `new` was told, which last, unchanged, for `'a`.
    unsafe fn view<'a>(&self, data: *const c_void) -> Result<HostView<'a>> {
        let view_as = match self.sample_type {
            SampleType::F32 => Self::view_as::<f32>,
            SampleType::U8 => Self::view_as::<u8>,
            SampleType::U16 => Self::view_as::<u16>,
        };
        // SAFETY: the caller's promise is the same, and the type is the layout's.
        unsafe { view_as(self, data) }
    }

    /// # Safety
    /// As [`Self::view`], and `S` is the layout's type of sample.
    unsafe fn view_as<'a, S: Sample>(&self, data: *const c_void) -> Result<HostView<'a>> {
        // SAFETY: `count` samples of this type are the bytes that the caller vouches for.
        let samples = unsafe { args::list(data.cast::<S>(), self.count, "data") }?;
        let view = HostView::strided(self.shape, self.channels, self.stride, samples)?;
        Ok(view)
    }

    /// # Safety
    /// `data` is null, or points to as many bytes as `new` was told, which nothing else uses for `'a`.
    unsafe fn view_mut<'a>(&self, data: *mut c_void) -> Result<HostViewMut<'a>> {
        let view_as = match self.sample_type {
            SampleType::F32 => Self::view_mut_as::<f32>,
            SampleType::U8 => Self::view_mut_as::<u8>,
            SampleType::U16 => Self::view_mut_as::<u16>,
        };
        // SAFETY: the caller's promise is the same, and the type is the layout's.
        unsafe { view_as(self, data) }
    }

    /// # Safety
    /// As [`Self::view_mut`], and `S` is the layout's type of sample.
    unsafe fn view_mut_as<'a, S: Sample>(&self, data: *mut c_void) -> Result<HostViewMut<'a>> {
        // SAFETY: `count` samples of this type are the bytes that the caller vouches for.
        let samples = unsafe { args::list_mut(data.cast::<S>(), self.count, "data") }?;
        let view = HostViewMut::strided(self.shape, self.channels, self.stride, samples)?;
        Ok(view)
    }
}

/// Refuses memory of this many `bytes` unless it holds the rows of a shape that is not empty.
///
/// The last row needs no padding. So 2x3 elements of 4 bytes, in rows 16 bytes apart, take 16 + 12.
fn ensure_room(shape: Shape, element_bytes: usize, bytes: usize, row_bytes: usize) -> Result<()> {
    // In 128 bits, no product of two sizes can overflow.
    let rows = shape.rows as u128;
    let row = shape.cols as u128 * element_bytes as u128;
    if row_bytes == 0 {
        let needed = rows.saturating_mul(row);
        ensure!(
            bytes as u128 == needed,
            "bytes is {bytes}, but {rows} rows of {row} bytes take exactly {needed}"
        );
        return Ok(());
    }
    ensure!(
        row_bytes as u128 >= row,
        "row_bytes is {row_bytes}, but a row takes {row} bytes, so the rows would overlap"
    );
    let needed = (rows - 1) * row_bytes as u128 + row;
    ensure!(
        bytes as u128 >= needed,
        "bytes is {bytes}, but {rows} rows of {row} bytes that start {row_bytes} apart take at least {needed}"
    );
    Ok(())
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
    sample_type: qp_sample_type,
    data: *const c_void,
    bytes: usize,
    row_bytes: usize,
    out: Option<&mut *mut qp_array>,
) -> qp_status {
    create("qp_array_upload", out, || {
        let context = context::get(context)?;
        let shape = Shape::new(rows, cols);
        let layout = Layout::new(shape, channels, sample_type, bytes, row_bytes)?;
        // SAFETY: the caller vouches for the data.
        let view = unsafe { layout.view(data) }?;
        Ok(qp_array::new(context, DynArray::upload(context, view)?))
    })
}

/// Overwrites a region of an array, or all of it if `region` is NULL. Your memory holds just that
/// region, and is described as for `qp_array_upload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_array_write(
    array: ArrayMut,
    region: Option<&qp_region>,
    sample_type: qp_sample_type,
    data: *const c_void,
    bytes: usize,
    row_bytes: usize,
) -> qp_status {
    call("qp_array_write", || {
        let mut array = output(array, "array")?;
        let region = region_of(array.shape(), region)?;
        let channels = array.channels();
        let layout = Layout::new(region.shape(), channels, sample_type, bytes, row_bytes)?;
        // SAFETY: the caller vouches for the data.
        let view = unsafe { layout.view(data) }?;
        Ok(array.write_region(region, view)?)
    })
}

/// Waits for the GPU and reads a region of an array, or all of it if `region` is NULL. Your memory takes
/// just that region, and is described as for `qp_array_upload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_array_read(
    array: Option<&qp_array>,
    region: Option<&qp_region>,
    sample_type: qp_sample_type,
    data: *mut c_void,
    bytes: usize,
    row_bytes: usize,
) -> qp_status {
    call("qp_array_read", || {
        let array = input(array, "array")?;
        let region = region_of(array.shape(), region)?;
        let channels = array.channels();
        let layout = Layout::new(region.shape(), channels, sample_type, bytes, row_bytes)?;
        // SAFETY: the caller vouches for the data.
        let view = unsafe { layout.view_mut(data) }?;
        Ok(array.read_region_into(region, view)?)
    })
}
