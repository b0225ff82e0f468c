//! Collects the inputs and uniforms of one run of a kernel, and checks them.

use super::value::Value;
use super::{Kernel, Mipmaps, Uniform};
use crate::array::AnyArray;
use crate::error::{Error, Result, ensure, error};
use crate::exec::Few;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::HostView;
use crate::private::Private;

/// What an input is bound to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Binding<'a> {
    Resident(&'a Grid),
    Mipmaps(&'a Mipmaps),
    Host(HostView<'a>),
}

impl Binding<'_> {
    pub fn shape(&self) -> Shape {
        match self {
            Self::Resident(grid) => grid.shape(),
            Self::Mipmaps(mipmaps) => mipmaps.shape(),
            Self::Host(view) => view.shape(),
        }
    }

    fn channels(&self) -> usize {
        match self {
            Self::Resident(grid) => grid.channels(),
            Self::Mipmaps(mipmaps) => mipmaps.grid.channels(),
            Self::Host(view) => view.channels(),
        }
    }
}

/// One run of a [`Kernel`] being set up. Every input must be bound and every uniform set.
///
/// A mistake in a name or a type is kept, and returned by the method that runs the kernel.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until it is run"]
pub struct Call<'a> {
    pub(super) kernel: &'a Kernel,
    // A `SmallVec` would stop a call from being cloned with a shorter lifetime.
    inputs: Vec<Option<Binding<'a>>>,
    uniforms: Few<Option<Value>>,
    pub(super) groups: Option<[usize; 3]>,
    /// Takes the place of the context's step index, which a ping-pong sets.
    pub(super) step_index: Option<u64>,
    mistake: Option<Error>,
}

impl Kernel {
    /// Starts a run with nothing bound or set.
    pub fn call(&self) -> Call<'_> {
        let definition = &self.definition;
        let (inputs, uniforms) = (
            vec![None; definition.inputs.len()],
            Few::from_elem(None, definition.uniforms.len()),
        );
        Call {
            kernel: self,
            inputs,
            uniforms,
            groups: None,
            step_index: None,
            mistake: None,
        }
    }

    /// Starts a run with [`Call::bind`].
    pub fn bind<'a>(&'a self, name: &str, array: &'a dyn AnyArray) -> Call<'a> {
        self.call().bind(name, array)
    }
}

impl<'a> Call<'a> {
    /// Gives an input its array.
    pub fn bind(self, name: &str, array: &'a dyn AnyArray) -> Self {
        self.attempt(|call| {
            let array = array.untyped(Private);
            call.kernel
                .context
                .ensure_same(array.context(), format_args!("the array for {name}"))?;
            call.set_input(name, Binding::Resident(array.grid()?))
        })
    }

    /// Gives an input an array in host memory. [`Stream::run`](crate::Stream::run) passes it through
    /// the GPU block by block; the other ways to run upload it whole.
    pub fn bind_host(self, name: &str, array: HostView<'a>) -> Self {
        self.attempt(|call| call.set_input(name, Binding::Host(array)))
    }

    /// Gives an input that was declared with a [`Sampler`](super::Sampler) an array with its levels.
    pub fn bind_mipmaps(self, name: &str, mipmaps: &'a Mipmaps) -> Self {
        self.attempt(|call| {
            call.kernel
                .context
                .ensure_same(&mipmaps.grid.context, format_args!("the array for {name}"))?;
            call.set_input(name, Binding::Mipmaps(mipmaps))
        })
    }

    /// Runs this many workgroups of a [raw](super::RawCompute) kernel along x, y and z, and not just
    /// enough to cover the output with an invocation for each element. A fallback ignores it.
    pub fn workgroups(self, counts: [usize; 3]) -> Self {
        self.attempt(|call| {
            let name = call.kernel.name();
            ensure!(
                call.kernel.definition.is_raw,
                InvalidArgument,
                "{name} is no raw compute kernel, so its workgroups cannot be set"
            );
            ensure!(
                !counts.contains(&0),
                InvalidArgument,
                "{name}: {counts:?} workgroups are none at all"
            );
            call.groups = Some(counts);
            Ok(())
        })
    }

    /// Sets a uniform.
    pub fn set<U: Uniform>(self, name: &str, value: U) -> Self {
        self.attempt(|call| call.set_uniform(name, Value::single(value)))
    }

    /// Sets all of an array of uniforms.
    pub fn set_array<U: Uniform>(self, name: &str, values: &[U]) -> Self {
        self.attempt(|call| call.set_uniform(name, Value::array(values)))
    }

