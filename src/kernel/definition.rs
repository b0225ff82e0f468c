//! One body, with all that is known of it.

use std::rc::Rc;

use super::programs::Programs;
use super::raw::Raw;
use super::{Input, UniformType};
use crate::context::Context;
use crate::shader::input_prefix;
use crate::shader::user::{Role, UserBody};
use crate::syntax::effort::Effort;

/// What has been declared of a body, and what its text shows.
pub(super) struct Definition {
    pub name: String,
    /// The portable body or, if there is none, the raw one.
    pub body: Rc<UserBody>,
    /// The *inspector*, which runs first if faults are to be looked for: a copy of the portable body
    /// that writes each element's fault in place of its value.
    pub inspector: Option<Rc<UserBody>>,
    /// The raw body, if the device can run it.
    pub raw: Option<Raw>,
    /// Whether it was declared as raw, even if only its fallback can run here.
    pub is_raw: bool,
    pub declared_inputs: Vec<Input>,
    /// The inputs as they are read. A window may be wider than was declared.
    pub inputs: Vec<Input>,
    /// The uniform that holds each input's size.
    pub size_names: Vec<String>,
    /// Each sampled input's index, and the uniform that holds its levels.
    pub level_names: Vec<(usize, String)>,
    pub uniforms: Vec<(String, UniformType)>,
    /// A guess at the multiply-adds of one element.
    pub cost: u64,
    pub has_loop: bool,
    /// A bound on what one element takes, if the text shows one.
    pub effort: Option<Effort>,
    /// Whether it uses its position or a size.
    pub uses_coordinates: bool,
    /// Whether it defines a function with the name of one of GLSL's, which no prefix can keep apart
    /// from other code.
    pub overloads_glsl: bool,
    /// Whether a read may be at an offset that is known only when it runs, or past its window.
    pub may_stray: bool,
}

impl Definition {
    /// A definition with what follows from the declarations alone.
    pub fn new(
        body: Rc<UserBody>,
        inputs: Vec<Input>,
        uniforms: Vec<(String, UniformType)>,
    ) -> Self {
        let mut size_names = Vec::new();
        let mut level_names = Vec::new();
        for (index, input) in body.inputs.iter().enumerate() {
            size_names.push(format!("{}_size", input.name));
            if input.sampling.is_some() {
                level_names.push((index, input_prefix(index) + "levels"));
            }
        }
        Self {
            name: body.name.clone(),
            body,
            inspector: None,
            raw: None,
            is_raw: false,
            declared_inputs: inputs.clone(),
            inputs,
            size_names,
            level_names,
            uniforms,
            cost: 0,
            has_loop: false,
            effort: None,
            uses_coordinates: true,
            overloads_glsl: false,
            may_stray: false,
        }
    }

    /// Its programs in one context.
    pub fn programs<'a>(&'a self, context: &'a Context) -> Programs<'a> {
        Programs {
            context,
            definition: self,
        }
    }

    /// Whether there is a portable body: the kernel's own, or a raw kernel's fallback.
    pub fn is_portable(&self) -> bool {
        self.body.role == Role::Portable
    }

    /// Whether its text bounds how long its loops run and how far its windows read, whatever the data.
    pub fn is_bounded(&self) -> bool {
        self.effort.is_some() && !self.may_stray
    }

    /// Whether it may be run on wrong values, for results that are thrown away.
    pub fn bears_wrong_values(&self) -> bool {
        let reports_faults = self.inspector.is_some() || self.body.marks_cuts;
        self.is_bounded() && !reports_faults
    }

    /// Whether any input was declared with a [`Sampler`](super::Sampler).
    pub fn has_sampler(&self) -> bool {
        !self.level_names.is_empty()
    }
}
