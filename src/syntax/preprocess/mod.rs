//! The preprocessor for users' kernels.
//!
//! A *directive* is a line that starts with `#`. This file obeys them, with the help of
//! `conditions` for the `#if` family, and of `macros` for what `#define` defines.
//!
//! The driver never sees a user's directive. So a macro cannot hide a read or a loop from our
//! checks, cannot change the code generated after the kernel, and cannot ask which driver it is on.

mod conditions;
mod expand;
mod macros;

use std::mem;

use super::integer;
use super::token::{self, Token, is_word, mistake};
use crate::error::{Error, Result};
use conditions::Conditions;
use expand::Expander;
use macros::Macro;

/// The tokens of a text that has no comments, with its directives obeyed. What a macro gives has
/// the line of its use.
pub(crate) fn run<'a>(name: &'a str, text: &'a str) -> Result<Vec<Token<'a>>> {
    let mut preprocessor = Preprocessor {
        name,
        expander: Expander::new(name),
        conditions: Conditions::default(),
    };
    let mut output = Vec::new();
    // A macro's arguments may go on over several lines. So plain lines wait here, and are expanded
    // together when a directive is about to change the macros.
    let mut waiting = Vec::new();

    let tokens = token::tokens(text);
    for line in tokens.chunk_by(share_a_line) {
        if line[0].text == "#" {
            output.extend(preprocessor.expander.expand(mem::take(&mut waiting))?);
            preprocessor.obey(&line[1..])?;
        } else if preprocessor.conditions.is_live() {
            waiting.extend_from_slice(line);
        }
    }
    if let Some(line) = preprocessor.conditions.open_line() {
        return Err(mistake(name, line, "this #if has no #endif"));
    }
    // The longest source has a million tokens, and each copy of those takes 24 MB.
    drop(tokens);
    let mut last = preprocessor.expander.expand(waiting)?;
    last.splice(..0, output);
    Ok(last)
}

/// Whether two neighbours are on one line, or on two that a `\` joins.
fn share_a_line(first: &Token<'_>, second: &Token<'_>) -> bool {
    let is_joined = first.text == "\\" && first.line + 1 == second.line;
    first.line == second.line || is_joined
}

struct Preprocessor<'a> {
    /// What messages call the source.
    name: &'a str,
    expander: Expander<'a>,
    conditions: Conditions,
}

impl<'a> Preprocessor<'a> {
    /// Obeys one directive, given all that follows its `#`.
    fn obey(&mut self, line: &[Token<'a>]) -> Result<()> {
        let mut words = line.to_vec();
        words.retain(|token| token.text != "\\");
        // A `#` alone is allowed, and does nothing.
        let Some((&directive, rest)) = words.split_first() else {
            return Ok(());
        };
        match directive.text {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => self.branch(directive, rest),
            _ if !self.conditions.is_live() => Ok(()),
            "define" => self.define(directive, rest),
            "undef" => self.undefine(directive, rest),
            "pragma" => Ok(()),
            _ => Err(self.wrong(directive, &refusal(directive, rest))),
        }
    }

    /// Obeys a directive of the `#if` family. A condition is evaluated only if its branch could be
    /// taken, so one that is skipped may hold anything.
    fn branch(&mut self, directive: Token<'a>, condition: &[Token<'a>]) -> Result<()> {
        let belongs = match directive.text {
            "elif" => self.conditions.next_branch(),
            "else" => self.conditions.last_branch(),
            "endif" => self.conditions.close(),
            _ => {
                self.conditions.open(directive.line);
                true
            }
        };
        if !belongs {
            return Err(self.wrong(directive, "belongs to no #if"));
        }
        let starts_branch = directive.text != "endif";
        if starts_branch && self.conditions.is_seeking() && self.holds(directive, condition)? {
            self.conditions.take_branch();
        }
        Ok(())
    }

