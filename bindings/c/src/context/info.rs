//! What a context can do, and what it has done.

use std::ffi::{c_char, c_int};
use std::mem::offset_of;
use std::ptr;

use quadpass::{Info, Storage};

use super::options::{path_taken, qp_path};
use super::{contents, get, qp_context};
use crate::boundary::arena::Arena;
use crate::boundary::growable::{self, Growable};
use crate::boundary::{args, call, clear};
use crate::status::qp_status;

/// One of the `QP_STORAGE_` constants: how a context stores a float.
pub type qp_storage = i32;

/// In a float texture.
pub const QP_STORAGE_FLOAT32: qp_storage = 500;
/// Exactly, in the four bytes of an RGBA8 texel, since the driver cannot render to floats.
pub const QP_STORAGE_RGBA8: qp_storage = 501;

/// The driver behind a context, and the limits that the context keeps to. The library owns it, and a
/// later release may add fields at the end.
#[repr(C)]
pub struct qp_info {
    /// `GL_RENDERER`.
    pub renderer: *const c_char,
    /// `GL_VENDOR`.
    pub vendor: *const c_char,
    /// `GL_VERSION`.
    pub version: *const c_char,
    /// The name of the profile in use.
    pub profile: *const c_char,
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
    /// The most bytes that the context holds on the GPU.
    pub memory_budget: u64,
    /// The measured significant bits of fragment arithmetic; a `float` has 24.
    pub precision_bits: u32,
    /// How floats are stored.
    pub storage: qp_storage,
    /// Whether the renderer runs on the CPU.
    pub software: c_int,
    /// Whether the profile has compute shaders.
    pub compute: c_int,
}

impl qp_info {
    pub(crate) fn keep(info: &Info, arena: &mut Arena) -> *const Self {
        let info = Self {
            renderer: arena.text(&info.renderer),
            vendor: arena.text(&info.vendor),
            version: arena.text(&info.version),
            profile: arena.text(info.profile.name()),
            max_texture_size: info.max_texture_size,
            texture_units: info.texture_units,
            render_targets: info.render_targets,
            uniform_vectors: info.uniform_vectors,
            max_invocations: info.max_invocations,
            shared_memory: info.shared_memory,
            memory_budget: info.memory_budget,
            precision_bits: info.precision_bits,
            storage: match info.storage {
                Storage::Rgba8 => QP_STORAGE_RGBA8,
                _ => QP_STORAGE_FLOAT32,
            },
            software: info.software.into(),
            compute: info.compute.into(),
        };
        arena.value(info)
    }
}

/// Points `*info` at the context's facts, which last until its handle is freed.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_info(
    context: Option<&qp_context>,
    mut info: Option<&mut *const qp_info>,
) -> qp_status {
    clear(&mut info, ptr::null());
    call("qp_context_info", || {
        let info = args::required(info, "info")?;
        *info = contents(context)?.info;
        Ok(())
    })
}

/// Gives the path that work takes now. It is never `QP_PATH_AUTO`.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_path(
    context: Option<&qp_context>,
    mut path: Option<&mut qp_path>,
) -> qp_status {
    clear(&mut path, 0);
    call("qp_context_path", || {
        let path = args::required(path, "path")?;
        *path = path_taken(get(context)?.path());
        Ok(())
    })
}

/// What a context has done since it was made, and what it holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_stats {
    /// Quads drawn: work on the fragment path.
    pub draws: u64,
    /// Dispatches: work on the compute path.
    pub dispatches: u64,
    /// Shader programs compiled.
    pub programs_compiled: u64,
    /// Textures and buffers allocated, as opposed to reused.
    pub allocations: u64,
    /// The bytes of GPU memory held now, those kept for reuse included.
    pub bytes_held: u64,
    /// The most bytes held at any one time.
    pub peak_bytes_held: u64,
    /// The GL objects owned now.
    pub gl_objects: u64,
}

// SAFETY: it has only integers of one size.
unsafe impl Growable for qp_stats {
    const NAME: &str = "qp_stats";
    const FIRST_SIZE: usize = offset_of!(Self, gl_objects) + size_of::<u64>();
}

/// Fills `stats`. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_context_stats(
    context: Option<&qp_context>,
    stats: *mut qp_stats,
    size: usize,
) -> qp_status {
    call("qp_context_stats", || {
        let now = get(context)?.stats();
        let now = qp_stats {
            draws: now.draws,
            dispatches: now.dispatches,
            programs_compiled: now.programs_compiled,
            allocations: now.allocations,
            bytes_held: now.bytes_held,
            peak_bytes_held: now.peak_bytes_held,
            gl_objects: now.gl_objects as u64,
        };
        // SAFETY: the caller vouches for the size.
        unsafe { growable::write(now, stats, size) }
    })
}
