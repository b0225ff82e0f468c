//! Joins what a kernel's text declares with what its builder does.
//!
//! This comes first in a build. Its result is a *complete* builder, which declares everything itself,
//! so that no later stage need care where a declaration came from. `pragma` reads the lines that
//! declare inputs and ranges, and `uniform` is all that is known of one uniform.
//!
//! A `#pragma` may say anything, and a kernel whose builder declares all that it uses does not depend
//! on any. So that such a kernel means the same in every release, pragmas are obeyed only in a text
//! that *declares for itself*: one with a `uniform`, or with a name that only a pragma explains.

mod pragma;
mod uniform;

use std::collections::HashSet;

use super::names::input_names;
use super::{Input, Kernel, KernelBuilder, UniformType};
use crate::error::Result;
use crate::syntax::code::Code;
use crate::syntax::preprocess::Pragma;
use crate::syntax::source::{Parts, Texts};
use crate::syntax::uniforms::TextUniform;
use crate::syntax::values::Known;
use pragma::Statement;
pub use uniform::DeclaredUniform;

/// A text without any of these words declares nothing, and need not be read twice.
const TELLTALES: [&str; 3] = ["uniform", "pragma", "include"];

/// The inputs and uniforms that a kernel would have, from [`KernelBuilder::declarations`].
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    inputs: Vec<(String, Input)>,
    pub(super) uniforms: Vec<DeclaredUniform>,
}

impl Declarations {
    /// As [`Kernel::inputs`].
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (&str, Input)> {
        let inputs = self.inputs.iter();
        inputs.map(|(name, input)| (name.as_str(), *input))
    }

    /// As [`Kernel::uniforms`].
    pub fn uniforms(&self) -> &[DeclaredUniform] {
        &self.uniforms
    }
}

impl KernelBuilder {
    /// What the text and the builder declare between them. It needs no context, and compiles nothing.
    ///
    /// # Errors
    /// Those of [`build`](Self::build) for a mistake in a declaration. It may find others too.
    ///
    /// # Example
    /// ```
    /// use quadpass::{Access, Kernel};
    ///
    /// let source = "#pragma quadpass input float u window(1)
    ///     float kernel(ivec2 p) { return u(1, 0) - u(0, 0); }";
    /// let declared = Kernel::builder("slope.glsl", source).declarations()?;
    /// let (name, input) = declared.inputs().next().unwrap();
    /// assert_eq!((name, input.access()), ("u", Access::Window { radius: 1 }));
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn declarations(&self) -> Result<Declarations> {
        Ok(self.complete()?.1)
    }

    /// A builder that has the text's declarations as its own, and those with their defaults and ranges.
    pub(super) fn complete(&self) -> Result<(Self, Declarations)> {
        let mut complete = self.clone();
        complete.includes = self.includes.remembering();
        let mut declared = Declarations {
            inputs: self.inputs.clone(),
            uniforms: self.uniforms.iter().map(DeclaredUniform::plain).collect(),
        };
        // An expression's names never reach GLSL, and have rules of their own.
        if self.is_expression {
            return Ok((complete, declared));
        }

        self.check_declarations()?;
        if self.may_declare() {
            complete.add_those_of_text(&mut declared)?;
            let name_and_type = |each: &DeclaredUniform| (each.name().into(), each.uniform_type());
            complete.uniforms = declared.uniforms.iter().map(name_and_type).collect();
            complete.inputs = declared.inputs.clone();
            complete.check_declarations()?;
        }
        Ok((complete, declared))
    }

    fn may_declare(&self) -> bool {
        let has_telltale = |text: &str| TELLTALES.iter().any(|word| text.contains(word));
        !self.defines.is_empty() || self.bodies().iter().any(|body| has_telltale(body.text))
    }

    fn add_those_of_text(&self, declared: &mut Declarations) -> Result<()> {
        // A raw kernel and its fallback share their declarations.
        let mut texts = [Texts::default(), Texts::default()];
        let mut bodies = Vec::new();
        for (source, texts) in self.bodies().iter().zip(&mut texts) {
            bodies.push(source.parts(texts)?);
        }
        if !bodies.iter().any(|body| self.declares_for_itself(body)) {
            return Ok(());
        }

        let mut in_text = HashSet::new();
        for body in &bodies {
            for uniform in &body.uniforms {
                add_uniform(&mut declared.uniforms, uniform, &body.code)?;
                in_text.insert(uniform.name);
            }
        }
        let mut pragmas = Pragmas {
            inputs: Vec::new(),
            uniforms: &mut declared.uniforms,
            in_text,
        };
        for body in &bodies {
            let known = Known::new(&body.code);
            for pragma in &body.pragmas {
                pragmas.obey(pragma, &body.code, &known)?;
            }
        }
        declared.inputs = joined_inputs(pragmas.inputs, &self.inputs);
        Ok(())
    }