    fn holds(&mut self, directive: Token<'a>, condition: &[Token<'a>]) -> Result<bool> {
        match (directive.text, condition) {
            ("else", _) => Ok(true),
            ("ifdef", [name]) => Ok(self.is_defined(name)),
            ("ifndef", [name]) => Ok(!self.is_defined(name)),
            ("ifdef" | "ifndef", _) => Err(self.wrong(directive, "needs one name")),
            _ => self.is_nonzero(directive, condition),
        }
    }

    fn is_nonzero(&mut self, directive: Token<'a>, expression: &[Token<'a>]) -> Result<bool> {
        // `defined` goes first, or the name that it asks about would be expanded away.
        let answered = self.answer_defined(expression, directive.line);
        let expanded = self.expander.expand(answered)?;
        match integer::evaluate(&expanded, &|_unknown_name| None) {
            Some(value) => Ok(value != 0),
            None => Err(self.wrong(
                directive,
                "needs an expression of integers and the kernel's own macros; none is predefined",
            )),
        }
    }

    /// The tokens with 1 or 0 in place of each `defined NAME` and `defined(NAME)`.
    fn answer_defined(&self, mut rest: &[Token<'a>], line: usize) -> Vec<Token<'a>> {
        let mut answered = Vec::new();
        while let Some(&token) = rest.split_off_first() {
            if token.text != "defined" {
                answered.push(token);
                continue;
            }
            let (name, after) = match rest {
                [open, name, close, after @ ..] if open.text == "(" && close.text == ")" => {
                    (name, after)
                }
                [name, after @ ..] => (name, after),
                [] => {
                    answered.push(token);
                    break;
                }
            };
            let text = if self.is_defined(name) { "1" } else { "0" };
            answered.push(Token { text, line });
            rest = after;
        }
        answered
    }

    fn is_defined(&self, name: &Token<'_>) -> bool {
        self.expander.macros.contains_key(name.text)
    }

    fn define(&mut self, directive: Token<'a>, words: &[Token<'a>]) -> Result<()> {
        let (name, rest) = match words.split_first() {
            Some((name, rest)) if is_word(name.text) => (name, rest),
            _ => return Err(self.wrong(directive, "needs a name")),
        };
        let Some(meaning) = Macro::parse(name, rest) else {
            return Err(self.wrong(directive, "has a malformed list of parameters"));
        };
        // As in C, a macro may be defined again in the very same words.
        let earlier = self.expander.macros.get(name.text);
        if earlier.is_some_and(|earlier| *earlier != meaning) {
            let message = format!("gives {} a second meaning; #undef it first", name.text);
            return Err(self.wrong(directive, &message));
        }
        self.expander.macros.insert(name.text, meaning);
        Ok(())
    }

    fn undefine(&mut self, directive: Token<'a>, words: &[Token<'a>]) -> Result<()> {
        let [name] = words else {
            return Err(self.wrong(directive, "needs a name"));
        };
        self.expander.macros.remove(name.text);
        Ok(())
    }

    fn wrong(&self, directive: Token<'_>, message: &str) -> Error {
        let word = directive.text.escape_debug();
        mistake(self.name, directive.line, format_args!("#{word} {message}"))
    }
}

/// What to say of a directive that always ends the build.
fn refusal(directive: Token<'_>, rest: &[Token<'_>]) -> String {
    match directive.text {
        "error" => {
            let mut words = Vec::new();
            for token in rest {
                words.push(token.text.escape_debug().to_string());
            }
            words.join(" ")
        }
        "version" => "is written by quadpass, for each driver; remove it".into(),
        "extension" => "would tie the kernel to some drivers; remove it".into(),
        "line" => "would make messages name the wrong lines; remove it".into(),
        _ => "is not a directive of GLSL".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(source: &str) -> Result<String> {
        let text = crate::syntax::comments::remove("k", source)?;
        Ok(run("k", &text)?.iter().map(|token| token.text).collect())
    }

    #[test]
    fn expands_as_c_does() {
        for (source, wanted) in [
            (
                "#define N (2)\n#define F(a, b) a*b+N\nF((1,2),\nF(3,4)) F",
                "(1,2)*3*4+(2)+(2)F",
            ),
            ("#define x (x+1)\n#define F(a) a\nF(x)", "(x+1)"),
            ("#define G F\n#define F() 7\nG()", "7"),
            ("#define A 1 \\\n + 2 /*\n*/ + 3\nA\n#undef A\nA", "1+2+3A"),
            (
                "#ifdef GL_ES\n#if ?\na\n#else\nb\n#endif\n#elif !defined(Q) && 2 > 1\nc\n#else\nd\n#endif",
                "c",
            ),
        ] {
            assert_eq!(expanded(source).unwrap(), wanted, "{source}");
        }
    }

    #[test]
    fn an_explosion_is_refused() {
        let levels: String = (0..40)
            .map(|i| format!("#define M{i} M{0} M{0}\n", i + 1))
            .collect();
        assert_eq!(
            expanded(&(levels + "M0")).unwrap_err().kind(),
            crate::ErrorKind::LimitExceeded
        );
    }
}
