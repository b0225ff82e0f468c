//! Cuts GLSL into tokens.
//!
//! A *token* is the smallest piece of a source that means something: a word, a number or an
//! operator. `x+=1e-3;` has four, which are `x`, `+=`, `1e-3` and `;`. Each remembers its line, so
//! that a message can point there.

use std::fmt::Display;

use crate::error::{Error, error};

/// The operators of more than one character. The longest come first, so that `<<=` is not taken
/// for `<<` and `=`.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// A word, a number, an operator, or any other one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    /// A slice of the source itself.
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
}

impl Token<'_> {
    /// Whether `next` follows it in the source with no space between.
    pub fn touches(&self, next: &Self) -> bool {
        // Both are slices of one string, so their addresses say where they stand in it.
        let end = self.text.as_bytes().as_ptr_range().end;
        end == next.text.as_ptr()
    }

    /// How many bytes come before it in `source`, the text that it was cut from.
    pub fn offset_in(&self, source: &str) -> usize {
        self.text.as_ptr().addr() - source.as_ptr().addr()
    }
}

/// Whether two neighbours are on one line, or on two that a `\` joins.
pub(crate) fn share_a_line(first: &Token<'_>, second: &Token<'_>) -> bool {
    let is_joined = first.text == "\\" && first.line + 1 == second.line;
    first.line == second.line || is_joined
}

/// Whether a token is a keyword or a name.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// Whether a character may stand in a word, after its first.
pub(crate) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// A mistake on a line of the source called `name`.
pub(crate) fn mistake(name: &str, line: usize, message: impl Display) -> Error {
    error!(Compile, "{name}:{line}: error: {message}")
}

/// The tokens of a text that has no comments.
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for (index, whole_line) in text.lines().enumerate() {
        let line = index + 1;
        let mut rest = whole_line.trim_start();
        while !rest.is_empty() {
            let (text, after) = rest.split_at(token_len(rest));
            tokens.push(Token { text, line });
            rest = after.trim_start();
        }
    }
    tokens
}

/// The length in bytes of the token that `rest` starts with.
fn token_len(rest: &str) -> usize {
    // Most tokens need not be tried against the list, and a source may have a million.
    if let [first, second, ..] = rest.as_bytes()
        && first.is_ascii_punctuation()
        && second.is_ascii_punctuation()
        && let Some(operator) = OPERATORS.iter().find(|&known| rest.starts_with(known))
    {
        return operator.len();
    }
    match word_or_number_len(rest.as_bytes()) {
        0 => rest.chars().next().map_or(0, char::len_utf8),
        len => len,
    }
}

/// The length of the word or number that `bytes` starts with; 0 if it starts with neither.
fn word_or_number_len(bytes: &[u8]) -> usize {
    let is_number = matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    for (at, &byte) in bytes.iter().enumerate() {
        let belongs = match byte {
            b'.' => is_number,
            // `1e-3` is one number. But e is a hexadecimal digit, so `0x1e-3` is a subtraction.
            b'+' | b'-' => is_number && !is_hexadecimal && matches!(bytes[at - 1], b'e' | b'E'),
            _ => is_in_word(byte.into()),
        };
        if !belongs {
            return at;
        }
    }
    bytes.len()
}
