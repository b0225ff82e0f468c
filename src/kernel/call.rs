//! Collects the inputs and uniforms of one run of a kernel, and checks each against its declaration.
//!
//! A call has a slot for each input and each uniform, in the order in which they were declared. To
//! *bind* an input, or to *set* a uniform, is to fill its slot. The methods that do so are chained, and
//! so return no `Result`: the call keeps its first mistake, and whatever runs it returns that.
//!
//! A simulation sets up a call for every step, so no message is formatted until there is a mistake.

use super::value::Value;
use super::{DeclaredUniform, Kernel, Mipmaps, Uniform, UniformType};
use crate::array::AnyArray;
use crate::context::Context;
use crate::error::{Error, Result, ensure, error, listed};
use crate::exec::Few;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::HostView;
use crate::private::Private;

/// What the sampling code is told of an array without mipmaps: that there is nothing below level 0.
pub(super) const NO_MIPMAPS: [i64; 2] = [0, 0];

/// What an input is bound to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Binding<'a> {
    /// An array that is on the GPU already.
    Resident(&'a Grid),
    /// An array on the GPU, with its smaller levels.
    Mipmaps(&'a Mipmaps),
    /// An array in host memory, which the run must upload.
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

/// One run of a [`Kernel`] being set up. Every input must be bound, and every uniform set that has no
/// default.
///
/// A mistake in a name or a type is kept, and returned by the method that runs the kernel.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until it is run"]
pub struct Call<'a> {
    pub(super) kernel: &'a Kernel,
    /// A `Vec`, since a `SmallVec` would stop a call from being cloned with a shorter lifetime.
    inputs: Vec<Option<Binding<'a>>>,
    uniforms: Few<Option<Value>>,
    /// The workgroups of a raw kernel along x, y and z, if the caller has chosen them.
    pub(super) groups: Option<[usize; 3]>,
    /// Takes the place of the context's step index, which a ping-pong sets.
    step_index: Option<u64>,
    /// How many steps to take, if the outputs are to replace the first inputs.
    pub(super) steps: Option<u64>,
    /// The first thing that went wrong in setting it up.
    mistake: Option<Error>,
}

impl Kernel {
    /// Starts a run with nothing bound or set.
    pub fn call(&self) -> Call<'_> {
        Call {
            kernel: self,
            inputs: vec![None; self.recipe.inputs.len()],
            uniforms: Few::from_elem(None, self.recipe.uniforms.len()),
            groups: None,
            step_index: None,
            steps: None,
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
            call.ensure_own(array.context(), name)?;
            let grid = array.grid()?;
            call.set_input(name, Binding::Resident(grid))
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
            call.ensure_own(&mipmaps.grid.context, name)?;
            call.set_input(name, Binding::Mipmaps(mipmaps))
        })
    }

    /// Runs this many workgroups of a [raw](super::RawCompute) kernel along x, y and z, and not just
    /// enough to cover the output with an invocation for each element. A fallback ignores it.
    pub fn workgroups(self, counts: [usize; 3]) -> Self {
        self.attempt(|call| {
            let name = call.kernel.name();
            ensure!(
                matches!(&call.kernel.recipe.links[..], [only] if only.definition.is_raw),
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
    /// must be [`number_count`](super::UniformType::number_count) of them, in which an array's elements
    /// follow one another, and so do a matrix's columns.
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
            let (index, declared) = call.find_uniform(name)?;
            let value = Value::from_numbers(declared, numbers).map_err(|why| {
                let kernel = call.kernel.name();
                let uniform = declared.declare(name);
                error!(InvalidArgument, "{kernel}: `{uniform}` {why}")
            })?;
            call.fill_uniform(index, value)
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

    /// Takes `count` steps, however the call is run, and gives the outputs of the last. After each
    /// step the outputs replace the inputs that were declared first, in order, and `step_index` goes up
    /// by one. The arrays that are bound stay as they are.
    ///
    /// The numbers are those of `count` single runs, apart from rounding. But where it pays, a pass
    /// takes many steps without touching memory, and a [`Stream`](crate::Stream) takes many for each
    /// trip across the bus. The run holds one more copy of the inputs that are replaced.
    ///
    /// It fails with [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if an output has
    /// not the shape and the channels of the input that it replaces. With a `count` of 0 it copies
    /// those inputs, and so fails if there are more outputs than inputs.
    ///
    /// # Example
    /// ```
    /// use quadpass::{Access, Context, Kernel};
    ///
    /// let gpu = Context::new()?;
    /// let source = "float kernel(ivec2 p) { return u(-1, 0) + float(step_index); }";
    /// let drift = Kernel::builder("drift", source)
    ///     .input("u", Access::Window { radius: 1 })
    ///     .build(&gpu)?;
    /// let u = gpu.upload((1, 5), &[10.0_f32, 20.0, 30.0, 40.0, 50.0])?;
    /// let later = drift.bind("u", &u).steps(3).run::<f32>()?;
    /// assert_eq!(later.to_vec()?, [13.0, 13.0, 13.0, 13.0, 23.0]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn steps(mut self, count: u64) -> Self {
        self.steps = Some(count);
        self
    }

    pub(super) fn step_count(&self) -> u64 {
        self.steps.unwrap_or(1)
    }

    /// The call's own step index, or else the one that a ping-pong has left in the context.
    /// That ping-pong learns here how many steps the call takes.
    pub(super) fn first_step(&self) -> u64 {
        let under_way = self.kernel.context.step_under_way();
        let mut step = under_way.get();
        step.length = step.length.max(self.step_count());
        under_way.set(step);
        self.step_index.unwrap_or(step.index)
    }

    /// The value of uniform number `index`.
    pub(super) fn uniform(&self, index: usize) -> &Value {
        let default = self.kernel.uniforms()[index].default_value();
        let value = self.uniforms[index].as_ref().or(default);
        value.expect("`bindings` has found every uniform set")
    }

    /// Makes a change and keeps its error, unless an earlier change has failed already.
    fn attempt(mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.mistake.is_none() {
            self.mistake = change(&mut self).err();
        }
        self
    }

    /// Refuses an array for the input `name` if its context, `owner`, is not the kernel's.
    fn ensure_own(&self, owner: &Context, name: &str) -> Result<()> {
        let context = &self.kernel.context;
        context.ensure_same(owner, format_args!("the array for {name}"))
    }

    fn set_input(&mut self, name: &str, binding: Binding<'a>) -> Result<()> {
        let kernel = self.kernel.name();
        let index = self.find_input(name)?;
        let recipe = &self.kernel.recipe;
        let (_, declared) = &recipe.inputs[index];
        ensure!(
            binding.channels() == declared.channels,
            InvalidArgument,
            "{kernel}: {name} is declared with {} channels, but its array has {}",
            declared.channels,
            binding.channels()
        );
        if let Binding::Mipmaps(_) = binding {
            ensure!(
                recipe.uses_of(index).all(|how| how.sampler.is_some()),
                InvalidArgument,
                "{kernel}: {name} has no sampler, and so cannot read mipmaps"
            );
            ensure!(
                recipe.uses_of(index).all(|how| how.radius().is_none()),
                InvalidArgument,
                "{kernel}: the sampler of {name} has a radius, and so cannot read mipmaps"
            );
        }
        self.inputs[index] = Some(binding);
        Ok(())
    }

    fn set_uniform(&mut self, name: &str, value: Value) -> Result<()> {
        let (index, declared) = self.find_uniform(name)?;
        ensure!(
            value.of == declared,
            InvalidArgument,
            "{}: `{}` was set as `{}`",
            self.kernel.name(),
            declared.declare(name),
            value.of.declare(name)
        );
        self.fill_uniform(index, value)
    }

    /// `value` has the type of uniform number `index`, but may be outside its range.
    fn fill_uniform(&mut self, index: usize, value: Value) -> Result<()> {
        let uniform = &self.kernel.uniforms()[index];
        uniform.admit(&value).map_err(|why| {
            let kernel = self.kernel.name();
            error!(InvalidArgument, "{kernel}: {} {why}", uniform.name())
        })?;
        self.uniforms[index] = Some(value);
        Ok(())
    }

    /// The slot of the input called `name`.
    fn find_input(&self, name: &str) -> Result<usize> {
        for (index, (known, _)) in self.kernel.inputs().enumerate() {
            if known == name {
                return Ok(index);
            }
        }
        let known: Vec<_> = self.kernel.inputs().map(|(known, _)| known).collect();
        Err(self.unknown("input", name, &known))
    }

    /// The slot of the uniform called `name`, and its declared type.
    fn find_uniform(&self, name: &str) -> Result<(usize, UniformType)> {
        let uniforms = self.kernel.uniforms();
        for (index, uniform) in uniforms.iter().enumerate() {
            if uniform.name() == name {
                return Ok((index, uniform.uniform_type()));
            }
        }
        let known: Vec<_> = uniforms.iter().map(DeclaredUniform::name).collect();
        Err(self.unknown("uniform", name, &known))
    }

    /// The error for a name that is none of the `known` inputs or uniforms.
    fn unknown(&self, what: &str, name: &str, known: &[&str]) -> Error {
        let kernel = self.kernel.name();
        let known = listed(known);
        error!(
            InvalidArgument,
            "{kernel} has no {what} called {name:?}; it has {known}"
        )
    }

    /// Every input's binding. This is where a run learns of a mistake, or of a slot that is empty.
    pub(super) fn bindings(&self) -> Result<Few<Binding<'a>>> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let kernel = self.kernel.name();
        for (uniform, slot) in self.kernel.uniforms().iter().zip(&self.uniforms) {
            let remark = match uniform.is_disputed() {
                true => ", and no default suits all of the chain's kernels",
                false => "",
            };
            ensure!(
                slot.is_some() || uniform.default_value().is_some(),
                InvalidArgument,
                "{kernel}: the uniform {} has not been set{remark}",
                uniform.name()
            );
        }

        let mut bindings = Few::new();
        for ((name, _), slot) in self.kernel.inputs().zip(&self.inputs) {
            let Some(binding) = slot else {
                return Err(error!(
                    InvalidArgument,
                    "{kernel}: the input {name} has not been bound"
                ));
            };
            bindings.push(*binding);
        }
        Ok(bindings)
    }
}
