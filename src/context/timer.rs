//! Times work on the GPU.

use std::time::{Duration, Instant};

use super::Context;
use crate::error::Result;
use crate::gl::Timestamp;

/// Measures the work queued between [`Context::start_timer`] and [`stop`](Timer::stop).
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let gpu = Context::new()?;
/// let a = gpu.upload((64, 64), &[1.0_f32; 4096])?;
/// let timer = gpu.start_timer()?;
/// let _product = ops::matmul(&a, &a)?;
/// let timing = timer.stop()?;
/// println!("{:?} by the {:?} clock", timing.elapsed, timing.clock);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a timer measures nothing until it is stopped"]
pub struct Timer {
    context: Context,
    on_gpu: Option<Timestamp>,
    on_host: Instant,
}

/// What a [`Timer`] measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The time from start to stop.
    pub elapsed: Duration,
    /// Which clock said so.
    pub clock: Clock,
}

/// The source of a [`Timing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Clock {
    /// The GPU's own, through timer queries.
    Gpu,
    /// The host's, with a wait for the GPU at both ends.
    Wall,
}

impl Context {
    /// Starts a [`Timer`]. Without timer queries this first waits for the GPU.
    ///
    /// # Errors
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn start_timer(&self) -> Result<Timer> {
        let gl = self.enter()?;
        let on_gpu = if self.caps().quirks.clock_misses_dispatches && self.uses_compute() {
            None
        } else {
            gl.timestamp()?
        };
        if on_gpu.is_none() {
            gl.finish()?;
        }
        Ok(Timer {
            context: self.clone(),
            on_gpu,
            on_host: Instant::now(),
        })
    }
}

impl Timer {
    /// Waits for the work queued so far, and returns the time since the start.
    ///
    /// # Errors
    /// [`ErrorKind::ContextLost`](crate::ErrorKind::ContextLost) if the context is gone.
    pub fn stop(self) -> Result<Timing> {
        let gl = self.context.enter()?;
        let end = gl.timestamp()?;
        gl.finish()?;
        let wall = Timing {
            elapsed: self.on_host.elapsed(),
            clock: Clock::Wall,
        };
        let (Some(start), Some(end)) = (&self.on_gpu, &end) else {
            return Ok(wall);
        };
        let elapsed = Duration::from_nanos(
            gl.read_timestamp(end)?
                .saturating_sub(gl.read_timestamp(start)?),
        );
        // A clock that stood still or was reset has measured nothing.
        Ok(if elapsed.is_zero() {
            wall
        } else {
            Timing {
                elapsed,
                clock: Clock::Gpu,
            }
        })
    }
}
