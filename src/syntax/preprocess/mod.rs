//! The preprocessor for users' kernels.
//!
//! A *directive* is a line that starts with `#`. `files` finds them, in the kernel and in what `include`
//! reads for it. This file obeys them, with the help of `conditions` for the `#if` family, of `macros`
//! for what `#define` defines, and of `defines` for what is defined from outside.
//!
//! The driver never sees a user's directive. So a macro cannot hide a read or a loop from our
//! checks, cannot change the code generated after the kernel, and cannot ask which driver it is on.

mod conditions;
mod defines;
mod expand;
mod files;
mod include;
mod macros;

use std::collections::HashSet;
use std::mem;

use super::integer;
use super::lines::Lines;
use super::token::{self, Token, is_word};
use crate::error::{Error, Result};
use conditions::Conditions;
pub(crate) use defines::values_of;
use expand::Expander;
pub(crate) use files::unquoted;
#[cfg(test)]
pub(crate) use include::NoFiles;
pub(crate) use include::{Includer, Resolve, identity};
use macros::Macro;

/// What the guards around `precision` ask about. Neither is defined, so to an `#if` both are 0.
const GUARD_MACROS: [&str; 2] = ["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"];

/// A kernel with its directives obeyed.
pub(crate) struct Output<'a> {
    /// What a macro gives has the line of its use.
    pub tokens: Vec<Token<'a>>,
    pub lines: Lines,
    pub pragmas: Vec<Pragma<'a>>,
}

/// A line that starts with `#pragma quadpass`.
pub(crate) struct Pragma<'a> {
    pub line: usize,
    /// The rest of the line, as it was written.
    pub written: Vec<Token<'a>>,
    /// The same, with the macros expanded within parentheses. A failure is no error yet, since the
    /// line may turn out to be ignored.
    pub expanded: Result<Vec<Token<'a>>>,
}

/// Preprocesses `text`. Neither it nor the values of the `defines` have comments.
pub(crate) fn run<'a>(
    name: &str,
    text: &'a str,
    defines: impl Iterator<Item = (&'a str, &'a str)>,
    includer: Includer<'a>,
) -> Result<Output<'a>> {
    let mut preprocessor = Preprocessor {
        expander: Expander::new(Lines::new(name)),
        conditions: Conditions::default(),
        includer,
        from_outside: HashSet::new(),
        waiting: Vec::new(),
        output: Vec::new(),
        pragmas: Vec::new(),
    };
    for (name, value) in defines {
        let meaning = Macro::plain(&token::tokens(value));
        preprocessor.expander.macros.insert(name, meaning);
        preprocessor.from_outside.insert(name);
    }
    preprocessor.read_file(name, text, 0)?;

    // The longest source has a million tokens, and each copy of those takes 24 MB. Most are in the
    // last lot, so that is the list to keep.
    let mut tokens = preprocessor.expander.expand(preprocessor.waiting)?;
    tokens.splice(..0, preprocessor.output);
    Ok(Output {
        tokens,
        lines: preprocessor.expander.lines,
        pragmas: preprocessor.pragmas,
    })
}

struct Preprocessor<'a> {
    expander: Expander<'a>,
    /// Those of the file that is being read.
    conditions: Conditions,
    includer: Includer<'a>,
    /// The macros that no line has defined.
    from_outside: HashSet<&'a str>,
    /// A macro's arguments may go on over several lines. So plain lines wait here, and are expanded
    /// together when a directive is about to change the macros.
    waiting: Vec<Token<'a>>,
    output: Vec<Token<'a>>,
    pragmas: Vec<Pragma<'a>>,
}

impl<'a> Preprocessor<'a> {
    fn expand_waiting(&mut self) -> Result<()> {
        let expanded = self.expander.expand(mem::take(&mut self.waiting))?;
        self.output.extend(expanded);
        Ok(())
    }

    /// Obeys any directive but `#include`, given the word after its `#` and the rest of its line.
    fn obey(&mut self, directive: Token<'a>, rest: &[Token<'a>]) -> Result<()> {
        match directive.text {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => self.branch(directive, rest),
            _ if !self.conditions.is_live() => Ok(()),
            "define" => self.define(directive, rest),
            "undef" => self.undefine(directive, rest),
            "pragma" => {
                self.note_pragma(directive, rest);
                Ok(())
            }
            _ => Err(self.wrong(directive, &refusal(directive, rest))),
        }
    }

    /// As in any compiler, a pragma that is meant for another is ignored.
    fn note_pragma(&mut self, directive: Token<'a>, words: &[Token<'a>]) {
        match words {
            [only] if only.text == "once" => self.includer.skip_innermost_from_now_on(),
            [first, rest @ ..] if first.text == "quadpass" => self.pragmas.push(Pragma {
                line: directive.line,
                written: rest.to_vec(),
                expanded: self.expander.expand_in_parentheses(rest),
            }),
            _ => {}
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
        let unexpanded = |name: &str| GUARD_MACROS.contains(&name).then_some(0);
        match integer::evaluate(&expanded, &unexpanded) {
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
            let cure = match self.from_outside.contains(name.text) {
                true => "it is defined from outside, so put this line under #ifndef",
                false => "#undef it first",
            };
            let message = format!("gives {} a second meaning; {cure}", name.text);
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
        self.from_outside.remove(name.text);
        Ok(())
    }

    fn wrong(&self, directive: Token<'_>, message: &str) -> Error {
        let word = directive.text.escape_debug();
        let lines = &self.expander.lines;
        lines.mistake(directive.line, format_args!("#{word} {message}"))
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
        "version" => "is written by quadpass, for each driver; remove it, or run a whole fragment \
                      shader as a shader, as `quadpass shade` does"
            .into(),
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
        let output = run(
            "k",
            &text,
            [].into_iter(),
            Includer::new("k", 0, &NoFiles, &mut []),
        )?;
        Ok(output.tokens.iter().map(|token| token.text).collect())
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
