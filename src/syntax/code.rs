//! A user's tokens with their brackets paired, which is all the structure that our checks need.
//!
//! A place in the code is the index of a token, and is usually called `at`. A bracket's *partner*
//! is the other of its pair. A *level* is what lies directly inside one pair, or outside them all:
//!
//! ```text
//! token     f  (  a  ,  g  (  b  )  )  ;
//! at        0  1  2  3  4  5  6  7  8  9
//! partner   0  8  2  3  4  7  6  5  1  9
//! ```
//!
//! Here the level from 0 on is 0, 1 and 9, and the level from 2 on is 2, 3, 4 and 5. An opening
//! bracket stands for all that it holds.

use std::fmt::Display;
use std::ops::Range;

use super::lines::Lines;
use super::token::Token;
use crate::error::{Error, Result, error};

/// The deepest nesting of brackets. Compilers recurse on them, and so do we. No real kernel comes
/// near this, and a thread's stack holds it with ease.
pub(super) const MAX_DEPTH: usize = 200;

/// A source after preprocessing, whose brackets all match.
pub(crate) struct Code<'a> {
    /// What messages call it.
    pub name: &'a str,
    /// Where the lines of its tokens came from.
    pub lines: Lines,
    pub tokens: Vec<Token<'a>>,
    /// Each token's partner. One that is no bracket is its own.
    partners: Vec<usize>,
}

impl<'a> Code<'a> {
    pub fn new(name: &'a str, lines: Lines, tokens: Vec<Token<'a>>) -> Result<Self> {
        let partners = pair_brackets(&lines, &tokens)?;
        Ok(Self {
            name,
            lines,
            tokens,
            partners,
        })
    }

    /// The same source, with these tokens in place of its own.
    pub fn with_tokens(self, tokens: Vec<Token<'a>>) -> Result<Self> {
        Self::new(self.name, self.lines, tokens)
    }

    /// The text of a token; empty past the end, so that looking ahead needs no check.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token before; empty at the start.
    pub fn before(&self, at: usize) -> &'a str {
        at.checked_sub(1).map_or("", |before| self.text(before))
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    /// The place after a token or, if that opens a bracket, after the whole pair.
    pub fn skip(&self, at: usize) -> usize {
        self.partner(at) + 1
    }

    /// The places between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open)
    }

    /// Whether a level ends here, at a closing bracket or with the code.
    fn ends_level(&self, at: usize) -> bool {
        at >= self.tokens.len() || self.partner(at) < at
    }

    /// The places on the level of `start`, from there to its end.
    pub fn level(&self, start: usize) -> impl Iterator<Item = usize> {
        let onward = std::iter::successors(Some(start), |&at| Some(self.skip(at)));
        onward.take_while(|&at| !self.ends_level(at))
    }

    /// The places on the level of `places.start`, as far as `places` goes.
    pub fn level_within(&self, places: Range<usize>) -> impl Iterator<Item = usize> {
        self.level(places.start)
            .take_while(move |&at| at < places.end)
    }

    /// The first of `stops` on the level of `start`, or else the end of that level.
    pub fn find(&self, start: usize, stops: &[&str]) -> usize {
        let mut at = start;
        while !self.ends_level(at) && !stops.contains(&self.text(at)) {
            at = self.skip(at);
        }
        at
    }

    /// The places of each item in the list whose opening bracket is at `open`. Commas part them.
    pub fn items(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        let first = open + 1;
        let starts_item = move |&at: &usize| at == first || self.before(at) == ",";
        let starts = self.level(first).filter(starts_item);
        starts.map(|start| start..self.find(start, &[","]))
    }

    /// The places of the statement that begins at `start`.
    ///
    /// Without braces, it does not always end at its first `;`. The statement `if (a) x++; else y++;`
    /// goes on past it, because an `if` was waiting for its `else`. So does a `do` wait for its `while`.
    pub fn statement(&self, start: usize) -> Range<usize> {
        let mut waiting = Vec::new();
        let mut at = start;
        'heads: loop {
            match self.text(at) {
                "do" => {
                    waiting.push("do");
                    at += 1;
                    continue;
                }
                head @ ("if" | "for" | "while" | "switch") if self.is_called(at) => {
                    waiting.push(head);
                    at = self.skip(at + 1);
                    continue;
                }
                "{" => at = self.skip(at),
                _ => at = self.find(at, &[";"]) + 1,
            }
            while let Some(head) = waiting.pop() {
                if head == "do" {
                    at = self.find(at, &[";"]) + 1;
                } else if head == "if" && self.text(at) == "else" {
                    at += 1;
                    continue 'heads;
                }
            }
            return start..at;
        }
    }

    /// Whether the token follows a dot, as the `x` of `p.x` does.
    pub fn selects_field(&self, at: usize) -> bool {
        self.before(at) == "."
    }

    /// Whether a `(` follows the token, as where a function is called or defined.
    pub fn is_called(&self, at: usize) -> bool {
        self.text(at + 1) == "("
    }

    /// Where `word` stands as a name, and not as a field.
    pub fn mentions(&self, word: &str) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&at| self.text(at) == word && !self.selects_field(at))
    }

    /// A `do` loop is found by the `while` that ends it.
    pub fn has_loop(&self) -> bool {
        let mut texts = self.tokens.iter().map(|token| token.text);
        texts.any(|text| text == "for" || text == "while")
    }

    /// The line of a token. Past the end, that is the last line.
    pub fn line(&self, at: usize) -> usize {
        let token = self.tokens.get(at).or(self.tokens.last());
        token.map_or(1, |token| token.line)
    }

    /// A mistake on the line of a token.
    pub fn mistake(&self, at: usize, message: impl Display) -> Error {
        self.lines.mistake(self.line(at), message)
    }

    /// The refusal of what passes a limit on the line of a token.
    pub fn past_limit(&self, at: usize, message: impl Display) -> Error {
        let place = self.lines.place(self.line(at));
        error!(LimitExceeded, "{place}: error: {message}")
    }
}

/// Each token's partner.
fn pair_brackets(lines: &Lines, tokens: &[Token<'_>]) -> Result<Vec<usize>> {
    let mut partners: Vec<usize> = (0..tokens.len()).collect();
    // The brackets that are still open, the innermost last.
    let mut open = Vec::new();
    for (at, &Token { text, line }) in tokens.iter().enumerate() {
        if matches!(text, "(" | "[" | "{") {
            if open.len() == MAX_DEPTH {
                let message = format!("brackets are nested too deeply; the limit is {MAX_DEPTH}");
                return Err(lines.mistake(line, message));
            }
            open.push(at);
        } else if matches!(text, ")" | "]" | "}") {
            let Some(start) = open.pop() else {
                return Err(lines.mistake(line, format!("this `{text}` closes nothing")));
            };
            let opener = tokens[start];
            if !matches!((opener.text, text), ("(", ")") | ("[", "]") | ("{", "}")) {
                let (file, line) = lines.locate(line);
                let is_same_file = file == lines.locate(opener.line).0;
                let of_file = if is_same_file {
                    String::new()
                } else {
                    format!(" of {file}")
                };
                let message = format!(
                    "this `{}` is not closed before the `{text}` on line {line}{of_file}",
                    opener.text
                );
                return Err(lines.mistake(opener.line, message));
            }
            partners[start] = at;
            partners[at] = start;
        }
    }
    if let Some(at) = open.pop() {
        let Token { text, line } = tokens[at];
        let message = format!("this `{text}` is never closed");
        return Err(lines.mistake(line, message));
    }
    Ok(partners)
}
