//! Reads a kernel's text, and checks it against the declarations.

use std::rc::Rc;

use super::raw::{self, Raw};
use super::{Definition, Input, KernelBuilder, RawCompute};
use crate::caps::Caps;
use crate::error::{Result, ensure};
use crate::geom::{X, Y};
use crate::limits::{MAX_KERNEL_OUTPUTS, MAX_KERNEL_SOURCE};
use crate::shader::user::{Role, UserBody, UserInput};
use crate::syntax::code::Code;
use crate::syntax::comments;
use crate::syntax::rules::Language;
use crate::syntax::scan;
use crate::syntax::{rewrite, rules, words};

/// A loop's turns cannot be known, so the work of a kernel that has one is guessed with this many.
const GUESSED_TURNS: u64 = 256;

impl KernelBuilder {
    /// Without `caps`, only what is wrong on every driver is found.
    pub(super) fn define(&self, caps: Option<&Caps>) -> Result<Definition> {
        self.check_declarations()?;
        let Some(compute) = &self.raw else {
            return self.define_portable(&self.name, &self.source, caps);
        };
        let raw = self.define_raw(compute, caps)?;
        let supported = caps.map_or(Ok(()), |caps| raw.ensure_supported(caps));
        let Some((name, source)) = &compute.fallback else {
            supported?;
            let definition = self.definition(Rc::clone(&raw.body));
            return Ok(Definition {
                raw: Some(raw),
                ..definition
            });
        };
        let portable = self.define_portable(name, source, caps)?;
        ensure!(
            portable.body.outputs == raw.body.outputs,
            InvalidArgument,
            "{} stores {} channels, but its fallback {name} writes outputs with {:?}",
            self.name,
            compute.channels,
            portable.body.outputs
        );
        let supported = supported.inspect_err(|reason| log::info!("{name} stands in: {reason}"));
        Ok(Definition {
            raw: supported.ok().map(|()| raw),
            ..portable
        })
    }

    fn define_raw(&self, compute: &RawCompute, caps: Option<&Caps>) -> Result<Raw> {
        let text = clean(&self.name, &self.source)?;
        let code = rules::read(&self.name, &text, Language::Raw)?;
        ensure!(
            code.mentions("main").next().is_some(),
            Compile,
            "{} is a raw compute kernel, and so needs a `void main()`",
            self.name
        );
        if let Some(at) = self
            .inputs
            .iter()
            .find_map(|(name, _)| undefined_call(&code, name))
        {
            let name = code.text(at);
            return Err(code.mistake(
                at,
                format_args!("a raw kernel has no position to count from; use {name}_at"),
            ));
        }
        let counts = self.checking && code.has_loop();
        let body = UserBody {
            text: rewrite::text(&code, counts),
            role: Role::Raw(compute.workgroup),
            outputs: vec![compute.channels],
            ..self.body(&code, caps)?
        };
        Ok(Raw {
            workgroup: compute.workgroup,
            shared_bytes: raw::shared_bytes(&code),
            reports: counts || body.canary,
            body: Rc::new(body),
        })
    }

    fn define_portable(&self, name: &str, source: &str, caps: Option<&Caps>) -> Result<Definition> {
        let text = clean(name, source)?;
        let code = rules::read(name, &text, Language::Portable)?;
        let signature = scan::signature(name, &code.tokens)?;
        ensure!(
            signature.outputs.len() <= MAX_KERNEL_OUTPUTS,
            LimitExceeded,
            "{name} has more than {MAX_KERNEL_OUTPUTS} outputs"
        );
        let declared = |word: &str| {
            self.inputs.iter().any(|(name, _)| name == word)
                || self.uniforms.iter().any(|(name, _)| name == word)
        };
        if let Some(at) = code
            .level(signature.open + 1)
            .find(|&at| declared(code.text(at)))
        {
            let word = code.text(at);
            return Err(code.mistake(at, format_args!("the parameter {word} would hide the input or uniform of that name; rename one of them")));
        }
        self.inputs
            .iter()
            .try_for_each(|(name, input)| check_reads(&code, name, input))?;
        if let Some(caps) = caps.filter(|caps| caps.dialect.es && caps.dialect.is_legacy()) {
            self.ensure_strict(&code, caps)?;
        }

        let body = UserBody {
            text: rewrite::text(&code, false),
            resets: rewrite::resets(&code)?,
            returns: signature.returns,
            outputs: signature.outputs,
            ..self.body(&code, caps)?
        };
        let inspector = self.checking.then(|| {
            Rc::new(UserBody {
                text: rewrite::text(&code, true),
                role: Role::Inspector,
                ..body.clone()
            })
        });
        let widest = self
            .inputs
            .iter()
            .filter_map(|(_, input)| input.radius())
            .max()
            .unwrap_or(0) as u64;
        let turns = if code.has_loop() {
            GUESSED_TURNS.max((2 * widest + 1).pow(2))
        } else {
            1
        };
        let definition = self.definition(Rc::new(body));
        let uses_size = (definition
            .size_names
            .iter()
            .map(String::as_str)
            .chain(["out_size"]))
        .any(|size| code.mentions(size).next().is_some());
        Ok(Definition {
            inspector,
            cost: code.tokens.len() as u64 * turns / 2,
            has_loop: code.has_loop(),
            uses_coordinates: code.mentions(signature.position).count() > 1 || uses_size,
            ..definition
        })
    }

