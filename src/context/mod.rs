//! The context: a driver, with the pool, the programs and the settings that go with it.

mod fallback;
mod info;
mod pool;
mod programs;
mod progress;
mod rehearsal;
mod scope;
mod timer;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

pub use info::{Info, Stats, Storage};
pub(crate) use pool::{Label, Pool, Pooled, readable};
pub(crate) use programs::Compiled;
pub use progress::Progress;
pub use timer::{Clock, Timer, Timing};

use crate::caps::Caps;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::gl::{Driver, Gl};
use crate::layout::Encoding;
use crate::shader::{Spec, Stage};
use crate::tuning::{Setting, Tuning};

/// The kind of shader that does the work. Results are the same, to within rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExecutionPath {
    /// The one that should be faster: compute shaders on NVIDIA's and AMD's GPUs that have them,
    /// and fragment shaders elsewhere. Sorting, compaction, histograms and scattering use compute
    /// shaders wherever there are any.
    #[default]
    Auto,
    /// Render to texture: a fragment shader over a quad that fills the viewport.
    Fragment,
    /// Compute shaders, which need GL 4.3 or ES 3.1.
    Compute,
}

impl fmt::Display for ExecutionPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}

/// A GL context and all that quadpass keeps in it.
///
/// A clone is another handle to the same context. Arrays and kernels hold one too, so everything
/// may be dropped in any order. None of these is `Send`: give each thread a context of its own.
#[derive(Clone)]
pub struct Context(Rc<Inner>);

struct Inner {
    pool: Rc<Pool>,
    programs: programs::Programs,
    progress: progress::Tracker,
    fallbacks: fallback::Fallbacks,
    rehearsals: rehearsal::Rehearsals,
    /// Whether a program must be seen to run before it is trusted.
    examines: Cell<bool>,
    /// Whether to fuse and to share rows even where that is slower, and to fail if a fused program is
    /// refused.
    always_fuses: Cell<bool>,
    render_targets: Cell<usize>,
    tuning: RefCell<Tuning>,
    floats: Cell<Encoding>,
    precision_bits: Cell<u32>,
    compute: Cell<bool>,
    /// Whether the algorithms that have a form with storage buffers take it.
    buffers: Cell<bool>,
    step_under_way: Cell<StepUnderWay>,
    draws: Cell<u64>,
    dispatches: Cell<u64>,
    driver: Driver,
}

/// What a ping-pong and the kernels that run in one of its steps tell each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct StepUnderWay {
    /// The kernels' first `step_index`. Outside a ping-pong it is 0.
    pub index: u64,
    /// The most steps that one of their calls has taken.
    pub length: u64,
}

impl Context {
    /// A context on the fragment path with RGBA8 storage, until a probe finds better.
    pub(crate) fn unprobed(driver: Driver, budget: u64) -> Self {
        Self(Rc::new(Inner {
            pool: Pool::new(budget),
            programs: programs::Programs::default(),
            progress: progress::Tracker::default(),
            fallbacks: fallback::Fallbacks::default(),
            rehearsals: rehearsal::Rehearsals::default(),
            examines: Cell::new(true),
            always_fuses: Cell::new(false),
            render_targets: Cell::new(driver.caps.limits.render_targets),
            tuning: RefCell::default(),
            floats: Cell::new(Encoding::F32Bytes),
            precision_bits: Cell::new(0),
            compute: Cell::new(false),
            buffers: Cell::new(false),
            step_under_way: Cell::default(),
            draws: Cell::new(0),
            dispatches: Cell::new(0),
            driver,
        }))
    }

    /// Chooses the kind of shader for all later work.
    ///
    /// # Errors
    /// [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported) for
    /// [`ExecutionPath::Compute`] on a profile without compute shaders.
    pub fn set_path(&self, path: ExecutionPath) -> Result<()> {
        let Caps {
            profile,
            identity,
            quirks,
            ..
        } = self.caps();
        ensure!(
            path != ExecutionPath::Compute || profile.has_compute(),
            Unsupported,
            "the compute path needs OpenGL 4.3 or ES 3.1, but {} runs as {profile}; use the fragment path",
            identity.renderer
        );
        let automatic = profile.has_compute() && !quirks.slow_compute;
        self.0
            .compute
            .set(path == ExecutionPath::Compute || (path == ExecutionPath::Auto && automatic));
        // With buffers those algorithms do so much less work that even slow compute shaders win.
        let buffers = profile.has_compute() && path != ExecutionPath::Fragment;
        self.0.buffers.set(buffers);
        Ok(())
    }

    /// The path that work takes now. It is never [`ExecutionPath::Auto`].
    pub fn path(&self) -> ExecutionPath {
        if self.0.compute.get() {
            ExecutionPath::Compute
        } else {
            ExecutionPath::Fragment
        }
    }

