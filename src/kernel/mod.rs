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
//! A *chain* is a kernel of several bodies, which run one after another. A *call* is one run of a
//! kernel, with an array for each input and a value for each uniform. It may take many steps.
//!
//! | Stage | Modules |
//! | --- | --- |
//! | Declaring | `builder` collects what `input`, `sampler`, `uniform` and `includes` describe; `declared` adds what the text itself declares |
//! | Building | `define`, `names` and `strict` check the text, and make a `definition`; `programs` compiles it, and `advice` explains a failure; `portability` does both on every profile |
//! | Chaining | `chain` joins the `recipe`s of kernels |
//! | Setting up a call | `call`, with `value` for a uniform and `mipmaps` for an array's levels |
//! | Running a call | `run` or `stream` begins, and `shapes` checks the arrays; `course` goes through the steps and the bodies, with `frame` for a stream's margins; `fuse` makes one body of several |
//! | Running a body | That is a `task`. `portable` or `raw` does it, with `state` for uniforms and filters, and `mosaic` for inputs of several textures; `fault` reports what went wrong |
//!
//! `expression` makes a kernel of a one-line formula, and runs it.

mod advice;
mod builder;
mod call;
mod chain;
mod course;
mod declared;
mod define;
mod definition;
mod expression;
mod fault;
mod frame;
mod fuse;
mod includes;
mod input;
mod mipmaps;
mod mosaic;
mod names;
#[cfg(feature = "headless")]
mod portability;
mod portable;
mod programs;
mod raw;
mod recipe;
mod run;
mod sampler;
mod shapes;
mod state;
mod stream;
mod strict;
mod task;
mod uniform;
mod value;

use std::fmt;
use std::rc::Rc;

pub use builder::KernelBuilder;
pub use call::Call;
pub use chain::Chain;
pub use declared::{Declarations, DeclaredUniform};
pub use expression::{evaluate, evaluate_into};
pub(crate) use includes::Includes;
pub use input::{Access, Input};
pub use mipmaps::Mipmaps;
#[cfg(feature = "headless")]
pub use portability::Verdict;
pub use raw::RawCompute;
pub use sampler::Sampler;
pub(crate) use uniform::Kind;
pub use uniform::{Uniform, UniformType};
pub(crate) use value::{number_bits, numbers_of};

use crate::context::Context;
use recipe::Recipe;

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
    recipe: Rc<Recipe>,
}

impl Kernel {
    /// The name that it was built with.
    pub fn name(&self) -> &str {
        &self.recipe.name
    }

    /// Each input's name and declaration, in the order in which they were declared.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (&str, Input)> {
        let inputs = self.recipe.inputs.iter();
        inputs.map(|(name, input)| (name.as_str(), *input))
    }

    /// Each uniform, with its default and range, in the order in which they were declared.
    pub fn uniforms(&self) -> &[DeclaredUniform] {
        &self.recipe.uniforms
    }

    /// The channels of each output, in order.
    pub fn output_channels(&self) -> &[usize] {
        &self.recipe.result_channels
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
