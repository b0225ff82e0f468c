//! Users' kernels: declared in `define`, built here, and run in `call`.

mod call;
mod define;

use std::ops::RangeInclusive;

use pyo3::prelude::*;
use quadpass::{Access, Chain, DeclaredUniform, Sampler};

pub use define::{Definition, Input};

use crate::context::Context;
use crate::floats::Floats;
use crate::host::Host;
use crate::worker::{Remote, Store};
use call::Call;

/// An input's name, its access, a window's radius, and its channels.
type DescribedInput = (String, &'static str, Option<usize>, usize);

/// A uniform's name, its GLSL type, and any default and range.
type DescribedUniform = (String, String, Option<Vec<f64>>, Option<(f64, f64)>);

#[pyclass(frozen, module = "quadpass._native")]
pub struct Kernel {
    remote: Remote<quadpass::Kernel>,
    #[pyo3(get)]
    name: String,
    #[pyo3(get)]
    inputs: Vec<DescribedInput>,
    /// The names of the inputs whose samplers decode sRGB.
    #[pyo3(get)]
    srgb_inputs: Vec<String>,
    #[pyo3(get)]
    uniforms: Vec<DescribedUniform>,
    /// The channels of each output.
    #[pyo3(get)]
    output_channels: Vec<usize>,
}

impl Kernel {
    fn keep(store: &mut Store<'_>, kernel: quadpass::Kernel) -> Self {
        let mut inputs = Vec::new();
        let mut srgb_inputs = Vec::new();
        for (name, input) in kernel.inputs() {
            inputs.push(describe_input(name, input));
            if input.sampler().is_some_and(decodes_srgb) {
                srgb_inputs.push(name.to_owned());
            }
        }
        Self {
            name: kernel.name().to_owned(),
            inputs,
            srgb_inputs,
            uniforms: kernel.uniforms().iter().map(describe_uniform).collect(),
            output_channels: kernel.output_channels().to_vec(),
            remote: store.keep(kernel),
        }
    }
}

fn describe_input(name: &str, input: quadpass::Input) -> DescribedInput {
    let (access, radius) = match input.access() {
        Access::Point => ("point", None),
        Access::Window { radius } => ("window", Some(radius)),
        Access::Broadcast => ("broadcast", None),
        _ => ("anywhere", None),
    };
    (name.to_owned(), access, radius, input.channel_count())
}

fn describe_uniform(uniform: &DeclaredUniform) -> DescribedUniform {
    (
        uniform.name().to_owned(),
        uniform.uniform_type().to_string(),
        uniform.default_numbers().map(<[f64]>::to_vec),
        uniform.range().map(RangeInclusive::into_inner),
    )
}

/// A sampler does not tell its settings. But if it decodes already, asking it to changes nothing.
fn decodes_srgb(sampler: Sampler) -> bool {
    sampler.srgb(true) == sampler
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
                remote: store.keep(mipmaps),
            })
        })
    }
}
