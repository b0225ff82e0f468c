//! The message for a cell that is no number.
//!
//! A flag that leaves out a row or a column would silence the error by losing data. So one is
//! named only where the whole row looks like headings, or the whole column like labels.

use std::ops::RangeInclusive;

use anyhow::anyhow;

use super::cells::shown;
use super::number::{self, Decimal, Fault};
use super::row::{Row, is_missing};
use super::table::Table;

/// Rising whole numbers in this range, at the top of a table, are likely to be years.
const YEARS: RangeInclusive<u32> = 1000..=2999;

impl<'a> Table<'a> {
    /// The error for the cell of `row` in `column`. `body` is all of the rows of numbers.
    pub fn bad_cell(
        &self,
        row: Row,
        column: usize,
        fault: Fault,
        body: impl Iterator<Item = Row<'a>> + Clone,
    ) -> anyhow::Error {
        let (cell, scope) = (row.cell(column), self.scope);
        let place = format!("row {}, column {column}", row.number);
        let mut message = match cell {
            "" => format!("{place} is empty; write nan for a missing value"),
            _ => format!("{place}: {} {fault}", shown(cell)),
        };
        if fault == Fault::TooLarge {
            return anyhow!(message);
        }
        if number::is_number(cell) {
            let mark = match self.decimal {
                Decimal::Point => "point",
                Decimal::Comma => "comma",
            };
            message += &format!(" with a decimal {mark}, which the rest of the table has");
        } else if cell.contains(' ') && cell.split(' ').all(number::is_number) {
            message += &format!("; if spaces separate the cells, give --delimiter {scope}space");
        } else if let Some(respelt) = with_exponent_letter(cell) {
            message +=
                &format!("; Fortran drops the E from a three-digit exponent, so write {respelt}");
        } else if row.number == self.first.number {
            let below = body.skip(1);
            let is_heading = !self.is_named() && looks_like_headings(row, below.clone().next());
            if is_heading {
                message += &format!(
                    "; if the row is headings, give --header-rows {scope}{}",
                    row.number
                );
            }
            let holds_names = is_label(cell) && below.clone().all(|row| is_label(row.cell(column)));
            let is_unnamed = is_heading && cell.is_empty();
            let is_outermost = row.filled().all(|(other, _)| other >= column);
            if is_outermost && (holds_names || is_unnamed) {
                message +=
                    &format!("; if the column is labels, give --label-columns {scope}{column}");
            }
        }
        anyhow!(message)
    }
}

/// `0.57E-104`, for `0.57-104`. It is not simply read so, since it could be a range.
fn with_exponent_letter(cell: &str) -> Option<String> {
    let (mantissa, exponent) = cell.split_at(cell.rfind(['+', '-'])?);
    let respelt = format!("{mantissa}E{exponent}");
    // The exponent is a sign and three digits.
    let fits = mantissa.contains('.') && exponent.len() == 4 && number::is_number(&respelt);
    fits.then_some(respelt)
}

/// Whether `row`, which has something other than numbers, names the columns of the `next`.
fn looks_like_headings(row: Row, next: Option<Row>) -> bool {
    let Some(next) = next else {
        return false;
    };
    let cells: Vec<_> = row.filled().map(|(_, cell)| cell).collect();
    if cells.iter().any(|cell| is_missing(cell)) {
        return false;
    }
    // Dates or ranges, each above a number.
    if cells.iter().all(|cell| is_label(cell)) {
        return cells.len() > 1 && next.is_numbers();
    }
    // Otherwise: perhaps some names, then whole numbers with no gap among them.
    let names = cells
        .iter()
        .take_while(|cell| cell.starts_with(char::is_alphabetic))
        .count();
    let numbers: Option<Vec<u32>> = cells[names..]
        .iter()
        .map(|cell| cell.parse().ok())
        .collect();
    let has_gap = row
        .span()
        .is_some_and(|(from, to)| to - from + 1 > cells.len());
    let Some(numbers) = numbers.filter(|numbers| !numbers.is_empty() && !has_gap) else {
        return false;
    };
    let rise = numbers.is_sorted_by(|a, b| a < b);
    let are_years = numbers.iter().all(|year| YEARS.contains(year));
    let count_columns = numbers.iter().copied().eq(0..numbers.len() as u32);
    // "about 5" begins with a letter too.
    let is_plain_name = names > 0 && !cells[..names].iter().any(|name| number::has_digit(name));
    count_columns || rise && (are_years || is_plain_name && next.is_numbers())
}

/// Whether `cell` is a name or a date, and not a value that is missing or has a unit.
fn is_label(cell: &str) -> bool {
    let bare = cell
        .trim_start_matches(|c: char| !c.is_alphanumeric())
        .trim_end_matches(|c: char| !c.is_ascii_digit());
    let is_value =
        number::is_number(cell) || number::is_number(bare) || with_exponent_letter(cell).is_some();
    cell.contains(char::is_alphanumeric) && !is_missing(cell) && !is_value
}
