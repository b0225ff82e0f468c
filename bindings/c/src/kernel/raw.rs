//! The description of a compute shader that has its own `main`.

use std::ffi::c_char;
use std::mem::offset_of;
use std::ptr;

use quadpass::RawCompute;

use crate::boundary::args;
use crate::boundary::growable::{self, Growable, Options};
use crate::status::{Result, qp_status};

/// The description of a raw kernel: a compute shader with its own `main`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_raw_compute {
    /// Set by `qp_raw_compute_init`.
    pub size: usize,
    /// The invocations of one workgroup, along x, y and z.
    pub workgroup: [usize; 3],
    /// The output's channels; 1 by default.
    pub channels: usize,
    /// The source of an ordinary kernel that runs where the shader cannot; or NULL.
    pub fallback: *const c_char,
}

// SAFETY: it has only numbers and a raw pointer, all of one size.
unsafe impl Growable for qp_raw_compute {
    const NAME: &str = "qp_raw_compute";
    const FIRST_SIZE: usize = offset_of!(Self, fallback) + size_of::<*const c_char>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_raw_compute {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        workgroup: [1; 3],
        channels: 1,
        fallback: ptr::null(),
    };
}

/// Fills `raw` with workgroups of `x * y * z` invocations, one channel and no fallback. `size` is
/// `sizeof *raw`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_raw_compute_init(
    raw: *mut qp_raw_compute,
    size: usize,
    x: usize,
    y: usize,
    z: usize,
) -> qp_status {
    let adjust = |raw: &mut qp_raw_compute| raw.workgroup = [x, y, z];
    // SAFETY: the caller vouches for the size.
    unsafe { growable::init("qp_raw_compute_init", raw, size, adjust) }
}

/// # Safety
/// `raw` is null or points to such a struct, whose own pointer is null or points to text.
pub(super) unsafe fn convert(raw: *const qp_raw_compute) -> Result<RawCompute> {
    // SAFETY: the caller's promise.
    let raw = args::required(unsafe { growable::read(raw) }?, "raw")?;
    // SAFETY: the caller's promise.
    let fallback = unsafe { args::optional_text(raw.fallback, "fallback") }?;
    let compute = RawCompute::new(raw.workgroup).channels(raw.channels);
    Ok(match fallback {
        Some(source) => compute.fallback("fallback", source),
        None => compute,
    })
}
