//! Tries a pass's shader in ever smaller forms, until the driver runs one.
//!
//! These are the forms that need no change to the rest of the pass: a portable body as a fragment
//! shader in place of a compute shader, and a built-in body in number form. An op that has others,
//! with fewer taps or other tiles, tries those itself.

use super::launch::Few;
use super::pass::{Pass, Shader};
use crate::error::Result;
use crate::grid::Grid;
use crate::layout::Encoding;
use crate::shader::{Body, BuiltIn, Form, Stage};

#[derive(Clone, Copy)]
enum Attempt {
    AsGiven,
    AsFragment,
    AsNumbers(&'static BuiltIn),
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
            let body = match attempt {
                Attempt::AsGiven => return self.run_steps(outputs),
                Attempt::AsFragment => self.shader.body.clone(),
                Attempt::AsNumbers(body) => Body::Numbers(body),
            };
            let shader = Shader::generated(body, None).define(self.shader.defines.iter().copied());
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
        attempts.push(Attempt::AsGiven);
        if !matches!(self.shader.body.form(), Form::Element | Form::Quad) {
            return attempts;
        }
        let is_fragment = self.shader.stage == Stage::Fragment;
        if !is_fragment {
            attempts.push(Attempt::AsFragment);
        }
        if let Body::BuiltIn(body) = self.shader.body
            && !body.numbers.is_empty()
            && outputs.len() == 1
        {
            // Where a texel holds one number, this form is not only the smallest but the fastest.
            if is_fragment && outputs[0].layout().encoding == Encoding::F32Bytes {
                attempts.clear();
            }
            attempts.push(Attempt::AsNumbers(body));
        }
        attempts
    }
}
