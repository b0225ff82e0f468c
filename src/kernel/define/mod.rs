//! Turns a kernel's text and declarations into its [`Definition`].
//!
//! A kernel has up to three bodies. The *portable* one defines `kernel`. The *inspector* is a copy
//! of that which runs first, and looks for faults. The *raw* one is a compute shader with its own
//! `main`; beside it, a portable body is called the *fallback*.
//!
//! `syntax` reads each text. `uses` checks how it uses the declared inputs and uniforms, `windows`
//! how far it reads them, and `content` makes of it what the generator needs.

mod content;
mod uses;
mod windows;

use std::rc::Rc;

use super::definition::Definition;
use super::raw::{self, Raw};
use super::{KernelBuilder, RawCompute};
use crate::caps::Caps;
use crate::error::{Result, ensure};
use crate::limits::MAX_KERNEL_OUTPUTS;
use crate::shader::user::{Role, UserBody};
use crate::syntax::code::Code;
use crate::syntax::rules::Language;
use crate::syntax::scan::{self, Signature};
use crate::syntax::source::Texts;
use crate::syntax::{declarations, effort, loops, words};
use content::Reading;

/// The turns that a kernel's loops are taken to make, since they cannot be known. The guess only
/// decides how finely the work is cut, so it is on the high side.
const GUESSED_TURNS: u64 = 256;

/// About every other token is an operator or a call, as in `a * b + c`.
const TOKENS_PER_OPERATION: u64 = 2;

impl KernelBuilder {
    /// The builder must be [complete](Self::complete). Without `caps`, only what is wrong on every
    /// driver is found.
    pub(super) fn to_definition(&self, caps: Option<&Caps>) -> Result<Definition> {
        self.check_declarations()?;
        let Some(compute) = &self.raw else {
            return self.define_portable(&self.name, &self.source, caps);
        };

        let raw = self.define_raw(compute, caps)?;
        let support = caps.map_or(Ok(()), |caps| raw.ensure_supported(caps));
        let Some((name, source)) = &compute.fallback else {
            support?;
            let mut definition = self.definition(Rc::clone(&raw.body));
            definition.raw = Some(raw);
            return Ok(definition);
        };

        let mut definition = self.define_portable(name, source, caps)?;
        ensure!(
            definition.body.outputs == raw.body.outputs,
            InvalidArgument,
            "{} stores {} channels, but its fallback {name} writes outputs with {:?}",
            self.name,
            compute.channels,
            definition.body.outputs
        );
        match support {
            Ok(()) => definition.raw = Some(raw),
            Err(reason) => log::info!("{name} stands in: {reason}"),
        }
        Ok(definition)
    }

    fn define_raw(&self, compute: &RawCompute, caps: Option<&Caps>) -> Result<Raw> {
        let name = &self.name;
        let mut texts = Texts::default();
        let code = self
            .body(name, &self.source, Language::Raw)
            .code(&mut texts)?;
        ensure!(
            code.mentions("main").next().is_some(),
            Compile,
            "{name} is a raw compute kernel, and so needs a `void main()`"
        );
        self.check_raw_uses(&code)?;

        let reading = Reading {
            code: &code,
            loops: loops::all(&code),
            inputs: self.inputs.iter().map(|(_, input)| *input).collect(),
            caps,
        };
        let content = self.raw_content(&reading, compute)?;
        // A raw kernel has no inspector, and watches its own loops.
        let counts_turns = self.checking && code.has_loop();
        Ok(Raw {
            workgroup: compute.workgroup,
            shared_bytes: raw::shared_bytes(&code),
            reports: counts_turns || content.canary || reading.has_stuck_loop(),
            body: Rc::new(UserBody::new(code.lines.clone(), content)),
        })
    }

    fn define_portable(&self, name: &str, source: &str, caps: Option<&Caps>) -> Result<Definition> {
        let mut texts = Texts::default();
        let code = self
            .body(name, source, Language::Portable)
            .code(&mut texts)?;
        let signature = scan::signature(&code.lines, &code.tokens)?;
        ensure!(
            signature.outputs.len() <= MAX_KERNEL_OUTPUTS,
            LimitExceeded,
            "{name} has more than {MAX_KERNEL_OUTPUTS} outputs"
        );
        self.check_portable_uses(&code, &signature)?;
        if let Some(caps) = caps
            && caps.dialect.is_es2()
        {
            self.ensure_strict(&code, caps)?;
        }

        let loops = loops::all(&code);
        let windows = self.windows(&code, &loops, caps);
        let reading = Reading {
            code: &code,
            loops,
            inputs: windows.inputs,
            caps,
        };
        let body = |role| -> Result<_> {
            let content = self.portable_content(&reading, &signature, role)?;
            Ok(Rc::new(UserBody::new(code.lines.clone(), content)))
        };
        let mut definition = self.definition(body(Role::Portable)?);
        // A stuck loop would hang a GPU. But it may never be entered, so only a run can tell.
        let looks_for_strays = self.reports_stray_reads && windows.may_stray;
        if self.checking || looks_for_strays || reading.has_stuck_loop() {
            definition.inspector = Some(body(Role::Inspector)?);
        }
        // A large array outside a function is cleared by a loop of our own, whose turns are not counted.
        let clears_in_a_loop = definition.body.resets.contains("for (");
        definition.effort = effort::of_kernel(&code, &reading.loops).filter(|_| !clears_in_a_loop);
        definition.may_stray = windows.may_stray;
        definition.overloads_glsl = overloads_glsl(&code);
        definition.inputs = reading.inputs;
        definition.cost = self.guess_cost(&code);
        definition.has_loop = code.has_loop();
        definition.uses_coordinates = uses_coordinates(&code, &signature, &definition.size_names);
        Ok(definition)
    }

    /// [`Definition::new`], with the builder's name and declarations.
    fn definition(&self, body: Rc<UserBody>) -> Definition {
        let inputs = self.inputs.iter().map(|&(_, input)| input).collect();
        Definition {
            name: self.name.clone(),
            is_raw: self.raw.is_some(),
            ..Definition::new(body, inputs, self.uniforms.clone())
        }
    }

    /// About how many multiply-adds one element takes.
    fn guess_cost(&self, code: &Code<'_>) -> u64 {
        let mut turns = 1;
        if code.has_loop() {
            turns = GUESSED_TURNS;
            // A kernel with a wide window most likely loops over it: for radius 10, 21 * 21 turns.
            for (_, input) in &self.inputs {
                let radius = input.radius().unwrap_or(0) as u64;
                let side = radius + 1 + radius;
                turns = turns.max(side * side);
            }
        }
        code.tokens.len() as u64 * turns / TOKENS_PER_OPERATION
    }
}

fn overloads_glsl(code: &Code<'_>) -> bool {
    let functions = declarations::functions(code);
    let mut names = functions.iter().map(|function| code.text(function.name));
    names.any(words::is_function)
}

/// Whether a kernel uses its position, the output's size or one of `size_names`.
fn uses_coordinates(code: &Code<'_>, signature: &Signature<'_>, size_names: &[String]) -> bool {
    let is_mentioned = |name: &str| code.mentions(name).next().is_some();
    // One mention of the position is the parameter itself. A prototype may leave out a name that
    // the definition has, so with none we cannot tell.
    let uses_position = match signature.position {
        Some(position) => code.mentions(position).count() > 1,
        None => code.mentions("kernel").count() > 1,
    };
    uses_position || is_mentioned("out_size") || size_names.iter().any(|name| is_mentioned(name))
}
