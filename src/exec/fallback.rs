//! Tries a pass's shader in ever smaller forms, until the driver runs one.
//!
//! These are the forms that need no change to the rest of the pass: a portable body as a fragment
//! shader in place of a compute shader, a built-in body in number form, and a user's with one
//! element to a fragment. An op that has others, with fewer taps or other tiles, tries those itself.

use super::launch::Few;
use super::pass::{Pass, Shader};
use crate::error::Result;
use crate::grid::Grid;
use crate::layout::Encoding;
use crate::shader::{Body, BuiltIn, Form, Stage};

#[derive(Clone, Copy)]
enum Attempt {
    Given,
    Fragment,
    Numbers(&'static BuiltIn),
    SingleElements,
}

impl Pass<'_> {
    /// Computes `output`, which is none of the inputs.
    pub fn run(&self, output: &Grid) -> Result<()> {
        self.run_many(&[output])
    }

    /// Computes several of the body's outputs at once.
    ///
    /// They share a shape, an encoding and their lanes, and none of them is an input. A scratch
    /// texture holds only one output, so with several the pass must need none: it has one slice,
    /// and neither bundles nor parts.
    pub fn run_many(&self, outputs: &[&Grid]) -> Result<()> {
        let context = &outputs[0].context;
        context.first_that_runs(self.attempts(outputs), |attempt| {
            let body = || self.shader.body.clone();
            let shader = match attempt {
                Attempt::Given => return self.run_steps(outputs),
                Attempt::Fragment => Shader::generated(body(), None),
                Attempt::Numbers(body) => Shader::numbers(body),
                Attempt::SingleElements => Shader::through_bytes(body()),
            };
            let shader = shader.define(self.shader.defines.iter().copied());
            let smaller = Pass {
                shader,
                ..self.clone()
            };
            // The copies that gather its inputs become draws too.
            context.without_compute(|| smaller.run_steps(outputs))
        })
    }

    fn attempts(&self, outputs: &[&Grid]) -> Few<Attempt> {
        let mut attempts = Few::new();
        attempts.push(Attempt::Given);
        if !matches!(self.shader.body.form(), Form::Element | Form::Quad) {
            return attempts;
        }
        let is_fragment = self.shader.stage == Stage::Fragment;
        if !is_fragment {
            attempts.push(Attempt::Fragment);
        }
        // The rest may go through a scratch texture, which holds only one output.
        let [output] = outputs else {
            return attempts;
        };
        let layout = output.layout();
        let holds_bytes = layout.encoding == Encoding::F32Bytes;
        match &self.shader.body {
            Body::BuiltIn(body) if !body.numbers.is_empty() => {
                // Where a texel holds one number, this form is not only the smallest but the fastest.
                if is_fragment && holds_bytes {
                    attempts.clear();
                }
                attempts.push(Attempt::Numbers(body));
            }
            Body::User(body) if layout.per_quad() > 1 && !holds_bytes => {
                // This form has one copy of the body, and no loop around it.
                let samples = body.inputs.iter().any(|input| input.sampling.is_some());
                if samples && output.context.caps().quirks.chokes_on_samplers {
                    attempts.clear();
                }
                attempts.push(Attempt::SingleElements);
            }
            _ => {}
        }
        attempts
    }
}
