//! What a product can be asked for.

use crate::error::{Result, ensure};
use crate::geom::Shape;

/// The settings of `C = alpha * op(A) * op(B) + beta * C`. The default is the plain product.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MatmulOptions {
    pub(super) alpha: f32,
    pub(super) beta: f32,
    pub(super) transposed: [bool; 2],
    pub(super) strassen: bool,
}

impl Default for MatmulOptions {
    fn default() -> Self {
        Self {
            alpha: 1.0,
            beta: 0.0,
            transposed: [false; 2],
            strassen: false,
        }
    }
}

impl MatmulOptions {
    /// The factor of the product.
    pub fn alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// The factor of what the output held before. With 0, the default, that is not read.
    pub fn beta(self, beta: f32) -> Self {
        Self { beta, ..self }
    }

    /// Uses the transpose of the first matrix.
    pub fn transpose_a(self, transpose: bool) -> Self {
        Self {
            transposed: [transpose, self.transposed[1]],
            ..self
        }
    }

    /// Uses the transpose of the second matrix.
    pub fn transpose_b(self, transpose: bool) -> Self {
        Self {
            transposed: [self.transposed[0], transpose],
            ..self
        }
    }

    /// Uses one level of Strassen's method, which saves an eighth of the arithmetic and wins on
    /// large matrices. Its error is bounded by the largest elements of the inputs, not element by
    /// element, and a NaN or infinity may reach outputs that do not depend on it.
    pub fn strassen(self, strassen: bool) -> Self {
        Self { strassen, ..self }
    }

    /// The shape of the product of matrices of these shapes.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if they cannot be multiplied.
    pub fn output_shape(&self, a: Shape, b: Shape) -> Result<Shape> {
        let used = |shape: Shape, transposed: bool| {
            if transposed {
                shape.transposed()
            } else {
                shape
            }
        };
        let a = used(a, self.transposed[0]);
        let b = used(b, self.transposed[1]);
        ensure!(
            a.cols == b.rows,
            InvalidArgument,
            "cannot multiply {a} by {b}{}: the first has {} columns but the second has {} rows",
            if self.transposed.contains(&true) {
                ", as transposed"
            } else {
                ""
            },
            a.cols,
            b.rows
        );
        Shape::new(a.rows, b.cols).validate()
    }
}
