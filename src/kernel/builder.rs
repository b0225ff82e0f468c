//! Collects a kernel's declarations: all that quadpass must know of it and its text does not say.
//!
//! The builder only keeps what it is given. `define` checks it, which lets one builder be compiled
//! for several contexts, each with its own limits.

use std::rc::Rc;

use super::includes::Includes;
use super::recipe::Recipe;
use super::{Input, Kernel, RawCompute, Uniform, UniformType};
use crate::context::Context;
use crate::error::Result;
use crate::syntax::rules::Language;
use crate::syntax::source::Source;

/// The declarations of a [`Kernel`]. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct KernelBuilder {
    pub(super) name: String,
    pub(super) source: String,
    /// Whether the source is an expression, and not GLSL.
    pub(super) is_expression: bool,
    pub(super) inputs: Vec<(String, Input)>,
    pub(super) uniforms: Vec<(String, UniformType)>,
    /// The name and the value of each macro that is defined from outside.
    pub(super) defines: Vec<(String, String)>,
    pub(super) includes: Includes,
    pub(super) checking: bool,
    pub(super) reports_cut_loops: bool,
    pub(super) reports_stray_reads: bool,
    pub(super) raw: Option<RawCompute>,
}

impl Kernel {
    /// Starts a kernel from its GLSL. Messages call it `name`, so a file's name serves well.
    pub fn builder(name: impl Into<String>, source: impl Into<String>) -> KernelBuilder {
        KernelBuilder {
            name: name.into(),
            source: source.into(),
            is_expression: false,
            inputs: Vec::new(),
            uniforms: Vec::new(),
            defines: Vec::new(),
            includes: Includes::default(),
            checking: false,
            reports_cut_loops: false,
            reports_stray_reads: false,
            raw: None,
        }
    }
}

impl KernelBuilder {
    /// Declares an input, from an [`Access`](super::Access), a [`Sampler`](super::Sampler) or a full [`Input`].
    /// It takes the place of a `#pragma` of the text that declares the same name.
    pub fn input(mut self, name: impl Into<String>, input: impl Into<Input>) -> Self {
        self.inputs.push((name.into(), input.into()));
        self
    }

    /// Declares a uniform. The source need not, and if it does must give it the same type.
    pub fn uniform<U: Uniform>(self, name: impl Into<String>) -> Self {
        self.uniform_of(name, UniformType::of::<U>())
    }

    /// Declares an array of `len` uniforms, at most [`MAX_UNIFORM_ARRAY`](crate::limits::MAX_UNIFORM_ARRAY).
    pub fn uniform_array<U: Uniform>(self, name: impl Into<String>, len: usize) -> Self {
        self.uniform_of(name, UniformType::of::<U>().array(len))
    }

    /// Declares a uniform, or an array of them, whose type is known only at run time.
    /// [`Call::set_numbers`](super::Call::set_numbers) can set it without naming a Rust type.
    pub fn uniform_of(mut self, name: impl Into<String>, of: UniformType) -> Self {
        self.uniforms.push((name.into(), of));
        self
    }

    /// Defines a macro before the source's first line, as `#define name value` would. `value` is one
    /// line of GLSL, so a float needs its point: `"2.0"`.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Makes the source a compute shader with its own `main`.
    pub fn raw(self, compute: RawCompute) -> Self {
        Self {
            raw: Some(compute),
            ..self
        }
    }

    /// Turns on the checking mode, which is slow. A run then fails with
    /// [`ErrorKind::KernelFault`](crate::ErrorKind::KernelFault) for a read outside an input's
    /// footprint, and for loops that llvmpipe would cut short.
    pub fn checking(self, checking: bool) -> Self {
        Self { checking, ..self }
    }

    /// Makes a run fail with [`ErrorKind::KernelFault`](crate::ErrorKind::KernelFault) if the driver
    /// has cut its loops short. Otherwise those elements are NaN.
    ///
    /// Only llvmpipe does that. There, each run of a kernel with loops then waits for its result and
    /// looks through it. Anywhere else this costs nothing. The [checking mode](Self::checking)
    /// includes it.
    pub fn report_cut_loops(self, report: bool) -> Self {
        Self {
            reports_cut_loops: report,
            ..self
        }
    }

    /// Makes a run fail with [`ErrorKind::KernelFault`](crate::ErrorKind::KernelFault) if it reads
    /// outside an input's window. Otherwise such a read gives NaN.
    ///
    /// This costs nothing if the text shows that every read is inside, and otherwise is as slow as the
    /// [checking mode](Self::checking), which includes it.
    pub fn report_stray_reads(self, report: bool) -> Self {
        Self {
            reports_stray_reads: report,
            ..self
        }
    }

    /// Compiles the kernel for a context.
    ///
    /// # Errors
    /// [`ErrorKind::Compile`](crate::ErrorKind::Compile), with the name and line, for a mistake in the
    /// source; [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for one in a
    /// declaration; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) past a limit;
    /// [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported) for a raw kernel with no fallback on a
    /// profile without compute shaders.
    pub fn build(&self, context: &Context) -> Result<Kernel> {
        if self.is_expression {
            return self.build_expression(context);
        }
        let (complete, declared) = self.complete()?;
        let definition = complete.to_definition(Some(context.caps()))?;
        let programs = definition.programs(context);
        let dialect = context.caps().dialect;
        programs
            .compile()
            .map_err(|failure| complete.with_advice(failure, dialect))?;
        Ok(Kernel {
            context: context.clone(),
            recipe: Rc::new(Recipe::single(definition, declared.uniforms)),
        })
    }

    /// Its own text, and then that of any fallback.
    pub(super) fn bodies(&self) -> Vec<Source<'_>> {
        let Some(raw) = &self.raw else {
            return vec![self.body(&self.name, &self.source, Language::Portable)];
        };
        let mut bodies = vec![self.body(&self.name, &self.source, Language::Raw)];
        if let Some((name, text)) = &raw.fallback {
            bodies.push(self.body(name, text, Language::Portable));
        }
        bodies
    }

    pub(super) fn body<'a>(
        &'a self,
        name: &'a str,
        text: &'a str,
        language: Language,
    ) -> Source<'a> {
        Source {
            name,
            text,
            language,
            defines: &self.defines,
            resolve: &self.includes,
            has_matrix_uniform: self.uniforms.iter().any(|(_, of)| of.is_matrix()),
        }
    }
}
