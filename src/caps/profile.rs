//! The classes of driver that quadpass tells apart.

use std::fmt;
use std::str::FromStr;

use super::Version;
use crate::error::{Error, Result, error};

/// A class of driver: a GLSL dialect, a set of GL calls and texture formats.
///
/// A context picks the best one that works. Asked for one by name, it also keeps to the limits of
/// a typical device of that class, so that a modern machine can test for a weak one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Profile {
    /// OpenGL 4.3, with compute shaders.
    Gl43,
    /// OpenGL ES 3.1, with compute shaders.
    Gles31,
    /// OpenGL 3.3: macOS and older desktops.
    Gl33,
    /// OpenGL ES 3.0.
    Gles3,
    /// OpenGL 2.1 with framebuffer objects.
    Gl21,
    /// OpenGL ES 2.0 with float render targets.
    Gles2,
    /// OpenGL ES 2.0 with no float textures: each `f32` is stored in an RGBA8 texel.
    Gles2Rgba8,
}

/// The limits that quadpass plans by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    /// The longest side of a texture that can also be a viewport.
    pub texture_size: usize,
    pub texture_units: usize,
    pub render_targets: usize,
    pub uniform_vectors: usize,
    /// Invocations in a workgroup; 0 without compute shaders.
    pub invocations: usize,
    pub shared_bytes: usize,
    /// The most bytes in a storage buffer.
    pub storage_bytes: usize,
}

impl Limits {
    pub fn min(self, other: Self) -> Self {
        Self {
            texture_size: self.texture_size.min(other.texture_size),
            texture_units: self.texture_units.min(other.texture_units),
            render_targets: self.render_targets.min(other.render_targets),
            uniform_vectors: self.uniform_vectors.min(other.uniform_vectors),
            invocations: self.invocations.min(other.invocations),
            shared_bytes: self.shared_bytes.min(other.shared_bytes),
            storage_bytes: self.storage_bytes.min(other.storage_bytes),
        }
    }
}

impl Profile {
    /// Every profile, the most capable first.
    pub const ALL: &'static [Self] = &[
        Self::Gl43,
        Self::Gles31,
        Self::Gl33,
        Self::Gles3,
        Self::Gl21,
        Self::Gles2,
        Self::Gles2Rgba8,
    ];

    /// The name that the command line and `QUADPASS_PROFILE` use, such as `gles2-rgba8`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gl43 => "gl43",
            Self::Gles31 => "gles31",
            Self::Gl33 => "gl33",
            Self::Gles3 => "gles3",
            Self::Gl21 => "gl21",
            Self::Gles2 => "gles2",
            Self::Gles2Rgba8 => "gles2-rgba8",
        }
    }

    /// The oldest version that has what the profile uses.
    pub(crate) fn floor(self) -> Version {
        let (es, number) = match self {
            Self::Gl43 => (false, (4, 3)),
            Self::Gles31 => (true, (3, 1)),
            // A 3.1 or 3.2 context may be a core one, which has no GLSL 1.20 to fall back on.
            Self::Gl33 => (false, (3, 1)),
            Self::Gles3 => (true, (3, 0)),
            Self::Gl21 => (false, (2, 1)),
            Self::Gles2 | Self::Gles2Rgba8 => (true, (2, 0)),
        };
        Version { es, number }
    }

    pub(crate) fn runs_on(self, version: Version) -> bool {
        self.floor().es == version.es && self.floor().number <= version.number
    }

    pub(crate) fn has_compute(self) -> bool {
        matches!(self, Self::Gl43 | Self::Gles31)
    }

    /// GLSL 1.00 or 1.20: no integer fetches, no vertex arrays, no fences.
    pub(crate) fn is_legacy(self) -> bool {
        matches!(self, Self::Gl21 | Self::Gles2 | Self::Gles2Rgba8)
    }

    /// The limits of a typical device, as `docs/platforms.md` tabulates them.
    pub(crate) fn typical_limits(self) -> Limits {
        let [
            texture_size,
            texture_units,
            render_targets,
            uniform_vectors,
            invocations,
            shared_kib,
        ] = match self {
            Self::Gl43 => [16384, 16, 8, 256, 1024, 32],
            Self::Gles31 => [8192, 16, 4, 256, 128, 16],
            Self::Gl33 => [8192, 16, 8, 256, 0, 0],
            Self::Gles3 => [4096, 16, 4, 224, 0, 0],
            Self::Gl21 => [4096, 16, 1, 128, 0, 0],
            Self::Gles2 | Self::Gles2Rgba8 => [2048, 8, 1, 64, 0, 0],
        };
        let shared_bytes = shared_kib << 10;
        Limits {
            texture_size,
            texture_units,
            render_targets,
            uniform_vectors,
            invocations,
            shared_bytes,
            // Past a device's limit the portable forms take over, so there is nothing to test for.
            storage_bytes: usize::MAX,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|profile| profile.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| {
                let names: Vec<_> = Self::ALL.iter().map(|profile| profile.name()).collect();
                error!(
                    InvalidArgument,
                    "no profile is called {name:?}; there are {}",
                    names.join(", ")
                )
            })
    }
}
