//! Runs a fragment shader that was written for some other program, as it is.
//!
//! This is GPGPU as it was first done, with none of the engine: an input is a real texture, one
//! element to a texel, and one quad covers the whole target. So there are no tiles, no compute path
//! and no check at first use, and the numbers are whatever the driver makes of the shader.
//!
//! | Module | Job |
//! | --- | --- |
//! | `text` | Readies the two texts for the driver |
//! | `attributes` | Decides what each attribute of the vertex shader is given |
//! | `interface` | Finds the linked program's uniforms, samplers and output |
//! | `builder` | Does those three in turn |
//! | `call`, `values` | Collects what one run is given, and checks it |
//! | `textures` | Makes textures of the inputs, and an array of the last target |
//! | `run` | Draws the steps |

mod attributes;
mod builder;
mod call;
mod interface;
mod run;
mod text;
mod textures;
mod values;

use std::fmt;

pub use builder::ShaderBuilder;
pub use call::{ShaderCall, ShaderTarget};
pub use interface::ShaderUniform;

use crate::array::AnyArray;
use crate::caps::Glsl;
use crate::context::Context;
use crate::gl::Program;
use crate::gl::shading::Quad;
use interface::Interface;

/// A whole fragment shader that runs unchanged, on a quad that covers its output.
///
/// It is for testing shaders that ship elsewhere: GLSL 1.10 to 4.30, ES 1.00 to 3.10, and Shadertoy's
/// `mainImage`. For new work write a [`Kernel`](crate::Kernel), which runs on every profile and at any
/// size. `docs/shaders.md` is the guide.
///
/// # Example
/// ```
/// use quadpass::{Context, Shader};
///
/// let source = "
///     precision mediump float;
///     varying vec2 uv;
///     uniform sampler2D photo;
///     uniform float gain;
///     void main() { gl_FragColor = gain * texture2D(photo, uv); }";
/// let builder = Shader::builder("dim.frag", source);
/// let gpu = Context::builder().speaking(builder.glsl()?).build()?;
/// let dim = builder.build(&gpu)?;
///
/// let photo = gpu.upload((1, 1), &[[255_u8, 0, 255, 255]])?;
/// let result = dim.bind("photo", &photo).set("gain", 0.5).run()?;
/// assert_eq!(result.to_vec()?, [0.5, 0.0, 0.5, 0.5]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub struct Shader {
    context: Context,
    name: String,
    /// That of the user's own vertex shader, if there is one.
    vertex_name: Option<String>,
    glsl: Glsl,
    /// Whether it is from Shadertoy, and so counts its rows from the bottom.
    is_toy: bool,
    program: Program,
    quad: Quad,
    interface: Interface,
}

impl Shader {
    /// Starts to describe a shader. `name` is what messages call `source`.
    pub fn builder(name: impl Into<String>, source: impl Into<String>) -> ShaderBuilder {
        ShaderBuilder::new(name.into(), source.into())
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The dialect that it was compiled as.
    pub fn glsl(&self) -> Glsl {
        self.glsl
    }

    /// The names of the samplers that it reads, each of which a call must bind.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = &str> {
        let samplers = self.interface.samplers.iter();
        samplers.map(|sampler| sampler.name.as_str())
    }

    /// The other uniforms that it reads.
    pub fn uniforms(&self) -> &[ShaderUniform] {
        &self.interface.uniforms
    }

    /// A call with nothing bound or set.
    pub fn call(&self) -> ShaderCall<'_> {
        ShaderCall::new(self)
    }

    /// Short for [`call`](Self::call) and [`ShaderCall::bind`].
    pub fn bind<'a>(&'a self, sampler: &str, array: &'a dyn AnyArray) -> ShaderCall<'a> {
        self.call().bind(sampler, array)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shader({}, {})", self.name, self.glsl)
    }
}
