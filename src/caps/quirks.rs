//! What a driver gets wrong or does badly, as opposed to what it can do.
//!
//! GL has no query for any of this, so it goes by the driver's name. This is the only place that
//! looks at the name: other code asks for the flag that it needs.

use super::Identity;

/// The habits of one driver that quadpass works around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quirks {
    /// Once an invocation's loops have taken 65,535 turns in all, each ends after its first turn,
    /// and no error says so.
    pub cuts_long_loops: bool,
    /// It may crash if two threads work at once, even in contexts that share nothing.
    pub races_between_contexts: bool,
    /// It is so slow that the work of one command must be kept short, whatever its memory.
    pub needs_short_passes: bool,
    /// It is slow, and its kernel ends a command after as little as 500 ms, with no word to us.
    pub short_watchdog: bool,
    /// There is no reason to expect its compute shaders to beat its fragment shaders.
    pub slow_compute: bool,
    /// It runs the barriers of a workgroup as coroutines, which costs far more than memory does.
    pub slow_barriers: bool,
    /// Its `barrier()` is known to order shared memory too, as GLSL has promised since 4.60, and a
    /// `memoryBarrierShared()` before it only costs time.
    pub barrier_suffices: bool,
    /// A shader runs both sides of every branch, so code for a rare case costs every element.
    pub runs_both_branches: bool,
    /// Its textures are plain CPU memory. A pixel buffer then has no bus to keep busy, and small
    /// streamed blocks are faster, since they reuse the same few pages.
    pub has_no_bus: bool,
    /// Unless a texture is attached to a framebuffer while it is still blank, its first upload and its
    /// first readback are many times slower than later ones.
    pub wants_early_framebuffers: bool,
    /// It has no memory of its own, and reports either none or all of the system's.
    pub shares_ram: bool,
    /// Its clock misses dispatches, and the work of most of its threads.
    pub unreliable_clock: bool,
    /// A shader that keeps many values spills them to memory. The largest of ours would hold its
    /// compiler up for many seconds, only to be refused.
    pub few_registers: bool,
    /// Its compiler kills the process if a loop carries a fetched texel, untouched, to its next turn.
    pub crashes_on_sliding_windows: bool,
    /// Its compiler takes minutes over a loop around six linear samples, and many seconds over four
    /// copies of them.
    pub chokes_on_samplers: bool,
    /// It gets the tile sizes that were measured on NVIDIA's cards.
    pub tuned_as_nvidia: bool,
    /// The most instructions in a fragment shader, where that is known and small.
    pub max_instructions: Option<u32>,
}

/// The GPUs of boards and phones, by Mesa's names for them and by their makers'.
const BOARDS: &[&str] = &[
    "vc4",
    "v3d",
    "videocore",
    "mali",
    "adreno",
    "vivante",
    "powervr",
];
/// The families with registers enough for our compute shaders: 255 or more for each invocation.
const LARGE_GPUS: &[&str] = &["nvidia", "geforce", "quadro", "radeon", "amd "];

/// By the names that Mesa gives these GPUs.
const MAX_INSTRUCTIONS: &[(&str, u32)] = &[
    ("ati r3", 64),
    ("ati rv3", 64),
    ("i915", 64),
    ("ati r4", 512),
    ("ati rv4", 512),
    ("ati r5", 512),
    ("ati rv5", 512),
    ("gc2000", 256),
];

impl Quirks {
    pub fn of(identity: &Identity) -> Self {
        let renderer = identity.renderer.to_lowercase();
        let vendor = identity.vendor.to_lowercase();
        let is_among = |names: &[&str]| names.iter().any(|name| renderer.contains(name));
        // Mesa's names for Adrenos and for NVIDIA's chips are two letters and a number.
        let is_chip = |prefixes: &[&str]| {
            let rest = prefixes
                .iter()
                .find_map(|prefix| renderer.strip_prefix(prefix));
            rest.is_some_and(|rest| rest.chars().all(|c| c.is_ascii_hexdigit()))
        };

        let software = is_software(&renderer);
        let board = is_among(BOARDS) || is_chip(&["fd"]);
        let nvidia = vendor.starts_with("nvidia");
        let large = nvidia || is_among(LARGE_GPUS) || is_chip(&["nv"]);
        let mut limits = MAX_INSTRUCTIONS.iter();
        Self {
            // Zink on lavapipe has llvmpipe in its name too, and shares its compiler.
            cuts_long_loops: renderer.contains("llvmpipe"),
            races_between_contexts: renderer.starts_with("llvmpipe"),
            needs_short_passes: software,
            short_watchdog: board,
            // A software renderer runs a workgroup's barriers as coroutines. Boards' and Intel's
            // GPUs spill tens to hundreds of registers in our compute shaders.
            slow_compute: software || board || !large,
            slow_barriers: software,
            barrier_suffices: nvidia,
            runs_both_branches: software,
            has_no_bus: software,
            wants_early_framebuffers: nvidia,
            shares_ram: board,
            unreliable_clock: software,
            few_registers: board,
            // The GeForce 8 to 200, under nouveau.
            crashes_on_sliding_windows: is_chip(&["nv5", "nv8", "nv9", "nva"]),
            chokes_on_samplers: renderer.contains("swiftshader"),
            tuned_as_nvidia: nvidia,
            max_instructions: limits
                .find(|(name, _)| renderer.contains(name))
                .map(|limit| limit.1),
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
