//! Users' kernels: declared in `define`, built here, and run in `call`.

mod call;
mod define;

use pyo3::prelude::*;
use quadpass::{Access, Chain};

pub use define::{Definition, Input};

use crate::context::Context;
use crate::floats::Floats;
use crate::host::Host;
use crate::worker::{Remote, Store};
use call::Call;

#[pyclass(frozen, module = "quadpass._native")]
pub struct Kernel {
    remote: Remote<quadpass::Kernel>,
    #[pyo3(get)]
    name: String,
    /// Each input's name, and how its shape goes with the output's.
    #[pyo3(get)]
    inputs: Vec<(String, &'static str)>,
    /// Each uniform's name and GLSL type.
    #[pyo3(get)]
    uniforms: Vec<(String, String)>,
    /// The names of the uniforms that have a default.
    #[pyo3(get)]
    optional: Vec<String>,
    /// The channels of each output.
    #[pyo3(get)]
    output_channels: Vec<usize>,
}

impl Kernel {
    fn keep(store: &mut Store<'_>, kernel: quadpass::Kernel) -> Self {
        let inputs = kernel.inputs().map(|(name, input)| {
            let shape = match input.access() {
                Access::Point | Access::Window { .. } => "fixed",
                Access::Broadcast => "broadcast",
                _ => "anywhere",
            };
            (name.to_owned(), shape)
        });
        let uniforms = kernel.uniforms().iter();
        let uniforms = uniforms.map(|one| (one.name().to_owned(), one.uniform_type().to_string()));
        let optional = kernel.uniforms().iter();
        let optional = optional.filter(|uniform| uniform.default_numbers().is_some());
        Self {
            name: kernel.name().to_owned(),
            inputs: inputs.collect(),
            uniforms: uniforms.collect(),
            optional: optional.map(|uniform| uniform.name().to_owned()).collect(),
            output_channels: kernel.output_channels().to_vec(),
            remote: store.keep(kernel),
        }
    }
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(py: Python<'_>, context: &Context, definition: &Definition) -> PyResult<Self> {
        let builder = definition.0.clone();
        context.worker.run(py, move |store| {
            let kernel = builder.build(store.context()?)?;
            Ok(Self::keep(store, kernel))
        })
    }

    /// Joins kernels, each of which comes with the names of its outputs.
    #[staticmethod]
    fn chain(
        py: Python<'_>,
        context: &Context,
        links: Vec<(PyRef<'_, Self>, Vec<String>)>,
        results: Vec<String>,
    ) -> PyResult<Self> {
        let links = links
            .into_iter()
            .map(|(kernel, outputs)| (kernel.remote.clone(), outputs));
        let links: Vec<_> = links.collect();
        context.worker.run(py, move |store| {
            let mut chain = Chain::new();
            for (kernel, outputs) in &links {
                chain = chain.then(&*store.get(kernel)?, &borrowed(outputs));
            }
            let kernel = chain.build(&borrowed(&results))?;
            Ok(Self::keep(store, kernel))
        })
    }

    fn run(
        &self,
        py: Python<'_>,
        call: Call,
        shape: Option<(usize, usize)>,
    ) -> PyResult<Vec<Floats>> {
        call.into_arrays(py, self, shape)
    }

    fn stream(&self, py: Python<'_>, call: Call, outputs: Vec<Host>) -> PyResult<()> {
        call.into_host(py, self, outputs)
    }

    fn generated_glsl(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.remote
            .with(py, |kernel, _| Ok(kernel.generated_glsl()))
    }
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Mipmaps {
    remote: Remote<quadpass::Mipmaps>,
    #[pyo3(get)]
    levels: usize,
}

#[pymethods]
impl Mipmaps {
    #[new]
    fn new(py: Python<'_>, array: &Floats, srgb: bool) -> PyResult<Self> {
        array.remote.with(py, move |array, store| {
            let mipmaps = match srgb {
                true => array.srgb_mipmaps()?,
                false => array.mipmaps()?,
            };
            Ok(Self {
                levels: mipmaps.levels(),
                remote: store.keep(mipmaps),
            })
        })
    }
}
