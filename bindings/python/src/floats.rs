//! Floats on the GPU, and the ops on them. An array never changes: each op returns a new one.

use std::rc::Rc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use quadpass::{Along, DynArray, IntArray, Operand, Scan, ops};

use crate::context::{Context, Product};
use crate::error::Result;
use crate::host::Host;
use crate::ints::Ints;
use crate::names::{self, NamedBorder};
use crate::worker::{Remote, Store};

/// Rows, columns and channels.
pub type Grid = (usize, usize, usize);

#[pyclass(frozen, module = "quadpass._native")]
pub struct Floats {
    pub remote: Remote<DynArray>,
    #[pyo3(get)]
    grid: Grid,
}

impl Floats {
    pub fn keep(store: &mut Store<'_>, array: DynArray) -> Self {
        let shape = array.shape();
        Self {
            grid: (shape.rows, shape.cols, array.channels()),
            remote: store.keep(array),
        }
    }

    /// Has the worker make another array from this one.
    pub fn derive(
        &self,
        py: Python<'_>,
        op: impl Fn(&DynArray, &Store<'_>) -> Result<DynArray> + Send + 'static,
    ) -> PyResult<Self> {
        self.remote.with(py, move |array, store| {
            let result = op(array, store)?;
            Ok(Self::keep(store, result))
        })
    }
}

#[pymethods]
impl Floats {
    /// `out` is a new array, which nobody sees if the call is interrupted.
    fn read_into(&self, py: Python<'_>, mut out: Host) -> PyResult<()> {
        self.remote
            .with(py, move |array, _| Ok(array.read_into(out.view_mut([])?)?))
    }

    fn to_list(&self, py: Python<'_>) -> PyResult<Vec<f32>> {
        self.remote.with(py, |array, _| Ok(array.to_vec()?))
    }

    fn to_ints(&self, py: Python<'_>) -> PyResult<Ints> {
        self.remote.with(py, |array, store| {
            Ok(Ints::keep(store, IntArray::from_floats(array)?))
        })
    }

    fn reshape(&self, py: Python<'_>, rows: usize, cols: usize) -> PyResult<Self> {
        self.derive(py, move |array, _| Ok(ops::reshape(array, (rows, cols))?))
    }

    fn crop(&self, py: Python<'_>, rows: (usize, usize), cols: (usize, usize)) -> PyResult<Self> {
        let region = (rows.0..rows.1, cols.0..cols.1);
        self.derive(py, move |array, _| Ok(array.crop(region.clone())?))
    }

