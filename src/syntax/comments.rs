//! Takes the comments out of a source, and leaves all else on the line where it was.
//!
//! Some drivers refuse a byte-order mark, or anything but ASCII even in a comment. So neither
//! reaches them.

use super::token::mistake;
use crate::error::Result;

/// What some editors put at the start of a file of UTF-8.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// The source with a space for each comment, and `\n` at the end of each line.
pub(crate) fn remove(name: &str, source: &str) -> Result<String> {
    let source = source
        .trim_start_matches(BYTE_ORDER_MARK)
        .replace("\r\n", "\n")
        .replace('\r', "\n");

    let mut text = String::new();
    let mut rest = source.as_str();
    let mut first_on_line = None;
    while let Some(start) = next_comment(rest) {
        let (code, from_comment) = rest.split_at(start);
        text += code;
        first_on_line = first_on_last_line(first_on_line, code);

        let Some(len) = comment_len(from_comment) else {
            let line = text.matches('\n').count() + 1;
            return Err(mistake(name, line, "this comment never ends"));
        };
        let (comment, after) = from_comment.split_at(len);

        // A directive goes on after a comment, however many lines that has. A `\` says so.
        let is_directive = first_on_line == Some('#');
        let newline = if is_directive { "\\\n" } else { "\n" };
        text.push(' ');
        text += &newline.repeat(comment.matches('\n').count());
        rest = after;
    }
    Ok(text + rest)
}

fn next_comment(text: &str) -> Option<usize> {
    let mut pairs = text.as_bytes().windows(2);
    pairs.position(|pair| pair == b"//" || pair == b"/*")
}

/// The length of the comment that `text` starts with; none if it never ends.
fn comment_len(text: &str) -> Option<usize> {
    match text.strip_prefix("/*") {
        Some(inside) => Some("/*".len() + inside.find("*/")? + "*/".len()),
        None => Some(text.find('\n').unwrap_or(text.len())),
    }
}

/// The first character, spaces apart, of the line that `code` ends within. `first` is that of the
/// line that it starts within. Lines joined by a `\` count as one.
fn first_on_last_line(mut first: Option<char>, code: &str) -> Option<char> {
    for line in code.split_inclusive('\n') {
        let is_continued = line.trim_end().ends_with('\\');
        if line.ends_with('\n') && !is_continued {
            first = None;
        } else if first.is_none() {
            first = line.trim_start().chars().next();
        }
    }
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_lines_stay() {
        let text = remove("k", "\u{feff}a // é /*\r\nb /* x\r\n// */ c / d").unwrap();
        assert_eq!(text, "a  \nb  \n c / d");
        assert!(
            remove("k", "a\n/*/")
                .unwrap_err()
                .to_string()
                .starts_with("k:2:")
        );
    }
}
