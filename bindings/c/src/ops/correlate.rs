//! Correlation with the caller's weights.

use std::mem::offset_of;

use quadpass::Border;

use crate::array::{ArrayMut, input, output, qp_array};
use crate::boundary::growable::{self, Growable, Options};
use crate::boundary::{args, call};
use crate::choices::{self, QP_BORDER_CLAMP, qp_border};
use crate::status::{Result, qp_status};

/// The settings of `qp_correlate` and `qp_correlate_separable`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_correlate_options {
    /// Set by `qp_correlate_options_init`.
    pub size: usize,
    /// `QP_BORDER_CLAMP` by default.
    pub border: qp_border,
    /// The value of a constant border.
    pub border_value: f32,
}

// SAFETY: it has only numbers, the larger ones first.
unsafe impl Growable for qp_correlate_options {
    const NAME: &str = "qp_correlate_options";
    const FIRST_SIZE: usize = offset_of!(Self, border_value) + size_of::<f32>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_correlate_options {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        border: QP_BORDER_CLAMP,
        border_value: 0.0,
    };
}

impl qp_correlate_options {
    fn border(self) -> Result<Border> {
        choices::border(self.border, self.border_value)
    }
}

/// Fills `options` with the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_correlate_options_init(
    options: *mut qp_correlate_options,
    size: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the size.
    unsafe { growable::init("qp_correlate_options_init", options, size, |_| ()) }
}

/// Correlates each channel with `rows * cols` weights, given row by row. They are not flipped, and the
/// one at row `rows / 2` and column `cols / 2` lies on the element being computed. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_correlate(
    src: Option<&qp_array>,
    dst: ArrayMut,
    weights: *const f32,
    rows: usize,
    cols: usize,
    options: *const qp_correlate_options,
) -> qp_status {
    call("qp_correlate", || {
        // SAFETY: the caller vouches for the weights. A product that saturates is refused as too long.
        let weights = unsafe { args::list(weights, rows.saturating_mul(cols), "weights") }?;
        // SAFETY: the caller vouches for the options.
        let options = unsafe { growable::read(options) }?.unwrap_or(Options::DEFAULT);
        let border = options.border()?;
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        Ok(src.correlate_into(&mut dst, (rows, cols), weights, border)?)
    })
}

/// As `qp_correlate` with the weights `down[row] * across[col]`, in two cheaper passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_correlate_separable(
    src: Option<&qp_array>,
    dst: ArrayMut,
    across: *const f32,
    across_count: usize,
    down: *const f32,
    down_count: usize,
    options: *const qp_correlate_options,
) -> qp_status {
    call("qp_correlate_separable", || {
        // SAFETY: the caller vouches for the weights.
        let across = unsafe { args::list(across, across_count, "across") }?;
        // SAFETY: the same.
        let down = unsafe { args::list(down, down_count, "down") }?;
        // SAFETY: the caller vouches for the options.
        let options = unsafe { growable::read(options) }?.unwrap_or(Options::DEFAULT);
        let border = options.border()?;
        let src = input(src, "src")?;
        let mut dst = output(dst, "dst")?;
        Ok(src.correlate_separable_into(&mut dst, across, down, border)?)
    })
}
