//! Makes the [`Content`] of a body, which is all that the generator needs, from a kernel's code.

use crate::caps::Caps;
use crate::error::Result;
use crate::geom::{X, Y};
use crate::kernel::{Access, Input, KernelBuilder, RawCompute};
use crate::shader::user::{Content, Role, UserInput};
use crate::syntax::code::Code;
use crate::syntax::loops::{Course, Loop};
use crate::syntax::rename::{self, Renaming};
use crate::syntax::resets;
use crate::syntax::rewrite::{self, Hooks};
use crate::syntax::scan::{self, Signature};

/// What has been found out about a body's text.
pub(super) struct Reading<'a> {
    pub code: &'a Code<'a>,
    pub loops: Vec<Loop>,
    /// The inputs, with the windows that this body will be given.
    pub inputs: Vec<Input>,
    pub caps: Option<&'a Caps>,
}

impl Reading<'_> {
    pub fn has_stuck_loop(&self) -> bool {
        let mut courses = self.loops.iter().map(|each| &each.course);
        courses.any(|course| matches!(course, Course::Stuck))
    }

    fn loops_may_be_cut(&self) -> bool {
        let driver_cuts = self.caps.is_some_and(|caps| caps.quirks.cuts_long_loops);
        driver_cuts && self.code.has_loop()
    }
}

impl KernelBuilder {
    pub(super) fn portable_content(
        &self,
        reading: &Reading<'_>,
        signature: &Signature<'_>,
        role: Role,
    ) -> Result<Content> {
        let renaming = self.renaming(reading.code, &["kernel"]);
        let mut content = self.common_content(reading, &renaming, role)?;
        content.resets = resets::statements(reading.code, &renaming)?;
        content.returns = signature.returns;
        content.outputs = signature.outputs.clone();
        if role == Role::Inspector {
            // An inspector reports only what it was asked for.
            content.canary &= self.checking;
            content.reports_strays = self.checking || self.reports_stray_reads;
        } else {
            content.marks_cuts = content.canary && (self.checking || self.reports_cut_loops);
        }
        Ok(content)
    }

    /// An invocation runs `main` only once, so its variables need no resets.
    pub(super) fn raw_content(
        &self,
        reading: &Reading<'_>,
        compute: &RawCompute,
    ) -> Result<Content> {
        let renaming = self.renaming(reading.code, &["main", "store"]);
        let mut content = self.common_content(reading, &renaming, Role::Raw(compute.workgroup))?;
        content.outputs = vec![compute.channels];
        Ok(content)
    }

    /// `shared` are the functions, beside the readers, that both the code and the generator name.
    fn renaming<'a>(&self, code: &'a Code<'a>, shared: &[&str]) -> Renaming<'a> {
        let mut given = self.given_names();
        given.extend(shared.iter().map(|&name| name.to_owned()));
        Renaming::new(code, &given)
    }

    /// What raw and portable bodies have in common, with blanks for the rest.
    fn common_content(
        &self,
        reading: &Reading<'_>,
        renaming: &Renaming<'_>,
        role: Role,
    ) -> Result<Content> {
        let Reading { code, caps, .. } = *reading;
        self.check_samples(code)?;
        let mut inputs = Vec::new();
        for ((name, _), input) in self.inputs.iter().zip(&reading.inputs) {
            inputs.push(UserInput {
                name: name.clone(),
                channels: input.channels,
                radius: input.radius(),
                is_broadcast: input.access == Access::Broadcast,
                literal_reach: literal_reach(code, name),
                sampling: input.sampler.map(|sampler| sampler.sampling(caps)),
                mosaic: None,
            });
        }
        let mut uniforms = Vec::new();
        for (name, of) in &self.uniforms {
            uniforms.push(of.declare(&rename::marked(name)));
        }
        // A portable body has nowhere to record a fault. Its inspector does that.
        let can_report = role != Role::Portable;
        let hooks = Hooks {
            reports_stuck: can_report,
            counts_turns: can_report && self.checking,
            hides_endless: reading.loops_may_be_cut(),
        };
        Ok(Content {
            text: rewrite::text(code, renaming, &reading.loops, hooks),
            overloads: renaming.overloads.clone(),
            uniforms,
            inputs,
            canary: reading.loops_may_be_cut(),
            marks_cuts: false,
            reports_strays: false,
            role,
            resets: String::new(),
            returns: false,
            outputs: Vec::new(),
        })
    }
}

/// How far the reads of an input go along each axis; none unless all their offsets are literals.
fn literal_reach(code: &Code<'_>, input: &str) -> Option<[usize; 2]> {
    let mut reach = [0, 0];
    for read in scan::reads(input, &code.tokens) {
        let offsets = read.offsets?;
        for axis in [X, Y] {
            let distance = offsets[axis].unsigned_abs() as usize;
            reach[axis] = reach[axis].max(distance);
        }
    }
    Some(reach)
}
