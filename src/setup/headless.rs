//! Chooses a device and an API for a context of our own.

use super::ContextBuilder;
use crate::caps::{Glsl, Profile};
use crate::context::{Context, Storage};
use crate::error::{Error, ErrorKind, Result};
use crate::gl::Driver;
use crate::platform::{self, Api, Device, NativeContext};

/// The devices that a context can be opened on, the best first. This starts every driver.
///
/// # Errors
/// [`ErrorKind::NoDriver`] if there is none, with what to install.
pub fn devices() -> Result<Vec<Device>> {
    platform::devices()
}

impl Context {
    /// A headless context on the best device, with the best profile that works there.
    ///
    /// # Errors
    /// As [`ContextBuilder::build`].
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }
}

impl ContextBuilder {
    /// Creates a headless context. It makes itself current whenever it is used, and where an
    /// application's own context was current, that one is current again afterwards.
    ///
    /// # Errors
    /// [`ErrorKind::NoDriver`] if there is no GL driver or no such device;
    /// [`ErrorKind::Unsupported`] if the driver lacks the profile, the path or the precision;
    /// [`ErrorKind::InvalidArgument`] for a setting out of range.
    pub fn build(&self) -> Result<Context> {
        let profile = self.validate()?;
        let context = match self.open(self.device.unwrap_or(0), profile) {
            Err(refusal) if self.device.is_none() && refusal.kind() == ErrorKind::Unsupported => {
                self.open_another(profile, refusal)
            }
            opened => opened,
        }?;
        self.configure(context)
    }

    /// Tries the other GPUs. A software renderer never stands in, unasked, for a GPU that was refused.
    fn open_another(&self, profile: Option<Profile>, refusal: Error) -> Result<Context> {
        let others = devices()?
            .into_iter()
            .skip(1)
            .filter(|device| !device.software);
        others
            .map(|device| self.open(device.index, profile))
            .find(Result::is_ok)
            .unwrap_or(Err(refusal))
    }

    /// The most capable context of desktop GL and ES on one device.
    fn open(&self, device: usize, profile: Option<Profile>) -> Result<Context> {
        let is_wanted = |context: &Context| match (profile, self.glsl) {
            (Some(_), _) => true,
            (None, Some(glsl)) => context.caps().speaks(glsl),
            (None, None) => rank(context) == BEST,
        };
        let mut best = None::<Context>;
        let mut refusals = Vec::new();
        for &api in apis(profile, self.glsl) {
            let driver =
                NativeContext::open(device, api).and_then(|native| Driver::owning(native, profile));
            match driver.and_then(|driver| self.probed(driver)) {
                Ok(context) if is_wanted(&context) => return Ok(context),
                Ok(context) => best = best.into_iter().chain([context]).rev().max_by_key(rank),
                Err(error) if error.kind() == ErrorKind::NoDriver => return Err(error),
                Err(error) => refusals.push(error),
            }
        }
        best.ok_or_else(|| {
            let mut reasons: Vec<_> = refusals.iter().map(Error::to_string).collect();
            reasons.dedup();
            Error::new(
                refusals.first().map_or(ErrorKind::Unsupported, Error::kind),
                reasons.join("\n"),
            )
        })
    }
}

/// The kinds of context to try, in order.
fn apis(profile: Option<Profile>, glsl: Option<Glsl>) -> &'static [Api] {
    use Api::{GlCompatibility, GlCore, Gles};
    match (profile, glsl) {
        (Some(profile), _) if profile.floor().es => &[Gles],
        (Some(Profile::Gl21), _) => &[GlCompatibility],
        // Under a desktop profile, a shader with no `#version` is GLSL 1.10 whatever it looks like.
        (Some(_), Some(glsl)) if glsl.compatibility || glsl.es => &[GlCompatibility, GlCore],
        (Some(_), _) => &[GlCore, GlCompatibility],
        (None, Some(glsl)) if glsl.es => &[Gles, GlCore, GlCompatibility],
        (None, Some(glsl)) if glsl.compatibility => &[GlCompatibility, GlCore, Gles],
        (None, _) => &[GlCore, Gles, GlCompatibility],
    }
}

const BEST: [bool; 5] = [true; 5];

/// What matters in a context, the most important first.
fn rank(context: &Context) -> [bool; 5] {
    let info = context.info();
    [
        info.precision_bits >= f32::MANTISSA_DIGITS,
        info.storage == Storage::Float32,
        info.compute,
        !info.profile.is_legacy(),
        !info.profile.floor().es,
    ]
}