    fn declares_for_itself(&self, body: &Parts<'_>) -> bool {
        if !body.uniforms.is_empty() {
            return true;
        }
        if body.pragmas.is_empty() {
            return false;
        }
        // Any word of the line counts, so that a misspelt line is reported and not passed over.
        let unknown = self.unknown_names(&body.code).into_iter();
        let unknown: HashSet<&str> = unknown.map(|at| body.code.text(at)).collect();
        let words = body.pragmas.iter().flat_map(|pragma| &pragma.written);
        let mut explained = words.flat_map(|word| input_names(word.text));
        explained.any(|name| unknown.contains(name.as_str()))
    }
}

fn add_uniform(
    uniforms: &mut Vec<DeclaredUniform>,
    new: &TextUniform<'_>,
    code: &Code<'_>,
) -> Result<()> {
    let TextUniform { line, name, .. } = *new;
    let element: UniformType =
        (new.element.parse()).map_err(|why| code.lines.mistake(line, why))?;
    let of = new.len.map_or(element, |len| element.array(len));
    lone_declaration(code, line)
        .uniform_of(name, of)
        .check_declarations()?;

    let earlier = uniforms.iter().position(|uniform| uniform.name() == name);
    let index = earlier.unwrap_or(uniforms.len());
    if earlier.is_none() {
        uniforms.push(DeclaredUniform::plain(&(name.to_owned(), of)));
    }
    let uniform = &mut uniforms[index];
    let wrong = |why: String| {
        code.lines
            .mistake(line, format_args!("`{}` {why}", of.declare(name)))
    };
    if uniform.uniform_type() != of {
        let other = uniform.uniform_type().declare(name);
        return Err(wrong(format!("is also declared as `{other}`")));
    }
    match &new.default {
        Some(numbers) => uniform.set_default(numbers).map_err(wrong),
        None => Ok(()),
    }
}

/// A builder with which to check one declaration of a text, so that a message has its file and line.
fn lone_declaration(code: &Code<'_>, line: usize) -> KernelBuilder {
    Kernel::builder(code.lines.place(line), "")
}

/// What the pragmas have declared so far.
struct Pragmas<'a> {
    inputs: Vec<(String, Input)>,
    uniforms: &'a mut [DeclaredUniform],
    /// The names of the uniforms that the text declares.
    in_text: HashSet<&'a str>,
}

impl Pragmas<'_> {
    fn obey(&mut self, line: &Pragma<'_>, code: &Code<'_>, known: &Known<'_>) -> Result<()> {
        let wrong =
            |why: String| (code.lines).mistake(line.line, format_args!("#pragma quadpass: {why}"));
        let tokens = line.expanded.as_ref().map_err(Clone::clone)?;
        match pragma::parse(tokens, known).map_err(wrong)? {
            Statement::Input(name, input) => {
                lone_declaration(code, line.line)
                    .input(name, input)
                    .check_declarations()?;
                self.add_input(name, input).map_err(wrong)
            }
            Statement::Range(name, least, most) => self.add_range(name, least, most).map_err(wrong),
        }
    }

    fn add_input(&mut self, name: &str, input: Input) -> Result<(), String> {
        match self.inputs.iter().find(|(earlier, _)| earlier == name) {
            None => self.inputs.push((name.to_owned(), input)),
            // Two included files may both need it.
            Some((_, earlier)) if *earlier == input => {}
            Some(_) => return Err(format!("{name} has been declared otherwise already")),
        }
        Ok(())
    }

    fn add_range(&mut self, name: &str, least: f64, most: f64) -> Result<(), String> {
        let found = (self.uniforms.iter_mut()).find(|uniform| uniform.name() == name);
        let Some(uniform) = found.filter(|_| self.in_text.contains(name)) else {
            return Err(format!(
                "the text declares no uniform called {name}; add a line such as `uniform float {name};`"
            ));
        };
        (uniform.set_range(least, most)).map_err(|why| format!("{name} {why}"))
    }
}

/// The inputs of both, with the builder's declaration for a name that both have.
///
/// The order decides which inputs a step replaces. It is the builder's if that has them all. Otherwise
/// those of the text come first, so that to change how one is read does not move it.
fn joined_inputs(
    mut of_text: Vec<(String, Input)>,
    of_builder: &[(String, Input)],
) -> Vec<(String, Input)> {
    let is_the_builders = |name: &str| of_builder.iter().any(|(own, _)| own == name);
    if of_text.iter().all(|(name, _)| is_the_builders(name)) {
        return of_builder.to_vec();
    }
    for (name, input) in of_builder {
        match of_text.iter_mut().find(|(own, _)| own == name) {
            Some((_, replaced)) => *replaced = *input,
            None => of_text.push((name.clone(), *input)),
        }
    }
    of_text
}
