//! Makes the [`Content`] of a body, which is all that the generator needs, from a kernel's code.

use crate::caps::Caps;
use crate::error::Result;
use crate::geom::{X, Y};
use crate::kernel::{KernelBuilder, RawCompute};
use crate::shader::user::{Content, Role, UserInput};
use crate::syntax::code::Code;
use crate::syntax::rename::{self, Renaming};
use crate::syntax::resets;
use crate::syntax::rewrite::{self, Loops};
use crate::syntax::scan::{self, Signature};

impl KernelBuilder {
    pub(super) fn portable_content(
        &self,
        code: &Code<'_>,
        signature: &Signature<'_>,
        loops: Loops,
        caps: Option<&Caps>,
    ) -> Result<Content> {
        let renaming = self.renaming(code, &["kernel"]);
        let resets = resets::statements(code, &renaming)?;
        Ok(Content {
            resets,
            returns: signature.returns,
            outputs: signature.outputs.clone(),
            ..self.common_content(code, &renaming, loops, caps)?
        })
    }

    /// An invocation runs `main` only once, so its variables need no resets.
    pub(super) fn raw_content(
        &self,
        code: &Code<'_>,
        compute: &RawCompute,
        loops: Loops,
        caps: Option<&Caps>,
    ) -> Result<Content> {
        let renaming = self.renaming(code, &["main", "store"]);
        Ok(Content {
            role: Role::Raw(compute.workgroup),
            outputs: vec![compute.channels],
            ..self.common_content(code, &renaming, loops, caps)?
        })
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
        code: &Code<'_>,
        renaming: &Renaming<'_>,
        loops: Loops,
        caps: Option<&Caps>,
    ) -> Result<Content> {
        self.check_samples(code)?;
        let mut inputs = Vec::new();
        for (name, input) in &self.inputs {
            inputs.push(UserInput {
                name: name.clone(),
                channels: input.channels,
                radius: input.radius(),
                literal_reach: literal_reach(code, name),
                sampling: input.sampler.map(|sampler| sampler.sampling(caps)),
            });
        }
        let mut uniforms = Vec::new();
        for (name, of) in &self.uniforms {
            uniforms.push(of.declare(&rename::marked(name)));
        }
        let may_be_cut = caps.is_some_and(|caps| caps.quirks.cuts_long_loops);
        Ok(Content {
            text: rewrite::text(code, renaming, loops),
            overloads: renaming.overloads.clone(),
            uniforms,
            inputs,
            canary: may_be_cut && code.has_loop(),
            role: Role::Portable,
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
