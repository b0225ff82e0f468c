//! Swapping rows and columns.

use crate::array::{Array2, DynArray};
use crate::error::Result;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::{Element, HostView, HostViewMut};
use crate::op::{self, Corners, Op};
use crate::passes::transpose;
use crate::plan::Footprint;
use crate::stream::{Stream, Summary};

struct Transpose;

impl Op for Transpose {
    fn shape(&self, input: Shape) -> Shape {
        input.transposed()
    }

    fn reach(&self) -> Footprint {
        transpose::footprint()
    }

    fn run(&self, src: &Grid, dst: &Grid, _: Corners) -> Result<()> {
        transpose::run(src, dst, None)
    }
}

/// Returns `src` with its rows as columns.
///
/// # Errors
/// Only those of every op.
pub fn transpose<T: Element>(src: &Array2<T>) -> Result<Array2<T>> {
    src.inner.transpose().map(Array2::wrap)
}

/// As [`transpose`], into `dst`.
///
/// # Errors
/// Only those of every op.
pub fn transpose_into<T: Element>(src: &Array2<T>, dst: &mut Array2<T>) -> Result<()> {
    src.inner.transpose_into(&mut dst.inner)
}

impl DynArray {
    /// As [`ops::transpose`](transpose), with its errors.
    pub fn transpose(&self) -> Result<Self> {
        op::allocate(&Transpose, self)
    }

    /// As [`ops::transpose_into`](transpose_into), with its errors.
    pub fn transpose_into(&self, dst: &mut Self) -> Result<()> {
        op::overwrite(&Transpose, self, dst)
    }
}

impl Stream {
    /// As [`ops::transpose_into`](transpose_into).
    pub fn transpose(&self, src: HostView<'_>, dst: HostViewMut<'_>) -> Result<Summary> {
        self.apply(&Transpose, src, dst)
    }
}
