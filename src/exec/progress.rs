//! Tells the application how far a pass has got.

use super::pass::Step;
use crate::context::Context;
use crate::error::Result;
use crate::geom::Rect;
use crate::gl::Gl;
use crate::plan::{Job, Plan};

/// Measures progress in terms computed, since steps can differ greatly in size.
pub(super) struct Reporter {
    all_terms: f64,
    terms_done: f64,
    steps_left: usize,
}

impl Reporter {
    pub fn new(job: &Job<'_>, plan: &Plan) -> Self {
        let whole_pass = Step {
            piece: job.region,
            slice: Rect::whole(job.sum),
        };
        Self {
            all_terms: whole_pass.terms(),
            terms_done: 0.0,
            steps_left: plan.step_count(),
        }
    }

    /// Reports a step that has been launched. Fails if the application then cancels the work.
    pub fn after_step(&mut self, context: &Context, gl: &Gl<'_>, step: &Step) -> Result<()> {
        self.terms_done += step.terms();
        self.steps_left -= 1;
        // The last report is exactly 1, however the sum of floats has rounded.
        let fraction = if self.steps_left == 0 {
            1.0
        } else {
            self.terms_done / self.all_terms
        };
        context.report(gl, fraction)
    }
}
