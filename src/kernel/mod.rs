//! Users' own kernels. `docs/kernels.md` is the reference of their language.

mod builder;
mod call;
mod define;
mod fault;
mod input;
mod mipmaps;
mod names;
#[cfg(feature = "headless")]
mod portability;
mod raw;
mod run;
mod sampler;
mod stream;
mod strict;
mod uniform;
mod value;

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub use builder::KernelBuilder;
pub use call::Call;
pub use input::{Access, Input};
pub use mipmaps::Mipmaps;
#[cfg(feature = "headless")]
pub use portability::Verdict;
pub use raw::RawCompute;
pub use sampler::{Filter, Sampler};
pub use uniform::{Uniform, UniformType};

use crate::context::Context;
use crate::error::Result;
use crate::exec::Shader;
use crate::layout::Layout;
use crate::shader::user::{Role, UserBody};
use crate::shader::{self, Body, Group, Spec};
use crate::tuning;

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
    /// What the checking mode runs before the portable body.
    inspector: Option<Rc<UserBody>>,
    /// The raw body, if the device can run it.
    raw: Option<raw::Raw>,
    is_raw: bool,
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
    fn is_portable(&self) -> bool {
        self.body.role == Role::Portable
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
        names.zip(definition.inputs.iter().copied())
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

    /// The shaders generated for arrays of floats on the context's profile and path, to be read by
    /// people. Their text changes from release to release.
    pub fn generated_glsl(&self) -> Vec<String> {
        let dialect = self.context.caps().dialect;
        let vertex = (!self.context.uses_compute() && self.definition.is_portable())
            .then(|| shader::vertex(dialect));
        vertex
            .into_iter()
            .chain(
                self.usual_specs()
                    .map(|spec| shader::generate(dialect, &spec).text),
            )
            .collect()
    }

    fn compile(&self) -> Result<()> {
        let gl = self.context.enter()?;
        self.usual_specs()
            .try_for_each(|spec| self.context.program(&gl, &spec).map(drop))
    }

    /// The raw body, if it is to be preferred on the context's path.
    fn raw(&self) -> Option<&raw::Raw> {
        let preferred = |_: &_| self.context.uses_compute() || !self.definition.is_portable();
        self.definition.raw.as_ref().filter(preferred)
    }

    /// The programs for whole arrays of floats, which are those that most runs need.
    fn usual_specs(&self) -> impl Iterator<Item = Spec> {
        let (definition, floats) = (&self.definition, self.context.floats());
        let inputs = move |raw| {
            let spec = |input: &Input| input.spec(Layout::packed(floats, input.channels), raw);
            definition.inputs.iter().map(spec).collect()
        };
        let raw = self.raw().map(|raw| {
            raw.shader().spec(
                inputs(true),
                raw.images(),
                Layout::wide(floats, raw.body.outputs[0]),
            )
        });
        let passes = self.passes().filter(|_| definition.is_portable());
        raw.into_iter().chain(passes.map(move |outputs| {
            let layout = Layout::packed(floats, self.output_channels()[outputs.start]);
            self.shader(&definition.body)
                .spec(inputs(false), outputs, layout)
        }))
    }

    /// The outputs that each pass writes: neighbours that pack alike, as many as there are targets.
    fn passes(&self) -> impl Iterator<Item = Range<usize>> {
        let (channels, targets) = (
            self.output_channels(),
            self.context.caps().limits.render_targets,
        );
        let alike = channels.chunk_by(|a, b| a.next_power_of_two() == b.next_power_of_two());
        alike
            .flat_map(move |run| run.chunks(targets))
            .scan(0, |start, pass| {
                *start += pass.len();
                Some(*start - pass.len()..*start)
            })
    }

    fn shader(&self, body: &Rc<UserBody>) -> Shader {
        // Each sample is up to eight reads with their borders, so a quad's elements take turns in a
        // loop. Not where llvmpipe could end that loop along with the kernel's own.
        let may_be_cut = self.definition.has_loop && self.context.caps().quirks.cuts_long_loops;
        let bulky = !self.definition.level_names.is_empty() && !may_be_cut;
        let group = self.context.uses_compute().then(|| {
            let [across, down, quads] = self.context.sizes(&tuning::KERNEL);
            // A loop is bound by arithmetic, and gains nothing from being inlined more often.
            Group {
                invocations: [across, down],
                quads: if bulky || self.definition.has_loop {
                    1
                } else {
                    quads
                },
            }
        });
        Shader::generated(Body::User(Rc::clone(body)), group)
            .define(bulky.then_some(("QP_BULKY", 1)))
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({:?})", self.name())
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/kernels.md")]
struct Reference;