    /// What follows from the declarations alone.
    fn definition(&self, body: Rc<UserBody>) -> Definition {
        Definition {
            name: self.name.clone(),
            body,
            inspector: None,
            raw: None,
            inputs: self.inputs.iter().map(|&(_, input)| input).collect(),
            size_names: self
                .inputs
                .iter()
                .map(|(name, _)| format!("{name}_size"))
                .collect(),
            level_names: (self.inputs.iter().enumerate())
                .filter(|(_, (_, input))| input.sampler.is_some())
                .map(|(index, _)| (index, crate::shader::input_prefix(index) + "levels"))
                .collect(),
            uniforms: self.uniforms.clone(),
            cost: 0,
            has_loop: false,
            uses_coordinates: true,
            is_raw: self.raw.is_some(),
        }
    }

    /// What raw and portable bodies have in common.
    fn body(&self, code: &Code<'_>, caps: Option<&Caps>) -> Result<UserBody> {
        let input = |(name, input): &(String, Input)| {
            if let Some(at) =
                undefined_call(code, &format!("{name}_sample")).filter(|_| input.sampler.is_none())
            {
                return Err(code.mistake(
                    at,
                    format_args!("{name}_sample needs {name} to be declared with a sampler"),
                ));
            }
            let reach = |reach: [usize; 2], read: scan::Read| {
                read.offsets
                    .map(|at| [X, Y].map(|axis| reach[axis].max(at[axis].unsigned_abs() as usize)))
            };
            Ok(UserInput {
                name: name.clone(),
                channels: input.channels,
                radius: input.radius(),
                literal_reach: scan::reads(name, &code.tokens)
                    .into_iter()
                    .try_fold([0, 0], reach),
                sampling: input.sampler.map(|sampler| sampler.sampling(caps)),
            })
        };
        let may_be_cut = caps.is_some_and(|caps| caps.quirks.cuts_long_loops);
        Ok(UserBody {
            name: code.name.to_owned(),
            text: String::new(),
            resets: String::new(),
            role: Role::Portable,
            canary: may_be_cut && code.has_loop(),
            inputs: self.inputs.iter().map(input).collect::<Result<_>>()?,
            uniforms: self
                .uniforms
                .iter()
                .map(|(name, of)| of.declare(name))
                .collect(),
            returns: false,
            outputs: Vec::new(),
        })
    }
}

fn clean(name: &str, source: &str) -> Result<String> {
    ensure!(
        source.len() <= MAX_KERNEL_SOURCE,
        LimitExceeded,
        "{name} is longer than the limit of {MAX_KERNEL_SOURCE} bytes"
    );
    comments::remove(name, source)
}

/// Where a function of this name is first called, unless the code defines one.
fn undefined_call(code: &Code<'_>, name: &str) -> Option<usize> {
    let first = code.mentions(name).find(|&at| code.text(at + 1) == "(");
    first.filter(|&at| !words::is_type(code.before(at)))
}

/// Refuses the reads that can be seen to leave the footprint.
fn check_reads(code: &Code<'_>, name: &str, input: &Input) -> Result<()> {
    let Some(radius) = input.radius() else {
        return Ok(());
    };
    if let Some(at) = undefined_call(code, &format!("{name}_at")) {
        let message = format!(
            "{name}_at is only for an input that may be read anywhere; {name} is read as {name}(dx, dy), counted from the position"
        );
        return Err(code.mistake(at, message));
    }
    for scan::Read { line, offsets } in scan::reads(name, &code.tokens) {
        let [dx, dy] = offsets.unwrap_or_default();
        ensure!(
            dx.abs().max(dy.abs()) as usize <= radius,
            Compile,
            "{}:{line}: error: {name}({dx}, {dy}) is outside its footprint, a window of radius {radius}",
            code.name
        );
    }
    Ok(())
}
