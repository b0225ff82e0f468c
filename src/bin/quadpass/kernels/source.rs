//! A kernel's file, with what it includes and what it declares.

use std::path::Path;

use anyhow::Result;
use quadpass::{DeclaredUniform, Input, Kernel, KernelBuilder};

use super::{DefineFlag, Included, Text};

/// A kernel's text, and what messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    text: String,
    defines: Vec<DefineFlag>,
    included: Included,
    /// What the text declares by itself.
    declared: quadpass::Result<quadpass::Declarations>,
}

impl Source {
    /// Reads a file, or standard input for `-`. A mistake in the text is left for a build to report.
    pub fn read(path: &Path, defines: &[DefineFlag]) -> Result<Self> {
        let Text { name, text } = Text::read(path)?;
        Ok(Self::new(name, text, defines))
    }

    /// A text that is at hand. What it includes is read from beside a file called `name`.
    pub fn new(name: String, text: String, defines: &[DefineFlag]) -> Self {
        let builder = with_defines(&name, &text, defines);
        let (included, declared) =
            Included::find(|resolver| builder.resolver(resolver).declarations());
        Self {
            name,
            text,
            defines: defines.to_vec(),
            included,
            declared,
        }
    }

    /// The same file as it is now.
    #[cfg(feature = "viewer")]
    pub fn read_again(&self, path: &Path) -> Result<Self> {
        let now = Self::read(path, &self.defines)?;
        // Beside flags that declare every input, a build would pass over a pragma that has been spoiled.
        if let (Some(_), Some(mistake)) = (self.inputs().next(), now.mistake()) {
            return Err(mistake.clone().into());
        }
        Ok(now)
    }

    /// A builder that has the text, its macros and its includes, and declares nothing.
    pub fn builder(&self) -> KernelBuilder {
        with_defines(&self.name, &self.text, &self.defines).resolver(self.included.resolver())
    }

    /// Why the text's declarations could not be read, if they could not. It then counts as having none.
    pub fn mistake(&self) -> Option<&quadpass::Error> {
        self.declared.as_ref().err()
    }

    /// The inputs that the text declares, in order.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, Input)> {
        self.declared.iter().flat_map(|declared| declared.inputs())
    }

    pub fn input(&self, name: &str) -> Option<Input> {
        let (_, input) = self.inputs().find(|(own, _)| *own == name)?;
        Some(input)
    }

    /// The uniforms that the text declares.
    pub fn uniforms(&self) -> &[DeclaredUniform] {
        self.declared.as_ref().map_or(&[], |all| all.uniforms())
    }

    /// Whether `word` stands anywhere outside a comment, even in lines that an `#if` leaves out.
    pub fn mentions(&self, word: &str) -> bool {
        let values = self.defines.iter().map(|define| &define.value);
        let included = self.included.texts();
        let mut texts = values.chain(included).chain([&self.text]);
        texts.any(|text| has_word(text, word))
    }
}

/// Two are equal if they were read from files with the same contents.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text && self.included == other.included
    }
}

fn with_defines(name: &str, text: &str, defines: &[DefineFlag]) -> KernelBuilder {
    let mut builder = Kernel::builder(name, text);
    for define in defines {
        builder = builder.define(&define.name, &define.value);
    }
    builder
}

/// Whether `word` stands in `text` outside a comment. Each turn of the loop looks at the code up to the
/// next `/`, and then skips the comment that this begins, if it begins one.
fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    loop {
        let (code, after_slash) = rest.split_once('/').unwrap_or((rest, ""));
        if code.split(|c| !is_in_word(c)).any(|own| own == word) {
            return true;
        }
        let comment_and_rest = match after_slash.chars().next() {
            None => return false,
            Some('/') => after_slash.split_once(['\n', '\r']),
            Some('*') => after_slash[1..].split_once("*/"),
            Some(_) => Some(("", after_slash)),
        };
        (_, rest) = comment_and_rest.unwrap_or_default();
    }
}
