//! Cuts a user's GLSL into tokens that know their lines.

use std::fmt::Display;

use crate::error::{Error, Result, error};

/// The operators of more than one character, the longest first.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

/// A word, a number, an operator, or any other one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
}

impl Token<'_> {
    /// Whether `next` follows it in the source with no space between.
    pub fn touches(&self, next: &Self) -> bool {
        self.text.as_bytes().as_ptr_range().end == next.text.as_ptr()
    }
}

/// Whether a token is a keyword or an identifier.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

/// A mistake on a line of the source called `name`.
pub(super) fn mistake(name: &str, line: usize, message: impl Display) -> Error {
    error!(Compile, "{name}:{line}: error: {message}")
}

/// The source with its comments blanked and its lines kept. Some drivers refuse a byte-order mark,
/// or anything but ASCII even in a comment.
pub(crate) fn clean(name: &str, source: &str) -> Result<String> {
    let source = source
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let (mut text, mut rest) = (String::new(), source.as_str());
    let comment = |rest: &str| {
        rest.as_bytes()
            .windows(2)
            .position(|pair| pair == b"//" || pair == b"/*")
    };
    let mut first_on_line = None;
    while let Some(start) = comment(rest) {
        for line in rest[..start].split_inclusive('\n') {
            let ends = line.ends_with('\n') && !line.trim_end().ends_with('\\');
            first_on_line = first_on_line
                .or(line.trim_start().chars().next())
                .filter(|_| !ends);
        }
        text += &rest[..start];
        let after = &rest[start + 2..];
        let len = match rest[start..].starts_with("//") {
            true => after.find('\n').unwrap_or(after.len()),
            false => {
                2 + after.find("*/").ok_or_else(|| {
                    error!(
                        Compile,
                        "{name}:{}: error: this comment never ends",
                        text.split('\n').count()
                    )
                })?
            }
        };
        text.push(' ');
        // A directive goes on after a comment, however many lines that has.
        let newline = if first_on_line == Some('#') {
            "\\\n"
        } else {
            "\n"
        };
        text += &newline.repeat(after[..len].matches('\n').count());
        rest = &after[len..];
    }
    Ok(text + rest)
}

/// The tokens of cleaned text.
pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for (mut rest, line) in text.lines().map(str::trim_start).zip(1..) {
        while let Some(first) = rest.chars().next() {
            let len = token_len(rest).max(first.len_utf8());
            tokens.push(Token {
                text: &rest[..len],
                line,
            });
            rest = rest[len..].trim_start();
        }
    }
    tokens
}

fn token_len(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let number = matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let decimal = number && !matches!(bytes, [b'0', b'x' | b'X', ..]);
    let inside = |&at: &usize| match bytes[at] {
        b'.' => number,
        b'+' | b'-' => decimal && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    let operator = OPERATORS
        .iter()
        .find(|&operator| rest.starts_with(operator));
    operator.map_or_else(
        || (0..bytes.len()).take_while(inside).count(),
        |operator| operator.len(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_lines_stay() {
        let text = clean("k", "\u{feff}a // é /*\r\nb /* x\r\n// */ c / d").unwrap();
        assert_eq!(text, "a  \nb  \n c / d");
        assert!(
            clean("k", "a\n/*/")
                .unwrap_err()
                .to_string()
                .starts_with("k:2:")
        );
    }
}
