//! One row of a table, and the kinds of cell that it may hold.

use super::cells::Delimiter;
use super::number;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: usize,
    pub line: &'a str,
    pub delimiter: Delimiter,
    pub labels: usize,
}

impl<'a> Row<'a> {
    /// The cells after the labels, each with its column, counted from 1.
    pub fn cells(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (1..).zip(self.delimiter.split(self.line)).skip(self.labels)
    }

    pub fn filled(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.cells().filter(|(_, cell)| !cell.is_empty())
    }

    pub fn is_blank(self) -> bool {
        self.delimiter.split(self.line).all(str::is_empty)
    }

    /// The cell in `column`, which is empty if the row is shorter.
    pub fn cell(self, column: usize) -> &'a str {
        self.delimiter
            .split(self.line)
            .nth(column - 1)
            .unwrap_or_default()
    }

    /// Whether the row holds numbers, and nothing else.
    pub fn is_numbers(self) -> bool {
        self.filled().next().is_some() && self.filled().all(|(_, cell)| number::is_number(cell))
    }

    /// The first and last columns that hold something.
    pub fn span(self) -> Option<(usize, usize)> {
        Some((self.filled().next()?.0, self.filled().last()?.0))
    }
}

/// Whether `cell` is a number or was meant as one, like `12%` or `1.2.3`.
pub fn is_value(cell: &str) -> bool {
    number::is_number(cell)
        || cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}

/// Whether `cell` is how R, a database or a spreadsheet marks a missing number.
pub fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "#N/A", "null", "none"]
        .iter()
        .any(|mark| cell.eq_ignore_ascii_case(mark))
        || cell.starts_with('#') && cell.ends_with(['!', '?'])
}
