//! What a context tells of itself.

use std::fmt;

use super::Context;
use crate::caps::{Profile, is_software};
use crate::layout::Encoding;

/// How a context stores an `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Storage {
    /// In a float texture.
    Float32,
    /// Exactly, in the four bytes of an RGBA8 texel, since the driver cannot render to floats.
    Rgba8,
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Float32 => "float32",
            Self::Rgba8 => "rgba8",
        })
    }
}

/// The driver behind a context, and the limits that the context keeps to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// `GL_RENDERER`.
    pub renderer: String,
    /// `GL_VENDOR`.
    pub vendor: String,
    /// `GL_VERSION`.
    pub version: String,
    /// Whether the renderer runs on the CPU.
    pub software: bool,
    /// The profile in use.
    pub profile: Profile,
    /// Whether the profile has compute shaders.
    pub compute: bool,
    /// How floats are stored.
    pub storage: Storage,
    /// The measured significant bits of fragment arithmetic; an `f32` has 24.
    pub precision_bits: u32,
    /// The longest side of a texture. Larger arrays are tiled.
    pub max_texture_size: usize,
    /// The textures that one shader can read.
    pub texture_units: usize,
    /// The textures that one shader can write.
    pub render_targets: usize,
    /// The four-number uniforms that one shader can have.
    pub uniform_vectors: usize,
    /// The most invocations in a workgroup; 0 without compute shaders.
    pub max_invocations: usize,
    /// A workgroup's `shared` memory in bytes; 0 without compute shaders.
    pub shared_memory: usize,
    /// Whether a [`Readback`](crate::Readback) goes on in the background.
    pub async_transfers: bool,
    /// Whether a [`Timer`](crate::Timer) reads the GPU's own clock.
    pub timer_queries: bool,
    /// The most bytes that the context holds on the GPU.
    pub memory_budget: u64,
}

/// What a context has done since it was made, and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Quads drawn: work on the fragment path.
    pub draws: u64,
    /// Dispatches: work on the compute path.
    pub dispatches: u64,
    /// Shader programs compiled.
    pub programs_compiled: u64,
    /// Textures and pixel buffers allocated, as opposed to reused from the pool.
    pub allocations: u64,
    /// The bytes of GPU memory held now, the pool's included.
    pub bytes_held: u64,
    /// The most bytes held at any one time.
    pub peak_bytes_held: u64,
    /// The GL objects owned now.
    pub gl_objects: usize,
}

impl Context {
    /// The driver, the profile and the limits.
    pub fn info(&self) -> Info {
        let caps = self.caps();
        let bytes = self.floats() == Encoding::F32Bytes;
        Info {
            renderer: caps.identity.renderer.clone(),
            vendor: caps.identity.vendor.clone(),
            version: caps.identity.version_text.clone(),
            software: is_software(&caps.identity.renderer),
            profile: if bytes && caps.profile == Profile::Gles2 {
                Profile::Gles2Rgba8
            } else {
                caps.profile
            },
            compute: caps.profile.has_compute(),
            storage: if bytes {
                Storage::Rgba8
            } else {
                Storage::Float32
            },
            precision_bits: self.0.precision_bits.get(),
            max_texture_size: caps.limits.texture_size,
            texture_units: caps.limits.texture_units,
            render_targets: self.render_targets(),
            uniform_vectors: caps.limits.uniform_vectors,
            max_invocations: caps.limits.invocations,
            shared_memory: caps.limits.shared_bytes,
            async_transfers: caps.async_transfers,
            timer_queries: caps.timer_queries,
            memory_budget: self.pool().budget,
        }
    }

    /// Counters of work and of memory.
    pub fn stats(&self) -> Stats {
        let pool = self.pool();
        Stats {
            draws: self.0.draws.get(),
            dispatches: self.0.dispatches.get(),
            programs_compiled: self.0.programs.compiled.get(),
            allocations: pool.allocations.get(),
            bytes_held: pool.held.get(),
            peak_bytes_held: pool.peak.get(),
            gl_objects: self.0.driver.object_count(),
        }
    }
}
