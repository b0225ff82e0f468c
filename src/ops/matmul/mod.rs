//! The matrix product.

mod product;
mod strassen;

use super::transpose;
use crate::array::{Array2, DynArray};
use crate::error::{Result, ensure};
use crate::exec::Input;
use crate::geom::Shape;
use crate::grid::Grid;

/// The settings of `C = alpha * op(A) * op(B) + beta * C`. The default is the plain product.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MatmulOptions {
    alpha: f32,
    pub(crate) beta: f32,
    pub(crate) transposed: [bool; 2],
    pub(crate) strassen: bool,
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
        let (a, b) = (used(a, self.transposed[0]), used(b, self.transposed[1]));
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

    /// `old` is what `beta` multiplies, if that is not 0.
    pub(crate) fn run(&self, a: &Grid, b: &Grid, dst: &Grid, old: Option<&Grid>) -> Result<()> {
        let context = &dst.context;
        let base = old.map(|old| (Input::point(old), self.beta));
        let shortest = a
            .tiling
            .size
            .into_iter()
            .chain(b.tiling.size)
            .min()
            .unwrap_or(0);
        let multiply = if self.strassen && shortest >= strassen::MIN_SIDE {
            strassen::run
        } else {
            product::run
        };
        // A transpose takes little time beside a product, so it reports no progress of its own.
        let turned = |matrix: &Grid| {
            let turned = matrix.floats_like(matrix.shape().transposed())?;
            context
                .at_part(0, 1, || transpose::run(matrix, &turned, None))
                .map(|()| turned)
        };
        match self.transposed {
            [false, false] => multiply(a, b, dst, self.alpha, base),
            [true, false] => multiply(&turned(a)?, b, dst, self.alpha, base),
            [false, true] => multiply(a, &turned(b)?, dst, self.alpha, base),
            [true, true] => {
                let reversed = dst.floats_like(dst.shape().transposed())?;
                multiply(b, a, &reversed, self.alpha, None)?;
                context.at_part(1, 1, || transpose::run(&reversed, dst, base))
            }
        }
    }
}

/// Returns the product `a * b`.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) unless `a` has as many columns
/// as `b` has rows.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let gpu = Context::new()?;
/// let (a, b) = (gpu.upload((1, 2), &[1.0_f32, 2.0])?, gpu.upload((2, 1), &[3.0_f32, 4.0])?);
/// assert_eq!(ops::matmul(&a, &b)?.to_vec()?, [11.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn matmul(a: &Array2<f32>, b: &Array2<f32>) -> Result<Array2<f32>> {
    matmul_with(a, b, &MatmulOptions::default())
}

/// Returns `alpha * op(a) * op(b)`.
///
/// # Errors
/// As [`matmul`], and if beta is not 0: only [`matmul_into`] has something for it to multiply.
pub fn matmul_with(
    a: &Array2<f32>,
    b: &Array2<f32>,
    options: &MatmulOptions,
) -> Result<Array2<f32>> {
    ensure!(
        options.beta == 0.0,
        InvalidArgument,
        "beta is {}, but a new array has nothing to scale; use matmul_into",
        options.beta
    );
    let (a, b, shape) = operands(a, b, options)?;
    Array2::compute(&a.context, shape, |dst| options.run(a, b, dst, None))
}

/// Sets `c` to `alpha * op(a) * op(b) + beta * c`.
///
/// # Errors
/// As [`matmul`].
pub fn matmul_into(
    a: &Array2<f32>,
    b: &Array2<f32>,
    c: &mut Array2<f32>,
    options: &MatmulOptions,
) -> Result<()> {
    let (a, b, shape) = operands(a, b, options)?;
    if options.beta == 0.0 {
        return c
            .inner
            .overwrite(&a.context, shape, |dst| options.run(a, b, dst, None));
    }
    // A texture cannot be read and written at once, so the result takes the old one's place.
    c.inner.ensure_fits(&a.context, shape)?;
    let (old, _gl) = (c.grid()?, a.context.enter()?);
    let new = old.floats_like(shape)?;
    options.run(a, b, &new, Some(old))?;
    c.inner = DynArray::new(new);
    Ok(())
}

fn operands<'a>(
    a: &'a Array2<f32>,
    b: &'a Array2<f32>,
    options: &MatmulOptions,
) -> Result<(&'a Grid, &'a Grid, Shape)> {
    a.context().ensure_same(b.context(), "the second matrix")?;
    Ok((
        a.grid()?,
        b.grid()?,
        options.output_shape(a.shape(), b.shape())?,
    ))
}
