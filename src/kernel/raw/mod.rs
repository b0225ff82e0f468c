//! Raw compute kernels: the user's own `main`, workgroup and shared memory.
//!
//! An *invocation* is one run of a compute shader's `main`. A *workgroup* is a box of invocations that
//! run together and can share memory, and a *dispatch* runs a box of workgroups.
//!
//! This file declares such a kernel, and decides whether a device can run it. `shared` measures its
//! shared memory, and `run` dispatches it.

mod run;
mod shared;

use std::ops::Range;
use std::rc::Rc;

pub(super) use shared::shared_bytes;

use crate::caps::Caps;
use crate::error::{Result, ensure};
use crate::exec::Shader;
use crate::shader::user::UserBody;
use crate::shader::{Body, Group};

/// The invocations along a workgroup's z that GL 4.3 and ES 3.1 both require a driver to allow.
const MAX_DEPTH: usize = 64;

/// Makes a kernel's source a compute shader with its own `main`, by way of
/// [`KernelBuilder::raw`](super::KernelBuilder::raw). It reads `name_at(ivec2)` and writes with
/// `store(ivec2, value)`. Elements that it does not store are zero.
///
/// # Example
/// ```
/// use quadpass::{Access, Context, Kernel, RawCompute};
///
/// let gpu = Context::new()?;
/// let source = "void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); store(p, -src_at(p)); }";
/// let portable = "float kernel(ivec2 p) { return -src(0, 0); }";
/// let negate = Kernel::builder("negate.comp", source)
///     .raw(RawCompute::new([8, 8, 1]).fallback("negate.glsl", portable))
///     .input("src", Access::Point)
///     .build(&gpu)?;
/// let src = gpu.upload((1, 2), &[1.0_f32, 2.0])?;
/// assert_eq!(negate.bind("src", &src).run::<f32>()?.to_vec()?, [-1.0, -2.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RawCompute {
    pub(super) workgroup: [usize; 3],
    pub(super) channels: usize,
    /// The fallback's name, and its source.
    pub(super) fallback: Option<(String, String)>,
}

impl RawCompute {
    /// Workgroups of this many invocations along x, y and z, writing one channel.
    pub fn new(workgroup: [usize; 3]) -> Self {
        Self {
            workgroup,
            channels: 1,
            fallback: None,
        }
    }

    /// The output has 1 to 4 channels, and `store` takes a `float`, `vec2`, `vec3` or `vec4`.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels, ..self }
    }

    /// An ordinary kernel with the same inputs, uniforms and output. It runs in place of the compute
    /// shader on the fragment path, where the workgroup or its memory is too large for the device, for
    /// arrays larger than a texture, and in a [`Stream`](crate::Stream).
    pub fn fallback(self, name: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            fallback: Some((name.into(), source.into())),
            ..self
        }
    }
}

/// A raw body, and what it asks of a device.
pub(super) struct Raw {
    pub body: Rc<UserBody>,
    /// The invocations of one workgroup, along x, y and z.
    pub workgroup: [usize; 3],
    pub shared_bytes: u64,
    /// Whether it watches its loops, and so has a second image in which to record a fault.
    pub reports: bool,
}

impl Raw {
    /// Fails, with the reason, if a context with these capabilities cannot run it.
    pub fn ensure_supported(&self, caps: &Caps) -> Result<()> {
        let name = &self.body.name;
        let profile = caps.profile;
        ensure!(
            profile.has_compute(),
            Unsupported,
            "{name} is a raw compute kernel, which {profile} cannot run; give it a fallback"
        );

        let [x, y, z] = self.workgroup;
        let invocations = x.saturating_mul(y).saturating_mul(z);
        let max_invocations = caps.limits.invocations;
        ensure!(
            invocations <= max_invocations && z <= MAX_DEPTH,
            LimitExceeded,
            "{name} has a workgroup of {x} by {y} by {z}; the limit on {profile} here is \
             {max_invocations} invocations, and {MAX_DEPTH} along z"
        );

        let bytes = self.shared_bytes;
        let max_bytes = caps.limits.shared_bytes as u64;
        ensure!(
            bytes <= max_bytes,
            LimitExceeded,
            "{name} has {bytes} bytes of shared memory; the limit on {profile} here is {max_bytes}"
        );
        Ok(())
    }

    /// The shader, as a launch must see it.
    ///
    /// A launch is given a rectangle of quads, and runs enough workgroups to cover it. A raw body has
    /// its real workgroup in its own text, so the launch is told that each workgroup covers one quad.
    /// The rectangle is then simply the count of workgroups.
    pub fn shader(&self) -> Shader {
        let one_quad = Group {
            invocations: [1, 1],
            quads: 1,
        };
        Shader::generated(Body::User(Rc::clone(&self.body)), Some(one_quad))
    }

    /// The indices of its *images*, the textures that it stores to: the output, and perhaps the record
    /// of a fault.
    pub fn images(&self) -> Range<usize> {
        if self.reports { 0..2 } else { 0..1 }
    }
}
