//! Loads a context's functions and asks the driver about itself.

use std::collections::HashSet;
use std::ffi::{CStr, CString, c_char, c_void};

use glow::HasContext;

use super::Loader;
use super::currency::GetString;
use crate::caps::{Caps, Identity, Profile, Version};
use crate::error::{Result, ensure, error};
use crate::gl::limits::limits;

/// The functions with which we ask about limits.
const FIRST: &str = "GetIntegerv GetError";

/// What every profile calls: a subset of both GL 2.1 and ES 2.0.
const COMMON: &str = "ActiveTexture AttachShader BindAttribLocation BindBuffer BindTexture \
    BufferData CompileShader CreateProgram CreateShader DeleteBuffers DeleteProgram DeleteShader \
    DeleteTextures Disable DrawArrays EnableVertexAttribArray Finish Flush GenBuffers GenTextures \
    GetProgramInfoLog GetProgramiv GetShaderInfoLog GetShaderiv GetUniformLocation LinkProgram \
    ReadPixels ShaderSource TexImage2D TexParameteri TexSubImage2D Uniform1fv Uniform2fv \
    Uniform3fv Uniform4fv Uniform1iv Uniform2iv Uniform3iv Uniform4iv UseProgram \
    UniformMatrix2fv UniformMatrix3fv UniformMatrix4fv \
    VertexAttribPointer Viewport";

/// These also come with an `EXT` suffix, which glow does not know.
const FRAMEBUFFERS: &str = "BindFramebuffer CheckFramebufferStatus DeleteFramebuffers FramebufferTexture2D GenFramebuffers";

const MODERN: &str = "BindVertexArray DeleteVertexArrays DrawBuffers FramebufferTextureLayer \
    GenVertexArrays TexImage3D TexSubImage3D";
const COMPUTE: &str = "BindBufferBase BindImageTexture DispatchCompute GetIntegeri_v MemoryBarrier \
    TexStorage2D";
const ASYNC: &str = "ClientWaitSync DeleteSync FenceSync MapBufferRange UnmapBuffer";
const QUERIES: &str = "DeleteQueries GenQueries";
/// On ES these have an `EXT` suffix. glow would prefer the plain names, which EGL may answer for.
const TIMERS: &str = "GetQueryObjectui64v QueryCounter";

/// What `shading` calls besides: everywhere, where GLSL has matrices that are not square, where it
/// has unsigned integers, and where it has uniform blocks.
const SHADING: &str = "Clear ClearColor ColorMask DisableVertexAttribArray GetActiveAttrib \
    GetActiveUniform GetAttribLocation GetFloatv GetUniformfv GetUniformiv TexParameterfv";
const SHADING_OBLONG: &str = "UniformMatrix2x3fv UniformMatrix2x4fv UniformMatrix3x2fv \
    UniformMatrix3x4fv UniformMatrix4x2fv UniformMatrix4x3fv";
const SHADING_MODERN: &str = "GetFragDataLocation GetUniformuiv Uniform1uiv Uniform2uiv \
    Uniform3uiv Uniform4uiv";
const SHADING_BLOCKS: &str = "BindBufferBase BindBufferRange GetActiveUniformBlockiv \
    GetActiveUniformsiv GetIntegeri_v UniformBlockBinding";

const GPU_MEMORY_AVAILABLE_NVX: u32 = 0x9049;
const TEXTURE_FREE_MEMORY_ATI: u32 = 0x87FC;

