//! A kernel's declarations, which belong to no context.

use pyo3::prelude::*;
use quadpass::{Access, KernelBuilder, RawCompute, Sampler, Verdict};

use crate::context::Settings;
use crate::error::{Failure, Result};
use crate::includes;
use crate::names::{self, NamedBorder};
use crate::worker::Worker;

/// The border above and below, and the one to the left and right.
type Borders = (NamedBorder, NamedBorder);

#[pyclass(frozen, module = "quadpass._native")]
pub struct Input(quadpass::Input);

/// A sampler's settings, from the attributes of a `quadpass.Sampler`.
#[derive(FromPyObject)]
struct Sampling {
    filter: String,
    radius: Option<usize>,
    normalized: bool,
    srgb: bool,
    mip_filter: String,
    lod_bias: f32,
    lod_clamp: Option<(f32, f32)>,
    hardware: bool,
}

impl Input {
    fn bordered(input: quadpass::Input, channels: usize, (down, across): Borders) -> Result<Self> {
        let across = names::border(&across)?;
        let down = names::border(&down)?;
        Ok(Self(input.channels(channels).border_xy(across, down)))
    }
}

#[pymethods]
impl Input {
    #[staticmethod]
    fn point(channels: usize) -> Self {
        Self(quadpass::Input::new(Access::Point).channels(channels))
    }

    #[staticmethod]
    fn broadcast(channels: usize) -> Self {
        Self(quadpass::Input::new(Access::Broadcast).channels(channels))
    }

    #[staticmethod]
    fn window(radius: usize, channels: usize, borders: Borders) -> Result<Self> {
        Self::bordered(Access::Window { radius }.into(), channels, borders)
    }

    #[staticmethod]
    fn anywhere(channels: usize, borders: Borders) -> Result<Self> {
        Self::bordered(Access::Anywhere.into(), channels, borders)
    }

    #[staticmethod]
    fn sampled(sampling: Sampling, channels: usize, borders: Borders) -> Result<Self> {
        let mut sampler = Sampler::new(names::filter(&sampling.filter)?)
            .normalized(sampling.normalized)
            .srgb(sampling.srgb)
            .mip_filter(names::filter(&sampling.mip_filter)?)
            .lod_bias(sampling.lod_bias)
            .hardware(sampling.hardware);
        if let Some(radius) = sampling.radius {
            sampler = sampler.radius(radius);
        }
        if let Some((least, most)) = sampling.lod_clamp {
            sampler = sampler.lod_clamp(least, most);
        }
        Self::bordered(sampler.into(), channels, borders)
    }
}

/// A raw kernel's settings, from a named tuple.
#[derive(FromPyObject)]
struct Raw {
    workgroup: [usize; 3],
    channels: usize,
    /// Its name and its text.
    fallback: Option<(String, String)>,
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Definition(pub(super) KernelBuilder);

#[pymethods]
impl Definition {
    /// With no `name`, the source is an expression.
    #[new]
    fn new(
        name: Option<&str>,
        source: &str,
        inputs: Vec<(String, PyRef<'_, Input>)>,
        uniforms: Vec<(String, String)>,
        checking: bool,
        raw: Option<Raw>,
    ) -> Result<Self> {
        let mut builder = match name {
            Some(name) => quadpass::Kernel::builder(name, source),
            None => quadpass::Kernel::expression(source),
        };
        // Loops that llvmpipe has cut short would otherwise give NaN, and no word of why.
        builder = builder.report_cut_loops(true).checking(checking);
        for (name, input) in inputs {
            builder = builder.input(name, input.0);
        }
        for (name, glsl_type) in uniforms {
            builder = builder.uniform_of(name, glsl_type.parse()?);
        }
        if let Some(raw) = raw {
            let mut compute = RawCompute::new(raw.workgroup).channels(raw.channels);
            if let Some((name, source)) = raw.fallback {
                compute = compute.fallback(name, source);
            }
            builder = builder.raw(compute);
        }
        Ok(Self(builder))
    }

    /// The same kernel with these macros, and these texts for its includes.
    fn beside(&self, defines: Vec<(String, String)>, includes: Vec<(String, String)>) -> Self {
        let mut builder = self.0.clone().resolver(|_| Err(includes::not_found()));
        for (name, value) in defines {
            builder = builder.define(name, value);
        }
        for (path, text) in includes {
            builder = builder.include(path, text);
        }
        Self(builder)
    }

    /// Calls `read` with each path that the kernel includes. It gives the text, or `None`.
    fn visit_includes(&self, read: Py<PyAny>) -> PyResult<()> {
        includes::visit(read, |resolver| {
            drop(self.0.clone().resolver(resolver).declarations());
        })
    }

    /// Each profile's name, its verdict, and the reason for one that is not "compiles".
    fn check(&self, py: Python<'_>, settings: &Settings) -> PyResult<Vec<[String; 3]>> {
        let builder = self.0.clone();
        let contexts = settings.0.clone();
        let verdicts = Worker::start()?.run(py, move |_| Ok(builder.check(&contexts)))?;

        let mut described = Vec::new();
        for (profile, verdict) in verdicts {
            let (status, reason) = match verdict {
                Verdict::Compiles => ("compiles", String::new()),
                Verdict::Fails(error) => ("fails", error.to_string()),
                Verdict::Unavailable(error) => ("unavailable", error.to_string()),
                other => return Err(Failure::new("Error", format!("{other:?}")).into()),
            };
            described.push([profile.to_string(), status.to_owned(), reason]);
        }
        Ok(described)
    }
}