    /// Sets a uniform of any type from its numbers, which are converted to the declared type. There
    /// must be [`number_count`](super::UniformType::number_count) of them, and an array's elements
    /// follow one another.
    ///
    /// | Declared with | Each number must be |
    /// | --- | --- |
    /// | floats | within the range of `f32`, to which it is rounded; or infinite, or NaN |
    /// | ints | whole, and within the range of `i32` |
    /// | `bool` | 0 for false, or 1 for true |
    ///
    /// Otherwise the run fails with [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn set_numbers(self, name: &str, numbers: &[f64]) -> Self {
        self.attempt(|call| {
            let uniforms = &call.kernel.definition.uniforms;
            let index = call.find("uniform", name, uniforms.iter().map(|(name, _)| name))?;
            let (_, declared) = uniforms[index];
            let value = Value::from_numbers(declared, numbers).map_err(|why| {
                let kernel = call.kernel.name();
                let uniform = declared.declare(name);
                error!(InvalidArgument, "{kernel}: `{uniform}` {why}")
            })?;
            call.uniforms[index] = Some(value);
            Ok(())
        })
    }

    /// Sets the `step_index` that the kernel sees in this call, however it is run. Without it that
    /// is the count of earlier steps inside [`PingPong::step`](crate::PingPong::step), and 0 outside.
    ///
    /// In GLSL it is an `int`, so the kernel sees `index` modulo 2³¹.
    pub fn step_index(mut self, index: u64) -> Self {
        self.step_index = Some(index);
        self
    }

    fn attempt(mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.mistake.is_none() {
            self.mistake = change(&mut self).err();
        }
        self
    }

    fn find<'n>(
        &self,
        what: &str,
        name: &str,
        names: impl Iterator<Item = &'n String> + Clone,
    ) -> Result<usize> {
        names
            .clone()
            .position(|known| known == name)
            .ok_or_else(|| {
                let known: Vec<_> = names.map(String::as_str).collect();
                let known = if known.is_empty() {
                    "none".to_owned()
                } else {
                    known.join(", ")
                };
                error!(
                    InvalidArgument,
                    "{} has no {what} called {name:?}; it has {known}",
                    self.kernel.name()
                )
            })
    }

    fn set_input(&mut self, name: &str, binding: Binding<'a>) -> Result<()> {
        let inputs = &self.kernel.definition.body.inputs;
        let index = self.find("input", name, inputs.iter().map(|input| &input.name))?;
        ensure!(
            binding.channels() == inputs[index].channels,
            InvalidArgument,
            "{}: {name} is declared with {} channels, but its array has {}",
            self.kernel.name(),
            inputs[index].channels,
            binding.channels()
        );
        ensure!(
            inputs[index].sampling.is_some() || !matches!(binding, Binding::Mipmaps(_)),
            InvalidArgument,
            "{}: {name} has no sampler, and so cannot read mipmaps",
            self.kernel.name()
        );
        self.inputs[index] = Some(binding);
        Ok(())
    }

    fn set_uniform(&mut self, name: &str, value: Value) -> Result<()> {
        let uniforms = &self.kernel.definition.uniforms;
        let index = self.find("uniform", name, uniforms.iter().map(|(name, _)| name))?;
        ensure!(
            value.of == uniforms[index].1,
            InvalidArgument,
            "{}: `{}` was set as `{}`",
            self.kernel.name(),
            uniforms[index].1.declare(name),
            value.of.declare(name)
        );
        self.uniforms[index] = Some(value);
        Ok(())
    }

    /// Every input's binding, once nothing is wrong or missing.
    pub(super) fn bindings(&self) -> Result<Few<Binding<'a>>> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let (kernel, definition) = (self.kernel.name(), &self.kernel.definition);
        for ((name, _), value) in definition.uniforms.iter().zip(&self.uniforms) {
            ensure!(
                value.is_some(),
                InvalidArgument,
                "{kernel}: the uniform {name} has not been set"
            );
        }
        (self.inputs.iter().zip(&definition.body.inputs))
            .map(|(binding, input)| {
                binding.ok_or_else(|| {
                    error!(
                        InvalidArgument,
                        "{kernel}: the input {} has not been bound", input.name
                    )
                })
            })
            .collect()
    }

    /// Each uniform that has been set, with its name.
    pub(super) fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let names = self
            .kernel
            .definition
            .uniforms
            .iter()
            .map(|(name, _)| name.as_str());
        names
            .zip(&self.uniforms)
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }
}
