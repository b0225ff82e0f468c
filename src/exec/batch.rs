//! Readies the inputs of several steps at a time.
//!
//! With compute shaders, a step that reads a staging texture must wait at a barrier until the copy
//! into it is done. Gathering and computing by turns would take a barrier for each step. So the
//! inputs of a *batch* of steps are gathered first, and one barrier serves them all.

use super::gather::Prepared;
use super::pass::{Pass, Step};
use crate::error::Result;
use crate::gl::Gl;
use crate::plan::{Job, Parts, Plan};

/// The most steps in a batch. A barrier shared by this many costs each of them little, and a
/// longer batch would only hold more staging textures at once.
const MAX_STEPS: usize = 32;

/// A batch also ends once its staging textures pass half the bytes that a single one may have. It
/// is measured only after a step has been added, so the other half is a margin for that step.
const STAGING_LIMIT_DIVISOR: u64 = 2;

/// A step with its inputs ready.
pub(super) struct Ready<'a> {
    pub step: Step,
    /// Whether this step completes its piece.
    pub is_last_slice: bool,
    /// The pass's inputs. In the step that stores a piece's first sum, the pass's base follows them
    /// if it has one.
    pub inputs: Vec<Prepared<'a>>,
}

/// Hands out the steps of a plan in order: every slice of the first piece, then of the second.
pub(super) struct Batches<'a> {
    pass: &'a Pass<'a>,
    job: &'a Job<'a>,
    plan: &'a Plan,
    /// The piece and the slice of the next step.
    piece_index: usize,
    slice_index: usize,
}

impl<'a> Batches<'a> {
    pub fn new(pass: &'a Pass<'a>, job: &'a Job<'a>, plan: &'a Plan) -> Self {
        Self {
            pass,
            job,
            plan,
            piece_index: 0,
            slice_index: 0,
        }
    }

    pub fn has_more(&self) -> bool {
        self.piece_index < self.plan.pieces.len() && self.slice_index < self.plan.slices.len()
    }

    /// Gathers the inputs of the next batch, and returns its steps.
    pub fn prepare_next(&mut self, gl: &Gl<'_>) -> Result<Parts<Ready<'a>>> {
        let staging_limit = self.job.max_scratch / STAGING_LIMIT_DIVISOR;
        let mut staged_bytes = 0;
        let mut batch = Parts::new();
        while self.has_more() && batch.len() < MAX_STEPS && staged_bytes <= staging_limit {
            let ready = self.prepare_step(gl)?;
            for input in &ready.inputs {
                staged_bytes += input.staged_bytes();
            }
            batch.push(ready);
            self.advance();
        }
        Ok(batch)
    }

    fn prepare_step(&self, gl: &Gl<'_>) -> Result<Ready<'a>> {
        let piece = self.plan.pieces[self.piece_index];
        let slice = self.plan.slices[self.slice_index];

        // The base is added only once, so only one of a piece's steps reads it.
        let first_sum = self.pass.slices_per_sum().min(self.plan.slices.len());
        let sources = if self.slice_index + 1 == first_sum {
            self.job.sources
        } else {
            &self.job.sources[..self.pass.inputs.len()]
        };
        let mut inputs = Vec::with_capacity(sources.len());
        for (source, input) in sources.iter().zip(self.pass.inputs_and_base()) {
            let reading = source.reading(piece, slice);
            inputs.push(Prepared::new(gl, input, reading, self.job.split_borders)?);
        }

        Ok(Ready {
            step: Step { piece, slice },
            is_last_slice: self.is_at_last_slice(),
            inputs,
        })
    }

    fn is_at_last_slice(&self) -> bool {
        self.slice_index + 1 == self.plan.slices.len()
    }

    fn advance(&mut self) {
        if self.is_at_last_slice() {
            self.piece_index += 1;
            self.slice_index = 0;
        } else {
            self.slice_index += 1;
        }
    }
}
