//! A fragment shader that runs as it is.

use std::rc::Rc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use quadpass::{DynArray, HostView, ShaderBuilder};

use crate::context::{Context, Settings};
use crate::error::Result;
use crate::floats::{Floats, Grid};
use crate::includes;
use crate::names::{self, NamedBorder};
use crate::worker::{Remote, Store};

/// A dialect of GLSL, by which the package finds a context that it has opened before.
#[pyclass(frozen, eq, hash, module = "quadpass._native")]
#[derive(PartialEq, Eq, Hash)]
pub struct Glsl(quadpass::Glsl);

#[pymethods]
impl Glsl {
    #[getter]
    fn is_es(&self) -> bool {
        self.0.is_es()
    }

    /// `settings`, for a context that speaks this dialect.
    fn settings(&self, settings: &Settings) -> Settings {
        Settings(settings.0.clone().speaking(self.0))
    }
}

/// The texts of a shader, which belong to no context.
#[pyclass(frozen, module = "quadpass._native")]
pub struct ShaderTexts(ShaderBuilder);

#[pymethods]
impl ShaderTexts {
    /// Each stage comes as its name and its text.
    #[new]
    fn new(
        fragment: (String, String),
        vertex: Option<(String, String)>,
        defines: Vec<(String, String)>,
        included: Vec<(String, String)>,
    ) -> Self {
        let mut builder = quadpass::Shader::builder(fragment.0, fragment.1);
        if let Some((name, text)) = vertex {
            builder = builder.vertex(name, text);
        }
        for (name, value) in defines {
            builder = builder.define(name, value);
        }
        for (path, text) in included {
            builder = builder.include(path, text);
        }
        Self(builder.resolver(|_| Err(includes::not_found())))
    }

    /// Calls `read` with each path that the texts include. It gives the text, or `None`.
    fn visit_includes(&self, read: Py<PyAny>) -> PyResult<()> {
        includes::visit(read, |resolver| {
            drop(self.0.clone().resolver(resolver).glsl())
        })
    }

    fn glsl(&self) -> Result<Glsl> {
        Ok(Glsl(self.0.glsl()?))
    }
}

#[pyclass(frozen, module = "quadpass._native")]
pub struct Shader {
    remote: Remote<quadpass::Shader>,
    /// The name of each uniform that it reads, and the GLSL type of that or of its elements.
    #[pyo3(get)]
    uniforms: Vec<(String, String)>,
}

#[pymethods]
impl Shader {
    #[new]
    fn new(py: Python<'_>, context: &Context, texts: &ShaderTexts) -> PyResult<Self> {
        let builder = texts.0.clone();
        context.worker.run(py, move |store| {
            let shader = builder.build(store.context()?)?;
            let uniforms = shader.uniforms().iter();
            let uniforms = uniforms.map(|one| (one.name().to_owned(), one.type_name().to_owned()));
            Ok(Self {
                uniforms: uniforms.collect(),
                remote: store.keep(shader),
            })
        })
    }

    fn run(&self, py: Python<'_>, call: Call) -> PyResult<Floats> {
        self.remote.with(py, move |shader, store| {
            let result = call.run(shader, store)?;
            Ok(Floats::keep(store, result))
        })
    }
}

/// All that a run is given, from a named tuple.
#[derive(FromPyObject)]
struct Call {
    textures: Vec<(String, Texture)>,
    filters: Vec<(String, String)>,
    borders: Vec<(String, NamedBorder)>,
    uniforms: Vec<(String, Vec<f64>)>,
    shape: Option<(usize, usize)>,
    channels: usize,
    target: String,
    steps: Option<u64>,
}

enum Texture {
    Floats(Remote<DynArray>),
    /// 8-bit samples, which no array of the package can hold.
    Bytes(PyBackedBytes, Grid),
}

impl FromPyObject<'_, '_> for Texture {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast::<Floats>() {
            return Ok(Self::Floats(array.get().remote.clone()));
        }
        let (samples, grid) = object.extract()?;
        Ok(Self::Bytes(samples, grid))
    }
}

impl Texture {
    fn array(&self, store: &Store<'_>) -> Result<Rc<DynArray>> {
        match self {
            Self::Floats(remote) => store.get(remote),
            Self::Bytes(samples, (rows, cols, channels)) => {
                let view = HostView::interleaved((*rows, *cols), *channels, samples)?;
                Ok(Rc::new(DynArray::upload(store.context()?, view)?))
            }
        }
    }
}

impl Call {
    fn run(&self, shader: &quadpass::Shader, store: &Store<'_>) -> Result<DynArray> {
        let mut arrays = Vec::new();
        for (name, texture) in &self.textures {
            arrays.push((name, texture.array(store)?));
        }

        let target = names::target(&self.target)?;
        let mut call = shader.call().channels(self.channels).target(target);
        for (name, array) in &arrays {
            call = call.bind(name, &**array);
        }
        for (name, filter) in &self.filters {
            call = call.filter(name, names::filter(filter)?);
        }
        for (name, border) in &self.borders {
            call = call.border(name, names::border(border)?);
        }
        for (name, numbers) in &self.uniforms {
            call = call.set_numbers(name, numbers);
        }
        if let Some(shape) = self.shape {
            call = call.shape(shape);
        }
        if let Some(count) = self.steps {
            call = call.steps(count);
        }
        Ok(call.run()?)
    }
}
