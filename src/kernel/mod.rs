//! Users' own kernels. `docs/kernels.md` is the reference of their language.
//!
//! A *kernel* is GLSL that a user wrote, with declarations of its inputs and uniforms. Its text, once
//! checked, is a *body*, around which `shader` generates the rest of a program. There are two kinds:
//!
//! - A *portable* body is a function that computes one element. It runs on every profile, and on
//!   arrays of any size.
//! - A *raw* body is a compute shader with its own `main`. It may come with a portable body, its
//!   *fallback*, which runs wherever the raw one cannot.
//!
//! A *call* is one run of a kernel, with an array for each input and a value for each uniform.
//!
//! | Stage | Modules |
//! | --- | --- |
//! | Declaring | `builder` collects what `input`, `sampler` and `uniform` describe |
//! | Building | `define`, `names` and `strict` check the text; `programs` compiles it, and `advice` explains a failure; `portability` does both on every profile |
//! | Setting up a call | `call`, with `value` for a uniform and `mipmaps` for an array's levels |
//! | Running | `run` or `stream` begins, and `shapes` checks the arrays; `portable` or `raw` does the work, with `state` for uniforms and filters, and `mosaic` for inputs of several textures; `fault` reports what went wrong |
//!
//! `expression` makes a kernel of a one-line formula, and runs it.

mod advice;
mod builder;
mod call;
mod define;
mod expression;
mod fault;
mod input;
mod mipmaps;
mod mosaic;
mod names;
#[cfg(feature = "headless")]
mod portability;
mod portable;
mod programs;
mod raw;
mod run;
mod sampler;
mod shapes;
mod state;
mod stream;
mod strict;
mod uniform;
mod value;

use std::fmt;
use std::rc::Rc;

pub use builder::KernelBuilder;
pub use call::Call;
pub use expression::{Operand, eval, eval_into};
pub use input::{Access, Input};
pub use mipmaps::Mipmaps;
#[cfg(feature = "headless")]
pub use portability::Verdict;
pub use raw::RawCompute;
pub use sampler::Sampler;
pub use uniform::{Uniform, UniformType};

use crate::context::Context;
use crate::shader::user::{Role, UserBody};

/// A GLSL function that computes one element, ready to run on arrays of any size.
///
/// # Example
/// ```
/// use quadpass::{Access, Context, Kernel};
///
/// let gpu = Context::new()?;
/// let source = "float kernel(ivec2 p) { return gain * (u(1, 0) - u(0, 0)); }";
/// let slope = Kernel::builder("slope", source)
///     .input("u", Access::Window { radius: 1 })
///     .uniform::<f32>("gain")
///     .build(&gpu)?;
/// let u = gpu.upload((1, 3), &[1.0_f32, 4.0, 9.0])?;
/// let result = slope.bind("u", &u).set("gain", 2.0).run::<f32>()?;
/// assert_eq!(result.to_vec()?, [6.0, 10.0, 0.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel {
    context: Context,
    definition: Rc<Definition>,
}

/// What has been declared of a kernel, and what its text shows.
struct Definition {
    name: String,
    /// The portable body or, if there is none, the raw one.
    body: Rc<UserBody>,
    /// The *inspector*, which runs first if faults are to be looked for: a copy of the portable body
    /// that writes each element's fault in place of its value.
    inspector: Option<Rc<UserBody>>,
    /// The raw body, if the device can run it.
    raw: Option<raw::Raw>,
    /// Whether it was declared as raw, even if only its fallback can run here.
    is_raw: bool,
    declared_inputs: Vec<Input>,
    /// The inputs as they are read. A window may be wider than was declared.
    inputs: Vec<Input>,
    /// The uniform that holds each input's size.
    size_names: Vec<String>,
    /// Each sampled input's index, and the uniform that holds its levels.
    level_names: Vec<(usize, String)>,
    uniforms: Vec<(String, uniform::Type)>,
    /// A guess at the multiply-adds of one element.
    cost: u64,
    has_loop: bool,
    /// Whether it uses its position or a size.
    uses_coordinates: bool,
}

impl Definition {
    /// Whether there is a portable body: the kernel's own, or a raw kernel's fallback.
    fn is_portable(&self) -> bool {
        self.body.role == Role::Portable
    }

    /// Whether any input was declared with a [`Sampler`].
    fn has_sampler(&self) -> bool {
        !self.level_names.is_empty()
    }
}

impl Kernel {
    /// The name that it was built with.
    pub fn name(&self) -> &str {
        &self.definition.name
    }

    /// Each input's name and declaration, in the order in which they were declared.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (&str, Input)> {
        let definition = &self.definition;
        let names = definition.body.inputs.iter().map(|input| &*input.name);
        names.zip(definition.declared_inputs.iter().copied())
    }

    /// Each uniform's name and type, in the order in which they were declared.
    pub fn uniforms(&self) -> impl ExactSizeIterator<Item = (&str, UniformType)> {
        let uniforms = self.definition.uniforms.iter();
        uniforms.map(|(name, of)| (name.as_str(), *of))
    }

    /// The channels of each output, in order.
    pub fn output_channels(&self) -> &[usize] {
        &self.definition.body.outputs
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({:?})", self.name())
    }
}

/// Makes doctests of the examples in the reference.
#[cfg(doctest)]
#[doc = include_str!("../../docs/kernels.md")]
struct Reference;
