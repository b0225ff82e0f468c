//! The settings of a context.

use std::ffi::{CString, c_char, c_int};
use std::mem::offset_of;
use std::ptr;
use std::sync::LazyLock;

use quadpass::{Context, ContextBuilder, ExecutionPath, Profile};

use crate::boundary::growable::{self, Growable, Options};
use crate::boundary::{arena, args};
use crate::choices::unknown;
use crate::status::{Result, invalid, qp_status};

/// One of the `QP_PATH_` constants: the kind of shader that does the work.
pub type qp_path = i32;

/// The one that should be faster.
pub const QP_PATH_AUTO: qp_path = 400;
/// A fragment shader over a quad that fills the viewport.
pub const QP_PATH_FRAGMENT: qp_path = 401;
/// Compute shaders, which need GL 4.3 or ES 3.1.
pub const QP_PATH_COMPUTE: qp_path = 402;

pub(super) fn path(path: qp_path) -> Result<ExecutionPath> {
    match path {
        QP_PATH_AUTO => Ok(ExecutionPath::Auto),
        QP_PATH_FRAGMENT => Ok(ExecutionPath::Fragment),
        QP_PATH_COMPUTE => Ok(ExecutionPath::Compute),
        _ => Err(unknown(path, "QP_PATH_")),
    }
}

/// The constant for a path that work has taken, and which is therefore not `Auto`.
pub(crate) fn path_taken(path: ExecutionPath) -> qp_path {
    match path {
        ExecutionPath::Compute => QP_PATH_COMPUTE,
        _ => QP_PATH_FRAGMENT,
    }
}

/// As a context's `device`: the best one that works.
pub const QP_DEVICE_BEST: c_int = -1;

/// The settings of a context.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_context_options {
    /// Set by `qp_context_options_init`.
    pub size: usize,
    /// Acts as the profile of this name, such as "gles2". NULL, the default, takes the best.
    pub profile: *const c_char,
    /// Tile and workgroup sizes, as `quadpass bench --tune` prints them; or NULL.
    pub tuning: *const c_char,
    /// Lowers the longest side of a texture, so that arrays are tiled sooner. 0 leaves it as it is.
    pub max_texture_size: usize,
    /// Caps the bytes that the context holds on the GPU. 0 chooses by the device.
    pub memory_budget: u64,
    /// A place in the `devices` of a `qp_report`, or `QP_DEVICE_BEST`. An adopted context ignores it.
    pub device: c_int,
    /// `QP_PATH_AUTO` by default.
    pub path: qp_path,
    /// Takes the profile from the variable `QUADPASS_PROFILE`, if that is set and `profile` is NULL.
    pub read_environment: c_int,
    /// Accepts a device whose arithmetic is less than `float`. No tolerance holds there.
    pub allow_reduced_precision: c_int,
}

// SAFETY: it has only numbers and raw pointers, the larger ones first.
unsafe impl Growable for qp_context_options {
    const NAME: &str = "qp_context_options";
    const FIRST_SIZE: usize = offset_of!(Self, allow_reduced_precision) + size_of::<c_int>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_context_options {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        profile: ptr::null(),
        tuning: ptr::null(),
        max_texture_size: 0,
        memory_budget: 0,
        device: QP_DEVICE_BEST,
        path: QP_PATH_AUTO,
        read_environment: 0,
        allow_reduced_precision: 0,
    };
}

/// Fills `options` with the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_context_options_init(
    options: *mut qp_context_options,
    size: usize,
) -> qp_status {
    // SAFETY: the caller vouches for the size.
    unsafe { growable::init("qp_context_options_init", options, size, |_| ()) }
}

/// The name of each profile in turn, the strongest first; NULL for an `index` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn qp_profile_name(index: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        let names = Profile::ALL.iter().map(|profile| profile.name());
        names.map(arena::c_string).collect()
    });
    NAMES.get(index).map_or(ptr::null(), |name| name.as_ptr())
}

/// # Safety
/// `options` is null or points to such a struct, whose own pointers are null or point to text.
pub(crate) unsafe fn builder(options: *const qp_context_options) -> Result<ContextBuilder> {
    // SAFETY: the caller's promise.
    let options = unsafe { growable::read(options) }?.unwrap_or(qp_context_options::DEFAULT);
    let mut builder = Context::builder()
        .path(path(options.path)?)
        .read_environment(options.read_environment != 0)
        .allow_reduced_precision(options.allow_reduced_precision != 0);
    // SAFETY: the caller's promise.
    if let Some(name) = unsafe { args::optional_text(options.profile, "profile") }? {
        builder = builder.profile(name.parse()?);
    }
    // SAFETY: the caller's promise.
    if let Some(tuning) = unsafe { args::optional_text(options.tuning, "tuning") }? {
        builder = builder.tuning(tuning.parse()?);
    }
    if options.max_texture_size != 0 {
        builder = builder.max_texture_size(options.max_texture_size);
    }
    if options.memory_budget != 0 {
        builder = builder.memory_budget(options.memory_budget);
    }
    if options.device != QP_DEVICE_BEST {
        let index = usize::try_from(options.device)
            .map_err(|_| invalid!("device is {}, but devices count from 0", options.device))?;
        builder = builder.device(index);
    }
    Ok(builder)
}
