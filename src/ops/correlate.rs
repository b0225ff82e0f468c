//! Correlation with the caller's own weights.

use crate::array::{Array2, DynArray};
use crate::border::Border;
use crate::error::{Result, ensure, error};
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::{Element, HostView, HostViewMut};
use crate::limits::MAX_WEIGHTS;
use crate::op::{self, Corners, Op};
use crate::passes::chain::{self, Stage};
use crate::passes::filter::Taps;
use crate::plan::{Footprint, Reach};
use crate::stream::{Stream, Summary};

/// One filter, or one for each axis in turn. Each has its own border.
struct Correlation(Vec<(Taps, Border)>);

impl Correlation {
    /// For an input of `array`, and weights of `shape`.
    fn new(array: Shape, shape: Shape, weights: &[f32], border: Border) -> Result<Self> {
        let taps = taps(array, shape, weights, border)?;
        Ok(Self(vec![(taps, border)]))
    }

    fn separable(array: Shape, across: &[f32], down: &[f32], border: Border) -> Result<Self> {
        let second_border = match border {
            // The first pass would have turned a constant row into this.
            Border::Constant(value) => {
                let gain: f64 = across.iter().copied().map(f64::from).sum();
                Border::Constant((f64::from(value) * gain) as f32)
            }
            other => other,
        };
        let first = taps(array, Shape::new(1, across.len()), across, border)?;
        let second = taps(array, Shape::new(down.len(), 1), down, border)?;
        Ok(Self(vec![(first, border), (second, second_border)]))
    }
}

impl Op for Correlation {
    fn reach(&self) -> Footprint {
        let radius = |axis| self.0.iter().map(|(taps, _)| taps.reach(axis)).sum();
        Reach::window([X, Y].map(radius))
    }

    fn border(&self) -> Border {
        self.0[0].1
    }

    fn scratch(&self, _: Outline<'_>, dst: Outline<'_>) -> u64 {
        chain::scratch(self.0.len(), dst)
    }

    fn run(&self, src: &Grid, dst: &Grid, _: Corners) -> Result<()> {
        let mut stages = Vec::<Stage<'_>>::new();
        for (taps, border) in &self.0 {
            stages.push(Box::new(|src, dst| taps.run(src, dst, *border)));
        }
        chain::run(src, dst, &stages)
    }

    fn split(&self) -> Option<[Self; 2]> {
        let [across, down] = self.0.as_slice() else {
            return None;
        };
        Some([Self(vec![across.clone()]), Self(vec![down.clone()])])
    }
}

/// Checks the weights, and gives each its offset from the element being computed.
fn taps(array: Shape, shape: Shape, weights: &[f32], border: Border) -> Result<Taps> {
    // The weights must fill their shape, as any array's elements must.
    HostView::new(shape, weights)?;
    ensure!(
        weights.len() <= MAX_WEIGHTS,
        LimitExceeded,
        "{} weights are past the limit of {MAX_WEIGHTS}",
        weights.len()
    );
    if let Some(index) = weights.iter().position(|weight| !weight.is_finite()) {
        let weight = weights[index];
        return Err(error!(
            InvalidArgument,
            "weight {index} is {weight}; weights must be finite"
        ));
    }
    let taps = weights.iter().enumerate().map(|(index, &weight)| {
        let at = [index % shape.cols, index / shape.cols];
        let offset = [X, Y].map(|axis| at[axis] as i64 - (shape.xy()[axis] / 2) as i64);
        (offset, f64::from(weight))
    });
    Ok(Taps::new(taps, array.xy(), border.edge()))
}

/// Correlates each channel with `weights`, an array of `shape` given row by row.
///
/// As in SciPy, the weights are not flipped, and the one at `(rows / 2, cols / 2)` lies on the
/// element being computed. An input under a weight of zero is not read.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if `weights` is empty, does not
/// match `shape` or is not finite; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded)
/// past [`MAX_WEIGHTS`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Border, Context};
/// let src = Context::new()?.upload((1, 3), &[1.0_f32, 4.0, 9.0])?;
/// let slope = ops::correlate(&src, (1, 2), &[-1.0, 1.0], Border::Clamp)?;
/// assert_eq!(slope.to_vec()?, [0.0, 3.0, 5.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn correlate<T: Element>(
    src: &Array2<T>,
    shape: impl Into<Shape>,
    weights: &[f32],
    border: Border,
) -> Result<Array2<T>> {
    src.inner
        .correlate(shape, weights, border)
        .map(Array2::wrap)
}

/// As [`correlate`], into `dst`.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    shape: impl Into<Shape>,
    weights: &[f32],
    border: Border,
) -> Result<()> {
    src.inner
        .correlate_into(&mut dst.inner, shape, weights, border)
}

/// As [`correlate`] with the weights `down[row] * across[col]`, in two cheaper passes.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_separable<T: Element>(
    src: &Array2<T>,
    across: &[f32],
    down: &[f32],
    border: Border,
) -> Result<Array2<T>> {
    src.inner
        .correlate_separable(across, down, border)
        .map(Array2::wrap)
}

/// As [`correlate_separable`], into `dst`.
///
/// # Errors
/// As [`correlate`].
pub fn correlate_separable_into<T: Element>(
    src: &Array2<T>,
    dst: &mut Array2<T>,
    across: &[f32],
    down: &[f32],
    border: Border,
) -> Result<()> {
    src.inner
        .correlate_separable_into(&mut dst.inner, across, down, border)
}

impl DynArray {
    /// As [`ops::correlate`](correlate), with its errors.
    pub fn correlate(
        &self,
        shape: impl Into<Shape>,
        weights: &[f32],
        border: Border,
    ) -> Result<Self> {
        let correlation = Correlation::new(self.shape(), shape.into(), weights, border)?;
        op::allocate(&correlation, self)
    }

    /// As [`ops::correlate_into`](correlate_into), with its errors.
    pub fn correlate_into(
        &self,
        dst: &mut Self,
        shape: impl Into<Shape>,
        weights: &[f32],
        border: Border,
    ) -> Result<()> {
        let correlation = Correlation::new(self.shape(), shape.into(), weights, border)?;
        op::overwrite(&correlation, self, dst)
    }

    /// As [`ops::correlate_separable`](correlate_separable), with its errors.
    pub fn correlate_separable(
        &self,
        across: &[f32],
        down: &[f32],
        border: Border,
    ) -> Result<Self> {
        let correlation = Correlation::separable(self.shape(), across, down, border)?;
        op::allocate(&correlation, self)
    }

    /// As [`ops::correlate_separable_into`](correlate_separable_into), with its errors.
    pub fn correlate_separable_into(
        &self,
        dst: &mut Self,
        across: &[f32],
        down: &[f32],
        border: Border,
    ) -> Result<()> {
        let correlation = Correlation::separable(self.shape(), across, down, border)?;
        op::overwrite(&correlation, self, dst)
    }
}

impl Stream {
    /// As [`ops::correlate_into`](correlate_into).
    pub fn correlate(
        &self,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
        shape: impl Into<Shape>,
        weights: &[f32],
        border: Border,
    ) -> Result<Summary> {
        let correlation = Correlation::new(src.shape(), shape.into(), weights, border)?;
        self.apply(&correlation, src, dst)
    }

    /// As [`ops::correlate_separable_into`](correlate_separable_into).
    pub fn correlate_separable(
        &self,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
        across: &[f32],
        down: &[f32],
        border: Border,
    ) -> Result<Summary> {
        let correlation = Correlation::separable(src.shape(), across, down, border)?;
        self.apply(&correlation, src, dst)
    }
}
