//! What a driver gets wrong or does badly, as opposed to what it can do.
//!
//! GL has no query for any of this, so it goes by the driver's name. This is the only place that
//! looks at the name: other code asks for the flag that it needs.

use super::Identity;

/// The habits of one driver that quadpass works around. The default is a well-behaved GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// Once an invocation's loops have taken 65,535 turns in all, each ends after its first turn,
    /// and no error says so.
    pub cuts_long_loops: bool,
    /// It is so slow that the work of one command must be kept short, whatever its memory.
    pub needs_short_passes: bool,
    /// Its compute shaders are slower than its fragment shaders.
    pub slow_compute: bool,
    /// A shader runs both sides of every branch, so code for a rare case costs every element.
    pub runs_both_branches: bool,
    /// Its textures are plain CPU memory. A pixel buffer then has no bus to keep busy, and small
    /// streamed blocks are faster, since they reuse the same few pages.
    pub has_no_bus: bool,
    /// Its clock runs only while it draws, and so misses every dispatch.
    pub clock_misses_dispatches: bool,
}

impl Quirks {
    pub fn of(identity: &Identity) -> Self {
        let software = is_software(&identity.renderer);
        Self {
            // Zink on lavapipe has llvmpipe in its name too, and shares its compiler.
            cuts_long_loops: identity.renderer.contains("llvmpipe"),
            needs_short_passes: software,
            // A software renderer runs a workgroup's barriers as coroutines.
            slow_compute: software,
            runs_both_branches: software,
            has_no_bus: software,
            clock_misses_dispatches: software,
        }
    }
}

/// Whether a `GL_RENDERER` runs on the CPU.
pub(crate) fn is_software(renderer: &str) -> bool {
    const NAMES: [&str; 8] = [
        "llvmpipe",
        "softpipe",
        "swrast",
        "swiftshader",
        "software rasterizer",
        "software renderer",
        "basic render driver",
        "gdi generic",
    ];
    let renderer = renderer.to_lowercase();
    NAMES.iter().any(|name| renderer.contains(name))
}
