//! A kernel's text with what its builder adds, and the way from there to its code.

use super::code::Code;
use super::preprocess::{self, Includer, Pragma, Resolve};
use super::rules::{self, Language};
use super::uniforms::{self, TextUniform};
use super::{comments, size};
use crate::error::{Result, ensure};
use crate::limits::{MAX_INCLUDES, MAX_KERNEL_SOURCE};

/// All that is needed to read one body.
pub(crate) struct Source<'a> {
    /// What messages call it. Its includes are looked for beside a file of this name.
    pub name: &'a str,
    pub text: &'a str,
    pub language: Language,
    /// The names and values of the macros that are defined before its first line.
    pub defines: &'a [(String, String)],
    pub resolve: &'a dyn Resolve,
    /// Whether a uniform is a matrix, which the code need not show.
    pub has_matrix_uniform: bool,
}

/// Holds the texts, without their comments, that tokens are slices of.
#[derive(Default)]
pub(crate) struct Texts {
    own: String,
    defines: Vec<String>,
    included: Vec<String>,
}

/// A body, taken apart.
pub(crate) struct Parts<'a> {
    /// What is left without the two below.
    pub code: Code<'a>,
    pub uniforms: Vec<TextUniform<'a>>,
    pub pragmas: Vec<Pragma<'a>>,
}

impl<'a> Source<'a> {
    /// The code as a driver may safely see it.
    pub fn code(&self, texts: &'a mut Texts) -> Result<Code<'a>> {
        size::bound(self.parts(texts)?.code, self.has_matrix_uniform)
    }

    pub fn parts(&self, texts: &'a mut Texts) -> Result<Parts<'a>> {
        let name = self.name;
        ensure_short_enough(name, self.text)?;
        texts.own = comments::remove(name, self.text)?;
        texts.defines = preprocess::values_of(name, self.defines)?;
        // Tokens borrow one file while the next is read, so each has a slot of its own from the start.
        texts.included = vec![String::new(); MAX_INCLUDES];

        let names = self.defines.iter().map(|(name, _)| name.as_str());
        let defines = names.zip(texts.defines.iter().map(String::as_str));
        let includer = Includer::new(name, self.text.len(), self.resolve, &mut texts.included);
        let output = preprocess::run(name, &texts.own, defines, includer)?;

        let tokens = rules::sift(output.tokens, &output.lines, self.language)?;
        let (code, uniforms) = uniforms::take(Code::new(name, output.lines, tokens)?)?;
        Ok(Parts {
            code,
            uniforms,
            pragmas: output.pragmas,
        })
    }
}

/// Refuses the text called `name` if it is too long by itself, without the files that it includes.
pub(crate) fn ensure_short_enough(name: &str, text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_KERNEL_SOURCE,
        LimitExceeded,
        "{name} is longer than the limit of {MAX_KERNEL_SOURCE} bytes"
    );
    Ok(())
}

/// For tests: the code of a text that needs nothing else. Its texts are never freed.
#[cfg(test)]
pub(crate) fn read<'a>(name: &'a str, text: &'a str, language: Language) -> Result<Code<'a>> {
    let source = Source {
        name,
        text,
        language,
        defines: &[],
        resolve: &preprocess::NoFiles,
        has_matrix_uniform: false,
    };
    source.code(Box::leak(Box::default()))
}
