//! The preprocessor for users' kernels.
//!
//! The driver never sees a user's directive. So a macro cannot hide a read or a loop from our
//! checks, cannot change the code generated after the kernel, and cannot ask which driver it is on.

use std::collections::{HashMap, HashSet};

use super::code::MAX_DEPTH;
use super::integer;
use super::token::{self, Token, is_word, mistake};
use crate::error::{Result, ensure};
use crate::limits::MAX_KERNEL_SOURCE;

/// The most text that macros may handle in all. Nested ones can double it at each level.
const MAX_EXPANSION: usize = 4 * MAX_KERNEL_SOURCE;

/// The tokens of cleaned text, with its directives obeyed. What a macro gives has the line of its use.
pub(crate) fn run<'a>(name: &'a str, text: &'a str) -> Result<Vec<Token<'a>>> {
    let mut state = Preprocessor {
        name,
        ..Preprocessor::default()
    };
    let (mut output, mut waiting) = (Vec::new(), Vec::new());
    let tokens = token::tokens(text);
    let lines =
        tokens.chunk_by(|a, b| a.line == b.line || (a.text == "\\" && a.line + 1 == b.line));
    for line in lines {
        if line[0].text == "#" {
            output.extend(state.expand(std::mem::take(&mut waiting), 0)?);
            let words: Vec<_> = line[1..]
                .iter()
                .copied()
                .filter(|token| token.text != "\\")
                .collect();
            state.directive(&words)?;
        } else if state.is_live() {
            waiting.extend(line.iter().map(|&token| Item::Token(token)));
        }
    }
    if let Some(open) = state.conditions.last() {
        return Err(mistake(name, open.line, "this #if has no #endif"));
    }
    output.extend(state.expand(waiting, 0)?);
    Ok(output.into_iter().filter_map(Item::token).collect())
}

#[derive(Clone)]
struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

/// An `#if` that has not ended.
struct Condition {
    line: usize,
    live: bool,
    /// Whether no later branch can be live.
    settled: bool,
    had_else: bool,
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Token(Token<'a>),
    /// A macro's name met within its own expansion, which is never expanded.
    Final(Token<'a>),
    /// The end of this macro's expansion.
    End(&'a str),
}

impl<'a> Item<'a> {
    fn token(self) -> Option<Token<'a>> {
        match self {
            Self::Token(token) | Self::Final(token) => Some(token),
            Self::End(_) => None,
        }
    }
}

#[derive(Default)]
struct Preprocessor<'a> {
    name: &'a str,
    macros: HashMap<&'a str, Macro<'a>>,
    conditions: Vec<Condition>,
    expanding: HashSet<&'a str>,
    spent: usize,
}

impl<'a> Preprocessor<'a> {
    fn is_live(&self) -> bool {
        self.conditions
            .last()
            .is_none_or(|condition| condition.live)
    }

    fn directive(&mut self, words: &[Token<'a>]) -> Result<()> {
        let Some((&Token { text: word, line }, rest)) = words.split_first() else {
            return Ok(());
        };
        let name = self.name;
        let wrong = |message: &str| {
            mistake(
                name,
                line,
                format_args!("#{} {message}", word.escape_debug()),
            )
        };
        match (word, rest) {
            ("if" | "ifdef" | "ifndef", _) => {
                let live = self.is_live() && self.holds(word, rest, line)?;
                let settled = live || !self.is_live();
                self.conditions.push(Condition {
                    line,
                    live,
                    settled,
                    had_else: false,
                });
            }
            ("elif" | "else", _) => {
                let open = self
                    .conditions
                    .pop()
                    .filter(|open| !open.had_else)
                    .ok_or_else(|| wrong("belongs to no #if"))?;
                let live = !open.settled && (word == "else" || self.holds(word, rest, line)?);
                self.conditions.push(Condition {
                    live,
                    settled: open.settled || live,
                    had_else: word == "else",
                    ..open
                });
            }
            ("endif", _) => {
                self.conditions
                    .pop()
                    .ok_or_else(|| wrong("belongs to no #if"))?;
            }
            _ if !self.is_live() => {}
            ("define", [called, rest @ ..]) if is_word(called.text) => {
                let defined = Macro::parse(called, rest)
                    .ok_or_else(|| wrong("has a malformed list of parameters"))?;
                let same = |old: &Macro<'_>| {
                    old.body == defined.body && old.parameters == defined.parameters
                };
                if !self.macros.get(called.text).is_none_or(same) {
                    return Err(wrong(&format!(
                        "gives {} a second meaning; #undef it first",
                        called.text
                    )));
                }
                self.macros.insert(called.text, defined);
            }
            ("undef", [called]) => drop(self.macros.remove(called.text)),
            ("define" | "undef", _) => return Err(wrong("needs a name")),
            ("pragma", _) => {}
            ("error", _) => {
                let words: Vec<_> = rest
                    .iter()
                    .map(|token| token.text.escape_debug().to_string())
                    .collect();
                return Err(wrong(&words.join(" ")));
            }
            ("version", _) => {
                return Err(wrong("is written by quadpass, for each driver; remove it"));
            }
            ("extension", _) => {
                return Err(wrong("would tie the kernel to some drivers; remove it"));
            }
            ("line", _) => {
                return Err(wrong("would make messages name the wrong lines; remove it"));
            }
            _ => return Err(wrong("is not a directive of GLSL")),
        }
        Ok(())
    }

