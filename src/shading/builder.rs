//! Describes a shader, and compiles it.

use std::io;
use std::path::Path;

use super::interface::Interface;
use super::text::{self, Listing, Stages};
use super::{Shader, attributes};
use crate::caps::Glsl;
use crate::context::Context;
use crate::error::{Error, Result, ensure, error};
use crate::gl::Refusal;
use crate::kernel::Includes;
use crate::limits::MAX_INCLUDES;
use crate::syntax::preprocess::{self, Includer};
use crate::syntax::source::ensure_short_enough;

/// One stage's text, and what messages call it.
#[derive(Clone, Debug)]
struct Source {
    name: String,
    text: String,
}

/// The texts of a [`Shader`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ShaderBuilder {
    fragment: Source,
    vertex: Option<Source>,
    defines: Vec<(String, String)>,
    includes: Includes,
}

impl ShaderBuilder {
    pub(super) fn new(name: String, text: String) -> Self {
        Self {
            fragment: Source { name, text },
            vertex: None,
            defines: Vec::new(),
            includes: Includes::default(),
        }
    }

    /// Gives the shader a vertex shader of its own, which sees the quad's four corners as a strip.
    ///
    /// An attribute is known by its name: a position runs from -1 to 1, a texture coordinate from 0
    /// to 1, a colour is white, and a normal is (0, 0, 1). With no vertex shader, each `vec2` varying
    /// runs from 0 to 1.
    pub fn vertex(mut self, name: impl Into<String>, source: impl Into<String>) -> Self {
        self.vertex = Some(Source {
            name: name.into(),
            text: source.into(),
        });
        self
    }

    /// Defines a macro in both stages, as [`KernelBuilder::define`](crate::KernelBuilder::define).
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// As [`KernelBuilder::include`](crate::KernelBuilder::include).
    pub fn include(mut self, path: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.includes.add(path.as_ref(), text.into());
        self
    }

    /// As [`KernelBuilder::resolver`](crate::KernelBuilder::resolver).
    pub fn resolver(
        mut self,
        read: impl Fn(&Path) -> io::Result<String> + Send + Sync + 'static,
    ) -> Self {
        self.includes.set_resolver(read);
        self
    }

    /// The fragment shader's dialect, for [`ContextBuilder::speaking`](crate::ContextBuilder).
    ///
    /// With no `#version`, a Shadertoy shader is ES 3.00, one with a precision qualifier is ES 1.00,
    /// and any other is GLSL 1.10. A context with a named profile takes such a shader in a dialect of
    /// its own kind.
    ///
    /// # Errors
    /// [`ErrorKind::Compile`](crate::ErrorKind::Compile) for an unknown `#version`, a comment that never
    /// ends or a file that cannot be included;
    /// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past a kernel's limits on its text.
    pub fn glsl(&self) -> Result<Glsl> {
        let fragment = self.read(&self.fragment)?;
        // So a resolver has been asked for every file once this has succeeded.
        self.read_vertex()?;
        text::dialect(&fragment)
    }

    /// Compiles and links the shader.
    ///
    /// # Errors
    /// As [`glsl`](Self::glsl); [`ErrorKind::Compile`](crate::ErrorKind::Compile) with the file and line
    /// of the driver's first complaint; [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported) if the
    /// context lacks the dialect, or the shader reads something that cannot be given to it.
    pub fn build(&self, context: &Context) -> Result<Shader> {
        let name = &self.fragment.name;
        let caps = context.caps();
        ensure!(
            caps.runs_shaders,
            Unsupported,
            "the driver does not supply all the functions that it takes to run {name}"
        );
        let fragment = self.read(&self.fragment)?;
        let vertex = self.read_vertex()?;
        let stages = Stages::new(caps, fragment, vertex, &self.macros()?)?;

        let gl = context.enter()?;
        let program = gl
            .try_program(Some(&stages.vertex.text()), &stages.fragment.text())?
            .map_err(|refusal| self.explain(&stages, refusal))?;
        let roles = attributes::roles(stages.vertex.name(), gl.active_attributes(&program))?;
        let quad = gl.create_quad(&program, &roles)?;
        let interface = Interface::new(&gl, caps, &program, &stages)?;
        gl.check("asking about a shader")?;
        Ok(Shader {
            context: context.clone(),
            name: name.clone(),
            vertex_name: self.vertex.as_ref().map(|vertex| vertex.name.clone()),
            glsl: stages.glsl,
            is_toy: stages.is_toy,
            program,
            quad,
            interface,
        })
    }

    fn read(&self, Source { name, text }: &Source) -> Result<Listing> {
        ensure_short_enough(name, text)?;
        let mut included = vec![String::new(); MAX_INCLUDES];
        let mut includer = Includer::new(name, text.len(), &self.includes, &mut included);
        Listing::read(name, text, &mut includer)
    }

    fn read_vertex(&self) -> Result<Option<Listing>> {
        let vertex = self.vertex.as_ref();
        vertex.map(|source| self.read(source)).transpose()
    }

    /// The macros, once each is known to be a name and a value that stays on its line.
    fn macros(&self) -> Result<Vec<(String, String)>> {
        let values = preprocess::values_of(&self.fragment.name, &self.defines)?;
        let names = self.defines.iter().map(|(name, _)| name.clone());
        Ok(names.zip(values).collect())
    }

    fn explain(&self, stages: &Stages, refusal: Refusal) -> Error {
        let name = &self.fragment.name;
        let glsl = stages.glsl;
        let complaint = match refusal {
            Refusal::Vertex(log) => stages.vertex.translate_log(&log),
            Refusal::Main(log) => stages.fragment.translate_log(&log),
            Refusal::Link(log) => match &self.vertex {
                Some(vertex) => {
                    format!("{name} does not link with {}: {}", vertex.name, log.trim())
                }
                None => format!("{name} does not link: {}", log.trim()),
            },
        };
        // A wrong guess at the dialect gives errors that make no sense without it.
        match stages.states_version || stages.is_toy {
            true => error!(Compile, "{complaint}"),
            false => error!(
                Compile,
                "{complaint}\n{name} has no #version, and was compiled as {glsl}. If it is meant for \
                 another dialect, give it one, such as `#version 100` for ES or `#version 120`"
            ),
        }
    }
}
