//! A user's tokens with their brackets paired, which is all the structure that our checks need.

use std::fmt::Display;

use super::token::{Token, mistake};
use crate::error::{Error, Result};

/// The deepest nesting of brackets, loops or macros. Compilers recurse on these, and so do we.
pub(super) const MAX_DEPTH: usize = 200;

/// A source after preprocessing, whose brackets all match.
pub(crate) struct Code<'a> {
    pub name: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// For a bracket, the index of the other of its pair; for any other token, its own.
    partners: Vec<usize>,
}

impl<'a> Code<'a> {
    pub fn new(name: &'a str, tokens: Vec<Token<'a>>) -> Result<Self> {
        let (mut partners, mut open): (Vec<_>, _) = ((0..tokens.len()).collect(), Vec::new());
        for (at, &Token { text, line }) in tokens.iter().enumerate() {
            let opener = match text {
                "(" | "[" | "{" if open.len() == MAX_DEPTH => {
                    return Err(mistake(name, line, "brackets are nested too deeply"));
                }
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            let start = open
                .pop()
                .ok_or_else(|| mistake(name, line, format!("this `{text}` closes nothing")))?;
            if tokens[start].text != opener {
                let message = format!(
                    "this `{}` is not closed before the `{text}` on line {line}",
                    tokens[start].text
                );
                return Err(mistake(name, tokens[start].line, message));
            }
            partners.swap(start, at);
        }
        match open.pop().map(|at| tokens[at]) {
            Some(Token { text, line }) => Err(mistake(
                name,
                line,
                format!("this `{text}` is never closed"),
            )),
            None => Ok(Self {
                name,
                tokens,
                partners,
            }),
        }
    }

    /// The text of a token; empty past either end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    /// The tokens from `start` on that lie in no further brackets, up to the end of those around it.
    /// An opening bracket stands for all that it holds.
    pub fn level(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.partner(at) + 1))
            .take_while(|&at| at < self.tokens.len() && self.partner(at) >= at)
    }

    /// The first of `stops` on the level of `start`, or else the end of that level.
    pub fn find(&self, start: usize, stops: &[&str]) -> usize {
        (self
            .level(start)
            .take_while(|&at| !stops.contains(&self.text(at)))
            .last())
        .map_or(start, |at| self.partner(at) + 1)
    }

    /// Where each item starts in the list whose opening bracket is at `open`.
    pub fn items(&self, open: usize) -> impl Iterator<Item = usize> {
        (self.level(open + 1)).filter(move |&at| at == open + 1 || self.before(at) == ",")
    }

    /// Where `word` stands as a name, and not as a field.
    pub fn mentions(&self, word: &str) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&at| self.text(at) == word && self.before(at) != ".")
    }

    pub fn has_loop(&self) -> bool {
        (self.tokens.iter()).any(|token| matches!(token.text, "for" | "while"))
    }

    pub fn mistake(&self, at: usize, message: impl Display) -> Error {
        let token = self.tokens.get(at).or(self.tokens.last());
        mistake(self.name, token.map_or(1, |token| token.line), message)
    }
}