    fn holds(&mut self, directive: &str, mut rest: &[Token<'a>], line: usize) -> Result<bool> {
        match (directive, rest) {
            ("ifdef", [called]) => return Ok(self.macros.contains_key(called.text)),
            ("ifndef", [called]) => return Ok(!self.macros.contains_key(called.text)),
            ("ifdef" | "ifndef", _) => {
                return Err(mistake(
                    self.name,
                    line,
                    format_args!("#{directive} needs one name"),
                ));
            }
            _ => {}
        }
        let mut items = Vec::new();
        while let Some(&token) = rest.split_off_first() {
            let (called, after) = match (token.text, rest) {
                (
                    "defined",
                    [
                        Token { text: "(", .. },
                        called,
                        Token { text: ")", .. },
                        after @ ..,
                    ]
                    | [called, after @ ..],
                ) => (called, after),
                _ => {
                    items.push(Item::Token(token));
                    continue;
                }
            };
            let text = if self.macros.contains_key(called.text) {
                "1"
            } else {
                "0"
            };
            items.push(Item::Final(Token { text, line }));
            rest = after;
        }
        let tokens: Vec<_> = self
            .expand(items, 0)?
            .into_iter()
            .filter_map(Item::token)
            .collect();
        integer::evaluate(&tokens, &|_| None).map(|value| value != 0).ok_or_else(|| {
            let message = format!("#{directive} needs an expression of integers and the kernel's own macros; none is predefined");
            mistake(self.name, line, message)
        })
    }

    fn expand(&mut self, mut stack: Vec<Item<'a>>, depth: usize) -> Result<Vec<Item<'a>>> {
        let mut output = Vec::new();
        stack.reverse();
        while let Some(item) = self.pop(&mut stack) {
            let called = |found: &&Macro<'_>| {
                found.parameters.is_none()
                    || stack
                        .iter()
                        .rev()
                        .find_map(|item| item.token())
                        .is_some_and(|next| next.text == "(")
            };
            let found = match item {
                Item::Token(token) => self
                    .macros
                    .get(token.text)
                    .filter(called)
                    .map(|found| (token, found.clone())),
                _ => None,
            };
            let Some((token, Macro { parameters, body })) = found else {
                output.push(item);
                continue;
            };
            let mut arguments = HashMap::new();
            if let Some(parameters) = parameters {
                arguments = self.arguments(token, &parameters, &mut stack, depth)?;
            }
            self.expanding.insert(token.text);
            stack.push(Item::End(token.text));
            for &text in body.iter().rev() {
                let own = [Item::Token(Token { text, ..token })];
                let items = arguments.get(text).map_or(&own[..], Vec::as_slice);
                self.spend(items)?;
                stack.extend(items.iter().rev());
            }
        }
        Ok(output)
    }

    /// The next token, past the ends of any expansions.
    fn pop(&mut self, stack: &mut Vec<Item<'a>>) -> Option<Item<'a>> {
        loop {
            match stack.pop()? {
                Item::End(name) => drop(self.expanding.remove(name)),
                Item::Token(token) if self.expanding.contains(token.text) => {
                    return Some(Item::Final(token));
                }
                item => return Some(item),
            }
        }
    }

    /// Takes the arguments of a call off the stack, and expands each.
    fn arguments(
        &mut self,
        call: Token<'a>,
        parameters: &[&'a str],
        stack: &mut Vec<Item<'a>>,
        depth: usize,
    ) -> Result<HashMap<&'a str, Vec<Item<'a>>>> {
        let name = self.name;
        let wrong = |message: &str| {
            mistake(
                name,
                call.line,
                format_args!("the macro {} {message}", call.text),
            )
        };
        if depth == MAX_DEPTH / 4 {
            return Err(wrong("is nested too deeply"));
        }
        self.pop(stack);
        let (mut arguments, mut current, mut nesting) = (Vec::new(), Vec::new(), 0);
        loop {
            let item = self
                .pop(stack)
                .ok_or_else(|| wrong("has no `)` after its arguments"))?;
            match (item.token().map_or("", |token| token.text), nesting) {
                (")", 0) => break,
                (",", 0) => arguments.push(std::mem::take(&mut current)),
                (text, _) => {
                    nesting += i32::from(text == "(") - i32::from(text == ")");
                    current.push(item);
                }
            }
        }
        if !parameters.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        if arguments.len() != parameters.len() {
            return Err(wrong(&format!(
                "takes {} arguments, not {}",
                parameters.len(),
                arguments.len()
            )));
        }
        let expand = |(&parameter, argument): (_, Vec<_>)| {
            self.spend(&argument)?;
            Ok((parameter, self.expand(argument, depth + 1)?))
        };
        parameters.iter().zip(arguments).map(expand).collect()
    }

    fn spend(&mut self, items: &[Item<'_>]) -> Result<()> {
        let tokens = items.iter().filter_map(|item| item.token());
        self.spent += 1 + tokens.map(|token| token.text.len() + 1).sum::<usize>();
        ensure!(
            self.spent <= MAX_EXPANSION,
            LimitExceeded,
            "the macros of {} expand to more than {MAX_EXPANSION} bytes",
            self.name
        );
        Ok(())
    }
}

impl<'a> Macro<'a> {
    fn parse(name: &Token<'a>, rest: &[Token<'a>]) -> Option<Self> {
        let texts: Vec<_> = rest.iter().map(|token| token.text).collect();
        if !rest
            .first()
            .is_some_and(|next| next.text == "(" && name.touches(next))
        {
            return Some(Self {
                parameters: None,
                body: texts,
            });
        }
        let close = texts.iter().position(|&text| text == ")")?;
        let word = |item: &[&'a str]| {
            item.first()
                .copied()
                .filter(|text| item.len() == 1 && is_word(text))
        };
        let parameters = match &texts[1..close] {
            [] => Vec::new(),
            list => list
                .split(|&text| text == ",")
                .map(word)
                .collect::<Option<_>>()?,
        };
        Some(Self {
            parameters: Some(parameters),
            body: texts[close + 1..].to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(source: &str) -> Result<String> {
        let text = token::clean("k", source)?;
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