/// # Safety
/// The context that `loader` belongs to must be current.
pub(super) unsafe fn load(
    loader: Loader<'_>,
    wanted: Option<Profile>,
) -> Result<(glow::Context, Caps)> {
    // SAFETY: the caller's promise.
    let mut identity = unsafe { identify(loader) }?;
    let version = identity.version;
    let known = identity.clone();
    let mut find = |name: &CStr| find(loader, &known, name);
    let missing = |find: Loader<'_>, names: &'static str| {
        names
            .split_whitespace()
            .find(|name| !is_function(find(&function_name(name, ""))))
    };
    let require = |find: Loader<'_>, names| match missing(find, names) {
        Some(name) => Err(error!(
            Unsupported,
            "this {version} driver does not supply gl{name}"
        )),
        None => Ok(()),
    };
    require(&mut find, FIRST)?;

    let mut for_glow = |name: &CStr| match name == c"glGetString" {
        true => harmless_string as *const c_void,
        false => find(name),
    };
    // SAFETY: loading calls nothing but `harmless_string`.
    let raw = unsafe { glow::Context::from_loader_function_cstr(&mut for_glow) };
    // SAFETY: the context is current, and each value is asked for only where it exists. None has
    // more than four integers.
    let integers = |name| unsafe {
        let mut values = [0; 4];
        raw.get_parameter_i32_slice(name, &mut values);
        values.map(|value| value.max(0) as usize)
    };
    if version.number >= (3, 0) {
        require(&mut find, "GetStringi")?;
        // SAFETY: this is the signature of `glGetStringi`.
        let get: unsafe extern "system" fn(u32, u32) -> *const c_char =
            unsafe { std::mem::transmute(find(c"glGetStringi")) };
        // SAFETY: the context is current, and the answer is null or a string that ends in NUL.
        let extension = |index| unsafe { text(get(glow::EXTENSIONS, index)) };
        let count = integers(glow::NUM_EXTENSIONS)[0] as u32;
        identity.extensions = (0..count).filter_map(extension).collect();
    }
    identity.core = match (version.es, version.number) {
        (false, (3, 1)) => !identity.has("GL_ARB_compatibility"),
        (false, number) if number > (3, 1) => {
            integers(glow::CONTEXT_PROFILE_MASK)[0] & glow::CONTEXT_CORE_PROFILE_BIT as usize != 0
        }
        _ => false,
    };

    let profile = identity.choose_profile(wanted)?;
    let groups = [
        (COMMON, true),
        (FRAMEBUFFERS, true),
        (MODERN, !profile.is_legacy()),
        (COMPUTE, profile.has_compute()),
    ];
    for (names, _) in groups.into_iter().filter(|&(_, used)| used) {
        require(&mut find, names)?;
    }
    let mut limits = limits(&integers, profile);
    if profile.has_compute() {
        // SAFETY: the context is current, and has this function and this value.
        let across = unsafe { raw.get_parameter_indexed_i32(glow::MAX_COMPUTE_WORK_GROUP_SIZE, 0) };
        limits.invocations = limits.invocations.min(across.max(0) as usize);
    }
    if wanted.is_some() {
        limits = limits.min(profile.typical_limits());
    }
    let free_kib = [
        ("GL_NVX_gpu_memory_info", GPU_MEMORY_AVAILABLE_NVX),
        ("GL_ATI_meminfo", TEXTURE_FREE_MEMORY_ATI),
    ]
    .into_iter()
    .find(|(extension, _)| identity.has(extension))
    .map(|(_, name)| integers(name)[0] as u64);

    let mut caps = Caps::new(
        identity,
        profile,
        limits,
        free_kib.filter(|&kib| kib > 0).map(|kib| kib << 10),
    );
    caps.async_transfers &= missing(&mut find, ASYNC).is_none();
    caps.timer_queries &= missing(&mut find, QUERIES)
        .or(missing(&mut find, TIMERS))
        .is_none();
    let shading = [
        (SHADING, true),
        (SHADING_BLOCKS, caps.identity.has_uniform_blocks()),
        ("ColorMaski", caps.identity.has_masks_by_target()),
        (SHADING_OBLONG, version.reaches((2, 1), (3, 0))),
        (SHADING_MODERN, version.reaches((3, 0), (3, 0))),
    ];
    for (names, _) in shading.into_iter().filter(|&(_, used)| used) {
        caps.runs_shaders &= missing(&mut find, names).is_none();
    }
    caps.profile_was_named = wanted.is_some();
    Ok((raw, caps))
}

