//! The matrix product.

mod exams;
mod options;
mod product;
mod strassen;

pub use options::MatmulOptions;

use crate::array::{Array2, DynArray};
use crate::error::{Result, ensure};
use crate::exec::Input;
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{HostView, HostViewMut};
use crate::passes::transpose;
use crate::stream::{self, Before, Product, Stream, Summary};

/// The description of a product, from which all its forms follow.
struct Matmul<'a>(&'a MatmulOptions);

impl Matmul<'_> {
    fn uses_strassen(&self, factors: [Outline<'_>; 2]) -> bool {
        let mut sides = factors.iter().flat_map(|factor| factor.size);
        self.0.strassen && sides.all(|side| side >= strassen::MIN_SIDE)
    }
}

impl Product for Matmul<'_> {
    fn transposed(&self) -> [bool; 2] {
        self.0.transposed
    }

    fn reads_output(&self) -> bool {
        self.0.beta != 0.0
    }

    fn scratch(&self, [a, b]: [Outline<'_>; 2], dst: Outline<'_>) -> u64 {
        let turned = |matrix: Outline<'_>| [matrix.size[Y], matrix.size[X]];
        // The one matrix that is turned, and the factors and the result as they are multiplied.
        let (copy, sizes) = match self.0.transposed {
            [false, false] => (None, [a.size, b.size, dst.size]),
            [true, false] => (Some(turned(a)), [turned(a), b.size, dst.size]),
            [false, true] => (Some(turned(b)), [a.size, turned(b), dst.size]),
            [true, true] => (Some(turned(dst)), [b.size, a.size, turned(dst)]),
        };
        let mut bytes = copy.map_or(0, |size| dst.floats_like(size).bytes());
        if self.uses_strassen([a, b]) {
            bytes += strassen::scratch(dst.context, sizes);
        }
        bytes
    }

    fn run(&self, [a, b]: [&Grid; 2], dst: &Grid, before: Before<'_>) -> Result<()> {
        let context = &dst.context;
        let MatmulOptions { alpha, beta, .. } = *self.0;
        let base = match before {
            Before::Output(old) => old.map(|old| (Input::point(old), beta)),
            Before::Sum(sum) => Some((Input::point(sum), 1.0)),
        };
        let multiply = if self.uses_strassen([a.outline(), b.outline()]) {
            strassen::run
        } else {
            product::run
        };
        // A transpose takes little time beside a product, so it reports no progress of its own.
        let turned = |matrix: &Grid| context.at_part(0, 1, || transpose::transposed(matrix));
        match self.0.transposed {
            [false, false] => multiply(a, b, dst, alpha, base),
            [true, false] => multiply(&turned(a)?, b, dst, alpha, base),
            [false, true] => multiply(a, &turned(b)?, dst, alpha, base),
            [true, true] => {
                // The product of two transposes is the transpose of the reversed product.
                let reversed = dst.floats_like(dst.shape().transposed())?;
                multiply(b, a, &reversed, alpha, None)?;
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
    a.inner.matmul(&b.inner, options).map(Array2::wrap)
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
    a.inner.matmul_into(&b.inner, &mut c.inner, options)
}

impl DynArray {
    /// As [`ops::matmul_with`](matmul_with), with this array as the first factor.
    ///
    /// # Errors
    /// As that, and if an array has more than one channel.
    pub fn matmul(&self, b: &Self, options: &MatmulOptions) -> Result<Self> {
        ensure!(
            options.beta == 0.0,
            InvalidArgument,
            "beta is {}, but a new array has nothing to scale; use matmul_into",
            options.beta
        );
        let (factors, shape) = operands(self, b, options)?;
        Self::compute(self.context(), shape, 1, |dst| {
            Matmul(options).run(factors, dst, Before::Output(None))
        })
    }

    /// As [`ops::matmul_into`](matmul_into), with this array as the first factor.
    ///
    /// # Errors
    /// As that, and if an array has more than one channel.
    pub fn matmul_into(&self, b: &Self, c: &mut Self, options: &MatmulOptions) -> Result<()> {
        let context = self.context();
        let matmul = Matmul(options);
        let (factors, shape) = operands(self, b, options)?;
        ensure_matrices(&[c.channels()])?;
        if !matmul.reads_output() {
            return c.overwrite(context, shape, |dst| {
                matmul.run(factors, dst, Before::Output(None))
            });
        }
        // A texture cannot be read and written at once, so the result takes the old one's place.
        c.ensure_fits(context, shape)?;
        let old = c.grid()?;
        *c = Self::compute(context, shape, 1, |dst| {
            matmul.run(factors, dst, Before::Output(Some(old)))
        })?;
        Ok(())
    }
}

impl Stream {
    /// As [`ops::matmul_into`](matmul_into). Each array must have one channel.
    pub fn matmul(
        &self,
        a: HostView<'_>,
        b: HostView<'_>,
        c: HostViewMut<'_>,
        options: &MatmulOptions,
    ) -> Result<Summary> {
        ensure_matrices(&[a.channels(), b.channels(), c.channels()])?;
        stream::ensure_shape(options.output_shape(a.shape(), b.shape())?, &c)?;
        self.multiply(&Matmul(options), [a, b], c)
    }
}

/// The grids of two factors that can be multiplied, and the shape of their product.
fn operands<'a>(
    a: &'a DynArray,
    b: &'a DynArray,
    options: &MatmulOptions,
) -> Result<([&'a Grid; 2], Shape)> {
    a.context().ensure_same(b.context(), "the second matrix")?;
    ensure_matrices(&[a.channels(), b.channels()])?;
    let factors = [a.grid()?, b.grid()?];
    Ok((factors, options.output_shape(a.shape(), b.shape())?))
}

fn ensure_matrices(all_channels: &[usize]) -> Result<()> {
    for &channels in all_channels {
        ensure!(
            channels == 1,
            InvalidArgument,
            "a matrix has one channel, but this array has {channels}"
        );
    }
    Ok(())
}