    /// Replaces the tile and workgroup sizes of the compute path.
    pub fn set_tuning(&self, tuning: Tuning) {
        self.0.tuning.replace(tuning);
    }

    /// Waits until the GPU has done all the work queued so far. A readback waits by itself.
    ///
    /// # Errors
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn finish(&self) -> Result<()> {
        self.enter()?.finish()
    }

    /// Gives the driver back the memory of dropped arrays, which is otherwise kept for reuse.
    ///
    /// # Errors
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn trim(&self) -> Result<()> {
        self.pool().shrink_to(0);
        self.enter().map(drop)
    }

    pub(crate) fn enter(&self) -> Result<Gl<'_>> {
        self.0.driver.enter()
    }

    pub(crate) fn driver(&self) -> &Driver {
        &self.0.driver
    }

    pub(crate) fn caps(&self) -> &Caps {
        &self.0.driver.caps
    }

    pub(crate) fn pool(&self) -> &Rc<Pool> {
        &self.0.pool
    }

    pub(crate) fn sizes<const N: usize>(&self, setting: &Setting) -> [usize; N] {
        self.0.tuning.borrow().sizes(setting, self.caps())
    }

    /// The encoding of computed arrays.
    pub(crate) fn floats(&self) -> Encoding {
        self.0.floats.get()
    }

    pub(crate) fn set_floats(&self, encoding: Encoding) {
        self.0.floats.set(encoding);
    }

    pub(crate) fn set_precision_bits(&self, bits: u32) {
        self.0.precision_bits.set(bits);
    }

    /// The relative error that a few dozen roundings may add up to in fragment arithmetic.
    pub(crate) fn rounding_allowance(&self) -> f64 {
        match self.0.precision_bits.get() {
            // It has not been measured yet.
            0 => 0.0,
            bits => 64.0 / f64::from(1_u32 << bits.min(f32::MANTISSA_DIGITS)),
        }
    }

    /// Whether the work in hand is to use compute shaders.
    pub(crate) fn uses_compute(&self) -> bool {
        self.0.compute.get() && !self.0.fallbacks.without_compute.get()
    }

    /// Whether the work in hand is to use storage buffers, if it has such a form.
    pub(crate) fn uses_buffers(&self) -> bool {
        let has_floats = self.floats() == Encoding::F32;
        self.0.buffers.get() && has_floats && !self.0.fallbacks.without_compute.get()
    }

    pub(crate) fn examines(&self) -> &Cell<bool> {
        &self.0.examines
    }

    pub(crate) fn always_fuses(&self) -> &Cell<bool> {
        &self.0.always_fuses
    }

    /// How many textures of floats one shader can write.
    pub(crate) fn render_targets(&self) -> usize {
        self.0.render_targets.get()
    }

    pub(crate) fn set_render_targets(&self, count: usize) {
        self.0.render_targets.set(count);
    }

    pub(crate) fn step_under_way(&self) -> &Cell<StepUnderWay> {
        &self.0.step_under_way
    }

    /// The most bytes for one staging or scratch texture.
    pub(crate) fn scratch_bytes(&self) -> u64 {
        (self.pool().budget / 32).min(256 << 20)
    }

    /// How many quads a body in bundle form can compute in one fragment.
    pub(crate) fn bundle_quads(&self) -> usize {
        match self.render_targets() {
            _ if self.floats() != Encoding::F32 => 1,
            8.. if !self.caps().quirks.few_registers => 8,
            4.. => 4,
            _ => 1,
        }
    }

    pub(crate) fn program(&self, gl: &Gl<'_>, spec: &Spec) -> Result<Rc<Compiled>> {
        let compiled = self.0.programs.get(gl, self.caps().dialect, spec);
        compiled.inspect_err(|failure| self.refuse(spec, failure))
    }

    /// Notes a program's failure, so that other forms are reached quickly from now on.
    pub(crate) fn refuse(&self, spec: &Spec, failure: &Error) {
        if failure.kind() == ErrorKind::Compile && self.can_fall_back() {
            self.0.programs.refuse(spec, failure);
        }
    }

    pub(crate) fn count_launch(&self, stage: Stage) {
        let counter = if stage == Stage::Fragment {
            &self.0.draws
        } else {
            &self.0.dispatches
        };
        counter.set(counter.get() + 1);
    }

    /// Refuses something, called `what` in the message, that belongs to another context.
    pub(crate) fn ensure_same(&self, other: &Self, what: impl fmt::Display) -> Result<()> {
        ensure!(
            Rc::ptr_eq(&self.0, &other.0),
            InvalidArgument,
            "{what} belongs to another context; read it back and upload it to this one"
        );
        Ok(())
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Caps {
            identity, profile, ..
        } = self.caps();
        write!(f, "Context({}, {profile})", identity.renderer)
    }
}
