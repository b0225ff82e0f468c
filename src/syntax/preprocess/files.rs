//! Goes through a kernel line by line, and into each file that it includes.
//!
//! A file's tokens count their lines in that file. They are *shifted* here, to count them in the
//! kernel as a whole, and `Lines` is told how to undo that.

use std::mem;

use super::Preprocessor;
use crate::error::Result;
use crate::syntax::token::{self, Token};

impl<'a> Preprocessor<'a> {
    /// Reads a file that starts after line `shift` of the kernel, and returns the line on which it ends.
    pub(super) fn read_file(
        &mut self,
        name: &str,
        text: &'a str,
        mut shift: usize,
    ) -> Result<usize> {
        // An `#if` ends in the file where it began.
        let outer_conditions = mem::take(&mut self.conditions);

        for own_line in token::tokens(text).chunk_by(token::share_a_line) {
            let shifted = own_line.iter().map(|token| Token {
                text: token.text,
                line: token.line + shift,
            });
            if own_line[0].text != "#" {
                if self.conditions.is_live() {
                    self.waiting.extend(shifted);
                }
                continue;
            }

            self.expand_waiting()?;
            let words: Vec<_> = shifted.skip(1).filter(|token| token.text != "\\").collect();
            match words.split_first() {
                // A `#` alone is allowed, and does nothing.
                None => {}
                Some((&directive, rest))
                    if directive.text == "include" && self.conditions.is_live() =>
                {
                    let last_line = own_line[own_line.len() - 1].line;
                    let end = self.include(directive, between(text, rest), last_line + shift)?;
                    self.expander.lines.go_on_in(name, last_line + 1, end + 1);
                    shift = end - last_line;
                }
                Some((&directive, rest)) => self.obey(directive, rest)?,
            }
        }

        if let Some(line) = self.conditions.open_line() {
            return Err(self.expander.lines.mistake(line, "this #if has no #endif"));
        }
        self.conditions = outer_conditions;
        Ok(shift + text.lines().count())
    }

    /// Reads the file that `argument` names as if it came after line `after` of the kernel, and returns
    /// the line on which it ends.
    fn include(&mut self, directive: Token<'a>, argument: &str, after: usize) -> Result<usize> {
        let Some(written) = unquoted(argument) else {
            let message = "needs a file's name in double quotes, as #include \"noise.glsl\"";
            return Err(self.wrong(directive, message));
        };
        let place = self.expander.lines.place(directive.line);
        let Some(file) = self.includer.open(written, &place)? else {
            return Ok(after);
        };
        self.expander.lines.go_on_in(&file.name, 1, after + 1);
        let end = self.read_file(&file.name, file.text, after)?;
        self.includer.close();
        Ok(end)
    }
}

/// The part of `text` from the first of these tokens of it to the last. A file's name may have spaces,
/// which tokens do not keep.
fn between<'a>(text: &'a str, tokens: &[Token<'a>]) -> &'a str {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return "";
    };
    &text[first.offset_in(text)..last.offset_in(text) + last.text.len()]
}

/// The name in the argument of an `#include`, if that is one.
pub(crate) fn unquoted(argument: &str) -> Option<&str> {
    let inside = argument.strip_prefix('"')?.strip_suffix('"')?;
    let is_name = !inside.is_empty() && !inside.contains(['"', '\n']);
    is_name.then_some(inside)
}