    /// A copy, with each of `patches` pasted with its corner at the given row and column.
    fn paste(
        &self,
        py: Python<'_>,
        patches: Vec<(PyRef<'_, Self>, usize, usize)>,
    ) -> PyResult<Self> {
        let mut placed = Vec::new();
        for (patch, row, col) in patches {
            let (rows, cols, _) = patch.grid;
            let region = (row..row.saturating_add(rows), col..col.saturating_add(cols));
            placed.push((patch.remote.clone(), region));
        }
        self.derive(py, move |array, store| {
            let mut copy = array.try_clone()?;
            for (patch, region) in &placed {
                ops::paste(&mut copy, region.clone(), &*store.get(patch)?)?;
            }
            Ok(copy)
        })
    }

    /// An op that makes floats of each line.
    fn along(&self, py: Python<'_>, op: String, along: &str) -> PyResult<Self> {
        let along = names::along(along)?;
        self.derive(py, move |array, _| {
            let result = match op.as_str() {
                "sum" => ops::sum_along(array, along),
                "mean" => ops::mean_along(array, along),
                "min" => ops::min_along(array, along),
                "max" => ops::max_along(array, along),
                "cumsum" => ops::scan(array, along, Scan::Inclusive),
                "exclusive_cumsum" => ops::scan(array, along, Scan::Exclusive),
                "sort" => ops::sort(array, along),
                "fft" => ops::fft(array, along),
                "ifft" => ops::ifft(array, along),
                other => return Err(names::unknown_op(other)),
            };
            Ok(result?)
        })
    }

    /// An op that finds indices in each line.
    fn indices(&self, py: Python<'_>, op: String, along: &str) -> PyResult<Ints> {
        let along = names::along(along)?;
        self.remote.with(py, move |array, store| {
            let indices = match op.as_str() {
                "argmin" => ops::argmin(array, along),
                "argmax" => ops::argmax(array, along),
                "argsort" => ops::argsort(array, along),
                other => return Err(names::unknown_op(other)),
            };
            Ok(Ints::keep(store, indices?))
        })
    }

    fn fft2(&self, py: Python<'_>, inverse: bool) -> PyResult<Self> {
        let transform = if inverse { ops::ifft2 } else { ops::fft2 };
        self.derive(py, move |array, _| Ok(transform(array)?))
    }

    fn dot(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        let other = other.remote.clone();
        self.derive(py, move |array, store| {
            Ok(ops::dot(array, &*store.get(&other)?, Along::All)?)
        })
    }

    fn matmul(&self, py: Python<'_>, other: &Self, product: Product) -> PyResult<Self> {
        let other = other.remote.clone();
        self.derive(py, move |array, store| {
            Ok(array.matmul(&*store.get(&other)?, &product.options())?)
        })
    }

    fn take(&self, py: Python<'_>, indices: &Ints, along: &str) -> PyResult<Self> {
        let indices = indices.remote.clone();
        let along = names::along(along)?;
        self.derive(py, move |array, store| {
            Ok(ops::take(array, &*store.get(&indices)?, along)?)
        })
    }

    fn compact(&self, py: Python<'_>, mask: &Self) -> PyResult<Option<Self>> {
        let mask = mask.remote.clone();
        self.remote.with(py, move |array, store| {
            let kept = ops::compact(array, &*store.get(&mask)?)?;
            Ok(kept.map(|kept| Self::keep(store, kept)))
        })
    }

    fn nonzero(&self, py: Python<'_>) -> PyResult<Option<Ints>> {
        self.remote.with(py, |array, store| {
            Ok(ops::nonzero(array)?.map(|indices| Ints::keep(store, indices)))
        })
    }

    fn histogram(&self, py: Python<'_>, bins: usize, low: f64, high: f64) -> PyResult<Ints> {
        let range = names::rounded("the range", low)?..=names::rounded("the range", high)?;
        self.remote.with(py, move |array, store| {
            Ok(Ints::keep(
                store,
                ops::histogram(array, bins, range.clone())?,
            ))
        })
    }

    fn scatter_add(&self, py: Python<'_>, indices: &Ints, values: &Self) -> PyResult<Self> {
        let indices = indices.remote.clone();
        let values = values.remote.clone();
        self.derive(py, move |target, store| {
            let indices = store.get(&indices)?;
            let values = store.get(&values)?;
            Ok(ops::scatter_add(target, &indices, &values)?)
        })
    }

    fn deposit(
        &self,
        py: Python<'_>,
        positions: &Self,
        values: &Self,
        filter: &str,
        border: NamedBorder,
    ) -> PyResult<Self> {
        let positions = positions.remote.clone();
        let values = values.remote.clone();
        let filter = names::filter(filter)?;
        let border = names::border(&border)?;
        self.derive(py, move |target, store| {
            let positions = store.get(&positions)?;
            let values = store.get(&values)?;
            Ok(ops::deposit(target, &*positions, &values, filter, border)?)
        })
    }
}

/// What a name in an expression stands for.
enum Given {
    Array(Remote<DynArray>),
    Scalar(f64),
}

/// Evaluates an expression. Each of `operands` is [`Floats`] or a number.
#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    context: &Context,
    text: String,
    operands: &Bound<'_, PyDict>,
) -> PyResult<Floats> {
    let mut named = Vec::new();
    for (name, operand) in operands {
        let given = match operand.cast::<Floats>() {
            Ok(array) => Given::Array(array.get().remote.clone()),
            Err(_) => Given::Scalar(operand.extract()?),
        };
        named.push((name.extract::<String>()?, given));
    }
    context.worker.run(py, move |store| {
        let mut held: Vec<(&str, Rc<dyn Operand>)> = Vec::new();
        for (name, given) in &named {
            match given {
                Given::Array(array) => held.push((name, store.get(array)?)),
                Given::Scalar(number) => held.push((name, Rc::new(*number))),
            }
        }
        let operands: Vec<_> = held.iter().map(|(name, one)| (*name, &**one)).collect();
        Ok(Floats::keep(store, ops::evaluate(&text, &operands)?))
    })
}
