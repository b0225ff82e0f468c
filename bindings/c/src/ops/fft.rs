//! The fast Fourier transform.

use quadpass::{DynArray, ops};

use crate::array::{self, ArrayMut, qp_array, replace};
use crate::boundary::call;
use crate::choices::{self, qp_along};
use crate::status::{Result, ensure, qp_status};

/// The body of a transform.
fn transform(
    src: Option<&qp_array>,
    dst: ArrayMut,
    op: impl FnOnce(&DynArray) -> quadpass::Result<DynArray>,
) -> Result<()> {
    let src = array::get(src, "src")?;
    // This comes first, or `replace` would blame a `dst` that rightly has two.
    let channels = src.read().channels();
    ensure!(
        channels == 2,
        "src must have two channels, the real and the imaginary part, but has {channels}; for real \
         data, give qp_evaluate the expression vec2(x, 0) first"
    );
    replace(src, dst, src.shape(), op)
}

/// Writes the discrete Fourier transform of each line, of any length, with NumPy's signs. An element's
/// two channels are its real and its imaginary part.
#[unsafe(no_mangle)]
pub extern "C" fn qp_fft(src: Option<&qp_array>, dst: ArrayMut, along: qp_along) -> qp_status {
    call("qp_fft", || {
        let along = choices::along(along)?;
        transform(src, dst, |src| ops::fft(src, along))
    })
}

/// Undoes `qp_fft`. It is this one that divides by the length of a line.
#[unsafe(no_mangle)]
pub extern "C" fn qp_ifft(src: Option<&qp_array>, dst: ArrayMut, along: qp_along) -> qp_status {
    call("qp_ifft", || {
        let along = choices::along(along)?;
        transform(src, dst, |src| ops::ifft(src, along))
    })
}

/// Writes the 2-D transform: `qp_fft` along the rows, and then along the columns.
#[unsafe(no_mangle)]
pub extern "C" fn qp_fft2(src: Option<&qp_array>, dst: ArrayMut) -> qp_status {
    call("qp_fft2", || transform(src, dst, ops::fft2))
}

/// Undoes `qp_fft2`.
#[unsafe(no_mangle)]
pub extern "C" fn qp_ifft2(src: Option<&qp_array>, dst: ArrayMut) -> qp_status {
    call("qp_ifft2", || transform(src, dst, ops::ifft2))
}
