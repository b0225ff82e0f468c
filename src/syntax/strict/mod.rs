//! Holds a kernel to Appendix A of GLSL ES 1.00, which is all that an ES 2.0 driver must compile.
//!
//! The appendix is written for a GPU that cannot jump, and so unrolls every loop. Hence its rules:
//!
//! - The only loop is `for`. Its start, bound and step are constants.
//! - Only a loop's header changes its *index*, the variable that the header declares.
//! - Only constants and loop indices may stand between `[` and `]`.
//!
//! Mesa and NVIDIA accept far more, so compiling there shows nothing. This is not a parser: it follows
//! declarations and scopes, and leaves whatever it does not understand to the driver.

mod declarations;
mod loops;
mod scopes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;

use super::code::Code;
use super::token::is_word;
use super::words;
use super::writes::Writes;
use crate::error::{Error, Result};
use scopes::{Scopes, Symbol};

/// The operators that change the variable before them.
const CHANGES: [&str; 7] = ["=", "+=", "-=", "*=", "/=", "++", "--"];

/// `given` are the names of the kernel's uniforms and readers.
pub(crate) fn check<'a>(code: &'a Code<'a>, given: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut checker = Checker {
        code,
        scopes: Scopes::new(code, given.chain(words::ours())),
        structs: HashSet::new(),
        writes: Writes::default(),
    };
    let mut at = 0;
    while at < code.tokens.len() {
        checker.scopes.move_to(at);
        at = checker.visit(at)?;
    }
    Ok(())
}

struct Checker<'a> {
    code: &'a Code<'a>,
    scopes: Scopes<'a>,
    /// The names of the structs so far, which are types as `float` is.
    structs: HashSet<&'a str>,
    /// Those of the kernel's own functions so far.
    writes: Writes<'a>,
}

impl Checker<'_> {
    /// Checks what starts at a token, and returns the next place to look at.
    fn visit(&mut self, at: usize) -> Result<usize> {
        let code = self.code;
        match code.text(at) {
            word @ ("while" | "do") => {
                let rule =
                    format!("has no `{word}` loop; use `for` with a constant bound, and `break`");
                return Err(self.refuse(at, rule));
            }
            "for" if code.is_called(at) => return self.enter_loop(at),
            "struct" => return Ok(self.declare_struct(at)),
            "{" => self.scopes.open(at, code.partner(at))?,
            "[" => self.check_subscript(at)?,
            _ if self.starts_declaration(at) => return self.declare(at),
            _ if self.is_changed(at) && self.is_index(at) => return Err(self.index_changed(at)),
            _ if code.is_called(at) => self.check_call(at)?,
            _ => {}
        }
        Ok(at + 1)
    }

    fn is_type(&self, word: &str) -> bool {
        words::is_type(word) || self.structs.contains(word)
    }

    /// Whether a type stands here with a name after it, unlike the type in `float(i)`.
    fn starts_declaration(&self, at: usize) -> bool {
        self.is_type(self.code.text(at)) && is_word(self.code.text(at + 1))
    }

    fn is_index(&self, at: usize) -> bool {
        self.scopes.symbol(at) == Some(Symbol::Index)
    }

    fn is_changed(&self, at: usize) -> bool {
        let after = self.code.text(at + 1);
        let before = self.code.before(at);
        CHANGES.contains(&after) || before == "++" || before == "--"
    }

    /// Checks what stands in the square brackets that open at `open`.
    fn check_subscript(&self, open: usize) -> Result<()> {
        let inside = self.code.inside(open);
        let allowed = [Symbol::Constant, Symbol::Index];
        self.ensure_only(
            &allowed,
            inside,
            "indexes only by constants and loop indices",
        )
    }

    /// Refuses a loop's index as the argument for an `out` or `inout` parameter.
    fn check_call(&self, name: usize) -> Result<()> {
        for argument in self.writes.arguments(self.code, name) {
            if self.is_index(argument.start) {
                return Err(self.index_changed(argument.start));
            }
        }
        Ok(())
    }

    /// Refuses, by `rule`, the first name in `places` that stands for a symbol not `allowed`.
    fn ensure_only(&self, allowed: &[Symbol], places: Range<usize>, rule: &str) -> Result<()> {
        for at in places {
            // What has no symbol is a number, an operator or a function of GLSL. All are constant.
            let Some(symbol) = self.scopes.symbol(at) else {
                continue;
            };
            if !allowed.contains(&symbol) {
                let name = self.code.text(at);
                return Err(self.refuse(at, format!("{rule}, and `{name}` is not one")));
            }
        }
        Ok(())
    }

    fn index_changed(&self, at: usize) -> Error {
        let index = self.code.text(at);
        self.refuse(
            at,
            format!("lets only a loop's header change its index `{index}`"),
        )
    }

    fn refuse(&self, at: usize, rule: impl Display) -> Error {
        self.code.mistake(at, format_args!("OpenGL ES 2.0 {rule}"))
    }
}
