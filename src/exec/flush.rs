//! Sends work to the GPU before too much of it is queued.
//!
//! A desktop resets a GPU that stays busy with one thing for too long, which is why a step's work
//! is bounded. But a driver queues commands and sends many together, and the watchdog times them as
//! one. So the bound helps only if large steps are sent apart.

use super::pass::Step;
use crate::context::Context;
use crate::error::Result;
use crate::gl::Gl;
use crate::plan::Job;

/// The queue is sent once it holds this share of the work that one step may do. The planner halves
/// a piece until it fits, so a step that was cut for its work has more than about half of the
/// limit. At one half, such steps are sent one by one, and small ones still go together.
const FLUSH_AT_SHARE: f64 = 0.5;

/// Counts the work that a pass has queued. It counts in floats, which cannot overflow.
pub(super) struct Flusher {
    work_per_term: f64,
    limit: f64,
    unsent: f64,
}

impl Flusher {
    pub fn new(job: &Job<'_>) -> Self {
        Self {
            work_per_term: job.cost as f64,
            limit: job.max_work as f64 * FLUSH_AT_SHARE,
            unsent: 0.0,
        }
    }

    /// Counts a step that has been launched, and flushes if it is time to.
    pub fn after_step(&mut self, context: &Context, gl: &Gl<'_>, step: &Step) -> Result<()> {
        self.unsent += step.terms() * self.work_per_term;
        if self.unsent <= self.limit {
            return Ok(());
        }
        self.unsent = 0.0;
        gl.flush();
        // With a progress callback, wait too: it should hear of work done, not of work queued.
        if context.is_watched() {
            gl.finish()?;
        }
        Ok(())
    }
}