/// Stands in for `glGetString` as glow loads. glow panics on some strings that a driver may give,
/// and none of the calls that we make through it depends on the version or the extensions.
extern "system" fn harmless_string(name: u32) -> *const c_char {
    if name == glow::VERSION { c"2.0" } else { c"" }.as_ptr()
}

/// # Safety
/// `string` must be null or end in NUL.
unsafe fn text(string: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    let string = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) })?;
    Some(string.to_string_lossy().into_owned())
}

/// Asks the loader for a function, under the name that it has in this context.
pub(super) fn find(loader: Loader<'_>, identity: &Identity, name: &CStr) -> *const c_void {
    let bare = name.to_str().unwrap_or_default().trim_start_matches("gl");
    let is_among = |names: &str| names.split(' ').any(|known| known == bare);
    if identity.version.es && is_among(TIMERS) {
        return loader(&function_name(bare, "EXT"));
    }
    if bare == "ColorMaski" && !identity.version.reaches((3, 0), (3, 2)) {
        // Two extensions have this, and a driver with both has one function for them.
        let addresses = ["OES", "EXT"].map(|vendor| loader(&function_name(bare, vendor)));
        return addresses[usize::from(!is_function(addresses[0]))];
    }
    if !is_among(FRAMEBUFFERS) {
        return loader(name);
    }
    let in_core =
        identity.version.reaches((3, 0), (2, 0)) || identity.has("GL_ARB_framebuffer_object");
    in_core
        .then(|| loader(name))
        .filter(|&address| is_function(address))
        .unwrap_or_else(|| loader(&function_name(bare, "EXT")))
}

pub(super) fn function_name(name: &str, suffix: &str) -> CString {
    CString::new(format!("gl{name}{suffix}")).unwrap_or_default()
}

/// Some loaders answer a failure with a small number or -1, and glow takes those as null too.
pub(super) fn is_function(address: *const c_void) -> bool {
    (8..usize::MAX).contains(&address.addr())
}

/// # Safety
/// `loader` must return null or the function of that name.
pub(super) unsafe fn find_get_string(loader: Loader<'_>) -> Result<GetString> {
    let address = loader(c"glGetString");
    ensure!(
        is_function(address),
        NoDriver,
        "the loader does not supply glGetString"
    );
    // SAFETY: this is the signature of `glGetString`.
    Ok(unsafe { std::mem::transmute::<*const c_void, GetString>(address) })
}

/// Reads the driver's strings. From GL 3.0 on, the extensions are not among them.
///
/// # Safety
/// `loader` must return null or the function of that name.
unsafe fn identify(loader: Loader<'_>) -> Result<Identity> {
    // SAFETY: the caller's promise is the same.
    let get_string = unsafe { find_get_string(loader) }?;
    // SAFETY: it returns null or a static string that ends in NUL.
    let string = |name| unsafe { text(get_string(name)) };

    let version_text = string(glow::VERSION)
        .ok_or_else(|| error!(NoDriver, "no GL context is current on this thread"))?;
    let version = Version::parse(&version_text)
        .ok_or_else(|| error!(Unsupported, "the driver's version, {version_text:?}, is not one of OpenGL or of OpenGL ES 2.0 or later"))?;
    let mut extensions = HashSet::new();
    if version.number < (3, 0) {
        extensions.extend(
            string(glow::EXTENSIONS)
                .unwrap_or_default()
                .split(' ')
                .map(str::to_owned),
        );
    }
    Ok(Identity {
        version,
        version_text,
        renderer: string(glow::RENDERER).unwrap_or_default(),
        vendor: string(glow::VENDOR).unwrap_or_default(),
        extensions,
        core: false,
    })
}
